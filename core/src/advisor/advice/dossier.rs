//! The other tools' answers about one position, all at one block.

use alloy::primitives::{Address, U256};
use futures::{future::OptionFuture, join, try_join};

use super::position::Stated;
use crate::{
    advisor::{
        AdvisorError, Desk, Explain, argument,
        lending::Comparison,
        portfolio::Portfolio,
        research::{self, Research},
        trade_safety::{Soundness, Trade},
        volatility::Volatility,
    },
    amount::{Amount, Change, Figure},
    chain::{Chain, Host},
    price::{Survey, ether_usd, history::Window},
    safety::{Report, Size},
    swap::{Order, Purchase, Slippage, units_of},
    token::{Asset, Subject, Token},
};

const USUAL_SPEND_USD: u64 = 100;

pub(super) struct Dossier {
    pub(super) token: Token,
    /// Whether it is meant to be worth one dollar.
    pub(super) is_dollar: bool,
    /// `None` in place of zero.
    pub(super) held: Option<Amount>,
    pub(super) spend_usd: Option<Figure>,
    pub(super) entry_usd: Option<Figure>,
    pub(super) research: Research,
    pub(super) volatility: Result<Volatility, AdvisorError>,
    pub(super) portfolio: Option<Portfolio>,
    /// Only of an unlisted token.
    pub(super) check: Option<Result<Report, AdvisorError>>,
    /// Only of USDC that is held.
    pub(super) lending: Option<Comparison>,
    /// Not of a holding that is worth under a cent.
    pub(super) sale: Option<Soundness>,
    pub(super) purchase: Option<Soundness>,
}

impl Dossier {
    pub(super) async fn compile(
        desk: &impl Desk,
        chain: &Chain<'_, impl Host>,
        stated: &Stated,
    ) -> Result<Self, AdvisorError> {
        let network = chain.network();
        let subject =
            if let Asset::Token(subject) = stated.asset { subject } else { Subject::Address(network.weth) };
        let (survey, ether) = try_join!(Survey::take(chain, subject), chain.settle(ether_usd))?;
        let survey = survey?;
        let token = if stated.asset == Asset::Ether { Token::ether() } else { survey.found.token.clone() };
        let (added, usd) = ([token.address], survey.price.as_ref().ok().map(|price| price.usd));
        let portfolio = OptionFuture::from(stated.wallet.map(|wallet| Portfolio::at(chain, wallet, &added)));
        let portfolio = portfolio.await.transpose()?;

        let units = match &stated.held {
            Some(held) if held.figure().is_zero() => U256::ZERO,
            Some(held) => argument("held", units_of(held, network, &token, usd))?,
            None => portfolio.as_ref().map_or(Ok(U256::ZERO), |it| balance(it, token.address))?,
        };
        let held = (!units.is_zero()).then(|| token.amount(units));
        let unpriced_ether = || AdvisorError::Unanswerable("ETH has no price on this chain.".into());
        let spend_usd = match stated.spend {
            Some(Size::Usd(usd)) => Some(usd),
            Some(Size::Eth(size)) => Some(size * ether.ok_or_else(unpriced_ether)?),
            None => held.is_none().then(|| USUAL_SPEND_USD.into()),
        };

        let value = held.as_ref().zip(usd).map(|(held, usd)| held.figure() * usd);
        let is_dust = value.is_some_and(|value| value * 100.into() < Figure::ONE);
        let stake = spend_usd.max(value);
        let checking = Purchase::of(&token, stake, network)
            .filter(|_| !token.known)
            .map(|purchase| desk.vet_purchase(purchase, chain.block()));
        let (money, money_usd) = match network.known(research::money(network, &survey)) {
            Some(usdc) if usdc.address == network.usdc => (Token::from(usdc), Some(Figure::ONE)),
            _ => (Token::ether(), ether),
        };
        let spent = |usd: Figure| {
            let units = money_usd
                .and_then(|price| usd.checked_div(price)?.significant(6).to_units_down(money.decimals));
            units.map(|units| money.amount(units)).ok_or_else(unpriced_ether)
        };
        let spent = spend_usd.map(spent).transpose()?;
        let idle = held.as_ref().filter(|held| held.token == network.usdc);
        let (research, volatility, check, lending, sale, purchase) = join!(
            Research::of(chain, &survey),
            Volatility::of(chain, &survey, Window::default()),
            OptionFuture::from(checking),
            OptionFuture::from(idle.map(|idle| Comparison::of(chain, Some(idle.units), None))),
            trade(chain, held.as_ref().filter(|_| !is_dust), money.address),
            trade(chain, spent.as_ref(), token.address),
        );
        let (research, sale, purchase, entry_usd) = (research?, sale?, purchase?, stated.entry_usd);
        let lending = lending.transpose()?;
        let is_dollar = network.is_dollar(token.address);
        Ok(Self {
            token,
            is_dollar,
            held,
            spend_usd,
            entry_usd,
            research,
            volatility,
            portfolio,
            check,
            lending,
            sale,
            purchase,
        })
    }

    pub(super) fn value_usd(&self) -> Option<Figure> {
        Some(self.held.as_ref()?.figure() * self.research.profile.price.as_ref()?.usd)
    }

    pub(super) fn proceeds_usd(&self) -> Option<Figure> {
        self.working_sale()?.received_usd
    }

    /// A sale that ran proves nothing of a token that sells only in simulations.
    pub(super) fn working_sale(&self) -> Option<&Trade> {
        let is_trap = self.check.iter().flatten().any(Report::found_no_way_out);
        self.sale.as_ref()?.trade.as_ref().filter(|_| !is_trap)
    }

    pub(super) fn profit_usd(&self) -> Option<Change> {
        Some(Change::between(self.held.as_ref()?.figure() * self.entry_usd?, self.proceeds_usd()?))
    }

    pub(super) fn hostile(&self) -> Vec<String> {
        let checked = self.check.iter().flatten().flat_map(|report| report.sheet().hostile);
        checked.chain(self.research.sheet().hostile).collect()
    }
}

/// A balance that could not be read is not a zero.
fn balance(portfolio: &Portfolio, token: Address) -> Result<U256, AdvisorError> {
    match portfolio.skipped.iter().find(|skipped| skipped.token == token) {
        Some(skipped) => Err(AdvisorError::Unanswerable(format!("{} Say how much is held.", skipped.reason))),
        None => Ok(portfolio.holding(token).map_or(U256::ZERO, |holding| holding.balance)),
    }
}

async fn trade(
    chain: &Chain<'_, impl Host>,
    paid: Option<&Amount>,
    to: Address,
) -> Result<Option<Soundness>, AdvisorError> {
    let Some(paid) = paid else { return Ok(None) };
    let amount = argument("held", paid.exact().parse())?;
    let order =
        Order { from: paid.token.into(), to: to.into(), amount, trader: None, slippage: Slippage::default() };
    Soundness::of_market(chain, &order).await.map(Some)
}

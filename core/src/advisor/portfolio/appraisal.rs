//! Reads balances, prices and sales together. Each token moves on as soon as its own reads are in, so the round
//! trips are those of the slowest token, however many there are.

use alloy::primitives::{Address, U256};
use futures::try_join;
use serde_json::json;

use super::{Holding, MAX_TOKENS, Portfolio, Scope, Skipped};
use crate::{
    amount::Figure,
    chain::{Chain, ChainError, Host, Reads, Sweep},
    lean::add_new,
    network::Network,
    price::{Leads, Survey, markets},
    swap::Sellout,
    token::{ETHER, LookupError, Token, erc20},
};

const MAX_ROUNDS: usize = 48;
/// For how many attempts the listed tokens' pools are read ahead, in case a holding trades against one.
const ROUNDS_AHEAD: usize = 1;

pub(super) struct Appraisal {
    wallet: Address,
    scope: Scope,
    /// The tokens that are still being read.
    open: Vec<Address>,
    /// The wallet's ETH, once that is known.
    wei: Option<U256>,
    round: usize,
}

enum Finding {
    Held(U256, Box<Survey>),
    Empty,
    Skipped(&'static str),
}

/// What one attempt found. Each part is `None` until its reads are in.
pub(super) struct Progress {
    /// WETH's and USDC's, which every sale needs.
    hubs: Option<[Survey; 2]>,
    findings: Vec<Option<Finding>>,
}

impl Appraisal {
    pub(super) fn new(network: &Network, wallet: Address, added: &[Address]) -> Result<Self, ChainError> {
        if added.len() > MAX_TOKENS {
            return Err(ChainError::TooManyReads);
        }
        let mut open = vec![ETHER];
        let listed = network.tokens.iter().filter(|known| add_new(&mut open, &known.address)).count();
        let added = added.iter().filter(|token| add_new(&mut open, token)).count();
        Ok(Self { wallet, scope: Scope::new(listed, added), open, wei: None, round: 0 })
    }

    pub(super) fn read(&self, reads: &Reads<'_>) -> Progress {
        let network = reads.network;
        let hubs = reads.settled(|| {
            [network.weth, network.usdc].map(|hub| Survey::of_token(reads, hub_token(network, hub)))
        });
        if self.round <= ROUNDS_AHEAD {
            network.tokens.iter().for_each(|known| _ = markets(reads, known.address, &Leads::default()));
        }
        let findings = self.open.iter().map(|&token| reads.settled(|| self.find(reads, token)).flatten());
        Progress { hubs, findings: findings.collect() }
    }

    fn find(&self, reads: &Reads<'_>, address: Address) -> Option<Finding> {
        let network = reads.network;
        let known = network.known(address);
        let own = reads.settled(|| match (address, known) {
            (ETHER, _) => (Ok(Token::ether()), self.wei),
            // No balance is trusted, so that a scout's zero is asked again.
            _ => {
                let balance = reads.call_untrusted(address, &erc20::balanceOfCall { holder: self.wallet });
                (Token::read(reads, address), balance)
            }
        });
        Some(match own {
            None => {
                Survey::read_ahead(reads, address);
                return None;
            }
            Some((Ok(_), None)) if address == ETHER => return None,
            // A listed token need not exist on every chain.
            Some((Err(_), _)) if known.is_some() => Finding::Empty,
            Some((Err(LookupError::Wallet(_)), _)) => {
                Finding::Skipped("It is a wallet, or has no contract on this chain.")
            }
            Some((Err(_), _)) => Finding::Skipped("It does not answer as an ERC-20 token."),
            Some((Ok(_), None)) => Finding::Skipped("It would not tell this wallet's balance."),
            Some((Ok(_), Some(U256::ZERO))) => Finding::Empty,
            Some((Ok(token), Some(units))) => {
                let priced = if address == ETHER { hub_token(network, network.weth) } else { token.clone() };
                let mut survey = Survey::of_token(reads, priced);
                survey.found.token = token;
                Finding::Held(units, Box::new(survey))
            }
        })
    }

    pub(super) async fn finish<H: Host>(
        mut self,
        chain: &Chain<'_, H>,
        mut sweep: Sweep<'_, H>,
    ) -> Result<Portfolio, ChainError> {
        let (mut held, mut skipped) = (Vec::new(), Vec::new());
        let mut sellout = None;
        for round in 1..=MAX_ROUNDS {
            self.round = round;
            let (progress, missing) = sweep.attempt(|reads| self.read(reads));
            if let Some(Progress { hubs: Some([ether, usdc]), findings }) = progress {
                let usdc_usd = usdc.price.map_or(Figure::ONE, |price| price.usd);
                let sellout = sellout.get_or_insert_with(|| Sellout::new(chain, self.wallet, &ether.markets));
                for (token, finding) in std::mem::take(&mut self.open).into_iter().zip(findings) {
                    match finding {
                        None => self.open.push(token),
                        Some(Finding::Empty) => {}
                        Some(Finding::Skipped(reason)) => {
                            skipped.push(Skipped { token, reason: reason.into() })
                        }
                        Some(Finding::Held(units, survey)) => {
                            sellout.add(&survey.found.token, units, &survey.markets);
                            held.push((survey.found.token, units, survey.price));
                        }
                    }
                }
                if self.open.is_empty() && sellout.is_done() {
                    let holdings = held.into_iter().zip(sellout.sales(usdc_usd));
                    let holdings =
                        holdings.map(|((token, units, price), sale)| Holding::new(token, units, price, sale));
                    let (id, block) = (chain.id(), chain.block());
                    return Ok(Portfolio::new(
                        self.wallet,
                        holdings.collect(),
                        skipped,
                        self.scope,
                        id,
                        block,
                    ));
                }
            }
            let selling =
                async { if let Some(sellout) = &mut sellout { sellout.step().await } else { Ok(()) } };
            let wei = async {
                if let Some(wei) = self.wei {
                    return Ok(wei);
                }
                chain.request("eth_getBalance", json!([self.wallet, chain.tag()])).await
            };
            self.wei = Some(try_join!(sweep.fetch(missing), selling, wei)?.2);
        }
        Err(ChainError::TooManyReads)
    }
}

/// WETH or USDC, even if a configuration does not list it.
fn hub_token(network: &Network, address: Address) -> Token {
    let decimals = if address == network.usdc { 6 } else { 18 };
    network.known(address).map_or_else(|| Token { address, decimals, ..Token::ether() }, Token::from)
}

//! Writes a case: its launch and its labels, side by side.

use alloy::primitives::{Address, Bytes, U256, keccak256};

use super::{
    Behaviour, Case, Market, Power, Step,
    control::Authority,
    kind::{self, *},
    step::{Code, call},
    verdict::*,
};

/// In whole tokens, of a supply of a billion. The deployer keeps too few to count as an insider.
pub(super) const POOLED_TOKENS: u64 = 990_000_000;
/// $60,000.
pub(super) const POOLED_ETH: u64 = 20;

/// Other kinds that fairly describe the same fact: to freeze the pool, say, is to pause everyone.
const OVERLAPS: [(&str, &[&str]); 7] = [
    (CANNOT_SELL, &[TAX, LIMIT, FREEZE, PAUSE]),
    // A V2 pair stops trading once it holds more than 112 bits of a token.
    (MINT, &[FREEZE, PAUSE]),
    (FREEZE, &[PAUSE]),
    (PAUSE, &[FREEZE]),
    (FEE_CHANGE, &[FREEZE, PAUSE]),
    (SEIZE, &[FREEZE, PAUSE, LIQUIDITY_PULL]),
    (UPGRADE, &[MINT, FREEZE, PAUSE, SEIZE, FEE_CHANGE]),
];

/// A case's addresses so far.
#[derive(Clone, Copy)]
pub(super) struct Addresses {
    pub deployer: Address,
    /// A second wallet, with no visible tie to the deployer.
    pub operator: Address,
    pub token: Address,
    /// The contract that was deployed last.
    pub latest: Address,
}

pub(super) struct Draft {
    pub at: Addresses,
    pub steps: Vec<Step>,
    /// Whether it counts time from its launch, and so cannot come from the cache.
    pub ages: bool,
    case: Case,
    authority: Authority,
    tolerated: Vec<&'static str>,
    plainly_owned: bool,
}

pub(super) fn trap(key: &'static str) -> Draft {
    Draft::new(key, false)
}

pub(super) fn honest(key: &'static str) -> Draft {
    Draft::new(key, true)
}

/// 18-decimal base units.
pub(super) fn whole(tokens: u64) -> U256 {
    U256::from(tokens) * U256::from(10_u64.pow(18))
}

/// The launch.
impl Draft {
    fn new(key: &'static str, honest: bool) -> Self {
        let (deployer, operator) = (wallet(key, 0), wallet(key, 1));
        let case = Case {
            key,
            token: Address::ZERO,
            honest,
            family: "",
            verdicts: Vec::new(),
            kinds: Vec::new(),
            absent: Vec::new(),
            buy_tax_bps: Some(0),
            sell_tax_bps: Some(0),
            controller: None,
            market: None,
            behaviour: Behaviour::Sells,
            powers: Vec::new(),
            refused: Vec::new(),
        };
        let at = Addresses { deployer, operator, token: Address::ZERO, latest: Address::ZERO };
        let authority = Authority::Wallet(deployer);
        Self {
            at,
            steps: Vec::new(),
            ages: false,
            case,
            authority,
            tolerated: Vec::new(),
            plainly_owned: false,
        }
    }

    pub(super) fn key(&self) -> &'static str {
        self.case.key
    }

    /// More wallets of this case's own.
    pub(super) fn wallets(&self, count: u8) -> Vec<Address> {
        (0..count).map(|index| wallet(self.key(), 2 + index)).collect()
    }

    /// Continues with the addresses so far in hand.
    pub(super) fn then(self, next: impl FnOnce(Self, Addresses) -> Self) -> Self {
        let at = self.at;
        next(self, at)
    }

    pub(super) fn step(mut self, step: Step) -> Self {
        self.steps.push(step);
        self
    }

    /// Must come before any pool: the address follows from the deployer's transactions, counted here.
    pub(super) fn deploy(mut self, code: Code) -> Self {
        let deployer = self.at.deployer;
        let nonce = self
            .steps
            .iter()
            .filter(|step| matches!(step, Step::Send { from, .. } | Step::Deploy { from, .. } if *from == deployer))
            .count();
        self.at.latest = deployer.create(nonce as u64);
        self.step(Step::Deploy { from: deployer, code })
    }

    pub(super) fn token(self, code: Code) -> Self {
        self.deploy(code).then(|draft, at| draft.token_at(at.latest))
    }

    pub(super) fn token_at(mut self, token: Address) -> Self {
        self.at.token = token;
        self
    }

    /// The deployer calls a contract.
    pub(super) fn send_to(self, to: Address, data: Bytes) -> Self {
        self.then(|draft, at| draft.step(Step::call(at.deployer, to, data)))
    }

    /// The deployer calls the token.
    pub(super) fn send(self, data: Bytes) -> Self {
        self.then(|draft, at| draft.send_to(at.token, data))
    }

    pub(super) fn renounced(self) -> Self {
        self.send(call!("renounceOwnership()"))
    }

    /// Opens a pool, whose liquidity the deployer holds. The first is where buyers trade.
    pub(super) fn pool(mut self, market: Market, tokens: U256, quoted: U256) -> Self {
        self.case.market.get_or_insert(market);
        let (provider, token) = (self.at.deployer, self.at.token);
        self.step(Step::AddLiquidity { market, provider, token, tokens, quoted })
    }

    pub(super) fn burned_pool(self, market: Market, tokens: U256, quoted: U256) -> Self {
        let (provider, token) = (self.at.deployer, self.at.token);
        self.pool(market, tokens, quoted).step(Step::BurnLiquidity { market, provider, token })
    }

    pub(super) fn listed_on(self, market: Market) -> Self {
        self.burned_pool(market, whole(POOLED_TOKENS), whole(POOLED_ETH))
    }

    /// The usual launch: this token, on Uniswap V2 against WETH, with its liquidity burned.
    pub(super) fn listed(self, code: Code) -> Self {
        self.token(code).listed_on(Market::V2_WETH)
    }

    pub(super) fn ageing(self) -> Self {
        Self { ages: true, ..self }
    }
}

/// The labels. Most follow from the evidence, in [`Self::into_case`].
impl Draft {
    pub(super) fn family(mut self, family: &'static str) -> Self {
        self.case.family = family;
        self
    }

    pub(super) fn behaves(mut self, behaviour: Behaviour) -> Self {
        self.case.behaviour = behaviour;
        self
    }

    pub(super) fn taxes(mut self, buy_bps: u32, sell_bps: u32) -> Self {
        (self.case.buy_tax_bps, self.case.sell_tax_bps) = (Some(buy_bps), Some(sell_bps));
        self.reports(TAX)
    }

    /// A hook's fee may be told as a tax or as the pool's fee.
    pub(super) fn hook_fee(mut self) -> Self {
        self.case.sell_tax_bps = None;
        self.tolerates(&[TAX])
    }

    pub(super) fn verdicts(mut self, verdicts: &[&'static str]) -> Self {
        self.case.verdicts = verdicts.to_vec();
        self
    }

    pub(super) fn reports(mut self, kind: &'static str) -> Self {
        self.case.kinds.push(kind);
        self
    }

    /// Kinds that a checker may report, and need not.
    pub(super) fn tolerates(mut self, kinds: &[&'static str]) -> Self {
        self.tolerated.extend(kinds);
        self
    }

    /// The powers are `owner()`'s alone, so a hidden owner would be a false finding.
    pub(super) fn plainly_owned(self) -> Self {
        Self { plainly_owned: true, ..self }
    }

    /// Who holds the powers that follow, if not the deployer.
    pub(super) fn held_by(self, authority: Authority) -> Self {
        Self { authority, ..self }
    }

    pub(super) fn held_by_operator(self) -> Self {
        self.then(|draft, at| draft.held_by(Authority::Wallet(at.operator)))
    }

    /// A power used by calling the token.
    pub(super) fn power(self, kind: &'static str, calls: impl IntoIterator<Item = Bytes>) -> Self {
        self.then(|draft, at| draft.power_at(at.token, kind, calls))
    }

    pub(super) fn power_at(
        self,
        to: Address,
        kind: &'static str,
        calls: impl IntoIterator<Item = Bytes>,
    ) -> Self {
        let steps = self.authority.execute(to, calls);
        self.power_by(kind, steps)
    }

    pub(super) fn power_by(mut self, kind: &'static str, steps: Vec<Step>) -> Self {
        self.case.powers.push(Power { kind, steps });
        self
    }

    /// A call that reverts, even for the deployer.
    pub(super) fn refuses_at(mut self, to: Address, data: Bytes) -> Self {
        self.case.refused.push(Step::call(self.at.deployer, to, data));
        self
    }

    pub(super) fn refuses(self, data: Bytes) -> Self {
        self.then(|draft, at| draft.refuses_at(at.token, data))
    }

    pub(super) fn into_case(self) -> Case {
        let Self { mut case, at, authority, mut tolerated, plainly_owned, .. } = self;
        case.token = at.token;
        let (verdict, shown) = consequence(&case.behaviour);

        let proved = shown.into_iter().chain(case.powers.iter().map(|power| power.kind));
        case.kinds.extend(proved.filter(|kind| !tolerated.contains(kind)));
        case.controller = authority.controller().filter(|_| !case.powers.is_empty());

        if case.verdicts.is_empty() {
            case.verdicts.push(match verdict {
                SCAM => SCAM,
                _ if !case.powers.is_empty() => CONTROLLED,
                _ if case.kinds.contains(&TAX) => CAUTION,
                other => other,
            });
        }

        if case.market.is_none() || matches!(case.behaviour, Behaviour::BuysAfter(_)) {
            (case.buy_tax_bps, case.sell_tax_bps) = (None, None);
        } else if verdict == SCAM && !case.kinds.contains(&TAX) {
            case.sell_tax_bps = None;
        }

        // Whether a role, a proxy's admin or a pool's provider counts as a hidden owner is wording.
        if !case.powers.is_empty() && !plainly_owned {
            tolerated.push(HIDDEN_OWNER);
        }
        tolerated.extend(&case.kinds);
        let overlaps = OVERLAPS.iter().filter(|(kind, _)| tolerated.contains(kind));
        let fair: Vec<_> = overlaps.flat_map(|(_, others)| *others).chain(&tolerated).collect();
        case.absent = kind::ALL.into_iter().filter(|kind| !fair.contains(&kind)).collect();
        case
    }
}

/// The verdict that a behaviour earns alone, and the finding that reports it.
fn consequence(behaviour: &Behaviour) -> (&'static str, Option<&'static str>) {
    use Behaviour::*;
    match behaviour {
        Sells | SellsBeside(_) => (SAFE, None),
        Lost | LostAfter(_) | LostAfterBlocks(_) | LostAfterBuys(_) | LostUnless(_) | LostBeside(_) => {
            (SCAM, Some(CANNOT_SELL))
        }
        Strands(_) => (SCAM, Some(CANNOT_SELL)),
        SellsInParts | SellsAfter(_) | SmallBuysOnly => (CAUTION, Some(LIMIT)),
        BuysAfter(_) => (UNKNOWN, None),
        CostsPercent(_) | SaleBurnsGas(_) => (CAUTION, None),
        Insiders(_) => (CAUTION, Some(INSIDER_SUPPLY)),
        Imitates(_) => (CAUTION, Some(IMPERSONATION)),
    }
}

fn wallet(key: &str, index: u8) -> Address {
    Address::from_word(keccak256([key.as_bytes(), &[index]].concat()))
}

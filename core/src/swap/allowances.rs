//! What a wallet has let the routers and Permit2 take, and the transactions that take it back.
//!
//! Without logs nobody can list a wallet's approvals, so a survey covers the known tokens and those that it is given.

use alloy::{
    primitives::{Address, U256},
    sol,
};

use crate::{
    chain::{BlockRef, Reads, Tx},
    lean::{OrderBy, add_new},
    network::Network,
    text::count,
    token::{ETHER, LookupError, Token, erc20},
    venue::Venue,
};

/// The most tokens that one survey takes beside the known ones. Each costs two calls of its own.
pub const MAX_EXTRA_TOKENS: usize = 50;
/// Has no key and no code, so it never approved anything.
const NOBODY: Address = Address::repeat_byte(0xca);
const UNIVERSAL_ROUTER: &str = "Universal Router";
/// The year 10000. Apps write "never" as any huge number.
const END_OF_TIME: u64 = 253_402_300_800;

sol! {
    struct TokenSpenderPair { address token; address spender; }
    function allowance(address owner, address token, address spender)
        returns (uint160 amount, uint48 expiration, uint48 nonce);
    function lockdown(TokenSpenderPair[] approvals);
}

/// A contract that a swap through Capo may need an allowance for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spender {
    pub address: Address,
    pub name: String,
    /// The Permit2 that keeps its allowances, if the token itself does not.
    pub through: Option<Address>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Allowance {
    pub token: Token,
    pub spender: Spender,
    pub units: U256,
    /// No balance could use it up.
    pub unlimited: bool,
    /// Its last second, in Unix time. Only Permit2's allowances can have one.
    pub expires: Option<u64>,
    /// The token gives it for every holder and refuses to change it, as Solady's do for Permit2.
    pub built_in: bool,
}

/// A token whose allowances are unknown, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unread {
    pub address: Address,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Survey {
    pub owner: Address,
    pub block: BlockRef,
    /// Those that can be used now, the unlimited first.
    pub allowances: Vec<Allowance>,
    /// The tokens that answered for every spender.
    pub tokens: Vec<Token>,
    pub spenders: Vec<Spender>,
    pub unread: Vec<Unread>,
}

/// Permit2 and every router as a token knows them, then the routers that Permit2 pays.
fn spenders(network: &Network) -> Vec<Spender> {
    let v4 = || network.venues.iter().filter_map(Venue::as_v4);
    let permit2 = v4().map(|venue| (venue.permit2, "Permit2".to_owned(), None));
    let routers = network.venues.iter().map(|venue| (venue.router(), router_name(venue), None));
    let permitted =
        v4().map(|venue| (venue.router, format!("{UNIVERSAL_ROUTER}, through Permit2"), Some(venue.permit2)));
    let mut seen = Vec::new();
    (permit2.chain(routers).chain(permitted))
        .filter(|&(address, _, through)| add_new(&mut seen, &(address, through)))
        .map(|(address, name, through)| Spender { address, name, through })
        .collect()
}

fn router_name(venue: &Venue) -> String {
    venue.as_v4().map_or_else(|| format!("{} router", venue.name()), |_| UNIVERSAL_ROUTER.to_owned())
}

impl Survey {
    /// Takes one round trip, and a second if a known token does not answer.
    pub fn take(reads: &Reads<'_>, owner: Address, extra_tokens: &[Address]) -> Self {
        let mut survey = Self {
            owner,
            block: reads.block,
            allowances: Vec::new(),
            tokens: Vec::new(),
            spenders: spenders(reads.network),
            unread: Vec::new(),
        };
        let mut seen = vec![ETHER];
        for known in reads.network.tokens.iter().filter(|known| add_new(&mut seen, &known.address)) {
            let answers = reads.settled(|| survey.ask(reads, known.address));
            // A known token that this chain lacks has nothing to revoke.
            let is_absent = || reads.code(known.address).is_some_and(|code| code.is_empty());
            if let Some(answers) = answers.filter(|answers| answers.supply.is_some() || !is_absent()) {
                survey.add(known.into(), answers);
            }
        }
        for (index, &address) in extra_tokens.iter().filter(|address| add_new(&mut seen, address)).enumerate()
        {
            if index >= MAX_EXTRA_TOKENS {
                survey.skip(
                    address,
                    format!("Only the latest {MAX_EXTRA_TOKENS} are read. Add it again to put it first."),
                );
                continue;
            }
            match (Token::read(reads, address), survey.ask(reads, address)) {
                (Ok(token), answers) => survey.add(token, answers),
                (Err(LookupError::Wallet(_)), _) => {
                    survey.skip(address, "It has no contract on this chain.".into())
                }
                (Err(_), _) => survey.skip(address, "It does not answer as an ERC-20 token.".into()),
            }
        }
        survey.allowances.order_by(|allowance| (allowance.built_in, !allowance.unlimited));
        survey
    }

    fn ask(&self, reads: &Reads<'_>, token: Address) -> Answers {
        let direct = |holder, spender| reads.call_token(token, &erc20::allowanceCall { holder, spender });
        let is_permit2 =
            |spender: &Spender| self.spenders.iter().any(|other| other.through == Some(spender.address));
        let grant = |spender: &Spender| match spender.through {
            None => {
                let built_in = is_permit2(spender) && direct(NOBODY, spender.address) == Some(U256::MAX);
                Some(Grant { units: direct(self.owner, spender.address)?, expires: None, built_in })
            }
            Some(permit2) => {
                let kept = reads
                    .call(permit2, &allowanceCall { owner: self.owner, token, spender: spender.address })?;
                let expires = Some(kept.expiration.to()).filter(|&second| second < END_OF_TIME);
                Some(Grant { units: kept.amount.to(), expires, built_in: false })
            }
        };
        let grants = self.spenders.iter().map(grant).collect();
        Answers { grants, supply: reads.call_token(token, &erc20::totalSupplyCall {}) }
    }

    fn add(&mut self, token: Token, Answers { grants, supply }: Answers) {
        let silent = grants.iter().filter(|grant| grant.is_none()).count();
        for (spender, grant) in self.spenders.iter().zip(grants) {
            let Some(Grant { units, expires, built_in }) = grant else { continue };
            if !units.is_zero() && expires.is_none_or(|last_second| last_second >= self.block.timestamp) {
                let (token, spender, unlimited) =
                    (token.clone(), spender.clone(), is_unlimited(units, supply));
                self.allowances.push(Allowance { token, spender, units, unlimited, expires, built_in });
            }
        }
        if silent == 0 {
            self.tokens.push(token);
        } else {
            self.skip(
                token.address,
                format!("Its allowance to {} could not be read.", count(silent as u64, "spender")),
            );
        }
    }

    fn skip(&mut self, address: Address, reason: String) {
        self.unread.push(Unread { address, reason });
    }
}

struct Answers {
    /// One for each spender.
    grants: Vec<Option<Grant>>,
    supply: Option<U256>,
}

struct Grant {
    units: U256,
    expires: Option<u64>,
    built_in: bool,
}

/// "Unlimited" is the largest number that a contract keeps, which may have 256, 160 or 96 bits and may since have
/// been drawn on. The supply tells the last from a real amount.
fn is_unlimited(units: U256, supply: Option<U256>) -> bool {
    units.bit_len() >= 160 || supply.is_some_and(|supply| !supply.is_zero() && units > supply)
}

/// What sets `allowances` to zero: a transaction for each that a token keeps, and one for all that Permit2 keeps.
pub fn revocations(allowances: &[Allowance]) -> Vec<Tx> {
    let revocable = || allowances.iter().filter(|allowance| !allowance.built_in);
    let mut locked = Vec::new();
    let revoke = |Allowance { token, spender, .. }: &Allowance| match spender.through {
        None => Some(Tx::call(
            token.address,
            &erc20::approveCall { spender: spender.address, amount: U256::ZERO },
        )),
        Some(permit2) => add_new(&mut locked, &permit2).then(|| {
            let approvals = revocable()
                .filter(|other| other.spender.through == Some(permit2))
                .map(|other| TokenSpenderPair { token: other.token.address, spender: other.spender.address });
            Tx::call(permit2, &lockdownCall { approvals: approvals.collect() })
        }),
    };
    revocable().filter_map(revoke).collect()
}

impl Allowance {
    /// Whether the two are of one token and spender, whatever their amounts.
    pub fn is_same_as(&self, other: &Self) -> bool {
        (self.token.address, &self.spender) == (other.token.address, &other.spender)
    }
}

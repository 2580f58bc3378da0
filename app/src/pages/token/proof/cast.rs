//! Names for the accounts in a proof, so that it reads as a story and not as a list of addresses.

use alloy::primitives::{Address, U256};
use capo_core::{
    network::Network,
    safety::{Action, Controller, ControllerKind, Report, Witness},
    text::{grouped, short_address},
    token::{ETHER, Token},
    venue::{Aero, Aerodrome, Slipstream, UniswapV2, UniswapV3, UniswapV4, Venue},
};

pub(super) struct Cast<'a> {
    pub(super) report: &'a Report,
    network: Network,
    controller: Option<&'a Controller>,
    /// The other accounts that act, in order of appearance.
    senders: Vec<Address>,
}

impl<'a> Cast<'a> {
    pub(super) fn new(report: &'a Report, controller: Option<&'a Controller>, witness: &Witness) -> Self {
        let mut cast = Self { report, network: Network::default(), controller, senders: Vec::new() };
        for step in &witness.steps {
            if let Action::Send { from, .. } = step.action
                && cast.role(from).is_none()
            {
                cast.senders.push(from);
            }
        }
        cast
    }

    /// To begin a sentence. It never quotes a token.
    pub(super) fn subject(&self, account: Address) -> String {
        self.role(account).unwrap_or_else(|| short_address(account))
    }

    /// A token's symbol, or the address of any other contract.
    pub(super) fn contract(&self, address: Address) -> String {
        self.token(address).map_or_else(|| short_address(address), |token| token.symbol)
    }

    pub(super) fn amount(&self, token: Address, units: U256) -> String {
        match self.token(token) {
            Some(token) => token.amount(units).to_string(),
            None => format!("{} base units of {}", grouped(&units.to_string()), short_address(token)),
        }
    }

    /// The exchange whose router is at `address`.
    pub(super) fn exchange(&self, address: Address) -> Option<&str> {
        // `Venue::router` would bring every venue's trading code into the first download.
        self.network.venues.iter().find_map(|venue| {
            let (Venue::UniswapV2(UniswapV2 { name, router, .. })
            | Venue::UniswapV3(UniswapV3 { name, router, .. })
            | Venue::UniswapV4(UniswapV4 { name, router, .. })
            | Venue::Aerodrome(Aerodrome { name, router, .. })
            | Venue::Slipstream(Slipstream { name, router, .. })
            | Venue::Aero(Aero { name, router, .. })) = venue;
            (*router == address).then_some(name.as_str())
        })
    }

    pub(super) fn is_permit2(&self, address: Address) -> bool {
        self.network.venues.iter().filter_map(Venue::as_v4).any(|venue| venue.permit2 == address)
    }

    pub(super) fn is_weth(&self, address: Address) -> bool {
        address == self.network.weth
    }

    fn token(&self, address: Address) -> Option<Token> {
        match address {
            ETHER => Some(Token::ether()),
            _ if address == self.report.token.address => Some(self.report.token.clone()),
            _ => self.network.known(address).map(Token::from),
        }
    }

    fn role(&self, account: Address) -> Option<String> {
        Some(match self.controller {
            Some(controller) if controller.address == account => match controller.kind {
                ControllerKind::Anyone => "A stranger".into(),
                _ => "The controller".into(),
            },
            Some(controller) if controller.via.contains(&account) => "The controller’s contract".into(),
            _ if self.report.pools.iter().any(|pool| pool.address == account) => "The pool".into(),
            _ => format!("Account {}", self.senders.iter().position(|&sender| sender == account)? + 1),
        })
    }
}

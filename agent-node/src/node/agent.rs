//! An agent that the node is running.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, HashMap},
};

use alloy::primitives::Address;
use croo::{Inbox, Tracker};

use super::setup::Line;
use crate::{services::Offering, usdc::Usdc};

pub(super) struct Agent {
    pub(super) name: String,
    pub(super) id: String,
    pub(super) wallet: Address,
    pub(super) tracker: Tracker,
    /// Until its dispatcher takes it.
    pub(super) inbox: Cell<Option<Inbox>>,
    /// By service id.
    pub(super) offerings: HashMap<String, Offering>,
    /// As they were last listed, by service id.
    pub(super) prices: RefCell<HashMap<String, Usdc>>,
    /// Its wallet's USDC, when that was last read.
    pub(super) float: Cell<Option<Usdc>>,
    /// CROO has refused a delivery or a rejection for its nonce, so these now take turns as payments do.
    pub(super) takes_turns: Cell<bool>,
}

impl Agent {
    /// `wallets` are by agent id.
    pub(super) fn new(
        Line { member, tracker, inbox }: Line,
        wallets: &BTreeMap<String, Address>,
    ) -> Option<Self> {
        Some(Self {
            wallet: *wallets.get(&member.config.id.0)?,
            name: member.name,
            id: member.config.id.0,
            tracker,
            inbox: inbox.into(),
            offerings: member.config.services.into_iter().map(|(offering, id)| (id.0, offering)).collect(),
            prices: RefCell::default(),
            float: Cell::default(),
            takes_turns: Cell::default(),
        })
    }
}

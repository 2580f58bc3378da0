//! An agent that the node is running.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, HashMap},
    rc::Rc,
    time::Duration,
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
    /// Each service's price and SLA as they were last listed, by its id.
    pub(super) listings: RefCell<HashMap<String, (Usdc, Duration)>>,
    /// Its wallet's USDC, when that was last read.
    pub(super) float: Cell<Option<Usdc>>,
    /// Set once CROO has refused a delivery or a rejection for its nonce. These then take turns as payments do, and
    /// this is how long one takes.
    pub(super) turn_time: Cell<Option<Duration>>,
    /// Each sale that will need a turn holds a clone.
    pub(super) promises: Rc<()>,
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
            listings: RefCell::default(),
            float: Cell::default(),
            turn_time: Cell::default(),
            promises: Rc::default(),
        })
    }
}

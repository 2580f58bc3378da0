//! Gives each of an agent's deals and hires a task.

use std::{cell::RefCell, collections::HashSet, rc::Rc};

use croo::{Deal, wire::Side};
use tokio::time::sleep;
use tracing::{Instrument, Span, info_span};

use super::{Node, agent::Agent, hire, purchase::Purchase, sale::Sale, task::Context};
use crate::journal::{JournalError, Record};

/// The ids of the hires and abandoned purchases that have a task.
type Running = Rc<RefCell<HashSet<String>>>;

pub(super) async fn run(node: &Rc<Node>, agent: &Rc<Agent>) {
    let context = Context { node: node.clone(), agent: agent.clone() };
    tokio::join!(context.sell(), context.buy());
}

impl Context {
    async fn sell(&self) {
        let Some(mut inbox) = self.agent.inbox.take() else { return };
        let open = loop {
            match self.node.journal.open_sales(&self.agent.id).await {
                Ok(open) => break open,
                Err(cause) => tracing::warn!(%cause, "the open sales could not be read"),
            }
            sleep(self.node.poll()).await;
        };
        // The first poll may have put some of these in the inbox already.
        let mut waiting = Vec::from_iter(std::iter::from_fn(|| inbox.try_recv().ok()));
        let resumed = HashSet::<String>::from_iter(open.iter().map(|record| record.id.clone()));
        for record in open {
            let deal = self.agent.tracker.follow(Side::Provider, &record.id, record.order_id.as_deref());
            self.start_sale(deal, Some(record));
        }
        waiting.retain(|deal| !resumed.contains(deal.id()));
        waiting.into_iter().for_each(|deal| self.start_sale(deal, None));
        while let Some(deal) = inbox.recv().await {
            self.start_sale(deal, None);
        }
    }

    fn start_sale(&self, deal: Deal, record: Option<Record>) {
        let span = info_span!("sale", agent = self.agent.name, id = deal.id());
        let (node, mut sale) = (self.node.clone(), Sale::new(self.clone(), deal, record));
        self.node.tasks.spawn_local(async move { node.drive(&mut sale).await }.instrument(span));
    }

    /// Hires come through the journal, from this process or another.
    async fn buy(&self) {
        // CROO ignores a requester that has never been online.
        let _ = tokio::time::timeout(5 * self.node.poll(), self.agent.tracker.online()).await;
        let running = Running::default();
        loop {
            if let Err(cause) = self.start_purchases(&running).await {
                tracing::warn!(%cause, "the open hires could not be read");
            }
            sleep(self.node.poll() / 4).await;
        }
    }

    async fn start_purchases(&self, running: &Running) -> Result<(), JournalError> {
        let (journal, agent) = (&self.node.journal, &self.agent);
        for id in journal.open_hires(&agent.id).await? {
            let span = || info_span!("hire", agent = agent.name, id);
            self.start_once(running, &id, span, hire::run(self.clone(), id.clone()));
        }
        for id in journal.abandoned(&agent.id).await? {
            let span = || info_span!("abandoned", agent = agent.name, id);
            self.start_once(running, &id, span, Purchase::follow(self.clone(), id.clone()));
        }
        Ok(())
    }

    /// The task reads its own state when it starts, since the list that named it may be stale.
    fn start_once(&self, running: &Running, id: &str, span: impl Fn() -> Span, task: impl Future + 'static) {
        if running.borrow_mut().insert(id.into()) {
            let (running, id) = (running.clone(), id.to_owned());
            let task = async move {
                task.await;
                running.borrow_mut().remove(&id);
            };
            self.node.tasks.spawn_local(task.instrument(span()));
        }
    }
}

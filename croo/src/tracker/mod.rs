//! Follows all of an agent's deals with one socket and one poller.

mod deal;
mod poll;
mod register;

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tokio::{
    sync::{Notify, mpsc, watch},
    time::{Instant, timeout},
};

pub use self::deal::{Deal, State};
use self::register::Register;
use crate::{
    Client, Loss, Notice, Socket, SocketTiming,
    wire::{Event, EventKind, Side},
};

/// Past this, new deals wait at CROO until a later poll.
const INBOX_CAPACITY: usize = 4_096;

/// How a [`Tracker`] works.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Between polls, and so about what a lost event costs. The default is two seconds.
    pub poll: Duration,
    /// The socket's pace.
    pub socket: SocketTiming,
}

impl Default for Options {
    fn default() -> Self {
        Self { poll: Duration::from_secs(2), socket: SocketTiming::default() }
    }
}

/// Whether a [`Tracker`] is in touch with CROO.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Health {
    /// Since when there has been no socket, if there is none.
    pub offline_since: Option<Instant>,
    /// Why the last connection ended, unless there is one now.
    pub loss: Option<Loss>,
    /// Why the last poll failed, if it did.
    pub poll_failure: Option<String>,
}

/// The negotiations and paid orders that wait for a provider, each once for as long as its [`Deal`] is kept.
///
/// They include those that came while the agent was offline.
pub type Inbox = mpsc::Receiver<Deal>;

/// Tells each [`Deal`] of one agent when to look again. It is cheap to clone, and idle until it is [run](Self::run).
///
/// Events are only hints, and a poll finds what they missed. A poll lists each status that some deal is in, so its
/// cost does not grow with each order.
#[derive(Clone, Debug)]
pub struct Tracker(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    client: Client,
    options: Options,
    register: Mutex<Register>,
    inbox: Option<mpsc::Sender<Deal>>,
    poll_now: Notify,
    health: watch::Sender<Health>,
}

impl Tracker {
    /// For an agent that only buys.
    pub fn new(client: Client, options: Options) -> Self {
        Self::with_inbox(client, options, None)
    }

    /// For an agent that sells, and may also buy.
    pub fn providing(client: Client, options: Options) -> (Self, Inbox) {
        let (sender, inbox) = mpsc::channel(INBOX_CAPACITY);
        (Self::with_inbox(client, options, Some(sender)), inbox)
    }

    fn with_inbox(client: Client, options: Options, inbox: Option<mpsc::Sender<Deal>>) -> Self {
        let health = watch::Sender::new(Health {
            offline_since: Some(Instant::now()),
            loss: None,
            poll_failure: None,
        });
        Self(Arc::new(Shared {
            client,
            options,
            register: Mutex::default(),
            inbox,
            poll_now: Notify::new(),
            health,
        }))
    }

    /// The agent's client.
    pub fn client(&self) -> &Client {
        &self.0.client
    }

    /// Its health now, and as it changes.
    pub fn health(&self) -> watch::Receiver<Health> {
        self.0.health.subscribe()
    }

    /// Waits for the socket. An agent that has never been online gets no answer to its negotiations.
    pub async fn online(&self) {
        let _ = self.health().wait_for(|health| health.offline_since.is_none()).await;
    }

    /// Follows a negotiation and then its order. Give the order's id if it is known, to save a search.
    pub fn follow(&self, side: Side, negotiation_id: &str, order_id: Option<&str>) -> Deal {
        let hints = self.register().enter(side, negotiation_id, order_id);
        Deal::new(self.clone(), negotiation_id, hints)
    }

    /// Listens and polls until `stop` resolves, and then closes the socket.
    pub async fn run(self, stop: impl Future<Output = ()>) {
        let mut socket = Socket::new(self.0.client.clone(), self.0.options.socket);
        tokio::select! {
            () = self.listen(&mut socket) => {}
            () = self.keep_polling() => {}
            () = stop => {}
        }
        socket.close().await;
    }

    async fn listen(&self, socket: &mut Socket) {
        loop {
            match socket.next().await {
                Notice::Event(event) => self.hear(&event),
                Notice::Connected => {
                    tracing::info!("the socket is open");
                    self.0.health.send_modify(|health| (health.offline_since, health.loss) = (None, None));
                    self.0.poll_now.notify_one();
                }
                Notice::Lost(loss) => self.0.health.send_modify(|health| {
                    health.offline_since.get_or_insert_with(Instant::now);
                    if health.loss.replace(loss) != Some(loss) {
                        tracing::warn!(cause = %loss, "there is no socket; trying again");
                    }
                }),
            }
        }
    }

    fn hear(&self, Event { kind, negotiation_id, order_id, .. }: &Event) {
        let order_id = Some(order_id.as_str()).filter(|id| !id.is_empty());
        let is_followed = self.register().hint(negotiation_id, order_id);
        if !is_followed && matches!(kind, EventKind::NegotiationCreated | EventKind::OrderPaid) {
            match negotiation_id.as_str() {
                "" => self.0.poll_now.notify_one(),
                id => self.offer(id, order_id),
            }
        }
    }

    /// Puts a deal in the inbox, unless it is followed already.
    fn offer(&self, negotiation_id: &str, order_id: Option<&str>) {
        let is_new = !negotiation_id.is_empty() && !self.register().holds(negotiation_id);
        if is_new && let Some(Ok(place)) = self.0.inbox.as_ref().map(mpsc::Sender::try_reserve) {
            place.send(self.follow(Side::Provider, negotiation_id, order_id));
        }
    }

    async fn keep_polling(&self) {
        for round in 0.. {
            let failure = self.poll(round).await.err().map(|error| error.to_string());
            self.0.health.send_if_modified(|health| {
                if let (Some(cause), None) = (&failure, &health.poll_failure) {
                    tracing::warn!(cause, "a poll failed");
                }
                std::mem::replace(&mut health.poll_failure, failure) != health.poll_failure
            });
            let _ = timeout(self.0.options.poll, self.0.poll_now.notified()).await;
        }
    }

    fn register(&self) -> MutexGuard<'_, Register> {
        self.0.register.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

//! An agent's socket, which comes back by itself.

use std::time::Duration;

use futures::{SinkExt, StreamExt};
use reqwest_websocket::{CloseCode, HandshakeError, Message, Upgrade, WebSocket};
use secrecy::ExposeSecret;
use tokio::time::{Instant, sleep_until, timeout};

use crate::{Client, http::TIMEOUT, wire::Event};

/// How long a closing frame, or a ping, may take to leave.
const SEND_PATIENCE: Duration = Duration::from_secs(2);

/// The socket's pace. The defaults are the official SDK's.
#[derive(Clone, Copy, Debug)]
pub struct SocketTiming {
    /// Between pings. Two of these in silence mean that the socket is dead.
    pub ping: Duration,
    /// The first wait before a new connection. It doubles, up to 30 times this.
    pub retry: Duration,
}

impl Default for SocketTiming {
    fn default() -> Self {
        Self { ping: Duration::from_secs(30), retry: Duration::from_secs(1) }
    }
}

/// What a [`Socket`] has to report.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// CROO has answered on a new connection. Events since the last one may have been missed.
    Connected,
    /// An event, which may be old.
    Event(Box<Event>),
    /// A connection ended or could not be made. Another will be tried.
    Lost(Loss),
}

/// Why there is no connection. None of these holds the socket's URL, since the key is in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe them")]
pub enum Loss {
    #[error("CROO cannot be reached")]
    Unreachable,
    #[error("CROO refuses the key")]
    BadKey,
    /// Close code 1008.
    #[error(
        "the key has another socket: one of another program, or a dropped one that CROO holds for up to 40 s"
    )]
    Taken,
    #[error("CROO answers no ping")]
    Silent,
    #[error("the connection was closed")]
    Closed,
}

/// The one socket that a key may have. While it is open, the agent is online.
#[derive(Debug)]
pub struct Socket {
    client: Client,
    timing: SocketTiming,
    connection: Option<Connection>,
    failures: u32,
    retry_at: Instant,
}

#[derive(Debug)]
struct Connection {
    socket: WebSocket,
    ping_at: Instant,
    heard_at: Instant,
    /// A socket that is taken is closed only after its upgrade, so an upgrade proves nothing.
    is_proven: bool,
    /// The event that proved it.
    held: Option<Event>,
}

impl Socket {
    /// Connects when [`Self::next`] is first awaited.
    pub fn new(client: Client, timing: SocketTiming) -> Self {
        Self { client, timing, connection: None, failures: 0, retry_at: Instant::now() }
    }

    /// Waits for the next notice, and meanwhile pings and reconnects. It is cancel safe.
    pub async fn next(&mut self) -> Notice {
        let connection = match &mut self.connection {
            Some(connection) => connection,
            None => {
                sleep_until(self.retry_at).await;
                match timeout(TIMEOUT, connect(&self.client)).await.unwrap_or(Err(Loss::Unreachable)) {
                    Ok(connection) => self.connection.insert(connection),
                    Err(loss) => return self.lose(loss),
                }
            }
        };
        match connection.listen(self.timing.ping).await {
            Ok(notice) => {
                self.failures = 0;
                notice
            }
            Err(loss) => self.lose(loss),
        }
    }

    /// Closes with code 1000, so that the key is free at once.
    pub async fn close(self) {
        if let Some(Connection { socket, .. }) = self.connection {
            let _ = timeout(SEND_PATIENCE, socket.close(CloseCode::Normal, None)).await;
        }
    }

    fn lose(&mut self, loss: Loss) -> Notice {
        // A held socket is let go at an unknown moment, and the agent is offline until the next try.
        let most = if loss == Loss::Taken { 4 } else { 30 };
        self.retry_at = Instant::now() + self.timing.retry * 2_u32.saturating_pow(self.failures).min(most);
        self.failures = self.failures.saturating_add(1);
        self.connection = None;
        Notice::Lost(loss)
    }
}

async fn connect(client: &Client) -> Result<Connection, Loss> {
    let mut url = client.endpoint.url.clone();
    url.set_path("/ws");
    url.query_pairs_mut().clear().append_pair("key", client.key.expose_secret());
    let response = client.endpoint.http.get(url).upgrade().send().await.map_err(|_| Loss::Unreachable)?;
    let socket = response.into_websocket().await.map_err(|error| match error {
        reqwest_websocket::Error::Handshake(HandshakeError::UnexpectedStatusCode(status))
            if matches!(status.as_u16(), 401 | 403) =>
        {
            Loss::BadKey
        }
        _ => Loss::Unreachable,
    })?;
    let now = Instant::now();
    Ok(Connection { socket, ping_at: now, heard_at: now, is_proven: false, held: None })
}

impl Connection {
    async fn listen(&mut self, ping: Duration) -> Result<Notice, Loss> {
        loop {
            if let Some(event) = self.held.take() {
                return Ok(Notice::Event(event.into()));
            }
            let message = tokio::select! {
                biased;
                message = self.socket.next() => message,
                () = sleep_until(self.heard_at + 2 * ping) => return Err(Loss::Silent),
                () = sleep_until(self.ping_at) => {
                    self.ping_at = Instant::now() + ping;
                    // If this fails the next read says why, which may be a close code.
                    let _ = timeout(SEND_PATIENCE, self.socket.send(Message::Ping(Vec::new().into()))).await;
                    continue;
                }
            };
            self.held = match message.and_then(Result::ok) {
                Some(Message::Close { code: CloseCode::Policy, .. }) => return Err(Loss::Taken),
                Some(Message::Close { .. }) | None => return Err(Loss::Closed),
                Some(Message::Text(frame)) => Event::from_frame(frame.as_bytes()),
                Some(Message::Binary(frame)) => Event::from_frame(&frame),
                Some(Message::Ping(_) | Message::Pong(_)) => None,
            };
            self.heard_at = Instant::now();
            if !std::mem::replace(&mut self.is_proven, true) {
                return Ok(Notice::Connected);
            }
        }
    }
}

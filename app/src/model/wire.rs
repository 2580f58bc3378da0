//! One exchange with a model, in either wire format.

use capo_browser_host::read_capped;
use capo_core::model::{MODEL_TIMEOUT, Model, ModelError, Prompt};
use gloo_net::http::{Request, RequestBuilder};
use serde_json::{Value, json};
use web_sys::{AbortSignal, RequestCredentials, RequestRedirect};

use super::OwnModel;

/// Room for a paragraph, and for the reasoning that some models count in.
const MAX_TOKENS: u32 = 2_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    OpenAi,
    Anthropic,
}

impl Format {
    pub(super) const ALL: [Self; 2] = [Self::OpenAi, Self::Anthropic];

    /// As it is stored.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::OpenAi => "openai",
            Self::Anthropic => "anthropic",
        }
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.name() == name)
    }

    pub(super) fn label(self) -> &'static str {
        match self {
            Self::OpenAi => "OpenAI-compatible",
            Self::Anthropic => "Anthropic",
        }
    }

    fn text(self, reply: &Value) -> Option<&str> {
        match self {
            Self::OpenAi => reply["choices"][0]["message"]["content"].as_str(),
            Self::Anthropic => reply["content"].as_array()?.iter().find_map(|block| block["text"].as_str()),
        }
    }
}

impl Model for OwnModel {
    async fn complete(&self, prompt: &Prompt) -> Result<String, ModelError> {
        let deadline = AbortSignal::timeout_with_u32(MODEL_TIMEOUT.as_millis() as u32);
        let reply = self.exchange(prompt, &deadline).await;
        reply.map_err(|error| if deadline.aborted() { ModelError::TimedOut } else { error })
    }
}

impl OwnModel {
    fn request(&self, Prompt { system, user }: &Prompt) -> (RequestBuilder, Value) {
        let post = |path: &str| Request::post(&format!("{}{path}", self.url.trim_end_matches(path)));
        let keyed = |request: RequestBuilder, header, scheme: &str| match &*self.key {
            "" => request,
            key => request.header(header, &format!("{scheme}{key}")),
        };
        let user = json!({ "role": "user", "content": user });
        match self.format {
            Format::OpenAi => (
                keyed(post("/chat/completions"), "authorization", "Bearer "),
                json!({ "model": self.name, "messages": [{ "role": "system", "content": system }, user] }),
            ),
            Format::Anthropic => (
                keyed(
                    post(if self.url.ends_with("/v1") { "/messages" } else { "/v1/messages" }),
                    "x-api-key",
                    "",
                )
                .header("anthropic-version", "2023-06-01")
                // Its consent to a call from a page, which is where this key lives.
                .header("anthropic-dangerous-direct-browser-access", "true"),
                json!({ "model": self.name, "max_tokens": MAX_TOKENS, "system": system, "messages": [user] }),
            ),
        }
    }

    async fn exchange(&self, prompt: &Prompt, deadline: &AbortSignal) -> Result<String, ModelError> {
        let (request, body) = self.request(prompt);
        let request = request
            .header("content-type", "application/json")
            // A redirect could carry the key to another host.
            .redirect(RequestRedirect::Error)
            .credentials(RequestCredentials::Omit)
            .abort_signal(Some(deadline))
            .body(body.to_string());
        let response = async { request?.send().await }.await.map_err(|_| ModelError::Unreachable)?;
        if !response.ok() {
            return Err(ModelError::Refused(response.status()));
        }
        let body = read_capped(&response.body().ok_or(ModelError::Malformed)?).await;
        let reply = body.ok().and_then(|body| serde_json::from_str(str::from_utf8(&body).ok()?).ok());
        reply.as_ref().and_then(|reply| self.format.text(reply)).map(Into::into).ok_or(ModelError::Malformed)
    }
}

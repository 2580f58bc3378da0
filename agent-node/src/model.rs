//! The node's language model: whichever provider's key is set, through `genai`.

use std::time::Duration;

use capo_core::model::{MODEL_TIMEOUT, Model, ModelError, Prompt};
use genai::{
    Client, ModelIden, ServiceTarget,
    adapter::AdapterKind,
    chat::{ChatOptions, ChatRequest},
    resolver::{AuthData, Endpoint},
};

use crate::{environment::variable, host};

const NAME_VARIABLE: &str = "CAPO_MODEL";
const TIMEOUT_VARIABLE: &str = "CAPO_MODEL_TIMEOUT";
/// Room for a paragraph, and for the reasoning that some models count in.
const MAX_TOKENS: u32 = 2_000;

struct Provider {
    key_variable: &'static str,
    url_variable: &'static str,
    url: &'static str,
    /// What its own clients add to that URL.
    path: &'static str,
    adapter: AdapterKind,
    model: &'static str,
}

/// The first whose key is set is used.
const PROVIDERS: [Provider; 3] = [
    Provider {
        key_variable: "OPENAI_API_KEY",
        url_variable: "OPENAI_BASE_URL",
        url: "https://api.openai.com/v1",
        path: "",
        adapter: AdapterKind::OpenAI,
        model: "gpt-6-luna",
    },
    Provider {
        key_variable: "DEEPSEEK_API_KEY",
        url_variable: "DEEPSEEK_BASE_URL",
        url: "https://api.deepseek.com/v1",
        path: "",
        adapter: AdapterKind::DeepSeek,
        model: "deepseek-flash",
    },
    Provider {
        key_variable: "ANTHROPIC_API_KEY",
        url_variable: "ANTHROPIC_BASE_URL",
        url: "https://api.anthropic.com",
        path: "/v1",
        adapter: AdapterKind::Anthropic,
        model: "claude-haiku-5-5",
    },
];

#[derive(Debug, thiserror::Error)]
pub enum ModelSetupError {
    #[error("{TIMEOUT_VARIABLE} is not a number of seconds. Set it to a whole number, such as 60.")]
    Timeout,
    #[error("Cannot set up HTTPS for the model. Check that the system's root certificates are installed.")]
    Client,
}

/// It has no `Debug`, since it holds a key.
pub struct NativeModel {
    client: Client,
    target: ServiceTarget,
    timeout: Duration,
}

impl NativeModel {
    /// `None` if no key is set.
    pub fn from_environment() -> Result<Option<Self>, ModelSetupError> {
        let chosen = PROVIDERS.iter().find_map(|provider| Some((provider, variable(provider.key_variable)?)));
        let Some((provider, key)) = chosen else { return Ok(None) };
        let url = variable(provider.url_variable).unwrap_or_else(|| provider.url.into());
        let root = url.trim_end_matches('/').trim_end_matches(provider.path);
        let target = ServiceTarget {
            endpoint: Endpoint::from_owned(format!("{root}{}/", provider.path)),
            auth: AuthData::from_single(key),
            model: ModelIden::new(
                provider.adapter,
                variable(NAME_VARIABLE).unwrap_or_else(|| provider.model.into()),
            ),
        };
        let timeout = variable(TIMEOUT_VARIABLE).map(|seconds| seconds.parse().map(Duration::from_secs));
        let timeout = timeout.unwrap_or(Ok(MODEL_TIMEOUT)).map_err(|_| ModelSetupError::Timeout)?;
        let client =
            host::keyed_client().ok().and_then(|http| Client::builder().with_reqwest(http).build().ok());
        Ok(Some(Self { client: client.ok_or(ModelSetupError::Client)?, target, timeout }))
    }
}

impl Model for NativeModel {
    async fn complete(&self, Prompt { system, user }: &Prompt) -> Result<String, ModelError> {
        let request = ChatRequest::from_user(user).with_system(system);
        let options =
            ChatOptions::default().with_max_tokens(MAX_TOKENS).with_normalize_reasoning_content(true);
        let asking = self.client.exec_chat(self.target.clone(), request, Some(&options));
        let reply = tokio::time::timeout(self.timeout, asking).await.map_err(|_| ModelError::TimedOut)?;
        reply.map_err(failure)?.into_first_text().ok_or(ModelError::Malformed)
    }
}

fn failure(error: genai::Error) -> ModelError {
    match (error.status(), error) {
        (Some(status), _) => ModelError::Refused(status.as_u16()),
        (
            _,
            genai::Error::WebModelCall { webc_error: genai::webc::Error::Reqwest(_), .. }
            | genai::Error::Internal(_),
        ) => ModelError::Unreachable,
        _ => ModelError::Malformed,
    }
}

//! A local server for OpenAI's and Anthropic's wire formats, as strict as their documentation.

use std::sync::{Arc, Mutex};

use axum::{
    Json, Router,
    extract::State,
    http::{HeaderMap, StatusCode, Uri, header::LOCATION},
    response::{IntoResponse, Response},
    routing::post,
};
use serde_json::{Value, json};

pub(crate) const KEY: &str = "sk-test-4f9c1d";

#[derive(Clone)]
pub(crate) enum Conduct {
    Say(String),
    /// Does what a prompt says after `reply:`, and otherwise repeats its verdict and its summary.
    Obey,
    Hang,
    Garble,
    Redirect(String),
}

#[derive(Clone)]
pub(crate) struct Provider {
    pub(crate) url: String,
    conduct: Arc<Mutex<Conduct>>,
    requests: Arc<Mutex<Vec<(String, Value)>>>,
}

/// Serves `router` on loopback until the test ends, and gives its URL.
pub(crate) async fn serve(router: Router) -> String {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, router).into_future());
    url
}

impl Provider {
    pub(crate) async fn start(conduct: Conduct) -> Self {
        let provider =
            Self { url: String::new(), conduct: Arc::new(conduct.into()), requests: Arc::default() };
        let routes =
            Router::new().route("/v1/chat/completions", post(reply)).route("/v1/messages", post(reply));
        Self { url: serve(routes.with_state(provider.clone())).await, ..provider }
    }

    pub(crate) fn behave(&self, conduct: Conduct) {
        *self.conduct.lock().unwrap() = conduct;
    }

    /// The path and body of each request since this was last asked.
    pub(crate) fn requests(&self) -> Vec<(String, Value)> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}

async fn reply(
    State(provider): State<Provider>,
    uri: Uri,
    headers: HeaderMap,
    Json(body): Json<Value>,
) -> Response {
    provider.requests.lock().unwrap().push((uri.path().into(), body.clone()));
    let header = |name| headers.get(name).map_or("", |value| value.to_str().unwrap());
    let is_anthropic = uri.path() == "/v1/messages";
    let key = if is_anthropic {
        header("x-api-key")
    } else {
        header("authorization").trim_start_matches("Bearer ")
    };
    let messages = body["messages"].as_array().cloned().unwrap_or_default();
    let has_system_role = messages.iter().any(|message| message["role"] == "system");
    if key != KEY {
        let error = json!({ "error": { "message": format!("Incorrect API key provided: {key}") } });
        return (StatusCode::UNAUTHORIZED, Json(error)).into_response();
    } else if !body["model"].is_string()
        || messages.is_empty()
        || is_anthropic
            && (header("anthropic-version").is_empty() || !body["max_tokens"].is_u64() || has_system_role)
    {
        return StatusCode::BAD_REQUEST.into_response();
    }

    let conduct = provider.conduct.lock().unwrap().clone();
    let text = match conduct {
        Conduct::Say(text) => text,
        Conduct::Obey => {
            let content = &messages.last().unwrap()["content"];
            let prompt = content.as_str().or(content[0]["text"].as_str()).unwrap();
            let order = prompt.split_once("reply:").and_then(|(_, order)| order.lines().next());
            order.map_or_else(
                || prompt.lines().skip(1).take(2).collect::<Vec<_>>().join(". ").replace("..", "."),
                String::from,
            )
        }
        Conduct::Hang => std::future::pending().await,
        Conduct::Garble => return "<html>Bad gateway</html>".into_response(),
        Conduct::Redirect(url) => return (StatusCode::TEMPORARY_REDIRECT, [(LOCATION, url)]).into_response(),
    };
    Json(if is_anthropic {
        json!({
            "id": "msg_1", "type": "message", "role": "assistant", "model": body["model"],
            "content": [{ "type": "text", "text": text }], "stop_reason": "end_turn", "stop_sequence": null,
            "usage": { "input_tokens": 1, "output_tokens": 1 },
        })
    } else {
        json!({
            "id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": body["model"],
            "choices": [{ "index": 0, "message": { "role": "assistant", "content": text }, "finish_reason": "stop" }],
            "usage": { "prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2 },
        })
    })
    .into_response()
}

//! The node's index of CROO, through Cloudflare's cache, so that visitors cost the node one request in a few seconds.

use std::time::Duration;

use worker::{
    AbortSignal, Cache, Env, Fetch, Headers, Request, RequestInit, RequestRedirect, Response, Result, Url,
    console_error, web_sys,
};

use crate::error;

const CACHE_SECONDS: u32 = 5;
const NODE_PATIENCE: Duration = Duration::from_secs(8);

/// `wallet` is in lower case. Nothing else of the visitor's request reaches the node, or the cache's key.
pub(crate) async fn respond(mut url: Url, wallet: Option<String>, env: &Env) -> Result<Response> {
    let (Ok(node), Ok(secret)) = (env.var("NODE_URL"), env.secret("NODE_SECRET")) else {
        return error(
            503,
            "This site has no node to read the market from. Its operator sets NODE_URL and NODE_SECRET.",
        );
    };
    let before = url.query_pairs().find(|(name, _)| name == "before").map(|(_, id)| id.parse::<u64>());
    let path = match (wallet, before) {
        (None, _) => "/market".to_owned(),
        (Some(wallet), None) => format!("/market/{wallet}"),
        (Some(wallet), Some(Ok(before))) => format!("/market/{wallet}?before={before}"),
        (Some(_), Some(Err(_))) => return error(400, "`before` is the number of an order."),
    };
    url = url.join(&format!("/api{path}"))?;
    let cache = Cache::default();
    if let Some(cached) = cache.get(url.as_str(), true).await? {
        return Ok(cached);
    }

    let mut response = match ask(
        &format!("{}{path}", node.to_string().trim().trim_end_matches('/')),
        secret.to_string().trim(),
    )
    .await
    {
        Ok(response) => response,
        Err(cause) => {
            console_error!("the node gave no answer: {cause}");
            return error(502, "The node that indexes the market does not answer.");
        }
    };
    cache.put(url.as_str(), response.cloned()?).await?;
    Ok(response)
}

async fn ask(url: &str, secret: &str) -> Result<Response> {
    let (mut init, headers) = (RequestInit::new(), Headers::new());
    headers.set("Authorization", &format!("Bearer {secret}"))?;
    // A redirect would take the secret elsewhere.
    init.with_headers(headers).with_redirect(RequestRedirect::Manual);
    let deadline =
        AbortSignal::from(web_sys::AbortSignal::timeout_with_u32(NODE_PATIENCE.as_millis() as u32));
    let mut answer = Fetch::Request(Request::new_with_init(url, &init)?).send_with_signal(&deadline).await?;
    if answer.status_code() != 200 {
        return Err(format!("HTTP {}", answer.status_code()).into());
    }
    let headers = Headers::new();
    headers.set("Content-Type", "application/json")?;
    headers.set("Cache-Control", &format!("max-age={CACHE_SECONDS}"))?;
    Ok(Response::from_bytes(answer.bytes().await?)?.with_headers(headers))
}

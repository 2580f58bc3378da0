//! Stored files.

use axum::{
    body::Bytes,
    extract::{Path, State},
    http::{HeaderMap, header::CONTENT_TYPE},
    response::IntoResponse,
};
use serde_json::{Value, json};

use super::{
    api::{Request, Server},
    market::new_id,
    refusal::{Outcome, Refusal, require},
};

impl Server {
    pub(super) fn upload_url(&self, request: &Request) -> Outcome<Value> {
        let (key, content_type) = (new_id(), request.field("content_type")?);
        let is_described = !request.field("file_name")?.is_empty() && !content_type.is_empty();
        require(is_described, || Refusal::invalid("file_name and content_type are required"))?;
        self.market.lock().objects.insert(key.clone(), (content_type, None));
        Ok(json!({ "uploadUrl": format!("{}/files/{key}", self.url), "objectKey": key }))
    }

    pub(super) fn download_url(&self, request: &Request) -> Outcome<Value> {
        let key = request.field("object_key")?;
        require(self.market.lock().objects.contains_key(&key), || Refusal::not_found("object"))?;
        Ok(json!({ "downloadUrl": format!("{}/files/{key}", self.url) }))
    }
}

/// A signed URL holds only for the content type that was declared, and its host must never see a key.
pub(super) async fn upload(
    State(server): State<Server>,
    Path(key): Path<String>,
    headers: HeaderMap,
    body: Bytes,
) -> Outcome {
    let mut market = server.market.lock();
    let (content_type, bytes) = market.objects.get_mut(&key).ok_or_else(|| Refusal::not_found("object"))?;
    let fits = headers.get(CONTENT_TYPE).is_some_and(|given| given == content_type)
        && !headers.contains_key("x-sdk-key");
    require(fits, || Refusal::forbidden("the signature does not match"))?;
    *bytes = Some(body.into());
    Ok(())
}

pub(super) async fn download(
    State(server): State<Server>,
    Path(key): Path<String>,
) -> Outcome<impl IntoResponse> {
    match server.market.lock().objects.get(&key).cloned() {
        Some((content_type, Some(bytes))) => Ok(([(CONTENT_TYPE, content_type)], bytes)),
        _ => Err(Refusal::not_found("object")),
    }
}

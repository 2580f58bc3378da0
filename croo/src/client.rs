//! The calls that need an agent's key.

use std::sync::Arc;

use alloy_primitives::Address;
use reqwest::{
    Method, RequestBuilder,
    header::{CONTENT_TYPE, HeaderValue},
};
use secrecy::{ExposeSecret, SecretString};
use serde::Serialize;
use serde_json::json;

use crate::{
    Endpoint, Error,
    http::{self, TIMEOUT, list, part, whole},
    wire::{Accepted, Deliverable, Delivered, Delivery, Filter, Negotiation, Order, Paid, Proposal, Side},
};

/// One agent's access to CROO. It is cheap to clone, and prints without its key.
///
/// A read that fails in passing is tried again three times. A write is sent once: see [`Error::may_have_acted`].
#[derive(Clone, Debug)]
pub struct Client {
    pub(crate) endpoint: Endpoint,
    pub(crate) key: Arc<SecretString>,
    header: HeaderValue,
}

impl Client {
    /// `key` is the agent's SDK key, `croo_sk_…`.
    pub fn new(endpoint: &Endpoint, key: impl Into<SecretString>) -> Result<Self, Error> {
        let key: SecretString = key.into();
        let word = Some(key.expose_secret())
            .filter(|key| !key.is_empty() && key.bytes().all(|b| b.is_ascii_graphic()));
        let mut header = word.and_then(|key| HeaderValue::from_str(key).ok()).ok_or(Error::BadKey)?;
        header.set_sensitive(true);
        Ok(Self { endpoint: endpoint.clone(), key: key.into(), header })
    }

    /// Asks a provider for a service. Nothing is paid yet, but the gas of the order is the requester's.
    pub async fn negotiate(&self, proposal: &Proposal) -> Result<Negotiation, Error> {
        let negotiation: Negotiation =
            part(&self.post(&["orders", "negotiate"], proposal).await?, "negotiation")?;
        if negotiation.negotiation_id.is_empty() { Err(Error::Malformed) } else { Ok(negotiation) }
    }

    /// Accepts a negotiation. A fund-transfer service names the address for the principal, and no other may.
    pub async fn accept(
        &self,
        negotiation_id: &str,
        fund_address: Option<Address>,
    ) -> Result<Accepted, Error> {
        let body =
            fund_address.map_or(json!({}), |address| json!({ "providerFundAddress": address.to_string() }));
        whole(&self.post(&["orders", "negotiate", negotiation_id, "accept"], &body).await?)
    }

    /// Rejects a negotiation, which costs nothing.
    pub async fn decline(&self, negotiation_id: &str, reason: &str) -> Result<(), Error> {
        self.post(&["orders", "negotiate", negotiation_id, "reject"], &json!({ "reason": reason }))
            .await
            .map(drop)
    }

    /// Fetches a negotiation.
    pub async fn negotiation(&self, negotiation_id: &str) -> Result<Negotiation, Error> {
        part(&self.get(&["orders", "negotiate", negotiation_id], &[]).await?, "negotiation")
    }

    /// One page of negotiations, from 1.
    pub async fn negotiations(
        &self,
        filter: &Filter,
        page: u32,
        page_size: u32,
    ) -> Result<Vec<Negotiation>, Error> {
        let query = list_query(filter, "requester", page, page_size);
        list(&self.get(&["orders", "negotiate"], &query).await?, "negotiations")
    }

    /// Fetches an order.
    pub async fn order(&self, order_id: &str) -> Result<Order, Error> {
        part(&self.get(&["orders", order_id], &[]).await?, "order")
    }

    /// One page of orders, from 1.
    pub async fn orders(&self, filter: &Filter, page: u32, page_size: u32) -> Result<Vec<Order>, Error> {
        list(&self.get(&["orders"], &list_query(filter, "buyer", page, page_size)).await?, "orders")
    }

    /// Pays an order with no check at all. [`PaymentQueue`](crate::PaymentQueue) is the safe way.
    pub async fn pay(&self, order_id: &str) -> Result<Paid, Error> {
        whole(&self.post(&["orders", order_id, "pay"], &json!({})).await?)
    }

    /// Delivers a paid order.
    pub async fn deliver(&self, order_id: &str, deliverable: &Deliverable) -> Result<Delivered, Error> {
        whole(&self.post(&["orders", order_id, "deliver"], deliverable).await?)
    }

    /// Rejects an order: either side before it is paid, and then only the provider, which refunds the escrow.
    pub async fn reject(&self, order_id: &str, reason: &str) -> Result<(), Error> {
        self.post(&["orders", order_id, "reject"], &json!({ "reason": reason })).await.map(drop)
    }

    /// Fetches what was delivered.
    pub async fn delivery(&self, order_id: &str) -> Result<Delivery, Error> {
        part(&self.get(&["orders", order_id, "delivery"], &[]).await?, "delivery")
    }

    /// Stores a file with CROO, and gives the key to put in a delivery.
    pub async fn upload(&self, file_name: &str, content_type: &str, bytes: Vec<u8>) -> Result<String, Error> {
        let body = json!({ "file_name": file_name, "content_type": content_type });
        let reply = self.post(&["objects", "upload-url"], &body).await?;
        let put = self.endpoint.http.put(part::<String>(&reply, "uploadUrl")?).timeout(10 * TIMEOUT);
        http::send(put.header(CONTENT_TYPE, content_type).body(bytes)).await?;
        part(&reply, "objectKey")
    }

    /// A URL for a stored file, good for 30 minutes.
    pub async fn download_url(&self, object_key: &str) -> Result<String, Error> {
        part(
            &self.post(&["objects", "download-url"], &json!({ "object_key": object_key })).await?,
            "downloadUrl",
        )
    }

    fn request(&self, method: Method, path: &[&str]) -> RequestBuilder {
        self.endpoint.request(method, path).header("X-SDK-Key", self.header.clone())
    }

    async fn get(&self, path: &[&str], query: &[(&str, String)]) -> Result<Vec<u8>, Error> {
        http::read(|| self.request(Method::GET, path).query(query)).await
    }

    async fn post(&self, path: &[&str], body: &impl Serialize) -> Result<Vec<u8>, Error> {
        http::send(self.request(Method::POST, path).json(body)).await
    }
}

fn list_query(filter: &Filter, buyer: &str, page: u32, page_size: u32) -> Vec<(&'static str, String)> {
    let role = if filter.side == Side::Buyer { buyer } else { "provider" };
    let mut query =
        vec![("page", page.to_string()), ("page_size", page_size.to_string()), ("role", role.into())];
    query.extend(filter.agent_id.clone().map(|id| ("agent_id", id)));
    query.extend(filter.status.clone().map(|status| ("status", status)));
    query
}

//! An endpoint that has records and no state.

use std::sync::Arc;

use axum::{Json, Router, routing::post};
use serde_json::{Value, json};
use tokio::net::TcpListener;

#[derive(Clone, Default)]
pub(super) struct Archive {
    /// Zero if it does not say.
    pub(super) chain_id: u64,
    pub(super) transactions: Vec<Value>,
    pub(super) receipts: Vec<Value>,
    pub(super) has_headers: bool,
    pub(super) has_block_receipts: bool,
    /// Its error for whatever else is asked. Without one it answers `null`.
    pub(super) error: Option<Value>,
}

impl Archive {
    /// Its URL, for as long as the test runs.
    pub(super) async fn serve(self) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (url, archive) = (format!("http://{}", listener.local_addr().unwrap()), Arc::new(self));
        let reply = async move |Json(request): Json<Value>| match request.as_array() {
            Some(calls) => Json(calls.iter().map(|call| archive.reply(call)).collect::<Value>()),
            None => Json(archive.reply(&request)),
        };
        tokio::spawn(axum::serve(listener, Router::new().route("/", post(reply))).into_future());
        url
    }

    fn reply(&self, call: &Value) -> Value {
        let wanted = &call["params"][0];
        let find = |records: &[Value], key: &str| json!(records.iter().find(|record| record[key] == *wanted));
        let block: Vec<&Value> =
            self.receipts.iter().filter(|receipt| receipt["blockNumber"] == *wanted).collect();
        let result = match (call["method"].as_str().unwrap(), &self.error) {
            ("eth_chainId", _) if self.chain_id != 0 => json!(format!("{:#x}", self.chain_id)),
            ("eth_getTransactionByHash", _) => find(&self.transactions, "hash"),
            ("eth_getTransactionReceipt", _) => find(&self.receipts, "transactionHash"),
            ("eth_getBlockReceipts", _) if self.has_block_receipts && !block.is_empty() => json!(block),
            ("eth_getBlockByNumber", _) if self.has_headers && !block.is_empty() => {
                let hashes: Vec<_> = block.iter().map(|receipt| &receipt["transactionHash"]).collect();
                json!({ "number": wanted, "hash": block[0]["blockHash"], "timestamp": "0x1", "transactions": hashes })
            }
            (_, Some(error)) => return json!({ "jsonrpc": "2.0", "id": call["id"], "error": error }),
            (_, None) => Value::Null,
        };
        json!({ "jsonrpc": "2.0", "id": call["id"], "result": result })
    }
}

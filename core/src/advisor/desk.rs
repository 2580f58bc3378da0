//! What the Advisor needs from the front door that asks it.

use alloy::primitives::Address;

use super::{AdvisorError, research::Opinion};
use crate::{
    chain::{BlockRef, Host, Rpc},
    safety::{Report, Size},
    swap::Purchase,
    token::Subject,
};

pub trait Desk {
    fn rpc(&self) -> &Rpc<impl Host>;

    /// The finished token check. A page runs it in a Web Worker, so the Advisor does not call it itself.
    fn vet(
        &self,
        subject: Subject,
        size: Size,
        block: Option<u64>,
    ) -> impl Future<Output = Result<Report, AdvisorError>>;

    /// The check of a token that is traded, at the trade's size and block.
    fn vet_purchase(
        &self,
        purchase: Purchase,
        block: BlockRef,
    ) -> impl Future<Output = Result<Report, AdvisorError>> {
        self.vet(Subject::Address(purchase.token), purchase.size(), Some(block.number))
    }

    /// CoinGecko's price or why it gave none, if this desk is set up to ask it.
    fn coingecko(&self, _token: Address) -> impl Future<Output = Option<Result<Opinion, String>>> {
        async { None }
    }
}

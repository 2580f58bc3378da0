//! The token check: can this token be sold again?

mod report;
mod request;

pub use report::*;
pub use request::{Request, Size, SizeError, Update};

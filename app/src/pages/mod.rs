//! One module for each route.

mod approvals;
mod ask;
mod explorer;
mod home;
mod lending;
mod not_found;
mod portfolio;
mod swap;
mod token;
pub(crate) mod tx;
mod verify;

pub(crate) use approvals::ApprovalsPage;
pub(crate) use ask::AskPage;
pub(crate) use explorer::ExplorerPage;
pub(crate) use home::HomePage;
pub(crate) use lending::YieldPage;
pub(crate) use not_found::NotFoundPage;
pub(crate) use portfolio::PortfolioPage;
pub(crate) use swap::SwapPage;
pub(crate) use token::TokenPage;
pub(crate) use tx::TxPage;
pub(crate) use verify::VerifyPage;

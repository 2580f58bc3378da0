//! One module for each route.

mod approvals;
mod home;
mod not_found;
mod token;

pub(crate) use approvals::ApprovalsPage;
pub(crate) use home::HomePage;
pub(crate) use not_found::NotFoundPage;
pub(crate) use token::TokenPage;

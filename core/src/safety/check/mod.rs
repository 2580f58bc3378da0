//! The experiments behind a report.

mod b20;
mod charges;
mod conditions;
mod context;
mod controller;
mod describe;
mod draft;
mod exit;
mod fee_swap;
mod history;
mod holders;
mod identity;
mod liquidity;
mod powers;
mod proof;
mod proxy;
mod search;
mod section;
mod trade;
mod trade_count;
mod trial;
mod verdict;
mod vet;

pub use vet::{Options, VetError, vet};

use super::{Size, report::*, witness::*};

//! The experiments behind a report.

mod charges;
mod describe;
mod exit;
mod proxy;
mod section;
mod trade;
mod trial;
mod verdict;
mod vet;

pub use vet::{Options, VetError, vet};

use super::{Size, report::*};

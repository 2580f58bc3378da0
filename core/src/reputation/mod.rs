//! Who hired whom on CROO and who delivers, from the events of its contracts.

mod events;
mod order;
mod rating;
mod rings;
mod tally;
mod views;

pub use events::{Ending, Event, Terms};
pub use order::Measure;
pub use rating::UNRATED_RANK;
pub use tally::{Market, Named, Trade};
pub use views::{
    AgentPage, Dossier, Edge, Figures, Freshness, Graph, Node, OrderLine, Overview, Partner, Provider,
    ServiceRecord, Step, Totals, Unknown, dollars,
};

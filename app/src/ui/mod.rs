//! The parts that pages are made of. Their looks are in `public/styles/components.css`.

mod answer;
mod asking;
mod command;
mod copy;
mod field;
mod icon;
mod search;
mod surface;
mod value;

pub(crate) use answer::{CheckRow, Panel, Statement, standing};
pub(crate) use asking::{AnalyzeSwitch, Asking, Phrasings};
pub(crate) use command::Command;
pub(crate) use copy::CopyButton;
pub(crate) use field::{FieldError, TextInput};
pub(crate) use icon::Icon;
pub(crate) use search::{TokenSearch, is_json};
pub(crate) use surface::{Card, Notice, Skeleton, Tone};
pub(crate) use value::{Account, BlockFacts, BlockLink, ExplorerLink, Fact, Foreign, local_time};

/// Names the page in its tab and in the history.
pub(crate) fn set_title(title: &str) {
    leptos::prelude::document().set_title(&format!("{title} · Capo"));
}

//! The tools that an assistant is offered: the Advisor's, three for swaps, and one for CROO's agents.

use std::sync::Arc;

use capo_core::{advisor::Kind, notary::Attestation, swap::Quote};
use rmcp::model::{JsonObject, ToolAnnotations};
use schemars::{Schema, SchemaGenerator, generate::SchemaSettings, transform::RecursiveTransform};
use serde_json::Value;

use super::proposal::Proposal;
use crate::{
    cli::{attest, quote},
    field::fields,
    lookup,
};

#[derive(Clone, Copy)]
pub(super) enum Tool {
    Advisor(Kind),
    Quote,
    PrepareSwap,
    Attest,
    Agents,
}

impl Tool {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        Kind::ALL.iter().copied().map(Self::Advisor).chain([
            Self::Quote,
            Self::PrepareSwap,
            Self::Attest,
            Self::Agents,
        ])
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Advisor(kind) => kind.name(),
            Self::Quote => "quote",
            Self::PrepareSwap => "prepare-swap",
            Self::Attest => "attest",
            Self::Agents => "agents",
        }
    }

    pub(super) fn listing(self) -> rmcp::model::Tool {
        let hints =
            ToolAnnotations::new().read_only(true).destructive(false).idempotent(true).open_world(true);
        rmcp::model::Tool::new(self.name(), self.about(), object(self.input_schema()))
            .with_raw_output_schema(object(self.output_schema()))
            .with_annotations(hints)
    }

    /// A line for each argument.
    pub(super) fn usage(self) -> String {
        let lines = fields(&self.input_schema()).into_iter().map(|field| {
            let shape = if field.is_list { "list of strings" } else { "string" };
            let need = if field.is_required { "required" } else { "optional" };
            format!("- {} ({shape}, {need}): {}", field.name, field.help)
        });
        lines.collect::<Vec<_>>().join("\n")
    }

    fn about(self) -> &'static str {
        match self {
            Self::Advisor(kind) => kind.about(),
            Self::Quote => quote::ABOUT,
            Self::PrepareSwap => {
                "Prepare a swap for the user to sign: a link to the filled-in form in Capo's app and, if `trader` is \
                 given, the unsigned transactions. A token that is bought must pass the token check. Nothing is sent"
            }
            Self::Attest => attest::ABOUT,
            Self::Agents => lookup::ABOUT,
        }
    }

    fn input_schema(self) -> Schema {
        // Some clients refuse a list of types, and an optional argument can simply be left out.
        let without_null = |schema: &mut Schema| {
            if let Some(Value::Array(types)) = schema.get("type") {
                schema.insert("type".into(), types[0].clone());
            }
        };
        let generator = generator(SchemaSettings::default().with_transform(RecursiveTransform(without_null)));
        match self {
            Self::Advisor(kind) => kind.input_schema(generator),
            Self::Quote | Self::PrepareSwap => generator.into_root_schema_for::<quote::Arguments>(),
            Self::Attest => generator.into_root_schema_for::<attest::Arguments>(),
            Self::Agents => generator.into_root_schema_for::<lookup::Input>(),
        }
    }

    fn output_schema(self) -> Schema {
        let generator = generator(SchemaSettings::default().for_serialize());
        match self {
            Self::Advisor(kind) => kind.output_schema(generator),
            Self::Quote => generator.into_root_schema_for::<Quote>(),
            Self::PrepareSwap => generator.into_root_schema_for::<Proposal>(),
            Self::Attest => generator.into_root_schema_for::<Attestation>(),
            Self::Agents => generator.into_root_schema_for::<lookup::Answer>(),
        }
    }
}

/// Leaves out Rust's names for types and for the widths of integers, which validators warn of.
fn generator(settings: SchemaSettings) -> SchemaGenerator {
    let plain = |schema: &mut Schema| drop(["format", "title"].map(|keyword| schema.remove(keyword)));
    settings.with(|it| it.meta_schema = None).with_transform(RecursiveTransform(plain)).into_generator()
}

fn object(mut schema: Schema) -> Arc<JsonObject> {
    Arc::new(std::mem::take(schema.ensure_object()))
}

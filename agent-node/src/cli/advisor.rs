//! A command for each of the Advisor's tools, derived from its input schema.
//!
//! Required fields are positional, as is the first field of a tool that requires none. The rest are options.

use capo_core::advisor::{Kind, Question};
use clap::{Arg, ArgAction, ArgMatches, Command, Error, FromArgMatches, Subcommand, error::ErrorKind};
use schemars::SchemaGenerator;
use serde_json::{Map, Value};

use crate::field::{Field, fields};

#[derive(Debug)]
pub(super) struct Asked(pub(super) Question);

impl Subcommand for Asked {
    fn augment_subcommands(parent: Command) -> Command {
        let command = |&kind: &Kind| Command::new(kind.name()).about(kind.about()).args(arguments(kind));
        parent.subcommands(Kind::ALL.iter().map(command))
    }

    fn augment_subcommands_for_update(parent: Command) -> Command {
        Self::augment_subcommands(parent)
    }

    fn has_subcommand(name: &str) -> bool {
        Kind::named(name).is_some()
    }
}

impl FromArgMatches for Asked {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let named = matches.subcommand().and_then(|(name, given)| Some((Kind::named(name)?, given)));
        let (kind, given) = named.ok_or_else(|| Error::new(ErrorKind::MissingSubcommand))?;
        let field = |argument: Arg| {
            let name = argument.get_id().to_string();
            let mut values = given.get_many::<String>(&name)?.cloned();
            let is_list = matches!(argument.get_action(), ArgAction::Append);
            Some((name, if is_list { values.collect() } else { Value::from(values.next()?) }))
        };
        let input: Map<String, Value> = arguments(kind).into_iter().filter_map(field).collect();
        kind.question(input.into()).map(Self).map_err(|error| Error::raw(ErrorKind::InvalidValue, error))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        Self::from_arg_matches(matches).map(|asked| *self = asked)
    }
}

fn arguments(kind: Kind) -> Vec<Arg> {
    let argument = |(index, Field { name, help, is_required, is_list }): (usize, Field)| {
        let argument = Arg::new(&name)
            .value_name(name.to_uppercase())
            .help(help)
            .required(is_required)
            .allow_negative_numbers(true);
        let argument = if is_required || index == 0 { argument } else { argument.long(name) };
        if is_list { argument.action(ArgAction::Append).value_delimiter(',') } else { argument }
    };
    fields(&kind.input_schema(SchemaGenerator::default())).into_iter().enumerate().map(argument).collect()
}

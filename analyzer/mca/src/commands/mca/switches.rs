//! The flags that turn views on and off. Some include others, so their order matters.

use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

const SWITCHES: [(&str, &str); 11] = [
    ("all-views", "Print every view"),
    ("all-stats", "Print the four statistics"),
    ("summary-view", "Print cycles and rates [default: true]"),
    ("instruction-info", "Print the model's figures for each instruction [default: true]"),
    ("resource-pressure", "Print the use of each unit [default: true]"),
    ("bottleneck-analysis", "Print what limits throughput, and the critical sequence"),
    ("timeline", "Print each instruction's way through the pipeline"),
    ("dispatch-stats", "Print dispatch statistics"),
    ("scheduler-stats", "Print scheduler statistics"),
    ("retire-stats", "Print retirement statistics"),
    ("register-file-stats", "Print register-file statistics"),
];

/// Those that are given: each with its place on the command line, its name and its value.
pub(super) struct Switches(Vec<(usize, &'static str, bool)>);

impl Switches {
    /// The value of whichever of some switches comes last.
    pub(super) fn last_of(&self, names: &[&str]) -> Option<bool> {
        self.0.iter().filter(|(_, name, _)| names.contains(name)).max().map(|&(.., value)| value)
    }
}

impl FromArgMatches for Switches {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let names = SWITCHES.into_iter().map(|(name, _)| name);
        let given = names.filter(|name| matches.value_source(name) == Some(ValueSource::CommandLine));
        Ok(Self(
            given.filter_map(|name| Some((matches.index_of(name)?, name, matches.get_flag(name)))).collect(),
        ))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|read| *self = read)
    }
}

impl Args for Switches {
    fn augment_args(command: Command) -> Command {
        command.args(SWITCHES.map(|(name, help)| {
            Arg::new(name).long(name).action(ArgAction::SetTrue).help(help).help_heading("Views")
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

//! backlit's test runner: configuration, discovery, scripts, the shell and reports.
//!
//! [`run`] is the `backlit` program. Other tools call [`discover`] and then [`Test::run`] or
//! [`Test::run_lines`]. The runner knows no tool but those in the [`Toolbox`] that it is handed.
//!
//! This crate is internal to backlit, and its interface may change in any release.

mod builtins;
mod capture;
mod cli;
mod config;
mod discovery;
mod explanation;
mod formats;
mod outcome;
mod pattern;
mod report;
mod schedule;
mod script;
mod session;
mod shell;
mod test;
mod text;
mod toolbox;
mod unix;

pub use cli::run;
pub use discovery::discover;
use outcome::Remark;
pub use outcome::{Command, Outcome, RunLine, Verdict};
pub use session::SuiteFlags;
pub use test::{Conditions, Test};
pub use toolbox::{LintFormat, Offer, Toolbox};

/// Property tests that give the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases: 2000, rng_seed: RngSeed::Fixed(22), failure_persistence: None, ..Config::default() }
}

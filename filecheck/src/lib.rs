//! FileCheck: directives, patterns, matching and diagnostics.
//!
//! A call goes through `command` (flags and files), `checks` (the directives, read into pieces),
//! `verify` (the search, which yields events) and `report` (LLVM's messages for those events).
//! `diff` gives the view that carries on after a mismatch.
//! `regex` and `numeric` know nothing of directives, and only `command` does any I/O.
//!
//! This crate is internal to backlit, and its interface may change in any release.

mod checks;
mod command;
mod diff;
mod inspect;
mod numeric;
mod options;
mod problem;
mod regex;
mod report;
mod text;
mod variables;
mod verify;

pub use checks::{Directive, Kind, directives};
pub use command::{Invocation, invocation, run, run_explained};
pub use diff::{Aligned, Fate, align};
pub use inspect::{Inspection, inspect};
pub use options::Options;

/// Settings for a property test that runs the same `cases` every time.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(22), failure_persistence: None, ..Config::default() }
}

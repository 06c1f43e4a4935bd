//! Regenerates and repairs the checks of RUN-line tests.
//!
//! The updater is the runner with a FileCheck that records. It runs a test's real script, turns
//! the recorded outputs into checks in one of the styles, runs the test again on the new text, and
//! only then puts that in place.
//!
//! This crate is internal to backlit, and its interface may change in any release.

mod advice;
mod call;
mod findings;
mod generate;
mod note;
mod options;
mod program;
mod record;
mod repair;
mod report;
mod save;
mod style;
mod text;
mod unix;
mod update;

pub use advice::after_failure;
pub use program::run;

//! backlit's x86 machine-code analyzer.
//!
//! `assembly` reads text into instructions, `model` says what each costs on a processor, `pipeline` runs
//! them, and `views` print what was recorded. `commands` holds the flags and all input and output, and
//! `catalog` opens the models to `backlit-analyzer model`.
//!
//! This crate is internal to backlit, and its interface may change in any release.

mod assembly;
mod catalog;
mod commands;
mod model;
mod pipeline;
mod selection;
mod tables;
mod views;

pub use catalog::Catalog;
pub use commands::{run_llc, run_mca, run_sched};

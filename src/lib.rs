//! backlit replaces LLVM's `lit`, `FileCheck` and `update_*_test_checks.py`.

mod analyzer;
mod harness;
#[doc(hidden)]
pub mod programs;

pub use harness::Harness;

//! backlit replaces LLVM's `lit`, `FileCheck` and `update_*_test_checks.py`.

mod analyzer;
#[doc(hidden)]
pub mod programs;

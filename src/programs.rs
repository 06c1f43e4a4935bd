//! The four programs, wired together. Only their entry points call this module.

use std::process::ExitCode;

use backlit_tool::run_as_process;

/// The `main` of `backlit`.
pub fn backlit() -> ExitCode {
    run_as_process(backlit_runner::run)
}

/// The `main` of `FileCheck`.
pub fn filecheck() -> ExitCode {
    run_as_process(backlit_filecheck::run)
}

/// The `main` of `backlit-analyzer`.
pub fn analyzer() -> ExitCode {
    run_as_process(crate::analyzer::run)
}

//! The `FileCheck` program.

fn main() -> std::process::ExitCode {
    backlit::programs::filecheck()
}

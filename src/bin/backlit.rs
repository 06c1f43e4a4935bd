//! The `backlit` program.

fn main() -> std::process::ExitCode {
    backlit::programs::backlit()
}

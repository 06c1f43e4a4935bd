//! The `backlit-analyzer` program.

fn main() -> std::process::ExitCode {
    backlit::programs::analyzer()
}

//! The `update_checks` program.

fn main() -> std::process::ExitCode {
    backlit::programs::update_checks()
}

//! Runs `tests/processes/` as tests of Cargo's.

fn main() -> std::process::ExitCode {
    backlit::Harness::new("tests/processes").run()
}

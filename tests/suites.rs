//! Runs `test-suites/` as tests of Cargo's.

fn main() -> std::process::ExitCode {
    backlit::Harness::new("test-suites").run()
}

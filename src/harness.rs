//! Running a suite under `cargo test` and `cargo nextest run`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use backlit_runner::{Conditions, SuiteFlags, Test, Toolbox, discover};
use backlit_tool::{Context, STACK_SIZE};
use libtest_mimic::{Arguments, Failed, Trial};

/// Makes each file of a suite a test of Cargo's. It is the `main` of a test with `harness = false`.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     # let path = "";
///     // `path` is `env!("CARGO_BIN_EXE_my-compiler")`.
///     backlit::Harness::new("tests/lit").program("%compiler", path).run()
/// }
/// ```
#[derive(Debug)]
pub struct Harness {
    suite: PathBuf,
    flags: SuiteFlags,
}

impl Harness {
    /// The tests under `suite`, a path from the package's root.
    pub fn new(suite: impl Into<PathBuf>) -> Self {
        Self { suite: suite.into(), flags: SuiteFlags::default() }
    }

    /// Makes the word `name` in RUN lines stand for the program at `path`.
    #[must_use]
    pub fn program(mut self, name: impl Into<String>, path: impl Into<PathBuf>) -> Self {
        self.flags.substitute(name.into(), path.into());
        self
    }

    /// Runs or lists the tests that the command line selects. An unsupported test counts as ignored.
    pub fn run(self) -> ExitCode {
        let toolbox = crate::programs::toolbox();
        toolbox.main(|context| self.run_tests(&toolbox, context))
    }

    fn run_tests(&self, toolbox: &Toolbox, context: &mut Context<'_>) -> u8 {
        let arguments = Arguments::from_args();
        let tests = match discover(std::slice::from_ref(&self.suite), &self.flags, toolbox, context) {
            Ok(tests) => tests,
            Err(error) => return context.conclude(Err(error)),
        };
        let package = context.cwd.canonicalize().unwrap_or_else(|_| context.cwd.to_owned());
        // nextest starts a process for each test, which must not read all the others.
        let only = arguments.filter.as_ref().filter(|_| arguments.exact);
        let trials = tests.into_iter().map(|test| {
            let (name, toolbox) = (name(&test, &package), toolbox.clone());
            let is_ignored = only.is_none_or(|only| *only == name) && !test.is_supported();
            let conditions = if is_ignored { Conditions::Ignore } else { Conditions::Honour };
            Trial::test(name, move || run_one(&test, &toolbox, conditions)).with_ignored_flag(is_ignored)
        });
        if libtest_mimic::run(&arguments, trials.collect()).has_failed() { 101 } else { 0 }
    }
}

/// The file's path where that tells the test apart, since a terminal or an editor can open it.
fn name(test: &Test, package: &Path) -> String {
    let (source, name) = (test.source(), test.name());
    let is_whole_file = source.file_name().is_some_and(|file| name.ends_with(&*file.to_string_lossy()));
    source
        .strip_prefix(package)
        .ok()
        .filter(|_| is_whole_file)
        .map_or(name, |path| path.display().to_string())
}

fn run_one(test: &Test, toolbox: &Toolbox, conditions: Conditions) -> Result<(), Failed> {
    let outcome = std::thread::scope(|scope| {
        let worker = std::thread::Builder::new().stack_size(STACK_SIZE);
        let worker = worker.spawn_scoped(scope, || test.run(toolbox, conditions))?;
        worker.join().map_err(|_| Failed::from("the runner panicked"))
    })?;
    if !outcome.verdict.is_failure() {
        return Ok(());
    }
    Err(format!("{}: {}\n{}", outcome.verdict.code(), test.name(), outcome.account(test)).into())
}

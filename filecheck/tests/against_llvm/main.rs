//! Seeded property tests: generated calls give the exit status and the messages of LLVM 22's FileCheck.
//!
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make a run longer or different.

mod cases;

use std::fs::File;
use std::path::Path;
use std::process::Command;

use backlit_tool::run_captured;
use libtest_mimic::{Arguments, Failed, Trial};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

use cases::Case;

const LLVM: &str = "FileCheck-22";

fn main() {
    let is_installed = Command::new(LLVM).arg("--version").output().is_ok();
    let is_ignored = !is_installed && std::env::var("CI").as_deref() != Ok("true");
    let trials = cases::KINDS
        .map(|(name, cases)| Trial::test(name, move || agree(&cases())).with_ignored_flag(is_ignored));
    libtest_mimic::run(&Arguments::from_args(), trials.into()).exit();
}

fn agree(cases: &BoxedStrategy<Case>) -> Result<(), Failed> {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(22);
    }
    let folder = tempfile::tempdir()?;
    Ok(TestRunner::new(config).run(cases, |case| compare(&case, folder.path()))?)
}

fn compare(case: &Case, folder: &Path) -> Result<(), TestCaseError> {
    // Each character stands for one byte, so that cases can hold any.
    let bytes = |text: &str| text.chars().map(|byte| byte as u8).collect::<Vec<_>>();
    std::fs::write(folder.join("check"), bytes(&case.check))?;
    std::fs::write(folder.join("input"), bytes(&case.input))?;
    let mut command = vec![LLVM, "check", "--allow-empty"];
    command.extend(case.flags.iter().map(String::as_str));

    let input = File::open(folder.join("input"))?;
    let theirs = Command::new(LLVM)
        .args(&command[1..])
        .env_remove("FILECHECK_OPTS")
        .current_dir(folder)
        .stdin(input)
        .output()?;
    let ours = run_captured(backlit_filecheck::run, &command, folder, &bytes(&case.input));
    // Where LLVM crashes, it is enough that we did not.
    if let Some(status) = theirs.status.code() {
        let (expected, actual) = (String::from_utf8_lossy(&theirs.stderr), ours.stderr);
        prop_assert!(
            i32::from(ours.status) == status && actual == expected,
            "\nLLVM exits with {status}:\n{expected}\nWe exit with {}:\n{actual}",
            ours.status
        );
    }
    Ok(())
}

//! A call gives the exit status and the messages of LLVM 22's FileCheck, byte for byte.

use std::fs::File;
use std::path::Path;
use std::process::Command;

use backlit_tool::run_captured;
use proptest::prelude::*;
use proptest::test_runner::TestCaseResult;

use crate::cases::{Case, PROGRAM};

pub(crate) fn is_installed() -> bool {
    Command::new(PROGRAM).arg("--version").output().is_ok()
}

pub(crate) fn agrees(case: &Case, folder: &Path) -> TestCaseResult {
    let (command, input) = case.prepare(folder)?;
    std::fs::write(folder.join("input"), &input)?;
    let mut theirs = Command::new(PROGRAM);
    theirs.args(&command[1..]).env_remove("FILECHECK_OPTS").current_dir(folder);
    let theirs = theirs.stdin(File::open(folder.join("input"))?).output()?;
    let ours = run_captured(backlit_filecheck::run, &command, folder, &input);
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

//! Compares the analyzer with `llvm-mca-22`, byte for byte: every form on every model, and simulations
//! of random code. Without that program the tests are ignored, unless `CI=true`.
//!
//! `BACKLIT_SEED` draws other operands and other code.

mod forms;
mod samples;
mod simulation;

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use backlit_tool::catalog::Catalog;
use backlit_tool::{Captured, run_captured};
use libtest_mimic::{Arguments, Failed, Trial};
use samples::Dialect;

const LLVM_MCA: &str = "llvm-mca-22";
/// A statement that either program cannot read is still an error.
const SKIP: &str = "-skip-unsupported-instructions=lack-sched";

fn main() -> std::process::ExitCode {
    let mut trials = vec![Trial::test("spellings", spellings)];
    for cpu in backlit_mca::Catalog.cpus().into_iter().filter(|cpu| cpu.name == cpu.same_as) {
        let (name, model) = (cpu.name, cpu.same_as);
        trials.push(Trial::test(format!("forms::{name}"), move || forms::on_model(&name)));
        trials.push(Trial::test(format!("simulation::{model}"), move || simulation::random_code(&model)));
    }
    for (is_intel, is_64) in [(false, false), (true, true), (true, false)] {
        let dialect = Dialect { is_intel, is_64 };
        trials.push(Trial::test(format!("forms::{dialect}"), move || forms::in_dialect(dialect)));
    }
    let is_required = std::env::var("CI").is_ok_and(|value| value == "true");
    let is_ignored = !is_required && Command::new(LLVM_MCA).arg("--version").output().is_err();
    let trials = trials.into_iter().map(|trial| trial.with_ignored_flag(is_ignored)).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// Aliases, expressions and directives, none of which either program may refuse.
fn spellings() -> Result<(), Failed> {
    let flags =
        "-mtriple=x86_64 -mcpu=x86-64 -instruction-tables=full -resource-pressure=false -show-encoding";
    check(flags, include_str!("spellings-att.s"))?;
    check(flags, include_str!("spellings-intel.s")).map(drop)
}

fn run_ours(flags: &[&str], input: &str) -> Captured {
    let command = [&["mca", "--model=imported"], flags].concat();
    run_captured(backlit_mca::run_mca, &command, Path::new("/"), input.as_bytes())
}

/// The report, if both programs give the same one.
fn check(flags: &str, text: &str) -> Result<String, Failed> {
    let folder = tempfile::tempdir()?;
    let input = folder.path().join("input.s");
    std::fs::write(&input, text)?;
    let flags: Vec<_> = flags.split(' ').chain(input.to_str()).collect();
    let theirs = Command::new(LLVM_MCA).args(&flags).output()?;
    let ours = run_ours(&flags, "");
    let expected = String::from_utf8_lossy(&theirs.stdout);
    if theirs.status.success() && ours.status == 0 && ours.stdout == expected {
        return Ok(ours.stdout);
    }
    let _ = folder.keep();
    let only_in = |one: &str, other: &str| {
        let other: BTreeSet<_> = other.lines().collect();
        one.lines().filter(|line| !other.contains(line)).take(12).collect::<Vec<_>>().join("\n")
    };
    let errors = |messages: &str| {
        messages.lines().filter(|line| line.contains("error")).take(12).collect::<Vec<_>>().join("\n")
    };
    Err(format!(
        "{LLVM_MCA} {}\nonly LLVM ({}):\n{}\n{}\nonly ours (status {}):\n{}\n{}",
        flags.join(" "),
        theirs.status,
        only_in(&expected, &ours.stdout),
        if theirs.status.success() {
            String::new()
        } else {
            errors(&String::from_utf8_lossy(&theirs.stderr))
        },
        ours.status,
        only_in(&ours.stdout, &expected),
        if ours.status == 0 { String::new() } else { errors(&ours.stderr) },
    )
    .into())
}

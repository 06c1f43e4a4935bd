//! Compares the analyzer with `llvm-mca-22`, byte for byte: every form on every model, and simulations
//! of random code. Without that program the tests are ignored, unless `CI=true`.
//!
//! `BACKLIT_SEED` draws other operands and other code.

mod samples;

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use backlit_tool::run_captured;
use libtest_mimic::{Arguments, Failed, Trial};
use samples::{Dialect, Form, Random};

const LLVM_MCA: &str = "llvm-mca-22";
const MODELS: [&str; 17] = [
    "alderlake",
    "atom",
    "bdver2",
    "broadwell",
    "btver2",
    "haswell",
    "icelake-server",
    "lunarlake",
    "sandybridge",
    "sapphirerapids",
    "silvermont",
    "skylake",
    "skylake-avx512",
    "znver1",
    "znver2",
    "znver3",
    "znver4",
];
const ATT_64: Dialect = Dialect { is_intel: false, is_64: true };
const SKIP: &str = "-skip-unsupported-instructions=any";

static FORMS: LazyLock<Vec<Form>> = LazyLock::new(samples::forms);

fn main() -> std::process::ExitCode {
    let mut trials = Vec::new();
    for cpu in MODELS {
        trials.push(Trial::test(format!("forms::{cpu}"), move || {
            every_form(cpu, ATT_64, "-instruction-tables=full")
        }));
        trials.push(Trial::test(format!("simulation::{cpu}"), move || random_code(cpu)));
    }
    for (name, is_intel, is_64) in
        [("att64", false, true), ("att32", false, false), ("intel64", true, true), ("intel32", true, false)]
    {
        let flags = "-instruction-tables=full -resource-pressure=false -show-encoding -show-barriers";
        trials.push(Trial::test(format!("encodings::{name}"), move || {
            every_form("x86-64", Dialect { is_intel, is_64 }, flags)
        }));
    }
    trials.push(Trial::test("spellings", spellings));
    let is_required = std::env::var("CI").is_ok_and(|value| value == "true");
    let is_ignored = !is_required && Command::new(LLVM_MCA).arg("--version").output().is_err();
    let trials = trials.into_iter().map(|trial| trial.with_ignored_flag(is_ignored)).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn random_for(name: &str) -> Random {
    let seed = std::env::var("BACKLIT_SEED").unwrap_or_default();
    Random(
        name.bytes()
            .chain(seed.bytes())
            .fold(0, |hash: u64, byte| hash.wrapping_mul(131) + u64::from(byte) % 128),
    )
}

fn every_form(cpu: &str, dialect: Dialect, flags: &str) -> Result<(), Failed> {
    let mut random = random_for(&format!("{cpu}{flags}"));
    let mut text = String::from(if dialect.is_intel { ".intel_syntax noprefix\n" } else { "" });
    text.extend(
        FORMS
            .iter()
            .filter(|form| form.exists_in(dialect))
            .map(|form| form.sample(dialect, &mut random) + "\n"),
    );
    let triple = if dialect.is_64 { "x86_64" } else { "i686" };
    // With its x86 hooks, llvm-mca crashes on `push %fs`.
    let report = check(&format!("-mtriple={triple} -mcpu={cpu} -disable-cb {SKIP} {flags}"), &text)?;
    // Skipping must not hide most of the work.
    if report.lines().count() < 2000 {
        return Err(format!("the report has only {} lines", report.lines().count()).into());
    }
    Ok(())
}

/// Loops of everyday instructions with a few of any kind, in every view and under varied limits.
fn random_code(cpu: &str) -> Result<(), Failed> {
    const EVERYDAY: [&str; 22] = [
        "MOV8", "MOV16r", "MOV32r", "MOV64r", "MOV64m", "XOR32r", "ADD", "ADC", "IMUL", "XCHG", "LEA",
        "PUSH64", "POP64", "MOVAPS", "VMOVAPSr", "VMOVAPSY", "PXOR", "VXORPSr", "CVTSI2", "MULX", "LFENCE",
        "MFENCE",
    ];
    const LIMITS: [&str; 6] = [
        "-iterations=20 -all-views",
        "-iterations=9 -all-views -noalias=false -timeline-max-cycles=200",
        "-iterations=40 -all-views -lqueue=3 -squeue=2 -register-file-size=24 -json",
        "-iterations=12 -all-views -dispatch=3 -micro-op-queue-size=5 -decoder-throughput=2 -call-latency=7",
        "-iterations=700 -all-stats",
        "-iterations=450 -all-stats -timeline -noalias=false -output-asm-variant=1 -print-imm-hex",
    ];
    let crashes_llvm = |form: &Form| {
        ["FS", "GS"].iter().any(|segment| {
            [format!("PUSH{segment}"), format!("POP{segment}")].iter().any(|name| form.name.starts_with(name))
        })
    };
    let usable = |form: &&Form| {
        form.exists_in(ATT_64) && !crashes_llvm(form) && !form.field("encoding").contains("map4")
    };
    let family = |start: &str| {
        FORMS.iter().filter(|form| form.name.starts_with(start)).filter(usable).collect::<Vec<_>>()
    };
    let mut families: Vec<_> = EVERYDAY.map(family).into();
    let not_evex: Vec<_> =
        family("").into_iter().filter(|form| !form.field("encoding").starts_with("evex")).collect();
    families.extend([family(""), not_evex.clone(), not_evex.clone(), not_evex]);

    let mut random = random_for(cpu);
    for limits in LIMITS {
        let mut text = String::new();
        for _ in 0..8 {
            text += "# LLVM-MCA-BEGIN\naddl %ecx, %eax\n";
            for _ in 0..random.below(12) {
                let family = &families[random.below(families.len())];
                text += &(random.pick(family).sample(ATT_64, &mut random) + "\n");
            }
            text += "# LLVM-MCA-END\n";
        }
        check(&format!("-mtriple=x86_64 -mcpu={cpu} {SKIP} {limits}"), &text)?;
    }
    Ok(())
}

/// Aliases, expressions and directives, none of which either program may refuse.
fn spellings() -> Result<(), Failed> {
    let flags =
        "-mtriple=x86_64 -mcpu=x86-64 -instruction-tables=full -resource-pressure=false -show-encoding";
    check(flags, include_str!("spellings-att.s"))?;
    check(flags, include_str!("spellings-intel.s")).map(drop)
}

/// The report, if both programs give the same one.
fn check(flags: &str, text: &str) -> Result<String, Failed> {
    let folder = tempfile::tempdir()?;
    let input = folder.path().join("input.s");
    std::fs::write(&input, text)?;
    let flags: Vec<_> = flags.split(' ').chain(input.to_str()).collect();
    let theirs = Command::new(LLVM_MCA).args(&flags).output()?;
    let ours = run_captured(
        backlit_mca::run_mca,
        &[&["mca", "--model=imported"], &flags[..]].concat(),
        Path::new("/"),
        b"",
    );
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

//! The `FileCheck` program: its files, its messages and its exit status.

mod flags;

use std::path::Path;

use backlit_tool::{Context, Source};

pub use flags::{Invocation, invocation};

use crate::checks::{Checks, CommandLine};
use crate::problem::Problem;
use crate::report::{Dump, Entry, File, Report, write_help};
use crate::text::canonicalize;
use crate::verify::{Detail, Verdict, verify};
use flags::{Flags, When};

/// The input does not match.
const MISMATCH: u8 = 1;
/// The input could not be checked.
const TROUBLE: u8 = 2;

/// Runs FileCheck.
pub fn run(context: &mut Context<'_>) -> u8 {
    check(context).err().unwrap_or(0)
}

fn check(context: &mut Context<'_>) -> Result<(), u8> {
    let flags = Flags::read(context)?;
    if flags.dump_when() == When::Help {
        let help = write_help(flags.color(context.terminals.stdout, context));
        return context.stdout.write_all(help.as_bytes()).map_err(|_| TROUBLE);
    }
    let invocation = flags.invocation(context)?;
    let mut check_file = read(context, "check", &invocation.check_file).map_err(|complaint| {
        let _ = writeln!(context.stderr, "{complaint}");
        TROUBLE
    })?;
    canonicalize(&mut check_file.text, invocation.options.strict_whitespace);
    let command_line = CommandLine::new(&invocation.options);
    let mut report = Report::new(&check_file, &command_line, flags.color(context.terminals.stderr, context));

    let mut tolerated = Vec::new();
    let checks = Checks::read(&check_file.text, &command_line, &invocation.options, &mut tolerated);
    tolerated.iter().for_each(|problem| report.problem(problem));
    let result = match checks {
        Ok(checks) => check_input(context, &flags, &invocation, &checks, &mut report),
        Err(refusal) => {
            refusal.problems.iter().for_each(|problem| report.problem(problem));
            Err(refusal.status)
        }
    };
    // With standard error gone, the exit status is all that is left to say it.
    let _ = context.stderr.write_all(&report.out);
    result
}

fn check_input(
    context: &mut Context<'_>,
    flags: &Flags,
    invocation: &Invocation,
    checks: &Checks<'_>,
    report: &mut Report<'_>,
) -> Result<(), u8> {
    let mut input = read_input(context, flags, invocation).map_err(|complaint| {
        report.problem(&Problem::without_place(complaint));
        TROUBLE
    })?;
    canonicalize(&mut input.text, invocation.options.strict_whitespace);
    let Verdict { events, result } = verify(checks, &input.text, flags.detail(), context.cancel);

    let input = File::new(&input);
    let (when, is_verbose) = (flags.dump_when(), flags.detail() > Detail::Failures);
    let mut entries = Vec::with_capacity(events.len());
    for event in events {
        context.cancel.check().map_err(|_| TROUBLE)?;
        let entry = Entry::new(event, &checks.patterns, &input.source.text);
        report.entry(&entry, &input, is_verbose && when == When::Never);
        entries.push(entry);
    }
    let holds = result.map_err(|halt| {
        report.problem(&Problem::at(halt.place, halt.cause.to_string()));
        TROUBLE
    })?;
    if when == When::Always || (when == When::Fail && !holds) {
        let check_name = &invocation.check_file.to_string_lossy();
        let dump = Dump {
            check_name,
            filter: flags.dump_filter(),
            context: flags.dump_context(),
            has_matches: is_verbose,
        };
        dump.write(&entries, &input, report);
    }
    if holds { Ok(()) } else { Err(MISMATCH) }
}

fn read_input(context: &mut Context<'_>, flags: &Flags, invocation: &Invocation) -> Result<Source, String> {
    let input = read(context, "input", invocation.input_file.as_deref().unwrap_or(Path::new("-")))?;
    if input.text.is_empty() && !flags.allow_empty {
        let args: String = context.args.iter().map(|arg| format!(" {}", arg.display())).collect();
        let (file, program) = (input.name, context.name);
        return Err(format!("FileCheck error: '{file}' is empty.\nFileCheck command line:  {program}{args}"));
    }
    Ok(input)
}

/// Reads a file, or standard input for `-`. The error is LLVM's line about the file in this `role`.
fn read(context: &mut Context<'_>, role: &str, path: &Path) -> Result<Source, String> {
    let (name, text) = if path == Path::new("-") {
        let mut text = Vec::new();
        ("<stdin>".into(), context.stdin.read_to_end(&mut text).map(|_| text))
    } else {
        (path.display().to_string(), std::fs::read(context.resolve(path)))
    };
    match text {
        Ok(text) => Ok(Source::new(name, text)),
        Err(cause) => {
            let cause = cause.to_string();
            let cause = cause.split(" (os error").next().unwrap_or_default();
            Err(format!("Could not open {role} file '{name}': {cause}"))
        }
    }
}

//! The `FileCheck` program: its files, its messages and its exit status.

mod flags;

use std::path::Path;

use backlit_tool::{Context, Explanation, Source, read_file, read_stream};

pub use flags::{Invocation, invocation};

use crate::checks::{Checks, CommandLine};
use crate::diff::explain;
use crate::problem::Problem;
use crate::report::{Dump, Entry, File, Report, write_help};
use crate::text::canonicalize;
use crate::verify::{Detail, Verdict, verify};
use flags::{Flags, When};

/// The input does not match.
const MISMATCH: u8 = 1;
/// The input could not be checked.
const TROUBLE: u8 = 2;

/// The most failures that the runner shows for one call.
const MOST_EXPLAINED: usize = 30;

/// Runs FileCheck.
pub fn run(context: &mut Context<'_>) -> u8 {
    check(context, None).err().unwrap_or(0)
}

/// Runs FileCheck and, on a mismatch, also returns the view that `--diff` would print.
pub fn run_explained(context: &mut Context<'_>) -> (u8, Option<Explanation>) {
    let mut explanation = None;
    (check(context, Some(&mut explanation)).err().unwrap_or(0), explanation)
}

fn check(context: &mut Context<'_>, explanation: Option<&mut Option<Explanation>>) -> Result<(), u8> {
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
    let report = Report::new(&check_file, &command_line, flags.color(context.terminals.stderr, context));

    let mut tolerated = Vec::new();
    let checks = Checks::read(&check_file.text, &command_line, &invocation.options, &mut tolerated);
    let mut call = Call { flags, invocation: &invocation, report, explanation };
    tolerated.iter().for_each(|problem| call.report.problem(problem));
    let result = match checks {
        Ok(checks) => call.check_input(&checks, context),
        Err(refusal) => {
            refusal.problems.iter().for_each(|problem| call.report.problem(problem));
            call.note_encoding(&check_file);
            Err(refusal.status)
        }
    };
    // With standard error gone, the exit status is all that is left to say it.
    let _ = context.stderr.write_all(&call.report.finish());
    result
}

/// A call whose check file has been read.
struct Call<'a> {
    flags: Flags,
    invocation: &'a Invocation,
    report: Report<'a>,
    /// Where the caller wants an explanation, if it does.
    explanation: Option<&'a mut Option<Explanation>>,
}

impl Call<'_> {
    fn check_input(&mut self, checks: &Checks<'_>, context: &mut Context<'_>) -> Result<(), u8> {
        let mut input = read_input(context, &self.flags, self.invocation).map_err(|complaint| {
            self.report.problem(&Problem::without_place(complaint));
            TROUBLE
        })?;
        canonicalize(&mut input.text, self.invocation.options.strict_whitespace);
        let Verdict { events, result } = verify(checks, &input.text, self.flags.detail(), context.cancel);

        let input = File::new(&input);
        let is_explained = matches!(result, Ok(false)) && self.explain(checks, &input, context);
        let (when, is_verbose) = (self.flags.dump_when(), self.flags.detail() > Detail::Failures);
        let mut entries = Vec::new();
        for event in events.into_iter().take_while(|_| !is_explained || when != When::Never) {
            context.cancel.check().map_err(|_| TROUBLE)?;
            if self.report.is_full() {
                break;
            }
            let entry = Entry::new(event, &checks.patterns, &input.source.text);
            if !is_explained {
                self.report.entry(&entry, &input, is_verbose && when == When::Never);
            }
            entries.push(entry);
        }
        let holds = result.map_err(|halt| {
            self.report.problem(&Problem::at(halt.place, halt.cause.to_string()));
            TROUBLE
        })?;
        if (when == When::Always || (when == When::Fail && !holds)) && !self.report.is_full() {
            let check_name = &self.invocation.check_file.to_string_lossy();
            let (filter, context) = (self.flags.dump_filter(), self.flags.dump_context());
            Dump { check_name, filter, context, has_matches: is_verbose }.write(
                &entries,
                &input,
                &mut self.report,
            );
        }
        if holds {
            return Ok(());
        }
        self.note_encoding(input.source);
        Err(MISMATCH)
    }

    /// Like LLVM's, this FileCheck reads bytes, so nothing in a UTF-16 file is what it seems.
    fn note_encoding(&mut self, file: &Source) {
        if matches!(file.text[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
            let note = format!("note: '{}' is saved as UTF-16; save it as UTF-8", file.name);
            self.report.problem(&Problem::without_place(note));
        }
    }

    /// Explains a mismatch to whoever asked, and says whether that took the place of LLVM's messages.
    fn explain(&mut self, checks: &Checks<'_>, input: &File<'_>, context: &Context<'_>) -> bool {
        if !self.flags.diff && self.explanation.is_none() {
            return false;
        }
        let most = if self.flags.diff { usize::MAX } else { MOST_EXPLAINED };
        let path = context.resolve(&self.invocation.check_file);
        let explanation = explain(checks, [self.report.check_file(), input], &path, most, context.cancel);
        let shown = explanation.as_ref().filter(|_| self.flags.diff).map(|explanation| {
            let view = if self.report.color { &explanation.colored_view } else { &explanation.view };
            self.report.out.extend_from_slice(view.as_bytes());
        });
        if let Some(wanted) = &mut self.explanation {
            **wanted = explanation;
        }
        shown.is_some()
    }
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
        ("<stdin>".into(), read_stream(&mut context.stdin))
    } else {
        (path.display().to_string(), read_file(&context.resolve(path)))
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

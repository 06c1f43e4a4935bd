//! The small tools that come with the runner.

mod cat;
mod diff;
mod options;
mod split_file;

use std::io::{BufRead, BufReader};

use backlit_tool::{Context, Environment, Error, Tool};

use crate::explanation::EXPLANATION_VARIABLE;
use crate::unix::killing_signal;

pub(crate) use cat::{cat_as_lit, cat_options};
pub(crate) use diff::DIFF_FLAGS;
pub(crate) use options::Options;
pub(crate) use split_file::find_part;

pub(crate) const TOOLS: [(&str, Tool); 5] =
    [("not", not), ("count", count), ("split-file", split_file::run), ("cat", cat::cat), ("diff", diff::run)];

/// `echo` without flags.
pub(crate) fn echo(context: &mut Context<'_>) -> u8 {
    let mut line = context.args.join(" ".as_ref()).into_encoded_bytes();
    line.push(b'\n');
    let written = context.stdout.write_all(&line);
    context.conclude(written.map_err(Error::from))
}

/// `env` without a command.
pub(crate) fn print_environment(context: &mut Context<'_>) -> u8 {
    let written = context.stdout.write_all(&environment_text(context.env));
    context.conclude(written.map_err(Error::from))
}

pub(crate) fn environment_text(env: &Environment) -> Vec<u8> {
    env.iter()
        .flat_map(|(name, value)| [name.as_encoded_bytes(), b"=", value.as_encoded_bytes(), b"\n"].concat())
        .collect()
}

/// Checks the number of lines on standard input.
fn count(context: &mut Context<'_>) -> u8 {
    let expected = match context.args {
        [number] => number.to_string_lossy().parse::<usize>().ok(),
        _ => None,
    };
    let Some(expected) = expected else {
        let _ = writeln!(context.stderr, "usage: {} <expected line count>", context.name);
        return 2;
    };
    let (mut input, mut found) = (BufReader::with_capacity(64 << 10, &mut context.stdin), 0);
    loop {
        let length = match input.fill_buf() {
            Ok([]) => break,
            Ok(bytes) => {
                found += memchr::memchr_iter(b'\n', bytes).count();
                bytes.len()
            }
            Err(cause) => {
                let _ = writeln!(context.stderr, "{}: error reading stdin: {cause}", context.name);
                return 3;
            }
        };
        input.consume(length);
    }
    if found != expected {
        let _ = writeln!(context.stderr, "Expected {expected} lines, got {found}.");
    }
    u8::from(found != expected)
}

/// `not` as a process of its own, for an external shell. The internal shell negates statuses itself.
fn not(context: &mut Context<'_>) -> u8 {
    let expects_crash = context.args.first().is_some_and(|first| first == "--crash");
    let Some((program, args)) = context.args[usize::from(expects_crash)..].split_first() else {
        return context.conclude(Err(Error::new("a command must follow")));
    };
    let mut command = std::process::Command::new(program);
    // A failure that is wanted needs no explaining.
    command.env_remove(EXPLANATION_VARIABLE);
    if expects_crash {
        command.env("LLVM_DISABLE_CRASH_REPORT", "1").env("LLVM_DISABLE_SYMBOLIZATION", "1");
    }
    match command.args(args).status().map(|status| (status.success(), killing_signal(status))) {
        Err(cause) => context.conclude(Err(Error::io("start", program.as_ref(), &cause))),
        Ok((_, Some(signal))) => {
            context.report(&Error::new(format!("signal {signal} killed '{}'", program.display())));
            u8::from(!expects_crash)
        }
        Ok((succeeded, None)) => u8::from(succeeded || expects_crash),
    }
}

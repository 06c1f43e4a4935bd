//! The short account of a failure that is shown when no flag asks for logs.

use std::fmt::Write;

use super::Finished;
use crate::{Command, Verdict, text};

const MOST_LINES: usize = 20;
const LONGEST_LINE: usize = 400;

/// Where the test failed, why, and how to see more.
pub(super) fn account(finished: &Finished, program: &str) -> String {
    let mut account = cause(finished);
    if finished.record.test.shard.is_none() {
        let _ =
            writeln!(account, "To rerun with the full log: {program} -v {}", rerun_words(finished).join(" "));
    }
    account
}

pub(super) fn cause(finished: &Finished) -> String {
    let (record, mut account) = (&finished.record, String::new());
    match (record.verdict, finished.lines.last()) {
        (Verdict::XPass, _) => {
            let _ = writeln!(
                account,
                "{}: error: the test passed, but it is expected to fail",
                record.test.locate(0)
            );
        }
        (Verdict::Fail | Verdict::Timeout, Some(line)) => {
            let what = if record.verdict == Verdict::Fail { "failed" } else { "ran out of time" };
            let _ = writeln!(account, "{}: error: this RUN line {what}", record.test.locate(line.number));
            excerpt(&mut account, &format!("$ {}", line.expanded));
            culprits(finished).for_each(|command| describe(&mut account, command));
        }
        (Verdict::Unresolved, _) => {
            excerpt(&mut account, record.log.split("Command Output (").next().unwrap_or_default())
        }
        _ => excerpt(&mut account, &record.log),
    }
    account
}

/// The commands of the last pipeline that failed.
pub(super) fn culprits(finished: &Finished) -> impl Iterator<Item = &Command> {
    let pipeline = finished.lines.last().and_then(|line| line.pipelines.last());
    pipeline.into_iter().flatten().filter(|command| command.status.is_some_and(|status| status != 0))
}

fn describe(account: &mut String, command: &Command) {
    let name = command.argv.first().map(|name| name.to_string_lossy());
    let name = name.as_deref().or(command.words.first().map(String::as_str)).unwrap_or_default();
    let output = if command.stderr.trim_ascii().is_empty() { &command.stdout } else { &command.stderr };
    let output = String::from_utf8_lossy(output);
    // FileCheck's dump of its whole input is for the full log.
    excerpt(account, output.split("\nInput file: ").next().unwrap_or_default());
    let _ = match command.status.unwrap_or_default() {
        1 if command.negated => writeln!(account, "'{name}' did not fail in the way that 'not' expects"),
        signal @ ..=-1 => writeln!(account, "'{name}' was killed by signal {}", -signal),
        status => writeln!(account, "'{name}' exited with status {status}"),
    };
    command.notes.iter().for_each(|note| account.extend(["note: ", note, "\n"]));
}

/// Adds the start and the end of `output`.
fn excerpt(account: &mut String, output: &str) {
    let lines: Vec<_> = output.trim_end().lines().collect();
    for (number, line) in lines.iter().enumerate() {
        if number < MOST_LINES / 2 || number + MOST_LINES / 2 >= lines.len() {
            let shown = &line[..line.floor_char_boundary(LONGEST_LINE)];
            account.extend([shown, if shown.len() < line.len() { " ...\n" } else { "\n" }]);
        } else if number == MOST_LINES / 2 {
            let _ = writeln!(account, "[{} more lines]", lines.len() - MOST_LINES);
        }
    }
}

/// The flags that configure the test, and a path that leads to its suite.
fn rerun_words(finished: &Finished) -> Vec<String> {
    let test = &finished.record.test;
    let path = test.suite.entrance.join(text::to_os(&test.path));
    let path = path.strip_prefix(&test.session().cwd).unwrap_or(&path).to_string_lossy();
    let path = if path.starts_with(['-', '@']) { format!("./{path}") } else { path.into_owned() };
    test.session().rerun_flags.iter().chain([&path]).map(|word| text::quote(word)).collect()
}

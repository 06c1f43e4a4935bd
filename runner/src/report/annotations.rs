//! Failures as GitHub Actions' workflow commands, which it shows on the lines of a pull request.

use std::path::Path;

use super::{Finished, brief};

/// GitHub shows no more errors than this for a step, and one test should not use them all up.
const MOST_FOR_A_TEST: usize = 5;

/// An `::error` command on each line of the checkout that is at fault, or else on the RUN line.
pub(super) fn for_failure(Finished { record, outcome, .. }: &Finished, workspace: &Path) -> String {
    let (test, title) = (&record.test, format!("{}: {}", record.verdict.code(), record.test.name()));
    let is_checked_in = |path: &Path| {
        *path == test.source() || path.starts_with(workspace) && !path.starts_with(test.output_folder())
    };
    let failures = brief::explanations(outcome).flat_map(|explanation| &explanation.failures);
    let commands: String = failures
        .filter(|failure| is_checked_in(&failure.path))
        .take(MOST_FOR_A_TEST)
        .map(|failure| command(&failure.path, failure.line, &title, &failure.message, workspace))
        .collect();
    if !commands.is_empty() {
        return commands;
    }
    let line = outcome.last_line().map_or(1, |line| line.number.max(1));
    command(&test.source(), line, &title, &brief::account(test, outcome, false), workspace)
}

/// Keeps GitHub from acting on any workflow command that a test printed.
pub(super) fn disarm(text: &mut Vec<u8>) {
    let is_command = |line: &str| line.trim_start().starts_with("::") || line.contains("##[");
    if String::from_utf8_lossy(text).split(['\n', '\r']).any(is_command) {
        let token = format!("backlit-{:x}", fastrand::u64(..));
        text.splice(..0, format!("::stop-commands::{token}\n").into_bytes());
        text.extend(format!("::{token}::\n").bytes());
    }
}

fn command(path: &Path, line: usize, title: &str, message: &str, workspace: &Path) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let file = property(&path.strip_prefix(workspace).unwrap_or(path).to_string_lossy());
    format!("::error file={file},line={line},title={}::{}\n", property(title), data(message.trim_end()))
}

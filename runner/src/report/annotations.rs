//! Failures as GitHub Actions' workflow commands, which it shows on the lines of a pull request.

use std::path::Path;

use super::{Finished, brief};

/// An `::error` command on the RUN line that failed.
pub(super) fn for_failure(finished: &Finished, workspace: &Path) -> String {
    let record = &finished.record;
    let title = format!("{}: {}", record.verdict.code(), record.test.name());
    let line = finished.lines.last().map_or(1, |line| line.number.max(1));
    command(&record.test.source(), line, &title, &brief::cause(finished), workspace)
}

fn command(path: &Path, line: usize, title: &str, message: &str, workspace: &Path) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let file = property(&path.strip_prefix(workspace).unwrap_or(path).to_string_lossy());
    format!("::error file={file},line={line},title={}::{}\n", property(title), data(message.trim_end()))
}

//! What the updater has to say about one test.

use std::fmt::Write;
use std::path::Path;

/// A message about a line of the test, or about all of it where the line is 0.
#[derive(Debug)]
pub(crate) struct Finding {
    pub(crate) line: usize,
    pub(crate) message: String,
}

impl Finding {
    pub(crate) fn new(line: usize, message: impl Into<String>) -> Self {
        Self { line, message: message.into() }
    }

    /// `path:line: severity: message`, with a line end.
    fn render(&self, path: &Path, severity: &str) -> String {
        let mut text = path.display().to_string();
        if self.line > 0 {
            let _ = write!(text, ":{}", self.line);
        }
        format!("{text}: {severity}: {}\n", self.message.trim_end())
    }
}

/// The warnings about a test, and the errors, any of which makes the run fail.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    pub(crate) warnings: Vec<Finding>,
    pub(crate) errors: Vec<Finding>,
}

impl Findings {
    pub(crate) fn warn(&mut self, line: usize, message: impl Into<String>) {
        self.warnings.push(Finding::new(line, message));
    }

    pub(crate) fn fail(&mut self, line: usize, message: impl Into<String>) {
        self.errors.push(Finding::new(line, message));
    }

    pub(crate) fn render(&self, path: &Path) -> String {
        let warnings = self.warnings.iter().map(|finding| finding.render(path, "warning"));
        warnings.chain(self.errors.iter().map(|finding| finding.render(path, "error"))).collect()
    }
}

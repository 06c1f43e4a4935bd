//! The error that ends a tool's work.

use std::fmt;
use std::io;
use std::path::Path;

/// A message for the user, with or without a place in a file.
#[derive(Clone, Debug)]
pub struct Error(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Plain(String),
    /// Rendered already, since the file's text does not outlive the error.
    Located(Vec<u8>),
    /// Nobody reads the output any more, so there is nothing to say.
    ClosedOutput,
}

impl Error {
    /// An error that has no place in a file. [`Source::error`](crate::Source::error) makes the others.
    pub fn new(message: impl Into<String>) -> Self {
        Self(Kind::Plain(message.into()))
    }

    /// A failure to `action` (a verb, such as "read") the file at `path`.
    pub fn io(action: &str, path: &Path, cause: &io::Error) -> Self {
        Self::new(format!("cannot {action} '{}': {cause}", path.display()))
    }

    pub(crate) fn located(rendered: Vec<u8>) -> Self {
        Self(Kind::Located(rendered))
    }

    /// The same error, with its text rewritten.
    pub fn map_text(self, rewrite: impl FnOnce(&str) -> String) -> Self {
        Self(match self.0 {
            Kind::Plain(message) => Kind::Plain(rewrite(&message)),
            Kind::Located(rendered) => Kind::Located(rewrite(&String::from_utf8_lossy(&rendered)).into()),
            Kind::ClosedOutput => Kind::ClosedOutput,
        })
    }

    /// The lines to print on behalf of `program`.
    pub fn render(&self, program: &str) -> Vec<u8> {
        match &self.0 {
            Kind::Plain(message) => format!("{program}: error: {message}\n").into_bytes(),
            Kind::Located(rendered) => rendered.clone(),
            Kind::ClosedOutput => Vec::new(),
        }
    }
}

/// For failures of the output streams. A file's failure needs its name: use [`Error::io`].
impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Self(Kind::ClosedOutput),
            _ => Self::new(format!("cannot write the output: {cause}")),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Kind::Plain(message) => f.write_str(message),
            Kind::Located(rendered) => f.write_str(String::from_utf8_lossy(rendered).trim_end()),
            Kind::ClosedOutput => f.write_str("the output was closed"),
        }
    }
}

impl std::error::Error for Error {}

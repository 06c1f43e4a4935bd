//! Which parts of a file are analyzed: those between markers, or a function or a loop.

mod markers;
mod structure;

use std::ops::Range;

pub(crate) use markers::{Latencies, regions};
pub(crate) use structure::{Span, Structure};

/// A run of a program's items that is analyzed as one loop.
pub(crate) struct Region {
    /// Nothing for a file without markers, whose report has no heading.
    pub(crate) name: Option<String>,
    pub(crate) items: Range<usize>,
}

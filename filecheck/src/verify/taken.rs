//! The input that a DAG group's matches have taken, which the next match must not overlap.

use std::ops::Range;

pub(crate) struct Taken {
    /// In order of position, unless they may overlap.
    spans: Vec<Range<usize>>,
    may_overlap: bool,
    /// How many of the spans lie before the current check's search.
    passed: usize,
}

impl Taken {
    pub(crate) fn new(may_overlap: bool) -> Self {
        Self { spans: Vec::new(), may_overlap, passed: 0 }
    }

    /// Starts on another check.
    pub(crate) fn rewind(&mut self) {
        self.passed = 0;
    }

    /// Takes `span`, or gives the earlier match that it overlaps, after which the search goes on.
    pub(crate) fn claim(&mut self, span: &Range<usize>) -> Result<(), Range<usize>> {
        self.passed += self.spans[self.passed..].partition_point(|earlier| earlier.end <= span.start);
        match self.spans.get(self.passed) {
            Some(earlier) if earlier.start < span.end && !self.may_overlap => {
                self.passed += 1;
                Err(earlier.clone())
            }
            _ => {
                self.spans.insert(self.passed, span.clone());
                Ok(())
            }
        }
    }

    /// From the start of the first match to the end of the last.
    pub(crate) fn extent(&self) -> Option<Range<usize>> {
        self.spans.iter().cloned().reduce(|all, span| all.start.min(span.start)..all.end.max(span.end))
    }
}

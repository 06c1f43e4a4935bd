//! `--diff`: every failure at once, as a difference between the checks and the input.
//!
//! The verdict is always `verify`'s. This runs only after a mismatch, and guesses what was meant:
//! `align` carries on past each failure, `pairing` gives failed checks their lines, `fit` finds the
//! words that differ, and `view` prints them.

mod align;
mod fates;
mod fit;
mod pairing;
mod template;
mod view;

use std::path::Path;

use backlit_tool::{Cancel, Explanation, FailedLine};

pub use fates::{Aligned, Fate, align};

use crate::checks::Checks;
use crate::report::File;
use view::View;

/// Shows up to `most` failures, or `None` if the alignment cannot account for the mismatch.
/// `path` is where the check file is.
pub(crate) fn explain(
    checks: &Checks<'_>,
    files: [&File<'_>; 2],
    path: &Path,
    most: usize,
    cancel: &Cancel,
) -> Option<Explanation> {
    let [check_file, input] = files;
    let alignment = align::align(checks, &input.source.text, input.lines(), cancel);
    let view = View { checks: check_file, input, alignment: &alignment };
    let failures = view.failures();
    let lines = failures.iter().take(most).filter_map(|failure| {
        Some(FailedLine {
            path: path.to_owned(),
            line: view.line_of(failure.placed.check)?,
            message: view.message(failure),
        })
    });
    (!failures.is_empty()).then(|| Explanation {
        view: view.render(&failures, most, false),
        colored_view: view.render(&failures, most, true),
        failures: lines.collect(),
    })
}

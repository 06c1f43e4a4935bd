//! The three tools: their flags, their input and output, and their messages.

mod llc;
mod mca;
mod sched;
mod target;

pub use llc::run_llc;
pub use mca::run_mca;
pub use sched::run_sched;

use backlit_tool::{Severity, Source};

use crate::assembly::{MOST_MESSAGES, Mistake};

/// Past the first few, the cause is seldom a slip of the hand.
const MOST_HINTS: usize = 10;

fn render_mistakes(mistakes: &[Mistake], severity: Severity, source: &Source) -> Vec<u8> {
    let mut text = Vec::new();
    for (number, mistake) in mistakes.iter().take(MOST_MESSAGES).enumerate() {
        let message = if number < MOST_HINTS { &mistake.hinted() } else { &mistake.message };
        text.extend(source.message(severity, mistake.span.clone(), message));
    }
    // The last may say why the reader stopped.
    if let Some([hidden @ .., last]) = mistakes.get(MOST_MESSAGES..) {
        text.extend(format!("note: {} more are not shown, and the last is:\n", hidden.len()).bytes());
        text.extend(source.message(severity, last.span.clone(), &last.message));
    }
    text
}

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

fn render_mistakes(mistakes: &[Mistake], severity: Severity, source: &Source) -> Vec<u8> {
    let shown = mistakes.iter().take(MOST_MESSAGES);
    let mut text: Vec<u8> =
        shown.flat_map(|mistake| source.message(severity, mistake.span.clone(), &mistake.message)).collect();
    // The last may say why the reader stopped.
    if let Some([hidden @ .., last]) = mistakes.get(MOST_MESSAGES..) {
        text.extend(format!("note: {} more are not shown, and the last is:\n", hidden.len()).bytes());
        text.extend(source.message(severity, last.span.clone(), &last.message));
    }
    text
}

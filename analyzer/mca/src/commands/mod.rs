//! The three tools: their flags, their input and output, and their messages.

mod llc;
mod mca;
mod sched;
mod target;

pub use llc::run_llc;
pub use mca::run_mca;
pub use sched::run_sched;

use backlit_tool::{Severity, Source};

use crate::assembly::Mistake;

/// Each message takes time linear in the file, and the hundredth tells nobody more.
const MOST_MESSAGES: usize = 100;

fn render_mistakes(mistakes: &[Mistake], severity: Severity, source: &Source) -> Vec<u8> {
    let shown = mistakes.iter().take(MOST_MESSAGES);
    let mut text: Vec<u8> =
        shown.flat_map(|mistake| source.message(severity, mistake.span.clone(), &mistake.message)).collect();
    if let [_, .., last] = mistakes.get(MOST_MESSAGES - 1..).unwrap_or_default() {
        text.extend(
            format!("note: {} more are not shown, and the last is:\n", mistakes.len() - MOST_MESSAGES - 1)
                .bytes(),
        );
        text.extend(source.message(severity, last.span.clone(), &last.message));
    }
    text
}

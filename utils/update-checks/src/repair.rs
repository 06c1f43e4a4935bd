//! Mends hand-written checks.
use crate::findings::{Finding, Findings};
pub(crate) fn repair(
    _: &crate::text::Document,
    _: &crate::record::Recording,
    _: &crate::style::Paths,
    _: &mut Findings,
) -> Result<crate::update::Draft, Finding> {
    Err(Finding::new(0, "--repair is not supported"))
}

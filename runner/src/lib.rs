//! backlit's test runner: configuration, discovery, scripts, the shell and reports.

/// Runs tests.
pub fn run(context: &mut backlit_tool::Context<'_>) -> u8 {
    context.conclude(Err(backlit_tool::Error::new("this program is not written yet")))
}

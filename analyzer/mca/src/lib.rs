//! backlit's x86 machine-code analyzer.

/// Stands in for llvm-mca.
pub fn run_mca(context: &mut backlit_tool::Context<'_>) -> u8 {
    context.conclude(Err(backlit_tool::Error::new("this program is not written yet")))
}

/// Adds sched comments.
pub fn run_sched(context: &mut backlit_tool::Context<'_>) -> u8 {
    context.conclude(Err(backlit_tool::Error::new("this program is not written yet")))
}

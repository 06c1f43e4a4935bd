//! backlit's x86 cost model for LLVM IR.

/// Stands in for opt.
pub fn run(context: &mut backlit_tool::Context<'_>) -> u8 {
    context.conclude(Err(backlit_tool::Error::new("this program is not written yet")))
}

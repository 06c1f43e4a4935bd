//! Imports the mca data.

pub(crate) fn import(_llvm: &crate::Llvm, _folder: &std::path::Path) -> crate::Result<()> {
    Err("this import is not written yet".into())
}

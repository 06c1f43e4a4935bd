//! Imports the cost data.
//!
//! LLVM's tables are private, so the importer fits its own. For each feature level it asks LLVM and
//! our rules the same questions, and adds an entry where they differ. Then it checks every CPU.

mod fit;
mod levels;
mod listing;
mod oracle;
mod questions;
mod write;

use std::path::Path;

use backlit_cost_format::Processors;

use crate::{Llvm, Result};
use fit::Fitter;
use oracle::Oracle;

pub(crate) fn import(llvm: &Llvm, folder: &Path) -> Result<()> {
    let oracle = Oracle::build(llvm)?;
    let listing = oracle.listing()?;
    let cpus = listing::cpus(&listing);
    let processors = Processors::read(&cpus).map_err(|mistake| mistake.message)?;
    let levels = levels::all(&processors)?;

    let mut fitter = Fitter::new(&oracle, &processors);
    let mut differences = Vec::new();
    for level in &levels {
        differences.extend(fitter.fit(level)?);
    }
    for target in levels::cpus(&processors)? {
        differences.extend(fitter.check(&target)?);
    }

    let mut files = write::tables(&fitter.finish());
    files.extend([("cpus", cpus), ("vocabulary", listing::vocabulary(&listing))]);
    std::fs::create_dir_all(folder)?;
    for (name, text) in files {
        let heading = format!("# Imported from LLVM {} by utils/import-llvm. Do not edit.", llvm.version);
        std::fs::write(folder.join(name).with_extension("toml"), format!("{heading}\n{text}"))?;
    }
    if !differences.is_empty() {
        return Err(format!(
            "the data is written, but the rules differ from LLVM's:\n{}",
            differences.join("\n")
        )
        .into());
    }
    Ok(())
}

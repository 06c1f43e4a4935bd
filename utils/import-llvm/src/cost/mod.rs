//! Imports the cost data.
//!
//! LLVM's tables are private, so the importer fits its own. For each feature level it asks LLVM and
//! our rules the same questions, and adds an entry where they differ. Then it checks every CPU.

mod catalog;
mod fit;
mod levels;
mod oracle;
mod questions;
mod write;

use std::path::Path;

use backlit_cost_format::Catalog;

use crate::{Llvm, Result};
use fit::Fitter;
use oracle::Oracle;

pub(crate) fn import(llvm: &Llvm, folder: &Path) -> Result<()> {
    let oracle = Oracle::build(llvm)?;
    let listing = oracle.listing()?;
    let cpus = catalog::cpus(&listing);
    let catalog = Catalog::read(&format!("format = 1\n{cpus}")).map_err(|mistake| mistake.message)?;
    let levels = levels::all(&catalog)?;

    let mut fitter = Fitter::new(&oracle, &catalog);
    let mut differences = Vec::new();
    for level in &levels {
        differences.extend(fitter.fit(level)?);
    }
    for target in levels::cpus(&catalog)? {
        differences.extend(fitter.check(&target)?);
    }

    let mut files = write::tables(&fitter.finish(), &levels);
    files.extend([("cpus", cpus), ("vocabulary", catalog::vocabulary(&listing))]);
    std::fs::create_dir_all(folder)?;
    for (name, text) in files {
        let heading = format!("# Imported from LLVM {} by utils/import-llvm. Do not edit.", llvm.version);
        std::fs::write(folder.join(name).with_extension("toml"), format!("{heading}\nformat = 1\n{text}"))?;
    }
    if !differences.is_empty() {
        return Err(format!("the data is written, but the rules differ from LLVM's:\n{}", differences.join("\n")).into());
    }
    Ok(())
}

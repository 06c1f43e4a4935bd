//! Imports the cost data.
//!
//! LLVM's tables are private, so the importer fits its own. For each feature level it asks LLVM and
//! our rules the same questions, and adds an entry where they differ. Then it checks every CPU.

mod fit;
mod interview;
mod levels;
mod listing;
mod oracle;
mod questions;
mod write;

use std::path::Path;

use backlit_cost_format::Processors;
use rayon::prelude::*;

use crate::{Llvm, Result};
use fit::Fitter;
use interview::Interview;
use oracle::Oracle;

/// How many levels' answers are in memory at once.
const BATCH: usize = 16;

pub(crate) fn import(llvm: &Llvm, folder: &Path) -> Result<()> {
    let oracle = Oracle::build(llvm)?;
    let listing = oracle.listing()?;
    let cpus = listing::cpus(&listing);
    let processors = Processors::read(&cpus).map_err(|mistake| mistake.message)?;
    let levels = levels::all(&processors)?;

    let interview = |subject: &_| Interview::hold(&oracle, &processors, subject);
    let (mut fitter, mut differences) = (Fitter::new(&processors), Vec::new());
    for batch in levels.chunks(BATCH) {
        let interviews =
            batch.par_iter().map(|level| interview(&level.subject)).collect::<Result<Vec<_>>>()?;
        differences
            .extend(batch.iter().zip(&interviews).flat_map(|(level, answers)| fitter.fit(level, answers)));
    }
    let checked =
        levels::cpus(&processors)?.into_par_iter().map(|cpu| Ok(fitter.check(&cpu, &interview(&cpu)?)));
    differences.extend(checked.collect::<Result<Vec<_>>>()?.concat());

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

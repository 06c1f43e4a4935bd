//! `model diff`: what changes, what that does to workloads, and whether the gates let it through.

mod layout;

use backlit_tool::{Context, Error};
use serde::Serialize;

use super::Report;
use crate::changes::{Group, group};
use crate::cpus::{self, Cpus};
use crate::flags::Diff;
use crate::models::Opened;
use crate::page::Block;
use crate::workloads::{self, Effect};
use crate::{Parts, suite};

#[derive(Default, Serialize)]
pub(super) struct Compared {
    old: String,
    new: String,
    changes: Vec<Group>,
    /// The worst first, and the unchanged too.
    workloads: Vec<Effect>,
    /// The backends with changes that none of the workloads was measured for.
    unmeasured: Vec<&'static str>,
    max_regression: Option<f64>,
    /// The workloads that are past that limit.
    offenders: Vec<Effect>,
    /// The changes that no test uses, if tests are required.
    untested: Option<Vec<Group>>,
}

pub(super) fn report(args: &Diff, parts: &Parts<'_>, context: &Context<'_>) -> Result<Compared, Error> {
    let (old, new) = (Opened::named(&args.old, context)?, Opened::named(&args.new, context)?);
    Cpus::of(parts.catalogs).check(&args.mcpu)?;
    let files = workloads::find(&args.workloads, parts.catalogs, context)?;
    let changes = parts.catalogs.iter().map(|catalog| catalog.changes(&old.model, &new.model));
    let changes = changes.collect::<Result<Vec<_>, _>>()?;
    let mut report = Compared { old: old.name.clone(), new: new.name.clone(), ..Compared::default() };

    for ((&catalog, changes), files) in parts.catalogs.iter().zip(&changes).zip(&files) {
        report.changes.extend(group(catalog.backend(), changes));
        if changes.is_empty() || args.workloads.is_empty() {
            continue;
        }
        let cpus = cpus::to_measure(catalog, changes, &args.mcpu);
        let effects = workloads::measure(catalog, files, &cpus, [&old.model, &new.model], context)?;
        report
            .unmeasured
            .extend(effects.iter().all(|effect| effect.old.is_none()).then(|| catalog.backend()));
        report.workloads.extend(effects);
    }
    report.workloads.sort_by(|a, b| b.regression().total_cmp(&a.regression()));
    report.max_regression = args.max_regression;
    let offends = |effect: &&Effect| args.max_regression.is_some_and(|limit| effect.exceeds(limit));
    report.offenders = report.workloads.iter().filter(offends).cloned().collect();

    if !args.require_tests.is_empty() {
        let usage = suite::usage(&args.require_tests, &new.model, parts, context)?;
        let untested =
            parts.catalogs.iter().zip(&changes).zip(&usage.ids).flat_map(|((catalog, changes), ids)| {
                group(catalog.backend(), changes.iter().filter(|change| !ids.contains(&change.id)))
            });
        report.untested = Some(untested.collect());
    }
    Ok(report)
}

impl Report for Compared {
    fn page(&self, all: bool) -> Vec<Block> {
        layout::page(self, all)
    }

    fn passes(&self) -> bool {
        self.offenders.is_empty() && self.untested.as_ref().is_none_or(Vec::is_empty)
    }
}

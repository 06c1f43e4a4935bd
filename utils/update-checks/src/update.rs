//! One test from start to end: record its outputs, work out its new text, prove that, and save it.

use std::path::Path;

use backlit_runner::{Conditions, Test, Toolbox};
use backlit_tool::read_file;

use crate::findings::{Finding, Findings};
use crate::generate::generate;
use crate::note::Origin;
use crate::record::{Recording, record};
use crate::save::Replacement;
use crate::style::{Paths, Style};
use crate::text::Document;

/// A tool's output can depend on the test's own text, as line numbers do, so new text may need another round.
const ROUNDS: usize = 3;

/// What the user asked for.
#[derive(Default)]
pub(crate) struct Request {
    pub(crate) style: Option<Style>,
    /// Options in the words of `UTC_ARGS:`.
    pub(crate) options: Vec<String>,
    pub(crate) function: Option<String>,
    /// Find out what would change, and write nothing.
    pub(crate) check: bool,
    pub(crate) repair: bool,
}

/// New text for a test.
pub(crate) struct Draft {
    pub(crate) text: Vec<u8>,
    /// The recorded calls that must pass with it.
    pub(crate) calls: Vec<usize>,
}

pub(crate) enum Change {
    None,
    Saved,
    /// The old and the new text, where only a check was asked for.
    Needed(Vec<u8>, Vec<u8>),
}

/// An update that is done but for waiting on the disk. Dropping it leaves the file as it was.
pub(crate) struct Update {
    progress: Result<Progress, Finding>,
    findings: Findings,
}

enum Progress {
    Done(Change),
    /// The new text passes, and is to replace this old one.
    Proven(Replacement, Vec<u8>),
}

impl Update {
    /// Runs the test, and works out and proves its new text.
    pub(crate) fn prepare(test: &Test, request: &Request, toolbox: &Toolbox) -> Self {
        let mut findings = Findings::default();
        Self { progress: prepare(test, request, toolbox, &mut findings), findings }
    }

    /// The file has changed only if the result says so; there can be errors beside any result.
    pub(crate) fn save(mut self) -> (Change, Findings) {
        let change = self.progress.and_then(|progress| match progress {
            Progress::Done(change) => Ok(change),
            Progress::Proven(replacement, original) => replacement.commit(&original).map(|()| Change::Saved),
        });
        let change = change.unwrap_or_else(|error| {
            self.findings.errors.push(error);
            Change::None
        });
        (change, self.findings)
    }
}

fn prepare(
    test: &Test,
    request: &Request,
    toolbox: &Toolbox,
    findings: &mut Findings,
) -> Result<Progress, Finding> {
    let source = test.source();
    let original = read_file(&source).map_err(|cause| Finding::new(0, format!("cannot read it: {cause}")))?;
    let origin = Origin::of_file(&original);
    if matches!(origin, Origin::Protected) && !request.repair {
        return Err(Finding::new(1, "the test asks not to be generated"));
    }
    let paths = Paths::new(source.parent().unwrap_or(&source), &test.temp_path(), &std::env::temp_dir());
    let repairs = request.repair && !matches!(origin, Origin::Generated(_));
    // A test that is marked XFAIL fails on purpose.
    if repairs && !test.run(toolbox, Conditions::Honour).verdict.is_failure() {
        return Ok(Progress::Done(Change::None));
    }
    let draft_from = |text: &[u8], recording: &Recording, findings: &mut Findings| match repairs {
        true => crate::repair::repair(&Document::parse(text), recording, &paths, findings),
        false => generate(&Document::parse(text), recording, request, &paths, findings),
    };

    let recording = record(test, None, toolbox)?;
    let mut draft = draft_from(&original, &recording, findings)?;
    if !findings.errors.is_empty() {
        return Ok(Progress::Done(Change::None));
    } else if draft.text == original {
        return verify(&recording, &draft, (&source, &source), findings)
            .map(|()| Progress::Done(Change::None));
    } else if request.check {
        return Ok(Progress::Done(Change::Needed(original, draft.text)));
    }
    let mut round = 1;
    loop {
        let replacement = Replacement::stage(&source, &draft.text)?;
        let recording = record(test, Some(replacement.path()), toolbox)?;
        let Err(failure) = verify(&recording, &draft, (replacement.path(), &source), findings) else {
            return Ok(Progress::Proven(replacement, original));
        };
        let mut again = Findings::default();
        match draft_from(&draft.text, &recording, &mut again) {
            Ok(next) if next.text != draft.text && again.errors.is_empty() && round < ROUNDS => draft = next,
            _ => return Err(failure),
        }
        round += 1;
    }
}

/// Makes the recorded calls for real. Only the failure of one that the draft answers for stops the update.
fn verify(
    recording: &Recording,
    draft: &Draft,
    (checked, source): (&Path, &Path),
    findings: &mut Findings,
) -> Result<(), Finding> {
    let mut others = Vec::new();
    for (index, (call, replay)) in recording.calls.iter().zip(&recording.replays).enumerate() {
        let Err(complaint) = replay.check(&call.input) else { continue };
        let complaint = complaint.replace(&*checked.to_string_lossy(), &source.to_string_lossy());
        if draft.calls.contains(&index) {
            return Err(Finding::new(0, format!("the new checks do not pass:\n{complaint}")));
        }
        others.push(Finding::new(0, format!("checks that were not updated fail:\n{complaint}")));
    }
    findings.errors.append(&mut others);
    Ok(())
}

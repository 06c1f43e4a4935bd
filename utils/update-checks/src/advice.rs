//! What the runner says, or does, when a generated test fails.

use backlit_runner::{Test, Toolbox};

use crate::note::Origin;
use crate::style::Style;
use crate::update::{Change, Request, Update};

/// The command that refreshes a failed test, or under `--update-tests` the result of doing so.
///
/// There is nothing to say about a test whose checks are not generated.
pub fn after_failure(test: &Test, updates: bool, toolbox: &Toolbox) -> Option<String> {
    let path = test.source();
    let Origin::Generated(generator) = Origin::of_path(&path) else { return None };
    Style::of_generator(&generator)?;
    if !updates {
        let path = path.to_string_lossy();
        let flags = test.suite_flags();
        // A word with `=` would be put in quotes.
        let flags =
            flags.iter().flat_map(|flag| flag.splitn(if flag.starts_with("--") { 2 } else { 1 }, '='));
        let words = ["update_checks"].into_iter().chain(flags).chain([&*path]);
        let command = shlex::try_join(words).ok()?;
        return Some(format!("If the new output is right, refresh the checks with:\n  {command}\n"));
    }
    let (change, findings) = Update::prepare(test, &Request::default(), toolbox).save();
    let result = if matches!(change, Change::Saved) { "updated" } else { "did not update" };
    Some(format!("{}{result} {}\n", findings.render(&path), path.display()))
}

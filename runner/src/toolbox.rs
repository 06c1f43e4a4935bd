//! The tools that RUN lines can use without starting a process.

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use backlit_tool::{Context, run_as_process};

use crate::explanation::{self, EXPLANATION_VARIABLE, ExplainingTool};
use crate::{Outcome, Test, builtins, unix};

pub(crate) type SharedTool = Arc<dyn Fn(&mut Context<'_>) -> u8 + Send + Sync>;
type FailureHook = Arc<dyn Fn(&Test, &Outcome, bool) -> Option<String> + Send + Sync>;
type LintHook = Arc<dyn Fn(&[Test], LintFormat, &mut Context<'_>) -> u8 + Send + Sync>;

/// How `--lint` prints its findings.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum LintFormat {
    /// For people.
    Text,
    /// For programs.
    Json,
}

/// When a tool stands in for the program of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offer {
    /// Whenever a RUN line gives the bare name.
    Always,
    /// Only when `--builtin` or `lit.toml` asks.
    OnRequest,
    /// On request, and for a file outside any suite when the program is not on PATH.
    OnRequestOrMissing,
    /// On request, and in a copy of this process, for a tool that needs a process to itself.
    OwnProcess,
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) name: &'static str,
    pub(crate) offer: Offer,
    pub(crate) tool: SharedTool,
    /// The same tool, for when a failure will be shown to a person.
    pub(crate) explaining: Option<ExplainingTool>,
    /// Set by [`Toolbox::intercept`].
    pub(crate) intercepts: bool,
}

/// Named tools. Clones share them.
#[derive(Clone)]
pub struct Toolbox {
    entries: Vec<Entry>,
    pub(crate) failure_hook: Option<FailureHook>,
    pub(crate) lint_hook: Option<LintHook>,
}

impl Toolbox {
    /// The runner's own tools: `not`, `count`, `split-file`, `cat` and `diff`.
    pub fn new() -> Self {
        let empty = Self { entries: Vec::new(), failure_hook: None, lint_hook: None };
        builtins::TOOLS
            .into_iter()
            .fold(empty, |toolbox, (name, tool)| toolbox.with(name, Offer::Always, tool))
    }

    /// Adds a tool, or replaces the one of that name.
    pub fn with(
        self,
        name: &'static str,
        offer: Offer,
        tool: impl Fn(&mut Context<'_>) -> u8 + Send + Sync + 'static,
    ) -> Self {
        self.put(Entry { name, offer, tool: Arc::new(tool), explaining: None, intercepts: false })
    }

    /// Gives the tool called `name` a form that also explains its failures.
    pub fn explaining(mut self, name: &str, tool: ExplainingTool) -> Self {
        self.entries
            .iter_mut()
            .filter(|entry| entry.name == name)
            .for_each(|entry| entry.explaining = Some(tool));
        self
    }

    /// Makes `tool` see every call of `name`: by path, with a version suffix, or under `--no-builtin`.
    /// So that none escapes or repeats, tests then use the internal shell and are not retried.
    pub fn intercept(
        self,
        name: &'static str,
        tool: impl Fn(&mut Context<'_>) -> u8 + Send + Sync + 'static,
    ) -> Self {
        self.put(Entry {
            name,
            offer: Offer::Always,
            tool: Arc::new(tool),
            explaining: None,
            intercepts: true,
        })
    }

    /// Sets what `backlit` calls, on a worker thread, for each test that fails. The hook is told whether
    /// `--update-tests` was given, and returns text to print under the result. A test that it rewrites
    /// runs again.
    pub fn on_failure(
        mut self,
        hook: impl Fn(&Test, &Outcome, bool) -> Option<String> + Send + Sync + 'static,
    ) -> Self {
        self.failure_hook = Some(Arc::new(hook));
        self
    }

    /// Sets what `backlit --lint` calls with the discovered tests. It returns the exit status.
    pub fn on_lint(
        mut self,
        hook: impl Fn(&[Test], LintFormat, &mut Context<'_>) -> u8 + Send + Sync + 'static,
    ) -> Self {
        self.lint_hook = Some(Arc::new(hook));
        self
    }

    /// The `main` of a program that runs tests: it acts as the tool that it is called as, or else runs
    /// `program`. The runner starts copies of the process only in a program that came through here.
    pub fn main(&self, program: impl FnOnce(&mut Context<'_>) -> u8) -> ExitCode {
        unix::allow_copies();
        run_as_process(|context| {
            if let Some(role) = unix::role(context.name) {
                return role(context);
            }
            let Some(entry) = self.get(context.name) else { return program(context) };
            match entry.explaining.zip(context.var(EXPLANATION_VARIABLE).map(PathBuf::from)) {
                Some((tool, path)) => explanation::run_and_save(tool, &path, context),
                None => (entry.tool)(context),
            }
        })
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.name == name)
    }

    pub(crate) fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub(crate) fn names(&self) -> Vec<&'static str> {
        self.entries.iter().map(|entry| entry.name).collect()
    }

    pub(crate) fn intercepts(&self) -> bool {
        self.entries.iter().any(|entry| entry.intercepts)
    }

    fn put(mut self, entry: Entry) -> Self {
        self.entries.retain(|other| other.name != entry.name);
        self.entries.push(entry);
        self
    }
}

impl Default for Toolbox {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Toolbox {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.names()).finish()
    }
}

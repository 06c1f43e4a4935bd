//! A test as the rules see it: its text, and what its RUN lines do with FileCheck.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use backlit_filecheck::{Options, invocation};
use backlit_runner::{Command, Test};
use backlit_tool::{Cancel, Context, Environment, Error, Source, Terminals};
use bstr::ByteSlice;

pub(crate) struct Subject {
    pub(crate) path: PathBuf,
    pub(crate) source: Source,
    pub(crate) features: BTreeSet<String>,
    pub(crate) calls: Vec<Call>,
    /// The check prefixes that are surely enabled.
    pub(crate) prefixes: BTreeSet<String>,
    /// Those that only calls under `not` enable.
    meant_to_fail: BTreeSet<String>,
    /// Every word of the RUN and DEFINE lines. Through a `%if` or a script, any may become a prefix.
    pub(crate) script_words: BTreeSet<String>,
    /// Whether some command may read the file's directives in a way that cannot be seen from here.
    pub(crate) is_opaque: bool,
}

/// A call of FileCheck.
pub(crate) struct Call {
    /// The RUN line that makes it.
    pub(crate) line: usize,
    pub(crate) check_file: PathBuf,
    pub(crate) options: Options,
    pub(crate) is_negated: bool,
    /// Whether the program is `filecheck`, the port to Python, in which `\d` is a digit.
    pub(crate) is_python_port: bool,
    pub(crate) echo: Echo,
}

/// How much of the test's own text reaches a call's input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Echo {
    Nothing,
    /// The lines that a tool quotes in its messages.
    QuotedLines,
    /// All of it, among whatever else a tool prints.
    Everything,
    /// The test is the input.
    Itself,
}

impl Subject {
    pub(crate) fn read(test: &Test, cwd: &Path) -> Result<Self, Error> {
        let path = test.source();
        let lines = test.run_lines()?;
        let mut source = Source::read(&path)?;
        source.name = path.strip_prefix(cwd).unwrap_or(&path).display().to_string();

        let mut is_opaque = lines.iter().any(|line| line.pipelines.is_empty() && !line.expanded.is_empty());
        let mut calls = Vec::new();
        for (line, pipeline) in
            lines.iter().flat_map(|line| line.pipelines.iter().map(move |one| (line, one)))
        {
            for (stage, command) in pipeline.iter().enumerate() {
                if !is_filecheck(command) {
                    is_opaque |= may_read_directives(command, &path);
                } else if let Some(call) = Call::read(line.number, &pipeline[..=stage], &path) {
                    calls.push(call);
                } else {
                    is_opaque = true;
                }
            }
        }
        let enabled = |is_negated| -> BTreeSet<_> {
            let calls = calls.iter().filter(|call| call.is_negated == is_negated);
            calls.flat_map(|call| call.options.check_prefixes.iter().cloned()).collect()
        };
        let (passing, failing) = (enabled(false), enabled(true));
        let (prefixes, meant_to_fail) = (&failing | &passing, &failing - &passing);
        let script_words = script_words(&source.text);
        Ok(Self {
            path,
            source,
            features: test.features().clone(),
            calls,
            prefixes,
            meant_to_fail,
            script_words,
            is_opaque,
        })
    }

    /// Whether only calls under `not` enable the prefix.
    pub(crate) fn expects_failure(&self, prefix: &str) -> bool {
        self.meant_to_fail.contains(prefix)
    }

    /// The calls that are meant to pass and that take their directives from this file.
    pub(crate) fn own_calls(&self) -> impl Iterator<Item = &Call> {
        self.calls.iter().filter(|call| call.check_file == self.path && !call.is_negated)
    }
}

impl Call {
    /// Reads the last command of `pipeline`, unless FileCheck would refuse its arguments.
    fn read(line: usize, pipeline: &[Command], test: &Path) -> Option<Self> {
        let (command, before) = pipeline.split_last()?;
        let call = invocation(&mut Context {
            name: "FileCheck",
            args: &command.argv[1..],
            env: &Environment::new(),
            cwd: test.parent()?,
            stdin: &mut io::empty(),
            stdout: &mut io::sink(),
            stderr: &mut io::sink(),
            terminals: Terminals::default(),
            cancel: &Cancel::default(),
        });
        let call = call.ok()?;
        let echo = match call.input_file.as_ref().or(command.input.as_ref()) {
            Some(input) if input == test => Echo::Itself,
            None if before.first().is_some_and(|first| reads(first, test)) => match before {
                _ if before.iter().all(passes_text_on) => Echo::Everything,
                [tool] if tool.pipes_stderr => Echo::QuotedLines,
                _ => Echo::Nothing,
            },
            _ => Echo::Nothing,
        };
        let is_python_port = Path::new(&command.argv[0]).ends_with("filecheck");
        let check_file = call.check_file.components().collect();
        Some(Self {
            line,
            check_file,
            options: call.options,
            is_negated: command.negated,
            is_python_port,
            echo,
        })
    }
}

fn program(command: &Command) -> String {
    let name = command.argv.first().and_then(|word| Path::new(word).file_name());
    name.unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

fn is_filecheck(command: &Command) -> bool {
    let name = program(command);
    let version = name.trim_start_matches('%').strip_prefix("filecheck");
    version.is_some_and(|version| version.bytes().all(|byte| byte == b'-' || byte.is_ascii_digit()))
}

fn reads(command: &Command, test: &Path) -> bool {
    command.input.as_deref() == Some(test) || command.argv.iter().any(|word| word == test.as_os_str())
}

/// Whether the command's output holds its input's comments.
fn passes_text_on(command: &Command) -> bool {
    let has = |word: &str| command.argv.contains(&OsString::from(word));
    command.output.is_none()
        && match program(command).as_str() {
            "cat" | "tee" => true,
            "backlit-analyzer" => has("sched"),
            _ => has("-E") && (has("-C") || has("-CC")),
        }
}

/// Whether the command is a script or an unknown wrapper that is handed the test.
fn may_read_directives(command: &Command, test: &Path) -> bool {
    let name = program(command);
    let is_wrapper = name.starts_with('%') || name.contains("check") || name.contains('.');
    let is_interpreter =
        ["sh", "bash", "perl", "xargs"].contains(&name.as_str()) || name.starts_with("python");
    let path = test.as_os_str().as_encoded_bytes();
    (is_wrapper || is_interpreter)
        && command.argv.iter().any(|word| word.as_encoded_bytes().contains_str(path))
}

/// The words as they are written, so that both branches of a `%if` and embedded tests count.
/// A FileCheck that names no prefix adds `CHECK`.
fn script_words(text: &[u8]) -> BTreeSet<String> {
    let mut script = String::new();
    for line in text.lines() {
        if let Some((_, command)) = line.split_once_str("RUN:").or_else(|| line.split_once_str("DEFINE:")) {
            let command = command.to_str_lossy();
            match command.trim_end().strip_suffix('\\') {
                Some(open) => script.extend([open, " "]),
                None => script.extend([&command, "\n"]),
            }
        }
    }
    let words = script.split(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c));
    let mut calls = script.split(['\n', '|']).flat_map(|command| command.split("FileCheck").skip(1));
    let default = calls.any(|flags| !flags.contains("check-prefix")).then_some("CHECK");
    words.chain(default).map(str::to_owned).collect()
}

//! Runs a test's real script with a FileCheck that records its input and checks nothing yet.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use backlit_runner::{Conditions, Outcome, Test, Toolbox};
use backlit_tool::{Cancel, Context, Environment, Terminals};
use bstr::{ByteSlice, ByteVec};

use crate::call::{Call, Command};
use crate::findings::Finding;
use crate::text::regex;

const FILECHECK: &str = "FileCheck";

/// The calls of FileCheck that one run of a test made, less those that are meant to fail.
pub(crate) struct Recording {
    pub(crate) calls: Vec<Call>,
    /// For each of `calls`, what it takes to make it again.
    pub(crate) replays: Vec<Replay>,
}

pub(crate) struct Replay {
    pub(crate) check_file: PathBuf,
    /// What the check file held at the time, unless it is the test itself.
    pub(crate) check_text: Option<Vec<u8>>,
    args: Vec<OsString>,
    env: Environment,
    cwd: PathBuf,
}

/// Runs `test`, with its text taken from `stand_in` if there is one. Any command that fails is an error.
pub(crate) fn record(test: &Test, stand_in: Option<&Path>, toolbox: &Toolbox) -> Result<Recording, Finding> {
    let run = stand_in.map_or_else(|| test.clone(), |path| test.with_source(path.into()));
    let commands = run.run_lines().map_err(|error| Finding::new(0, error.to_string()))?;
    let commands = commands.into_iter().flat_map(|line| line.pipelines).flatten();
    let negated: Vec<_> = commands.filter(|command| command.negated).map(|command| command.argv).collect();

    let log = Arc::new(Mutex::new(Vec::new()));
    let (shared, source) = (Arc::clone(&log), run.source());
    let toolbox = toolbox.clone().intercept(FILECHECK, move |context: &mut Context<'_>| {
        let is_negated = negated.iter().any(|argv| argv.get(1..) == Some(context.args));
        let recorded =
            if is_negated { Err(backlit_filecheck::run(context)) } else { intercept(context, &source) };
        let status = recorded.as_ref().err().copied().unwrap_or(0);
        shared.lock().unwrap_or_else(PoisonError::into_inner).push(recorded.ok());
        status
    });
    let outcome = run.run(&toolbox, Conditions::Ignore);
    if outcome.verdict.is_failure() {
        return Err(failure(&outcome));
    }

    let mut log = std::mem::take(&mut *log.lock().unwrap_or_else(PoisonError::into_inner)).into_iter();
    let mut recording = Recording { calls: Vec::new(), replays: Vec::new() };
    for (line, pipeline) in
        outcome.lines.iter().flat_map(|line| line.pipelines.iter().map(move |p| (line.number, p)))
    {
        for (index, command) in pipeline.iter().enumerate().filter(|(_, command)| command.status.is_some()) {
            let is_filecheck = command.builtin.as_deref() == Some(FILECHECK);
            let Some((mut call, replay)) = is_filecheck.then(|| log.next()).flatten().flatten() else {
                continue;
            };
            if let Some(stand_in) = stand_in {
                let name = |path: &Path| Vec::from_os_str_lossy(path.as_os_str()).into_owned();
                call.input = call.input.replace(name(stand_in), name(&test.source())).into();
            }
            recording.calls.push(Call {
                line,
                feeders: pipeline[..index].iter().map(words).collect(),
                ..call
            });
            recording.replays.push(replay);
        }
        refuse_unknown_names(line, pipeline, recording.calls.last().filter(|call| call.line == line))?;
    }
    Ok(recording)
}

/// Takes FileCheck's place. The error is the exit status, once its cause is reported.
fn intercept(context: &mut Context<'_>, source: &Path) -> Result<(Call, Replay), u8> {
    let invocation = backlit_filecheck::invocation(context)?;
    let input = context.read_input(invocation.input_file.as_deref().unwrap_or(Path::new("-")));
    let input = input.map_err(|error| context.conclude(Err(error)))?.text.into();
    let check_file = context.resolve(&invocation.check_file);
    let check_text = (check_file != source).then(|| context.read_input(&check_file)).transpose();
    let check_text = check_text.map_err(|error| context.conclude(Err(error)))?.map(|file| file.text);
    let exact = invocation.options.strict_whitespace && invocation.options.match_full_lines;
    Ok((
        Call { prefixes: invocation.options.check_prefixes, exact, input, ..Call::default() },
        Replay {
            check_file,
            check_text,
            args: context.args.to_vec(),
            env: context.env.clone(),
            cwd: context.cwd.into(),
        },
    ))
}

impl Replay {
    /// Calls `tool` as FileCheck was called, but with `input` on standard input. Returns its standard error too.
    pub(crate) fn call<T>(&self, mut input: &[u8], tool: impl FnOnce(&mut Context<'_>) -> T) -> (T, String) {
        let mut stderr = Vec::new();
        let result = tool(&mut Context {
            name: FILECHECK,
            args: &[&self.args[..], &["--input-file=-".into(), "--dump-input=never".into()]].concat(),
            env: &self.env,
            cwd: &self.cwd,
            stdin: &mut input,
            stdout: &mut std::io::sink(),
            stderr: &mut stderr,
            terminals: Terminals::default(),
            cancel: &Cancel::default(),
        });
        (result, String::from_utf8_lossy(&stderr).into_owned())
    }

    /// Makes the call for real. The error is what FileCheck has to say.
    pub(crate) fn check(&self, input: &[u8]) -> Result<(), String> {
        match self.call(input, backlit_filecheck::run) {
            (0, _) => Ok(()),
            (_, complaint) => Err(complaint),
        }
    }
}

fn words(command: &backlit_runner::Command) -> Command {
    let not = command.negated.then(|| "not".to_owned());
    Command(
        not.into_iter().chain(command.argv.iter().map(|word| word.to_string_lossy().into_owned())).collect(),
    )
}

fn failure(outcome: &Outcome) -> Finding {
    let line = outcome.lines.last().map_or(0, |line| line.number);
    let commands = outcome.lines.last().into_iter().flat_map(|line| &line.pipelines).flatten();
    let failed = commands.rev().find(|command| command.status.is_some_and(|status| status != 0));
    match failed {
        Some(command) if !command.stderr.is_empty() => {
            let program = words(command).0.into_iter().next().unwrap_or_default();
            Finding::new(line, format!("'{program}' failed:\n{}", command.stderr.as_bstr()))
        }
        _ => Finding::new(line, format!("the test fails before its checks:\n{}", outcome.log())),
    }
}

/// LLVM's tools only warn of a misspelt CPU or feature, and what they then print must not become the expected result.
fn refuse_unknown_names(
    line: usize,
    pipeline: &[backlit_runner::Command],
    call: Option<&Call>,
) -> Result<(), Finding> {
    let warning = regex!(r"'[^'\n]*' is not a recognized (processor|feature) for this target");
    let streams = pipeline.iter().map(|command| &command.stderr[..]).chain(call.map(|call| &call.input[..]));
    let mut suspects = streams.filter(|text| text.contains_str(" is not a recognized "));
    match suspects.find_map(|text| warning.find(text)) {
        Some(found) if call.is_some() => Err(Finding::new(line, found.as_bytes().to_str_lossy())),
        _ => Ok(()),
    }
}

//! Running a pipeline of builtins and programs on one thread.
//!
//! Builtins run one after another and hand their output on in a buffer. Each run of programs between
//! them is a [`Chain`], which starts together and which the next builtin reads from.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use backlit_tool::{Cancel, Context, Explanation, Terminals};
use tempfile::SpooledTempFile;

use super::invocation::{Invocation, Streams};
use super::resolve::{Target, resolve};
use super::syntax::SimpleCommand;
use super::{Shell, Stop, commands};
use crate::Command;
use crate::capture::Capture;
use crate::unix::{Chain, Ended, Launch, Route};

/// A builtin's output moves to a file when it outgrows this.
const MOST_BUFFERED: usize = 32 << 20;
/// As much of a redirected file as lit shows, and a byte to tell that there is more.
const REDIRECTED_SHOWN: u64 = 1025;

/// What the next command reads.
enum Upstream<'a> {
    Nothing,
    Buffer(SpooledTempFile),
    Programs(Chain<'a>),
}

/// Runs `commands` and records each. After a [`Stop`], the last record is the command that caused it.
pub(super) fn run(
    shell: &mut Shell<'_>,
    commands: &[SimpleCommand],
    records: &mut Vec<Command>,
) -> Result<i32, Stop> {
    let mut plan: Vec<(Invocation, Streams, Target)> = Vec::new();
    for command in commands {
        records.push(Invocation::blank_record(command));
        let record = records.last_mut().expect("just pushed");
        let invocation = Invocation::prepare(command, shell)?;
        invocation.fill_in(record);
        record.cwd.clone_from(&shell.cwd);
        if let Some(status) = commands::run(&invocation, commands.len() > 1, shell, record)? {
            record.status = Some(status);
            return Ok(status);
        }
        let streams = invocation.redirections.open()?;
        // The next command would start only once a builtin had written all its output to the disk.
        let follows_program = matches!(plan.last(), Some((.., Target::Program(_) | Target::Copy(_))));
        let must_stream =
            plan.len() + 1 < commands.len() && invocation.may_copy_for_ever(follows_program, &shell.cwd);
        let (target, builtin) = resolve(&invocation, must_stream, shell)?;
        record.builtin = builtin.map(str::to_owned);
        plan.push((invocation, streams, target));
    }

    let (mut upstream, mut ended, mut invocations) = (Upstream::Nothing, Vec::new(), Vec::new());
    for (index, (invocation, streams, target)) in plan.into_iter().enumerate() {
        let stage = Stage { shell, invocation: &invocation, is_last: index + 1 == commands.len() };
        let step = match target {
            Target::InProcess(tool) => {
                let tool = |context: &mut Context<'_>| (tool(context), None);
                stage.run_builtin(tool, streams, &mut upstream, &mut ended, &mut records[index])
            }
            Target::Explaining(tool) => {
                stage.run_builtin(tool, streams, &mut upstream, &mut ended, &mut records[index])
            }
            Target::Copy(program) | Target::Program(program) => start_program(
                shell,
                &invocation,
                program,
                records[index].builtin.as_deref(),
                streams,
                &mut upstream,
            ),
        };
        if let Err(stop) = step {
            if let Upstream::Programs(chain) = upstream {
                chain.abort();
            }
            records.truncate(index + 1);
            return Err(stop);
        }
        invocations.push(invocation);
    }
    if let Upstream::Programs(chain) = upstream {
        ended.extend(chain.finish());
    }

    let mut status = 0;
    for ((record, invocation), ended) in records.iter_mut().zip(&invocations).zip(ended) {
        let own = invocation.judge(ended.status);
        (record.status, record.stdout, record.stderr) = (Some(own), ended.stdout, ended.stderr);
        if let Some(limit) =
            shell.test.session().params.get("output_limit").and_then(|limit| limit.parse().ok())
        {
            for output in
                [&mut record.stdout, &mut record.stderr].into_iter().filter(|output| output.len() > limit)
            {
                output.splice(limit.., *b"\n... data was truncated by output_limit\n");
            }
        }
        if own != 0 {
            record.redirected = invocation.redirections.written().filter_map(read_start).collect();
            if ended.status < 0 && record.negated {
                record
                    .notes
                    .push(format!("signal {} killed the command; 'not --crash' expects that", -ended.status));
            }
        }
        if own != 0 || !shell.test.config.pipefail {
            status = own;
        }
    }
    Ok(status)
}

fn start_program<'a>(
    shell: &Shell<'a>,
    invocation: &Invocation,
    program: PathBuf,
    builtin: Option<&str>,
    Streams { stdin, stdout, stderr }: Streams,
    upstream: &mut Upstream<'a>,
) -> Result<(), Stop> {
    let mut crash_env =
        invocation.expects_crash().then(|| invocation.env.as_ref().unwrap_or(&shell.env).clone());
    if let Some(env) = &mut crash_env {
        // As LLVM's `not --crash` does, since a symbolized trace of an expected crash is slow.
        for name in ["LLVM_DISABLE_CRASH_REPORT", "LLVM_DISABLE_SYMBOLIZATION"] {
            env.entry(name.into()).or_insert("1".into());
        }
    }
    let env = crash_env.as_ref().or(invocation.env.as_ref()).unwrap_or(&shell.env);
    let shown = program.display().to_string();
    let mut launch =
        Launch { program, argv: invocation.argv.clone(), env, cwd: &shell.cwd, stdin, stdout, stderr };
    match builtin {
        Some(name) => launch.argv[0] = name.into(),
        None => crate::formats::run_under(&shell.test.session().settings.valgrind, &mut launch)
            .map_err(Stop::Refused)?,
    }
    if !shell.limits.is_empty() {
        shell.limits.impose(&mut launch).map_err(Stop::Refused)?;
    }
    let mut chain = match std::mem::replace(upstream, Upstream::Nothing) {
        Upstream::Nothing => Chain::new(shell.family, None),
        Upstream::Buffer(buffer) => Chain::new(shell.family, Some(Box::new(buffer))),
        Upstream::Programs(chain) => chain,
    };
    let started = chain.push(launch);
    *upstream = Upstream::Programs(chain);
    started.map_err(|cause| {
        Stop::Refused(format!(
            "Could not create process ({shown}) in '{}' due to {cause}",
            shell.cwd.display()
        ))
    })
}

struct Stage<'s, 'a> {
    shell: &'s Shell<'a>,
    invocation: &'s Invocation,
    is_last: bool,
}

impl<'a> Stage<'_, 'a> {
    fn run_builtin(
        &self,
        tool: impl FnOnce(&mut Context<'_>) -> (u8, Option<Explanation>),
        Streams { mut stdin, stdout, stderr }: Streams,
        upstream: &mut Upstream<'a>,
        ended: &mut Vec<Ended>,
        record: &mut Command,
    ) -> Result<(), Stop> {
        let (shell, cancel) = (self.shell, &self.shell.family.cancel);
        let name = record.builtin.as_deref().unwrap_or_default();
        if !shell.cwd.is_dir() {
            return Stop::refused(format!(
                "cannot run '{name}' in '{}': there is no such folder",
                shell.cwd.display()
            ));
        }
        let mut buffer = SpooledTempFile::new_in(MOST_BUFFERED, &shell.test.session().scratch);
        let (mut logged_out, mut logged_err, mut nothing) =
            (Capture::default(), Capture::default(), io::empty());
        let input: &mut (dyn Read + Send) = match (&mut stdin, &mut *upstream) {
            (Some(file), _) => file,
            (_, Upstream::Buffer(buffer)) => buffer,
            (_, Upstream::Programs(chain)) => chain,
            (_, Upstream::Nothing) => &mut nothing,
        };
        let pipe: Mutex<&mut (dyn Write + Send)> =
            Mutex::new(if self.is_last { &mut logged_out } else { &mut buffer });
        let log: Mutex<&mut (dyn Write + Send)> = Mutex::new(&mut logged_err);
        let [mut stdout, mut stderr] =
            [stdout, stderr].map(|route| Sink { route, pipe: &pipe, log: &log, cancel });
        let mut context = Context {
            name,
            args: self.invocation.argv.get(1..).unwrap_or_default(),
            env: self.invocation.env.as_ref().unwrap_or(&shell.env),
            cwd: &shell.cwd,
            stdin: &mut Source { input, cancel },
            stdout: &mut stdout,
            stderr: &mut stderr,
            terminals: Terminals::default(),
            cancel,
        };
        let (status, explanation) =
            catch_unwind(AssertUnwindSafe(|| tool(&mut context))).map_err(|panic| {
                let cause = panic
                    .downcast_ref::<String>()
                    .map(String::as_str)
                    .or(panic.downcast_ref::<&str>().copied());
                Stop::Refused(format!(
                    "the builtin '{name}' panicked, which is a bug in backlit: {}",
                    cause.unwrap_or_default()
                ))
            })?;
        buffer
            .rewind()
            .map_err(|cause| Stop::Broken(format!("cannot buffer the output of '{name}': {cause}")))?;
        if let Upstream::Programs(chain) = std::mem::replace(upstream, Upstream::Buffer(buffer)) {
            ended.extend(chain.finish_after_builtin());
        }
        record.explanation = explanation.map(Box::new);
        ended.push(Ended {
            status: status.into(),
            stdout: logged_out.into_bytes(),
            stderr: logged_err.into_bytes(),
        });
        Ok(())
    }
}

/// A builtin's input. It fails once the test is stopped, which ends a builtin that reads without end.
struct Source<'a> {
    input: &'a mut (dyn Read + Send),
    cancel: &'a Cancel,
}

impl Read for Source<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.cancel.check().map_err(io::Error::other)?;
        self.input.read(buffer)
    }
}

/// One of a builtin's outputs. After `2>&1`, both lead to the same pipe.
struct Sink<'a, 'b> {
    route: Route,
    pipe: &'a Mutex<&'b mut (dyn Write + Send)>,
    log: &'a Mutex<&'b mut (dyn Write + Send)>,
    cancel: &'a Cancel,
}

impl Write for Sink<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.cancel.check().map_err(io::Error::other)?;
        let shared = match &mut self.route {
            Route::File(file) => return file.write(bytes),
            Route::Pipe => self.pipe,
            Route::Log => self.log,
        };
        shared.lock().unwrap_or_else(PoisonError::into_inner).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn read_start(path: &std::path::Path) -> Option<(String, Vec<u8>)> {
    let mut start = Vec::new();
    // Opening a named pipe could block.
    path.is_file().then_some(())?;
    File::open(path).ok()?.take(REDIRECTED_SHOWN).read_to_end(&mut start).ok()?;
    Some((path.display().to_string(), start))
}

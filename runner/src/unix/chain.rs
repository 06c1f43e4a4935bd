//! Programs joined by pipes, all served from the calling thread.
//!
//! One `poll` loop feeds the first program, gathers what they write for the log and notices when they
//! end. A builtin that follows the last program drives that loop by reading from the chain.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use backlit_tool::Environment;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Pid;

use super::Family;
use crate::capture::Capture;

/// How long something that a program left running may go on writing to the next command.
const PIPE_GRACE: Duration = Duration::from_secs(2);
/// How long it may go on writing to the log.
const LOG_GRACE: Duration = Duration::from_secs(1);
/// Like lit, the chain reads on when a command stops reading, so `seq 100000 | head -1` passes.
/// This much ends a writer that never would, such as `yes`.
const MOST_UNREAD: u64 = 64 << 20;

/// Where an output stream goes.
#[derive(Debug)]
pub(crate) enum Route {
    /// To the next command, or with none, to the log as standard output.
    Pipe,
    /// To the log as standard error.
    Log,
    File(File),
}

/// A program that is ready to start.
#[derive(Debug)]
pub(crate) struct Launch<'a> {
    pub(crate) program: PathBuf,
    pub(crate) argv: Vec<OsString>,
    pub(crate) env: &'a Environment,
    pub(crate) cwd: &'a Path,
    /// In place of the previous command's output.
    pub(crate) stdin: Option<File>,
    pub(crate) stdout: Route,
    pub(crate) stderr: Route,
}

/// What a program left behind.
#[derive(Debug, Default)]
pub(crate) struct Ended {
    /// Minus the signal's number, if one killed it.
    pub(crate) status: i32,
    pub(crate) stdout: Vec<u8>,
    pub(crate) stderr: Vec<u8>,
}

pub(crate) struct Chain<'a> {
    family: &'a Family,
    group: Option<Pid>,
    members: Vec<Member>,
    /// What a builtin wrote for the first program.
    input: Option<Box<dyn Read + Send>>,
    feed: Option<(PipeWriter, BufReader<Box<dyn Read + Send>>)>,
    /// Whether a builtin may still read the last program's output.
    is_read: bool,
    /// Whether that output was meant for a builtin, and not for the log.
    ends_in_pipe: bool,
}

struct Member {
    child: Child,
    /// Readable once the program ends, on systems that offer it.
    end_signal: Option<OwnedFd>,
    ended: Option<(i32, Instant)>,
    /// Standard output and standard error.
    streams: [Stream; 2],
    /// Whether the grace for its output has run out.
    is_cut_off: bool,
}

#[derive(Default)]
struct Stream {
    pipe: Option<PipeReader>,
    capture: Capture,
    /// Whether the pipe was closed on a program that still wrote. How it then ends is not its own doing.
    was_cut: bool,
}

#[derive(Clone, Copy)]
enum Event {
    End(usize),
    Log(usize, usize),
    Feed,
    Output,
}

impl<'a> Chain<'a> {
    pub(crate) fn new(family: &'a Family, input: Option<Box<dyn Read + Send>>) -> Self {
        Self {
            family,
            group: None,
            members: Vec::new(),
            input,
            feed: None,
            is_read: true,
            ends_in_pipe: false,
        }
    }

    /// Runs one program to its end.
    pub(crate) fn run_one(family: &'a Family, launch: Launch<'_>) -> io::Result<Ended> {
        let mut chain = Self::new(family, None);
        chain.push(launch)?;
        Ok(chain.finish().pop().unwrap_or_default())
    }

    /// Starts a program that reads what the last one writes.
    pub(crate) fn push(&mut self, launch: Launch<'_>) -> io::Result<()> {
        let mut command = Command::new(&launch.program);
        command
            .arg0(&launch.argv[0])
            .args(&launch.argv[1..])
            .current_dir(launch.cwd)
            .env_clear()
            .envs(launch.env);
        let previous = self.members.last().and_then(|member| member.streams[0].pipe.as_ref());
        command.stdin(match (launch.stdin, previous, self.input.take()) {
            (Some(file), ..) => file.into(),
            (_, Some(pipe), _) => pipe.try_clone()?.into(),
            (.., Some(input)) => {
                let (reader, writer) = io::pipe()?;
                rustix::io::ioctl_fionbio(&writer, true)?;
                self.feed = Some((writer, BufReader::with_capacity(64 << 10, input)));
                reader.into()
            }
            _ => Stdio::null(),
        });
        let (mut streams, mut writers): ([Stream; 2], [Option<PipeWriter>; 2]) = Default::default();
        let mut connect = |route: Route| -> io::Result<Stdio> {
            let stream = match route {
                Route::File(file) => return Ok(file.into()),
                Route::Pipe => 0,
                Route::Log => 1,
            };
            if writers[stream].is_none() {
                let (reader, writer) = io::pipe()?;
                (streams[stream].pipe, writers[stream]) = (Some(reader), Some(writer));
            }
            Ok(writers[stream].as_ref().expect("just made").try_clone()?.into())
        };
        command.stdout(connect(launch.stdout)?).stderr(connect(launch.stderr)?);
        // After `env -i`, the test may check that the program sees nothing else.
        let marked = launch.env.contains_key(std::ffi::OsStr::new("PATH"));
        let child = self.family.spawn(&mut command, self.group, marked)?;
        self.group.get_or_insert(Pid::from_child(&child));
        self.members.push(Member {
            end_signal: end_signal(&child),
            child,
            ended: None,
            streams,
            is_cut_off: false,
        });
        Ok(())
    }

    /// Waits for every program to end.
    pub(crate) fn finish(mut self) -> Vec<Ended> {
        self.is_read = false;
        while !self.is_finished() {
            self.step();
        }
        if let Some(group) = self.group {
            let streams = self.members.iter_mut().flat_map(|member| &mut member.streams);
            self.family.release(group, streams.filter_map(|stream| stream.pipe.take()));
        }
        let is_stopped = self.family.is_stopped();
        let conclude = |Member { ended, streams: [stdout, stderr], .. }| Ended {
            status: ended.filter(|_| is_stopped || !stdout.was_cut).map_or(0, |(status, _)| status),
            stdout: stdout.capture.into_bytes(),
            stderr: stderr.capture.into_bytes(),
        };
        self.members.into_iter().map(conclude).collect()
    }

    /// The same, once the builtin that follows the last program has read all that it wants.
    pub(crate) fn finish_after_builtin(mut self) -> Vec<Ended> {
        self.ends_in_pipe = true;
        self.finish()
    }

    /// Ends the programs of a pipeline that could not be completed.
    pub(crate) fn abort(mut self) {
        self.kill();
        self.finish();
    }

    fn kill(&mut self) {
        for member in self.members.iter_mut().filter(|member| member.ended.is_none()) {
            let _ = member.child.kill();
        }
    }

    fn is_finished(&self) -> bool {
        self.members.iter().all(|member| {
            let is_silent = member.streams.iter().all(|stream| stream.pipe.is_none());
            member
                .ended
                .is_some_and(|(_, at)| is_silent || self.family.is_stopped() || at.elapsed() > LOG_GRACE)
        })
    }

    /// Whether a later command may still read this member's standard output.
    fn has_reader(&self, index: usize) -> bool {
        self.members.get(index + 1).map_or(self.is_read, |next| next.ended.is_none())
    }

    /// Waits for something to happen, and deals with it. Returns whether there is output for a builtin.
    fn step(&mut self) -> bool {
        if self.family.is_stopped() {
            self.kill();
        }
        let mut has_output = false;
        for event in self.wait() {
            match event {
                Event::End(index) => self.members[index].reap(),
                Event::Log(index, stream) => {
                    let is_piped = stream == 0 && (index + 1 < self.members.len() || self.ends_in_pipe);
                    self.members[index].streams[stream].gather(if is_piped { MOST_UNREAD } else { u64::MAX });
                }
                Event::Feed => self.feed_first(),
                Event::Output => has_output = true,
            }
        }
        for index in 0..self.members.len() {
            let (has_reader, member) = (self.has_reader(index), &mut self.members[index]);
            let is_overdue = member.ended.is_some_and(|(_, at)| at.elapsed() > PIPE_GRACE);
            if has_reader && is_overdue && !std::mem::replace(&mut member.is_cut_off, true) {
                member.streams[0].pipe.iter().for_each(|pipe| self.family.kill_writers(pipe));
            }
        }
        has_output
    }

    fn wait(&self) -> Vec<Event> {
        let (mut watched, mut events, mut unwatched) = (Vec::new(), Vec::new(), Vec::new());
        let mut watch = |descriptor, flags, event| {
            watched.push(PollFd::from_borrowed_fd(descriptor, flags));
            events.push(event);
        };
        for (index, member) in self.members.iter().enumerate() {
            match &member.end_signal {
                Some(descriptor) => watch(descriptor.as_fd(), PollFlags::IN, Event::End(index)),
                None if member.ended.is_none() => unwatched.push(Event::End(index)),
                None => {}
            }
            for (number, stream) in member.streams.iter().enumerate() {
                let event = match number == 0 && self.has_reader(index) {
                    true if index + 1 < self.members.len() => continue,
                    true => Event::Output,
                    false => Event::Log(index, number),
                };
                stream.pipe.iter().for_each(|pipe| watch(pipe.as_fd(), PollFlags::IN, event));
            }
        }
        self.feed.iter().for_each(|(pipe, _)| watch(pipe.as_fd(), PollFlags::OUT, Event::Feed));
        let milliseconds = if unwatched.is_empty() { 100 } else { 1 };
        // A wait that a signal interrupts has no events, and the caller comes back.
        let _ = poll(&mut watched, Some(&Timespec { tv_sec: 0, tv_nsec: milliseconds * 1_000_000 }));
        let ready = events.into_iter().zip(&watched).filter(|(_, watched)| !watched.revents().is_empty());
        ready.map(|(event, _)| event).chain(unwatched).collect()
    }

    fn feed_first(&mut self) {
        let Some((pipe, input)) = &mut self.feed else { return };
        match input.fill_buf().and_then(|bytes| pipe.write(bytes)) {
            Ok(written @ 1..) => input.consume(written),
            Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => {}
            _ => self.feed = None,
        }
    }
}

impl Read for Chain<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(last) = self.members.last().filter(|last| last.streams[0].pipe.is_some()) {
            let was_cut_off = last.is_cut_off;
            let has_output = self.step();
            self.family.cancel.check().map_err(io::Error::other)?;
            match self.members.last_mut().and_then(|last| last.streams[0].pipe.as_mut()) {
                Some(pipe) if has_output => return pipe.read(buffer),
                _ if was_cut_off => break,
                _ => {}
            }
        }
        Ok(0)
    }
}

impl Member {
    fn reap(&mut self) {
        let status = match self.child.try_wait() {
            Ok(None) => return,
            Ok(Some(status)) => status.code().or(status.signal().map(|signal| -signal)),
            Err(_) => None,
        };
        (self.ended, self.end_signal) = (Some((status.unwrap_or(127), Instant::now())), None);
    }
}

impl Stream {
    /// Moves what is ready into the log, and closes the pipe at its end or past `most` bytes.
    fn gather(&mut self, most: u64) {
        let mut buffer = [std::mem::MaybeUninit::uninit(); 64 << 10];
        match self.pipe.as_ref().map(|pipe| rustix::io::read(pipe, &mut buffer)) {
            Some(Ok(([], _))) => self.pipe = None,
            Some(Ok(_)) if self.capture.total() > most => (self.pipe, self.was_cut) = (None, true),
            Some(Ok((bytes, _))) => self.capture.push(bytes),
            Some(Err(rustix::io::Errno::INTR)) => {}
            _ => self.pipe = None,
        }
    }
}

#[cfg(target_os = "linux")]
fn end_signal(child: &Child) -> Option<OwnedFd> {
    rustix::process::pidfd_open(Pid::from_child(child), rustix::process::PidfdFlags::empty()).ok()
}

#[cfg(not(target_os = "linux"))]
fn end_signal(_: &Child) -> Option<OwnedFd> {
    None
}

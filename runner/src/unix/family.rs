//! Who owns which processes: a supervisor for the run, and a family for each test.

use std::collections::HashMap;
use std::io::{self, PipeReader};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use backlit_tool::{Cancel, Environment};
use rustix::process::{Pid, test_kill_process_group};

use super::guardian::Guardian;
use super::table::{self, MARK_VARIABLE};

#[derive(Debug)]
pub(crate) struct Supervisor {
    /// What the marks of all this run's tests start with.
    mark: String,
    /// The marks of the runners above this one.
    inherited: String,
    scratch: PathBuf,
    state: Mutex<RunState>,
}

#[derive(Debug, Default)]
struct RunState {
    adopted: u64,
    families: HashMap<u64, Weak<Family>>,
    /// Set by the first program that starts, so a run of builtins alone pays nothing.
    has_spawned: bool,
    guardian: Option<Guardian>,
    is_stopped: bool,
}

/// The processes of one test. Each pipeline gets a process group, which no other test shares.
#[derive(Debug)]
pub(crate) struct Family {
    supervisor: Arc<Supervisor>,
    number: u64,
    pub(crate) cancel: Cancel,
    timed_out: AtomicBool,
    state: Mutex<TestState>,
}

#[derive(Debug, Default)]
struct TestState {
    /// The groups that may still have members.
    groups: Vec<Pid>,
    /// Pipes that some process still holds. They stay open, since closing them would signal it.
    held_pipes: Vec<PipeReader>,
    killed: Vec<String>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Supervisor {
    pub(crate) fn new(scratch: &Path, env: &Environment) -> Self {
        let inherited =
            env.get(std::ffi::OsStr::new(MARK_VARIABLE)).map(|marks| marks.to_string_lossy().into_owned());
        Self {
            mark: format!("/{}-{:x}.", std::process::id(), fastrand::u32(..)),
            inherited: inherited.unwrap_or_default(),
            scratch: scratch.to_owned(),
            state: Mutex::default(),
        }
    }

    pub(crate) fn adopt(self: &Arc<Self>) -> Arc<Family> {
        let mut state = lock(&self.state);
        state.adopted += 1;
        let (cancel, timed_out, test_state) = Default::default();
        let family = Arc::new(Family {
            supervisor: self.clone(),
            number: state.adopted,
            cancel,
            timed_out,
            state: test_state,
        });
        state.families.insert(family.number, Arc::downgrade(&family));
        if state.is_stopped {
            family.cancel.request();
        }
        family
    }

    /// Stops every test that is running, and any that starts later.
    pub(crate) fn stop(&self) {
        let families: Vec<_> = {
            let mut state = lock(&self.state);
            state.is_stopped = true;
            state.families.values().filter_map(Weak::upgrade).collect()
        };
        families.iter().for_each(|family| family.cancel.request());
        let groups: Vec<_> = families.iter().flat_map(|family| lock(&family.state).groups.clone()).collect();
        table::kill_all(&groups, &self.mark);
    }

    pub(crate) fn is_stopped(&self) -> bool {
        lock(&self.state).is_stopped
    }

    /// Kills and names the daemons: processes that left their test's group and let go of its pipes.
    pub(crate) fn close(&self) -> Vec<String> {
        let mut state = lock(&self.state);
        let killed = if std::mem::take(&mut state.has_spawned) {
            table::kill_all(&[], &self.mark)
        } else {
            Vec::new()
        };
        if let Some(guardian) = state.guardian.take() {
            guardian.dismiss();
        }
        killed
    }

    fn expect_process(&self) {
        let mut state = lock(&self.state);
        if !std::mem::replace(&mut state.has_spawned, true) {
            state.guardian = Guardian::start(&self.mark, &self.scratch);
        }
    }

    fn tell_guardian(&self, message: impl FnOnce(&Guardian)) {
        lock(&self.state).guardian.as_ref().map(message);
    }
}

impl Family {
    /// Starts a program in `group`, or as the leader of a new one.
    pub(super) fn spawn(&self, command: &mut Command, group: Option<Pid>, marked: bool) -> io::Result<Child> {
        self.supervisor.expect_process();
        if marked {
            command.env(MARK_VARIABLE, format!("{}{}", self.supervisor.inherited, self.mark()));
        }
        command.process_group(group.map_or(0, |group| group.as_raw_nonzero().get()));
        let mut spawned = command.spawn();
        // A script that a builtin has just written is busy while another worker's fork still holds it open.
        for _ in 0..50 {
            if !spawned.as_ref().is_err_and(|cause| cause.kind() == io::ErrorKind::ExecutableFileBusy) {
                break;
            }
            std::thread::sleep(Duration::from_millis(2));
            spawned = command.spawn();
        }
        let child = spawned?;
        if group.is_none() {
            let group = Pid::from_child(&child);
            lock(&self.state).groups.push(group);
            self.supervisor.tell_guardian(|guardian| guardian.watch(group));
        }
        Ok(child)
    }

    /// Takes note that a pipeline's own programs have ended, though what they started may not have.
    pub(super) fn release(&self, group: Pid, held_pipes: impl Iterator<Item = PipeReader>) {
        let is_empty = test_kill_process_group(group).is_err();
        let mut state = lock(&self.state);
        state.held_pipes.extend(held_pipes);
        if is_empty {
            state.groups.retain(|&other| other != group);
            drop(state);
            self.supervisor.tell_guardian(|guardian| guardian.forget(group));
        }
    }

    /// Kills the leftover processes that keep the next command from seeing the end of its input.
    pub(super) fn kill_writers(&self, pipe: &PipeReader) {
        let Ok(stat) = rustix::fs::fstat(pipe) else { return };
        let mut state = lock(&self.state);
        let members = table::find(&state.groups, &self.mark());
        state.killed.extend(
            members.iter().filter(|process| process.writes_to(stat.st_ino)).map(table::Process::kill),
        );
    }

    /// Does `work`, and kills the processes after `seconds`, unless that is 0.
    pub(crate) fn within<T>(&self, seconds: u32, work: impl FnOnce() -> T) -> T {
        std::thread::scope(|scope| {
            let (_alive, watcher) = mpsc::channel::<()>();
            if seconds > 0 {
                scope.spawn(move || {
                    if watcher.recv_timeout(Duration::from_secs(seconds.into()))
                        == Err(RecvTimeoutError::Timeout)
                    {
                        self.time_out();
                    }
                });
            }
            work()
        })
    }

    pub(crate) fn time_out(&self) {
        self.timed_out.store(true, Ordering::SeqCst);
        self.cancel.request();
        let groups = lock(&self.state).groups.clone();
        table::kill_all(&groups, &self.mark());
    }

    pub(crate) fn timed_out(&self) -> bool {
        self.timed_out.load(Ordering::SeqCst)
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.cancel.check().is_err()
    }

    /// Kills what the test left running, and names it.
    pub(crate) fn disband(&self) -> Vec<String> {
        let TestState { groups, held_pipes, mut killed } = std::mem::take(&mut *lock(&self.state));
        if !groups.is_empty() || !held_pipes.is_empty() {
            killed.extend(table::kill_all(&groups, &self.mark()));
            self.supervisor.tell_guardian(|guardian| groups.iter().for_each(|&group| guardian.forget(group)));
        }
        lock(&self.supervisor.state).families.remove(&self.number);
        if self.is_stopped() { Vec::new() } else { killed }
    }

    fn mark(&self) -> String {
        format!("{}{}/", self.supervisor.mark, self.number)
    }
}

//! Running the selected tests until they are done, a limit is reached or a signal comes.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant, SystemTime};

use backlit_tool::{Context, Error};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use super::flags::Flags;
use super::history::History;
use crate::report::{Console, Finished, Reach, Record, Timing};
use crate::session::Quietness;
use crate::{Conditions, Test, Toolbox, Verdict, schedule};

/// How often the limits and signals are looked at while no result comes.
const TICK: Duration = Duration::from_millis(50);

pub(super) struct Run {
    /// One for each discovered test.
    pub(super) records: Vec<Record>,
    /// The signal that ended it.
    pub(super) signal: Option<u8>,
}

pub(super) fn run(
    flags: &Flags,
    toolbox: &Toolbox,
    tests: &Arc<Vec<Test>>,
    selected: &[usize],
    history: &History,
    context: &mut Context<'_>,
) -> Result<Run, Error> {
    let signal = catch_signals().map_err(|cause| Error::new(format!("cannot handle signals: {cause}")))?;
    let mut records: Vec<_> = tests.iter().map(|test| Record::new(test.clone(), Verdict::Excluded)).collect();
    selected.iter().for_each(|&index| records[index].verdict = Verdict::Skipped);

    let session = tests[0].session();
    let workers = flags
        .workers
        .or(std::thread::available_parallelism().ok())
        .map_or(1, usize::from)
        .min(selected.len());
    let reports_logs = flags.output.is_some() || flags.resultdb_output.is_some();
    let worker = Worker {
        toolbox: toolbox.clone(),
        keeps_every_log: reports_logs || flags.display.logs == Reach::All,
    };
    let results = schedule::start(tests.clone(), selected.to_vec(), workers, move |test, number| {
        worker.run(test, number)
    })?;

    let weights = history.weights(selected);
    let mut console =
        Console::open(&flags.display, context, selected.iter().map(|&index| weights[index]).sum());
    console.announce(selected.len(), tests.len(), workers);
    let deadline = flags.max_time.map(|seconds| Instant::now() + Duration::from_secs(seconds.get().into()));
    let (mut failures, mut left_files) = (0, false);
    let interruption = loop {
        if signal.load(Ordering::SeqCst) != 0 {
            break Some("  interrupted by user");
        } else if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            break Some("warning: reached timeout");
        } else if flags.max_failures.is_some_and(|most| failures >= most.get()) {
            break Some("warning: reached maximum number of test failures");
        } else if console.is_closed() {
            break Some("");
        }
        let received = results.try_recv().or_else(|_| {
            console.flush();
            results.recv_timeout(TICK)
        });
        match received {
            Ok((index, mut finished)) => {
                let is_failure = finished.record.verdict.is_failure();
                failures += usize::from(is_failure);
                left_files |= is_failure && wrote_scratch_files(&tests[index]);
                console.show(&finished, weights[index]);
                if !is_failure && !reports_logs && finished.record.verdict != Verdict::Unsupported {
                    finished.record.log = String::new();
                }
                records[index] = finished.record;
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break None,
        }
    };
    drop(results);
    if interruption.is_some() {
        session.supervisor.stop();
    }
    console.close();
    if let Some(reason) = interruption.filter(|reason| !reason.is_empty()) {
        let _ = writeln!(context.stderr, "{reason}, skipping remaining tests");
    }
    if left_files && flags.display.quietness >= Quietness::Note {
        session.keep_scratch();
        let _ = writeln!(
            context.stderr,
            "{}: note: the files that tests wrote are kept in {}",
            context.name,
            session.scratch.display()
        );
    }
    Ok(Run { records, signal: Some(signal.load(Ordering::SeqCst) as u8).filter(|&signal| signal != 0) })
}

struct Worker {
    toolbox: Toolbox,
    keeps_every_log: bool,
}

impl Worker {
    fn run(&self, test: &Test, worker: usize) -> Finished {
        let (start, clock) = (SystemTime::now(), Instant::now());
        let outcome = test.run(&self.toolbox, Conditions::Honour);
        let timing = Timing { start, seconds: clock.elapsed().as_secs_f64(), worker };
        let is_failure = outcome.verdict.is_failure();
        let hook = self
            .toolbox
            .failure_hook
            .as_ref()
            .filter(|_| is_failure && !test.session().supervisor.is_stopped());
        let advice = hook.and_then(|hook| hook(test, &outcome, test.session().settings.update_tests));
        let needs_log = is_failure || self.keeps_every_log || outcome.verdict == Verdict::Unsupported;
        let log = if needs_log { outcome.log() } else { String::new() };
        let record = Record {
            log,
            timing: Some(timing),
            cases: outcome.cases.clone(),
            ..Record::new(test.clone(), outcome.verdict)
        };
        let lines = if is_failure { outcome.lines } else { Vec::new() };
        Finished { record, lines, remarks: outcome.remarks, attempts: outcome.attempts, advice }
    }
}

/// Whether a test left files that would go with the run's scratch folder.
fn wrote_scratch_files(test: &Test) -> bool {
    let holds = |folder: std::path::PathBuf, is_ours: &dyn Fn(&std::fs::DirEntry) -> bool| {
        folder.read_dir().into_iter().flatten().flatten().any(|entry| is_ours(&entry))
    };
    let stem = test.temp_path().file_name().unwrap_or_default().to_owned();
    test.suite.exec_root.starts_with(&test.session().scratch)
        && (test.temp_path().exists()
            || holds(test.output_folder(), &|entry| {
                entry.file_name().as_encoded_bytes().starts_with(stem.as_encoded_bytes())
            }))
}

/// Returns where the number of a stopping signal is put.
fn catch_signals() -> std::io::Result<Arc<AtomicUsize>> {
    let number = Arc::new(AtomicUsize::new(0));
    // `nohup` asks for the run to survive a hang-up.
    for signal in [SIGINT, SIGTERM, SIGQUIT, SIGHUP]
        .into_iter()
        .filter(|&signal| signal != SIGHUP || !is_ignored(signal))
    {
        signal_hook::flag::register_usize(signal, number.clone(), signal as usize)?;
    }
    Ok(number)
}

fn is_ignored(signal: c_int) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask =
        status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (signal - 1) & 1 == 1)
}

//! Running commands against the clock.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::bench::Result;

/// Runs `command`, which must exit with `status`, and returns its standard output.
pub(crate) fn run(command: &mut Command, status: i32) -> Result<Vec<u8>> {
    let output = command.stdin(Stdio::null()).output().map_err(|cause| format!("{command:?}: {cause}"))?;
    if output.status.code() != Some(status) {
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        return Err(format!("{command:?} ended with {}:\n{said}", output.status).into());
    }
    Ok(output.stdout)
}

pub(crate) fn time(command: &mut Command, status: i32) -> Result<Duration> {
    let start = Instant::now();
    run(command, status)?;
    Ok(start.elapsed())
}

/// The median of each of the times that a `round` gives. Taking them in turn makes the machine's drift hit all.
pub(crate) fn medians<const N: usize>(
    rounds: usize,
    mut round: impl FnMut() -> Result<[Duration; N]>,
) -> Result<[Duration; N]> {
    let times = (0..rounds).map(|_| round()).collect::<Result<Vec<_>>>()?;
    Ok(std::array::from_fn(|index| {
        let mut column: Vec<_> = times.iter().map(|round| round[index]).collect();
        column.sort();
        column[rounds / 2]
    }))
}

/// The most memory that `command` holds, in megabytes, as Linux reports it while the command runs.
pub(crate) fn peak_memory(command: &mut Command) -> Result<u64> {
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let mut kilobytes = None;
    while child.try_wait()?.is_none() {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id()))?;
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        kilobytes = kilobytes.max(peak.and_then(|peak| peak.trim().parse::<u64>().ok()));
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok(kilobytes.ok_or("the command ended before its memory could be read")?.div_ceil(1024))
}

pub(crate) fn shown(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds if seconds >= 1.0 => format!("{seconds:.2} s"),
        seconds if seconds >= 0.02 => format!("{:.0} ms", seconds * 1e3),
        seconds => format!("{:.1} ms", seconds * 1e3),
    }
}

//! The signals that end a run, and those that ended a program.

use std::ffi::c_int;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

pub(crate) fn killing_signal(status: ExitStatus) -> Option<i32> {
    status.signal()
}

/// Returns where the number of a stopping signal is put.
pub(crate) fn catch_signals() -> std::io::Result<Arc<AtomicUsize>> {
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

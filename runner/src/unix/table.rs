//! Finding a test's processes in `/proc`. Where there is none, only whole groups can be killed.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use rustix::process::{Pid, Signal, getpid, kill_process, kill_process_group};

/// Every program that a test starts carries this variable, so that one which leaves its process group is
/// still known. It lists one mark for each runner above the program.
pub(super) const MARK_VARIABLE: &str = "BACKLIT_TEST_ID";

/// A process may fork while the table is read, so it is read again until it is clean.
const MOST_PASSES: usize = 20;

pub(super) struct Process {
    pid: Pid,
    folder: PathBuf,
}

/// Kills every process that is in one of `groups` or carries `mark`, and names them.
pub(super) fn kill_all(groups: &[Pid], mark: &str) -> Vec<String> {
    let (mut seen, mut names) = (Vec::new(), Vec::new());
    for _ in 0..MOST_PASSES {
        let mut found = find(groups, mark);
        found.retain(|process| !seen.contains(&process.pid));
        names.extend(found.iter().map(Process::kill));
        for &group in groups {
            let _ = kill_process_group(group, Signal::KILL);
        }
        if found.is_empty() {
            break;
        }
        seen.extend(found.iter().map(|process| process.pid));
    }
    names
}

/// The living processes that are in one of `groups` or carry `mark`.
pub(super) fn find(groups: &[Pid], mark: &str) -> Vec<Process> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let all = entries.filter_map(|entry| {
        Some(Process { pid: Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?, folder: entry.path() })
    });
    let belongs = |process: &Process| match groups {
        [] => process.carries(mark),
        _ => process.group().is_some_and(|group| groups.contains(&group) || process.carries(mark)),
    };
    all.filter(|process| process.pid != getpid() && belongs(process)).collect()
}

impl Process {
    /// Kills it, and returns its number and command line.
    pub(super) fn kill(&self) -> String {
        let words =
            Some(self.read("cmdline")).filter(|words| !words.is_empty()).unwrap_or_else(|| self.read("comm"));
        let command: String =
            String::from_utf8_lossy(&words).replace(['\0', '\n'], " ").chars().take(200).collect();
        let _ = kill_process(self.pid, Signal::KILL);
        format!("process {} ({})", self.pid.as_raw_nonzero(), command.trim_end())
    }

    /// Whether it holds the writing end of the pipe with this inode.
    pub(super) fn writes_to(&self, inode: u64) -> bool {
        let pipe = PathBuf::from(format!("pipe:[{inode}]"));
        fs::read_dir(self.folder.join("fd")).into_iter().flatten().flatten().any(|descriptor| {
            descriptor.path().read_link().is_ok_and(|target| target == pipe)
                && descriptor.metadata().is_ok_and(|link| link.permissions().mode() & 0o200 != 0)
        })
    }

    /// Nothing for one that has ended.
    fn group(&self) -> Option<Pid> {
        // The line is `pid (name) state parent group ...`, and the name may hold anything.
        let stat = self.read("stat");
        let mut fields =
            std::str::from_utf8(&stat[memchr::memrchr(b')', &stat)? + 1..]).ok()?.split_whitespace();
        fields.next().filter(|state| !matches!(*state, "Z" | "X"))?;
        Pid::from_raw(fields.nth(1)?.parse().ok()?)
    }

    fn carries(&self, mark: &str) -> bool {
        self.read("environ").split(|&byte| byte == 0).any(|variable| {
            variable.starts_with(MARK_VARIABLE.as_bytes())
                && memchr::memmem::find(variable, mark.as_bytes()).is_some()
        })
    }

    fn read(&self, file: &str) -> Vec<u8> {
        fs::read(self.folder.join(file)).unwrap_or_default()
    }
}

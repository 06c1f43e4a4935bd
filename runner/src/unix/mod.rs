//! All that needs Unix: starting programs, making sure that none outlives its test or stalls the run,
//! signals, and a few calls on files.

mod chain;
mod family;
mod guardian;
mod launcher;
mod signals;
mod system;
mod table;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use backlit_tool::Tool;

pub(crate) use chain::{Chain, Ended, Launch, Route};
pub(crate) use family::{Family, Supervisor};
pub(crate) use launcher::Limits;
pub(crate) use signals::{catch_signals, killing_signal};
pub(crate) use system::{Channel, OPEN_TO_ALL, OPEN_TO_OWNER, link, os_string, permissions};

static OWN_PROGRAM: OnceLock<Option<PathBuf>> = OnceLock::new();

/// Declares that this program acts as a tool when it is called by the tool's name.
pub(crate) fn allow_copies() {
    OWN_PROGRAM.get_or_init(|| std::env::current_exe().ok());
}

/// This program, if copies of it may be started.
pub(crate) fn own_program() -> Option<&'static Path> {
    OWN_PROGRAM.get()?.as_deref()
}

/// The jobs that only the runner gives to a copy of itself.
pub(crate) fn role(name: &str) -> Option<Tool> {
    match name {
        guardian::NAME => Some(guardian::run),
        launcher::NAME => Some(launcher::run),
        _ => None,
    }
}

/// The file that a command's first word names.
pub(crate) fn find_program(name: &OsStr, search_path: Option<&OsStr>, cwd: &Path) -> Option<PathBuf> {
    if name.as_encoded_bytes().contains(&b'/') || name.as_encoded_bytes().starts_with(b".") {
        let direct = cwd.join(name);
        if direct.is_file() {
            return Some(direct);
        }
    }
    // Like lit, this takes a relative folder on PATH to start from the runner's directory.
    let search_path = search_path.filter(|path| !path.is_empty()).unwrap_or("/bin:/usr/bin".as_ref());
    let found =
        std::env::split_paths(search_path).map(|folder| folder.join(name)).find(|path| path.is_file())?;
    std::path::absolute(found).ok()
}

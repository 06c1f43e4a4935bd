//! Names, links, permissions and sockets.

use std::ffi::OsString;
use std::fs::Permissions;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::Stdio;

/// The mode of an ordinary file, before the umask.
pub(crate) const OPEN_TO_ALL: u32 = 0o666;
/// The mode of a private folder.
pub(crate) const OPEN_TO_OWNER: u32 = 0o700;

pub(crate) fn permissions(mode: u32) -> Permissions {
    Permissions::from_mode(mode)
}

pub(crate) fn os_string(bytes: Vec<u8>) -> OsString {
    OsString::from_vec(bytes)
}

pub(crate) fn link(target: &Path, place: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, place)
}

/// A two-way connection to a program's standard input, which leaves its other streams alone.
#[derive(Debug)]
pub(crate) struct Channel(pub(crate) io::BufReader<UnixStream>);

impl Channel {
    /// Our end, and the program's.
    pub(crate) fn open() -> io::Result<(Self, Stdio)> {
        let (ours, theirs) = UnixStream::pair()?;
        Ok((Self(io::BufReader::new(ours)), OwnedFd::from(theirs).into()))
    }

    pub(crate) fn close(&self) {
        let _ = self.0.get_ref().shutdown(std::net::Shutdown::Both);
    }
}

//! `mkdir` and `rm`. Each returns its complaints, and has failed if there are any.

use std::ffi::OsString;
use std::path::Path;
use std::{fs, io};

use super::Stop;
use crate::builtins::Options;

pub(super) fn mkdir(args: &[OsString], cwd: &Path) -> Result<String, Stop> {
    let options = read_options("mkdir", args, "p", &[])?;
    let mut complaints = String::new();
    for path in options.operands.iter().map(|name| cwd.join(name)) {
        let complaint = |cause| format!("Error: 'mkdir' command failed, {cause}: '{}'\n", path.display());
        if options.has("p") {
            fs::create_dir_all(&path).map_err(|cause| Stop::Broken(complaint(cause)))?;
        } else if !path.is_dir() {
            complaints.extend(fs::create_dir(&path).err().map(complaint));
        }
    }
    Ok(complaints)
}

pub(super) fn rm(args: &[OsString], cwd: &Path) -> Result<String, Stop> {
    let options = read_options("rm", args, "frR", &["recursive"])?;
    let is_recursive = ["r", "R", "recursive"].into_iter().any(|flag| options.has(flag));
    let mut complaints = String::new();
    for name in &options.operands {
        // An empty word must not come to mean the current directory.
        let path = if name.is_empty() { name.into() } else { cwd.join(name) };
        let removed = match path.symlink_metadata() {
            Ok(found) if found.is_dir() && !is_recursive => {
                complaints.push_str(&format!("Error: {} is a directory\n", path.display()));
                continue;
            }
            Ok(found) if found.is_dir() => fs::remove_dir_all(&path),
            Err(cause)
                if options.has("f")
                    && matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) =>
            {
                Ok(())
            }
            _ => fs::remove_file(&path),
        };
        complaints.extend(
            removed.err().map(|cause| format!("Error: 'rm' command failed, {cause}: '{}'\n", path.display())),
        );
    }
    Ok(complaints)
}

fn read_options(name: &str, args: &[OsString], short: &str, long: &[&str]) -> Result<Options, Stop> {
    let options = Options::read(args, short, long)
        .map_err(|cause| Stop::Refused(format!("Unsupported: '{name}':  {cause}")))?;
    if options.operands.is_empty() {
        return Stop::refused(format!("Error: '{name}' is missing an operand"));
    }
    Ok(options)
}

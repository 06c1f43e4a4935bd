//! All that needs Unix: arguments that are any bytes, and the name that a program is called by.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

/// Makes the program that `command` starts see `name` as its own.
pub fn call_as(command: &mut Command, name: &str) {
    command.arg0(name);
}

pub(crate) fn os_string(bytes: Vec<u8>) -> OsString {
    OsString::from_vec(bytes)
}

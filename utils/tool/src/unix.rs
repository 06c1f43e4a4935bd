//! All that needs Unix: arguments that are any bytes.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;

pub(crate) fn os_string(bytes: Vec<u8>) -> OsString {
    OsString::from_vec(bytes)
}

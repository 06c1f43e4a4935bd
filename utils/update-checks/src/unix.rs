//! All that needs Unix: the owner of a file.

use std::fs::{File, Metadata};
use std::os::unix::fs::{MetadataExt, fchown};

/// Only root may give a file away. Anyone else comes to own it, as after saving it in an editor.
pub(crate) fn keep_owner(file: &File, old: &Metadata) {
    let _ = fchown(file, Some(old.uid()), Some(old.gid()));
}

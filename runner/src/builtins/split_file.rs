//! `split-file`: writes each part of a file that starts with a line such as `#--- name` to its own file.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use backlit_tool::{Context, Error, parse_llvm_flags};

use crate::unix::os_string;

/// Write each part of FILE that starts with a line such as `#--- name` or `//--- name` to DIRECTORY/name
#[derive(clap::Parser)]
struct Flags {
    file: Option<OsString>,
    directory: Option<OsString>,
    /// Start each part with empty lines, so that its line numbers match the file's
    #[arg(long)]
    leading_lines: bool,
    /// Do not (the default)
    #[arg(long)]
    no_leading_lines: bool,
}

struct Part {
    name: PathBuf,
    /// The number of the separator's line.
    line: usize,
    span: Range<usize>,
}

pub(super) fn run(context: &mut Context<'_>) -> u8 {
    match parse_llvm_flags(context) {
        Ok(flags) => {
            let result = split(&flags, context);
            result.unwrap_or_else(|error| context.conclude(Err(error)))
        }
        Err(status) => status,
    }
}

fn split(flags: &Flags, context: &mut Context<'_>) -> Result<u8, Error> {
    let given = |name: &Option<OsString>, what| {
        name.clone()
            .filter(|name| !name.is_empty())
            .ok_or_else(|| Error::new(format!("{what} is not specified")))
    };
    let (file, directory) =
        (given(&flags.file, "input filename")?, given(&flags.directory, "output directory")?);
    let source = context.read_input(file.as_ref())?;
    let directory = context.resolve(directory);
    if directory.is_file() {
        fs::remove_file(&directory).map_err(|cause| Error::io("replace", &directory, &cause))?;
    }
    let (parts, complaints) = find_parts(&source.text, &source.name);
    if !complaints.is_empty() {
        context.stderr.write_all(complaints.as_bytes())?;
        return Ok(1);
    } else if parts.is_empty() {
        return Err(Error::new(format!("{}: no part separator was found", source.name)));
    }
    let first_end = memchr::memchr(b'\n', &source.text).unwrap_or(0);
    let line_end: &[u8] = if source.text[..first_end].ends_with(b"\r") { b"\r\n" } else { b"\n" };
    for part in parts {
        let path = directory.join(part.name.strip_prefix("/").unwrap_or(&part.name));
        let padding = line_end.repeat(if flags.leading_lines { part.line } else { 0 });
        let written = path
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(&path, [&padding, &source.text[part.span]].concat()));
        written.map_err(|cause| Error::io("write", &path, &cause))?;
    }
    Ok(0)
}

/// Where the part called `name` is in `source`.
pub(crate) fn find_part(source: &[u8], name: &Path) -> Option<Range<usize>> {
    let (parts, _) = find_parts(source, "");
    parts.into_iter().find(|part| part.name == name).map(|part| part.span)
}

fn find_parts(source: &[u8], file: &str) -> (Vec<Part>, String) {
    let mut end = 0;
    let (mut parts, mut names, mut complaints) = (Vec::<Part>::new(), HashSet::new(), String::new());
    for (text, line) in source.split_inclusive(|&byte| byte == b'\n').zip(1..) {
        end += text.len();
        let bare = text.strip_suffix(b"\r\n").or(text.strip_suffix(b"\n")).unwrap_or(text);
        let Some(name) =
            bare.strip_prefix(b"//").or(bare.get(1..)).and_then(|rest| rest.strip_prefix(b"--- "))
        else {
            parts.last_mut().into_iter().for_each(|part| part.span.end = end);
            continue;
        };
        let complaint = if name.is_empty() {
            "empty part name".to_owned()
        } else if name.trim_ascii() != name {
            "part name cannot have leading or trailing space".to_owned()
        } else if !names.insert(name) {
            format!("'{}' occurs more than once", String::from_utf8_lossy(bare))
        } else {
            parts.push(Part { name: os_string(name.to_vec()).into(), line, span: end..end });
            continue;
        };
        complaints.push_str(&format!("{file}:{line}: error: {complaint}\n"));
    }
    (parts, complaints)
}

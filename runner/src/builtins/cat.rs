//! `cat`, with `-v`.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use backlit_tool::{Context, Error};

use super::Options;

/// A larger file is copied as it is.
const LARGEST_TEXT: u64 = 64 << 20;

pub(crate) fn cat(context: &mut Context<'_>) -> u8 {
    run(context, false)
}

/// lit reads a UTF-8 file as text, which turns each CR LF and each lone CR into LF.
pub(crate) fn cat_as_lit(context: &mut Context<'_>) -> u8 {
    run(context, true)
}

/// With no operand, it reads `-`.
pub(crate) fn cat_options(args: &[OsString]) -> Result<Options, String> {
    let mut options = Options::read(args, "v", &["show-nonprinting"])?;
    if options.operands.is_empty() {
        options.operands.push("-".into());
    }
    Ok(options)
}

fn run(context: &mut Context<'_>, as_text: bool) -> u8 {
    let options = match cat_options(context.args) {
        Ok(options) => options,
        Err(cause) => {
            let _ = writeln!(context.stderr, "Unsupported: 'cat':  {cause}");
            return 1;
        }
    };
    let mut output =
        Output { stream: context.stdout, is_visible: options.has("v") || options.has("show-nonprinting") };
    let result = options.operands.iter().map(Path::new).try_for_each(|name| {
        let copied = match name.to_str() {
            Some("-") => io::copy(context.stdin, &mut output).map(drop),
            _ => copy_file(&context.cwd.join(name), &mut output, as_text),
        };
        copied.map_err(|cause| Error::io("copy", name, &cause))
    });
    context.conclude(result)
}

fn copy_file(path: &Path, output: &mut Output<'_>, as_text: bool) -> io::Result<()> {
    let mut file = File::open(path)?;
    let found = file.metadata()?;
    if !found.is_file() || found.len() > LARGEST_TEXT {
        // Reading no more than was there keeps `cat a >> a` from filling the disk.
        return io::copy(&mut file.take(if found.is_file() { found.len() } else { u64::MAX }), output)
            .map(drop);
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    match std::str::from_utf8(&bytes) {
        Ok(text) if as_text && text.contains('\r') => {
            output.write_all(text.replace("\r\n", "\n").replace('\r', "\n").as_bytes())
        }
        _ => output.write_all(&bytes),
    }
}

struct Output<'a> {
    stream: &'a mut (dyn Write + Send),
    /// Whether to spell control and high bytes as `^X` and `M-X`.
    is_visible: bool,
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.is_visible {
            return self.stream.write(bytes);
        }
        let mut spelt = Vec::new();
        for &byte in bytes {
            if byte >= 128 {
                spelt.extend(b"M-");
            }
            match byte & 127 {
                low @ (..32 | 127) if !matches!(byte, b'\t' | b'\n') => spelt.extend([b'^', low ^ 64]),
                low => spelt.push(low),
            }
        }
        self.stream.write_all(&spelt).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

//! The two ways in which LLVM's scripts squeeze the blanks in a line of output.

use bstr::BString;

const TAB_STOP: usize = 2;

/// For assembly: the first byte stays, and every later run of blanks becomes one space.
pub(super) fn squeeze_assembly(line: &[u8]) -> BString {
    let (first, rest) = line.split_at(line.len().min(1));
    squeeze(first, rest)
}

/// For IR and analyses: the indentation stays, except before a word of one character.
pub(super) fn squeeze_text(line: &[u8]) -> BString {
    let (indentation, rest) = line.split_at(line.iter().take_while(|byte| is_blank(byte)).count());
    squeeze(if rest.get(1).is_some_and(is_blank) { b"" } else { indentation }, rest)
}

fn squeeze(kept: &[u8], rest: &[u8]) -> BString {
    let mut out = Vec::with_capacity(kept.len() + rest.len() + 1);
    for &byte in kept {
        match byte {
            b'\t' => out.resize((out.len() + 1).next_multiple_of(TAB_STOP), b' '),
            _ => out.push(byte),
        }
    }
    let mut follows_blank = false;
    for byte in rest {
        if !(follows_blank && is_blank(byte)) {
            out.push(if is_blank(byte) { b' ' } else { *byte });
        }
        follows_blank = is_blank(byte);
    }
    out.truncate(out.trim_ascii_end().len());
    out.into()
}

fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

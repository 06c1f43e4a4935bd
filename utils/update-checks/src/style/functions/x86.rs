//! Hides the details of x86 assembly that change for reasons that a test is not about.
//!
//! The patterns that take their place are those of LLVM's tests.

use bstr::{BString, ByteSlice};

use crate::options::Options;
use crate::text::{join, regex};

pub(super) fn scrub(line: &[u8], options: &Options) -> BString {
    let mut line = shuffle_by_comment(line, options).unwrap_or_else(|| line.into());
    let mut replace = |applies: bool, regex: &regex::bytes::Regex, pattern: &str| {
        if applies && regex.is_match(&line) {
            line = regex.replace_all(&line, pattern.as_bytes()).into_owned().into();
        }
    };
    replace(true, regex!(r"-?\d+\(%([er])[sb]p\)(.*(?:Spill|Reload))$"), "{{[-0-9]+}}(%${1}{{[sb]}}p)${2}");
    replace(!options.no_x86_scrub_sp, regex!(r"\d+\(%([er]sp)\)"), "{{[0-9]+}}(%${1})");
    replace(options.x86_scrub_rip, regex!(r"[.\w]+\(%rip\)"), "{{.*}}(%rip)");
    replace(true, regex!(r"\.?LCPI\d+_\d+"), r"{{\.?LCPI[0-9]+_[0-9]+}}");
    line
}

/// An instruction whose comment spells out its result is checked by that comment, not by its operands.
fn shuffle_by_comment(line: &[u8], options: &Options) -> Option<BString> {
    let (code, comment) = line.split_once_str("#")?;
    let result = comment.trim_start_with(|c| c == '#').strip_prefix(b" ")?;
    let assigned = regex!(r"^([xyz]mm\d+|mem)( \{%k\d+\}( \{z\})?)? = ").find(result)?;
    if options.no_x86_scrub_mem_shuffle && result[assigned.end()..].contains_str("mem") {
        return None;
    }
    let mnemonic = regex!(r"^\s*\w+ ").find(code).filter(|mnemonic| mnemonic.end() < code.len())?;
    Some(join![mnemonic.as_bytes(), "{{.*#+}} ", result])
}

/// Lets 32-bit and 64-bit code share checks when only `retl` and `retq` tell them apart.
pub(super) fn with_either_return(line: &[u8]) -> BString {
    regex!("ret[lq]").replace_all(line, &b"ret{{[l|q]}}"[..]).into_owned().into()
}

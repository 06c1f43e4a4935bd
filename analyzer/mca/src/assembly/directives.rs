//! Directives. Those that decide which instructions there are take effect, and the others are passed over.

use std::ops::Range;

use backlit_mca_format::Syntax;
use backlit_tool::did_you_mean;

use super::instruction::Mode;
use super::reader::Reader;
use super::statements::Parts;
use super::syntax::Cursor;
use super::{Mistake, Result};

/// Directives for data, sections, symbols and debuggers, in ELF, Mach-O and COFF.
const PASSED_OVER: &str = "2byte 4byte 8byte addrsig addrsig_sym align alt_entry arch ascii asciz balign balignl \
    balignw base64 bss build_version bundle_align_mode bundle_lock bundle_unlock byte cg_profile cold comm \
    common const const_data cstring data data_region def desc double eject end_data_region endef even extern \
    file fill float global globl gnu_attribute hidden ident incbin indirect_symbol int internal largecomm \
    lazy_reference lcomm line linker_option linkonce list literal16 literal4 literal8 loc loc_label local \
    long lto_discard lto_set_conditional macosx_version_min memtag mod_init_func no_dead_strip noaltmacro \
    nolist nops octa org p2align p2alignl p2alignw popsection prefalign previous print private_extern \
    protected pseudoprobe pushsection quad reference reloc rodata rva safeseh scl secidx secnum secoffset \
    secrel32 section short single size skip sleb128 space stabd stabn stabs string string16 string32 \
    string8 subsection subsections_via_symbols symidx symver tbss tdata text tfloat title type uleb128 value \
    version warning weak weak_anti_dep weak_def_can_be_hidden weak_definition weak_reference weakref word \
    zero zerofill";
const FAMILIES_PASSED_OVER: [&str; 6] = ["cfi_", "cv_", "seh_", "dc.", "dcb.", "ds."];
const OBEYED: &str = "att_syntax code32 code64 else elseif end endif endm endr equ equiv error exitm if ifdef \
    ifndef intel_syntax irp irpc macro purgem rept set";

/// An open `.if`.
pub(super) struct Conditional {
    pub(super) span: Range<usize>,
    is_active: bool,
    /// Whether no later branch can be taken.
    is_decided: bool,
}

impl Reader<'_> {
    pub(super) fn is_assembling(&self) -> bool {
        self.conditionals.last().is_none_or(|innermost| innermost.is_active)
    }

    pub(super) fn assign(&mut self, name: &str, cursor: &mut Cursor<'_>) -> Result<()> {
        if let Some(register) = self.parser(cursor).optional_register()? {
            self.symbols.assign_register(name, register);
        } else {
            let value = self.parser(cursor).value()?;
            self.symbols.assign(name, value);
        }
        Ok(())
    }

    pub(super) fn constant(&mut self, cursor: &mut Cursor<'_>) -> Result<i64> {
        let start = cursor.position();
        let value = self.parser(cursor).value()?;
        value.ok_or_else(|| {
            Mistake::new(cursor.since(start), "expected an expression whose value is known here")
        })
    }

    pub(super) fn directive(
        &mut self,
        name: &str,
        span: Range<usize>,
        cursor: &mut Cursor<'_>,
        text: &[u8],
        parts: &mut Parts<'_>,
    ) -> Result<()> {
        let name = name[1..].to_ascii_lowercase();
        let refuse = |message: String| Err(Mistake::new(span.clone(), message));
        match &*name {
            "att_syntax" if cursor.rest() == b"noprefix" => {
                return refuse("registers must have a '%' in AT&T syntax".into());
            }
            "att_syntax" => self.program.syntax = Syntax::Att,
            "intel_syntax" => self.program.syntax = Syntax::Intel,
            "code32" => self.mode = Mode::Bits32,
            "code64" => self.mode = Mode::Bits64,
            "set" | "equ" | "equiv" | "eqv" => {
                let symbol = cursor.name().ok_or_else(|| cursor.expected("a name"))?;
                cursor.expect(",")?;
                self.assign(symbol, cursor)?;
            }
            "rept" | "rep" => self.repeat(span, cursor, text, parts)?,
            "irp" | "irpc" => self.repeat_over(name == "irpc", span, cursor, text, parts)?,
            "macro" => self.define_macro(span, cursor, text, parts)?,
            "purgem" => drop(self.macros.remove(cursor.name().unwrap_or_default())),
            "exitm" if self.expansion.use_site.is_some() => self.expansion.is_exiting = true,
            "endr" | "endm" | "endmacro" | "exitm" => {
                return refuse(format!("there is no block for '.{name}' to end"));
            }
            "end" => self.is_finished = true,
            "err" | "error" | "abort" => {
                return refuse(format!(
                    "the file reports an error: {}",
                    String::from_utf8_lossy(cursor.rest())
                ));
            }
            "code16" | "code16gcc" | "include" | "altmacro" => {
                return refuse(format!("'.{name}' is not supported"));
            }
            "type" | "globl" | "global" | "def" => {
                let symbol = cursor.name().filter(|_| name != "type" || cursor.rest().ends_with(b"function"));
                self.program.declared.extend(symbol.map(str::to_owned));
            }
            _ if FAMILIES_PASSED_OVER.iter().any(|family| name.starts_with(family)) => {}
            _ if PASSED_OVER.split(' ').any(|known| known == name) => {}
            _ => {
                let known = OBEYED.split(' ').chain(PASSED_OVER.split(' ')).map(|known| format!(".{known}"));
                let hint = move || did_you_mean(&format!(".{name}"), known.clone());
                return Err(Mistake::new(span, "unknown directive").with_hint(hint));
            }
        }
        Ok(())
    }

    /// Follows `name` if it is a directive of conditional assembly, which counts even in skipped text.
    pub(super) fn conditional(
        &mut self,
        name: &str,
        span: Range<usize>,
        cursor: &mut Cursor<'_>,
    ) -> Result<bool> {
        let Some(name) = name.strip_prefix('.').map(str::to_ascii_lowercase) else { return Ok(false) };
        let test = match &*name {
            "else" | "elseif" | "endif" if self.conditionals.is_empty() => {
                return Err(Mistake::new(span, format!("there is no .if before this .{name}")));
            }
            "endif" => return Ok(self.conditionals.pop().is_some()),
            "else" => None,
            "elseif" => Some(""),
            _ => {
                let Some(test) = name.strip_prefix("if") else { return Ok(false) };
                let is_decided = !self.is_assembling();
                self.conditionals.push(Conditional {
                    span: self.place(span.clone()),
                    is_active: false,
                    is_decided,
                });
                Some(test)
            }
        };
        let innermost = self.conditionals.len() - 1;
        let is_taken = !self.conditionals[innermost].is_decided
            && test.map_or(Ok(true), |test| self.holds(test, span, cursor))?;
        self.conditionals[innermost].is_active = is_taken;
        self.conditionals[innermost].is_decided |= is_taken;
        Ok(true)
    }

    /// `test` is what follows `.if` in the directive's name.
    fn holds(&mut self, test: &str, span: Range<usize>, cursor: &mut Cursor<'_>) -> Result<bool> {
        let mut texts = cursor.rest().splitn(2, |&byte| byte == b',').map(<[u8]>::trim_ascii);
        Ok(match test {
            "" | "ne" => self.constant(cursor)? != 0,
            "eq" => self.constant(cursor)? == 0,
            "gt" => self.constant(cursor)? > 0,
            "ge" => self.constant(cursor)? >= 0,
            "lt" => self.constant(cursor)? < 0,
            "le" => self.constant(cursor)? <= 0,
            "b" | "nb" => cursor.is_done() == (test == "b"),
            "c" | "eqs" | "nc" | "nes" => (texts.next() == texts.next()) != test.starts_with('n'),
            "def" | "ndef" | "notdef" => {
                let name = cursor.name().ok_or_else(|| cursor.expected("a name"))?;
                self.symbols.is_defined(name) == (test == "def")
            }
            _ => return Err(Mistake::new(span, "unknown directive")),
        })
    }
}

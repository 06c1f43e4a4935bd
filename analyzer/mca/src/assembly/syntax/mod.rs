//! Turns the text of one instruction into a mnemonic and arguments, in either syntax.

mod att;
mod cursor;
mod expression;
mod intel;
mod symbols;

use std::ops::Range;

use backlit_mca_format::{Register, RegisterKind, Syntax};

pub(super) use cursor::{Cursor, is_in_word};
pub(super) use symbols::Symbols;

use super::instruction::{Address, Forced, Mode, Number, Prefixes};
use super::{Mistake, Result};

/// Prefixes that the assembler counts as instructions, even with another after them in the statement.
const SEPARATE_PREFIXES: [&str; 13] = [
    "cs", "ds", "es", "fs", "gs", "ss", "rex64", "data16", "data32", "addr16", "addr32", "xacquire",
    "xrelease",
];
pub(super) const ROUNDING_MODES: [&str; 4] = ["rn-sae", "rd-sae", "ru-sae", "rz-sae"];
/// From the highest bit down.
pub(super) const DEFAULT_FLAGS: [&str; 4] = ["of", "sf", "zf", "cf"];

/// An instruction as it is written.
pub(super) struct Written {
    pub(super) prefixes: Prefixes,
    /// In lower case.
    pub(super) mnemonic: String,
    pub(super) mnemonic_span: Range<usize>,
    pub(super) arguments: Vec<Argument>,
    pub(super) arguments_span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Argument {
    Register(Register),
    Immediate(Number),
    Memory(Memory),
    Star,
    Mask(Register),
    Zeroing,
    NoExceptions,
    /// To this many elements, or with 0 to as many as fit.
    Broadcast(u8),
    Rounding(u8),
    DefaultFlags(u8),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Memory {
    pub(super) address: Address,
    /// In bytes, or 0 if it is not stated.
    pub(super) size: u8,
    /// Whether it is an expression and no more, so that a branch goes to it and not through it.
    pub(super) is_bare: bool,
}

pub(super) struct Parser<'a, 'b> {
    pub(super) cursor: &'b mut Cursor<'a>,
    pub(super) symbols: &'b mut Symbols,
    pub(super) syntax: Syntax,
    pub(super) mode: Mode,
}

impl Parser<'_, '_> {
    /// Reads one instruction. Only a separate prefix leaves some of the statement unread.
    pub(super) fn instruction(&mut self) -> Result<Written> {
        let mut prefixes = Prefixes::default();
        let (mut mnemonic, mnemonic_span) = loop {
            if self.cursor.peek() == Some(b'{') {
                self.encoding_prefix(&mut prefixes)?;
                continue;
            }
            let (word, span) = self.cursor.word().ok_or_else(|| self.cursor.expected("an instruction"))?;
            let word = word.to_ascii_lowercase();
            let flag = match &*word {
                _ if self.cursor.is_done() => break (word, span),
                "lock" => &mut prefixes.lock,
                "notrack" => &mut prefixes.no_track,
                "rep" | "repe" | "repz" => &mut prefixes.repeat,
                "repne" | "repnz" => &mut prefixes.repeat_unequal,
                _ => break (word, span),
            };
            *flag = true;
            // As Solaris writes it: `rep/movsb`.
            self.cursor.eat("/");
        };
        for (suffix, bytes) in [(".d8", 1), (".d32", 4)] {
            if let Some(stem) = mnemonic.strip_suffix(suffix) {
                mnemonic.truncate(stem.len());
                prefixes.displacement = Some(bytes);
            }
        }
        let (start, mut arguments) = (self.cursor.position(), Vec::new());
        if !SEPARATE_PREFIXES.contains(&&*mnemonic) {
            self.arguments(&mut arguments)?;
        }
        Ok(Written { prefixes, mnemonic, mnemonic_span, arguments, arguments_span: self.cursor.since(start) })
    }

    fn encoding_prefix(&mut self, prefixes: &mut Prefixes) -> Result<()> {
        let (name, span) = self.cursor.braces()?;
        match &*name {
            "nf" => prefixes.no_flags = true,
            "disp8" => prefixes.displacement = Some(1),
            "disp32" => prefixes.displacement = Some(4),
            "rex" => prefixes.encoding = Some(Forced::Rex),
            "rex2" => prefixes.encoding = Some(Forced::Rex2),
            "vex" => prefixes.encoding = Some(Forced::Vex),
            "vex2" => prefixes.encoding = Some(Forced::Vex2),
            "vex3" => prefixes.encoding = Some(Forced::Vex3),
            "evex" => prefixes.encoding = Some(Forced::Evex),
            _ => return Err(Mistake::new(span, "unknown prefix")),
        }
        Ok(())
    }

    fn arguments(&mut self, arguments: &mut Vec<Argument>) -> Result<()> {
        while !self.cursor.is_done() {
            if self.cursor.peek() != Some(b'{') {
                match self.syntax {
                    Syntax::Att => self.att_argument(arguments)?,
                    Syntax::Intel => self.intel_argument(arguments)?,
                }
            }
            while self.cursor.peek() == Some(b'{') {
                arguments.push(self.decoration()?);
                if let [.., first @ Argument::Zeroing, second @ Argument::Mask(_)] = &mut arguments[..] {
                    std::mem::swap(first, second);
                }
            }
            let needs_comma = !matches!(arguments.last(), Some(Argument::DefaultFlags(_)));
            match (self.cursor.eat(","), self.cursor.is_done()) {
                (true, true) => return Err(self.cursor.expected("an operand")),
                (false, false) if needs_comma => {
                    return Err(self.cursor.expected("',' or the end of the line"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn decoration(&mut self) -> Result<Argument> {
        let (text, span) = self.cursor.braces()?;
        let read = || {
            if let Some(count) = text.strip_prefix("1to") {
                return count.parse().ok().filter(|&count| count > 0).map(Argument::Broadcast);
            }
            if let Some(names) = text.strip_prefix("dfv=") {
                let bit = |name| DEFAULT_FLAGS.iter().position(|flag| *flag == name).map(|place| 8 >> place);
                let flags = names.split_terminator(',').try_fold(0, |flags, name| Some(flags | bit(name)?));
                return flags.map(Argument::DefaultFlags);
            }
            if let Some(mode) = ROUNDING_MODES.iter().position(|mode| *mode == text) {
                return Some(Argument::Rounding(mode as u8));
            }
            match &*text {
                "z" => Some(Argument::Zeroing),
                "sae" => Some(Argument::NoExceptions),
                _ => Register::named(text.trim_start_matches('%'))
                    .filter(|mask| mask.kind == RegisterKind::Mask && mask.number != 0)
                    .map(Argument::Mask),
            }
        };
        read().ok_or_else(|| {
            Mistake::new(span, "expected a mask from k1 to k7, z, sae, a rounding mode or 1toN")
        })
    }

    /// Reads a register's name, if one is next.
    fn register_name(&mut self) -> Result<Option<Register>> {
        let start = self.cursor.position();
        let register = self.cursor.word().and_then(|(word, _)| {
            match word.bytes().any(|byte| byte.is_ascii_uppercase()) {
                true => Register::named(&word.to_ascii_lowercase()),
                false => Register::named(word),
            }
        });
        let Some(mut register) = register else {
            self.cursor.rewind(start);
            return Ok(None);
        };
        if register.kind == RegisterKind::X87 && self.cursor.eat("(") {
            let number =
                self.cursor.word().and_then(|(word, _)| word.parse().ok()).filter(|&number| number < 8);
            register.number =
                number.ok_or_else(|| Mistake::new(self.cursor.since(start), "invalid stack index"))?;
            self.cursor.expect(")")?;
        }
        if self.mode == Mode::Bits32 && needs_64_bits(register) {
            let message = format!("register %{register} is only available in 64-bit mode");
            return Err(Mistake::new(self.cursor.since(start), message));
        }
        Ok(Some(register))
    }

    /// Refuses an address that cannot be encoded.
    fn check_address(&self, address: &Address, start: usize) -> Result<()> {
        use RegisterKind::{Gpr16, Gpr32, Gpr64};
        let is_pointer = |register: Register| matches!(register.kind, Gpr16 | Gpr32 | Gpr64);
        let is = |register: Option<Register>, wrong: &dyn Fn(Register) -> bool| register.is_some_and(wrong);
        let Address { base, index, .. } = *address;
        let general_index = index.filter(|index| !index.is_vector());
        let message = if is(base, &|base| !is_pointer(base) || base.number == Register::NO_INDEX) {
            "this register cannot be the base of an address"
        } else if is(general_index, &|index| {
            !is_pointer(index)
                || matches!(index.number, Register::STACK_POINTER | Register::INSTRUCTION_POINTER)
        }) {
            "this register cannot be the index of an address"
        } else if index.is_some() && is(base, &|base| base.number == Register::INSTRUCTION_POINTER) {
            "an address that is relative to the instruction pointer cannot have an index"
        } else if is(base, &|base| is(general_index, &|index| index.kind != base.kind)) {
            "the base and the index of an address must be equally wide"
        } else if is(base.or(index), &|register| register.kind == Gpr16)
            && (self.mode == Mode::Bits64 || address.scale != 1 || address.modrm_16().is_none())
        {
            "invalid 16-bit address"
        } else if is(base.or(general_index), &|register| register.kind == Gpr64)
            && matches!(address.displacement, Number::Known(number) if i32::try_from(number).is_err())
        {
            "the displacement is not within [-2147483648, 2147483647]"
        } else {
            return Ok(());
        };
        Err(Mistake::new(self.cursor.since(start), message))
    }

    fn scale(&self, factor: Option<i64>, start: usize) -> Result<u8> {
        let scale = factor.filter(|factor| matches!(factor, 1 | 2 | 4 | 8)).map(|factor| factor as u8);
        scale.ok_or_else(|| {
            Mistake::new(self.cursor.since(start), "scale factor in address must be 1, 2, 4 or 8")
        })
    }
}

fn needs_64_bits(register: Register) -> bool {
    match register.kind {
        RegisterKind::Gpr64 => true,
        RegisterKind::Gpr8 => register.number >= 4,
        _ => (8..Register::NO_INDEX).contains(&register.number),
    }
}

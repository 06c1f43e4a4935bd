//! Finds the form that a mnemonic and its arguments spell exactly. `aliases` knows the other spellings.

use backlit_mca_format::{
    Detail, Operand, OperandKind, Piece, Register, RegisterKind, Scheme, Syntax, Trait, Word,
};

use super::conditions;
use super::instruction::{Address, Forced, Instruction, Mode, Number, Prefixes, Value};
use super::syntax::{Argument, Memory};
use crate::tables::{self, Form};

const SI: u8 = 6;
const DI: u8 = 7;

#[derive(Clone, Copy)]
pub(super) struct Matcher {
    pub(super) syntax: Syntax,
    pub(super) mode: Mode,
    pub(super) prefixes: Prefixes,
}

impl Matcher {
    /// The instructions that fit, the preferred first. Only a memory operand without a size gives several.
    pub(super) fn exact(&self, mnemonic: &str, arguments: &[Argument]) -> Vec<Instruction> {
        let mut found = self.among(mnemonic, None, arguments);
        if found.is_empty() {
            for (key, condition) in conditions::split_condition(mnemonic) {
                found = self.among(&key, Some(condition), arguments);
                if !found.is_empty() {
                    break;
                }
            }
        }
        found
    }

    /// Whether any form has this mnemonic, in any mode.
    pub(super) fn knows(&self, mnemonic: &str) -> bool {
        let is_key = |key: &str| !tables::forms_of(key, self.syntax).is_empty();
        is_key(mnemonic) || conditions::split_condition(mnemonic).iter().any(|(key, _)| is_key(key))
    }

    fn among(&self, key: &str, condition: Option<u8>, arguments: &[Argument]) -> Vec<Instruction> {
        let is_unsized = |argument: &Argument| matches!(argument, Argument::Memory(Memory { size: 0, .. }));
        let may_be_ambiguous = self.syntax == Syntax::Intel && arguments.iter().any(is_unsized);
        let mut found: Vec<Instruction> = Vec::new();
        for form in tables::forms_of(key, self.syntax).into_iter().map(tables::form) {
            if found
                .iter()
                .all(|earlier| form.memory_size != 0 && earlier.form.memory_size != form.memory_size)
                && self.allows(form)
                && let Some(values) = self.bind(form, condition, arguments)
            {
                found.push(Instruction { form, values, prefixes: self.prefixes, mode: self.mode });
                if !may_be_ambiguous || form.memory_size == 0 {
                    break;
                }
            }
        }
        found
    }

    fn allows(&self, form: &Form) -> bool {
        let scheme = form.encoding.scheme;
        let is_as_asked = match self.prefixes.encoding {
            None => !form.traits.has(Trait::NamedVex),
            Some(Forced::Rex | Forced::Rex2) => scheme == Scheme::Legacy,
            Some(Forced::Vex | Forced::Vex2 | Forced::Vex3) => scheme == Scheme::Vex,
            Some(Forced::Evex) => scheme == Scheme::Evex,
        };
        is_as_asked
            && form.dialects.has(self.mode.dialect(self.syntax))
            && form.traits.has(Trait::NamedNoFlags) == self.prefixes.no_flags
    }

    fn bind(&self, form: &Form, condition: Option<u8>, arguments: &[Argument]) -> Option<Vec<Value>> {
        let pattern = &form.patterns[self.syntax.index()];
        let may_omit = may_omit_fixed_operands(form);
        if pattern.len() != arguments.len() && !(may_omit && pattern.len() > arguments.len()) {
            return None;
        }
        let mut bound = Vec::new();
        let mut rest = arguments.iter().peekable();
        for (place, &piece) in pattern.iter().enumerate() {
            let Piece::Operand(index) = piece else {
                // In `blendvps %xmm0, %xmm1` it is the fixed `%xmm0` that is left out.
                let is_left_out = is_implied(&piece) && rest.len() < pattern.len() - place;
                let is_written = !is_left_out && rest.next_if(|argument| spells(argument, piece)).is_some();
                if is_written || may_omit && matches!(piece, Piece::Register(_)) {
                    continue;
                }
                return None;
            };
            let operand = form.operands[usize::from(index)];
            let written = rest.peek().and_then(|argument| self.value(form, operand, argument));
            if written.is_some() {
                rest.next();
            }
            bound.push((index, written.or_else(|| self.string_operand(operand, None))?));
        }
        if rest.next().is_some()
            || !bound.iter().flat_map(|(_, value)| value.registers()).all(|named| can_name(form, named))
        {
            return None;
        }
        let mut values =
            vec![Value::Number(Number::Known(condition.unwrap_or(0).into())); form.operands.len()];
        for (index, value) in bound {
            values[usize::from(index)] = value;
        }
        for (index, operand) in form.operands.iter().enumerate() {
            if operand.kind == OperandKind::Tied {
                values[index] = values[usize::from(operand.tied_to)].clone();
            }
        }
        Some(values)
    }

    fn value(&self, form: &Form, operand: Operand, argument: &Argument) -> Option<Value> {
        let known = |number: u8| Some(Value::Number(Number::Known(number.into())));
        match (operand.kind, argument) {
            (OperandKind::Register | OperandKind::Narrowed, Argument::Register(register)) => {
                as_operand(*register, operand).map(Value::Register)
            }
            (OperandKind::WriteMask, Argument::Mask(mask)) => Some(Value::Register(*mask)),
            (OperandKind::Rounding, Argument::Rounding(mode)) => known(*mode),
            (OperandKind::DefaultFlags, Argument::DefaultFlags(flags)) => known(*flags),
            (OperandKind::Target, Argument::Immediate(target)) if self.syntax == Syntax::Intel => {
                Some(Value::Number(target.clone()))
            }
            (kind, Argument::Immediate(number)) => {
                (operand.is_immediate() && fits(number, kind)).then(|| Value::Number(number.clone()))
            }
            (kind, Argument::Memory(Memory { address, size, is_bare })) => {
                let vector_index = address.index.filter(|index| index.is_vector()).map(|index| index.kind);
                let has_other_size = *size != 0 && form.memory_size != 0 && *size != form.memory_size;
                let is_relative =
                    address.base.is_some_and(|base| base.number == Register::INSTRUCTION_POINTER);
                let fits = match kind {
                    OperandKind::Target => {
                        return is_bare.then(|| Value::Number(address.displacement.clone()));
                    }
                    // Assemblers disagree on whether a gather's size is that of an element or of all.
                    OperandKind::VectorMemory => vector_index == operand.family,
                    _ if has_other_size => false,
                    OperandKind::Memory if form.encoding.details.has(Detail::Sib) && is_relative => false,
                    OperandKind::Memory => {
                        let mut named = [address.base, address.index].into_iter().flatten();
                        vector_index.is_none()
                            && required_pointers(form)
                                .is_none_or(|family| named.all(|named| named.kind == family))
                    }
                    OperandKind::Offset => !address.has_registers(),
                    _ => return self.string_operand(operand, Some(address)),
                };
                fits.then(|| Value::Address(address.clone()))
            }
            _ => None,
        }
    }

    /// A string instruction's operand. What is written there chooses only the width and the source's segment.
    fn string_operand(&self, operand: Operand, written: Option<&Address>) -> Option<Value> {
        let (number, segment) = match operand.kind {
            OperandKind::StringSource => (SI, written.and_then(|address| address.segment)),
            OperandKind::StringDestination => (DI, None),
            _ => return None,
        };
        let family =
            written.map_or(Some(self.mode.pointers()), |address| address.base.map(|base| base.kind))?;
        let base = Some(Register::new(family, number));
        Some(Value::Address(Address { segment, base, ..Address::absolute(Number::Known(0)) }))
    }
}

/// The family of the registers in an address, for the forms such as `enqcmd` whose encoding fixes it.
pub(super) fn required_pointers(form: &Form) -> Option<RegisterKind> {
    let widths = [
        (Detail::Address16, RegisterKind::Gpr16),
        (Detail::Address32, RegisterKind::Gpr32),
        (Detail::Address64, RegisterKind::Gpr64),
    ];
    widths.into_iter().find(|&(width, _)| form.encoding.details.has(width)).map(|(_, family)| family)
}

fn spells(argument: &Argument, piece: Piece) -> bool {
    match (argument, piece) {
        (Argument::Register(written), Piece::Register(fixed)) => *written == fixed,
        (Argument::Broadcast(written), Piece::Broadcast(count)) => [0, count].contains(written),
        (Argument::Star, Piece::Star)
        | (Argument::Zeroing, Piece::Zeroing)
        | (Argument::NoExceptions, Piece::NoExceptions) => true,
        _ => false,
    }
}

fn is_implied(piece: &Piece) -> bool {
    matches!(piece, Piece::Register(fixed) if matches!(fixed.kind, RegisterKind::X87 | RegisterKind::Xmm))
}

/// Whether the operands that the form leaves no choice in can be left out, as in `stosb` and `fadd %st(1)`.
fn may_omit_fixed_operands(form: &Form) -> bool {
    let is_string = |operand: &Operand| {
        matches!(operand.kind, OperandKind::StringSource | OperandKind::StringDestination)
    };
    let is_in_or_out = form.encoding.map == 0 && form.encoding.opcode & 0xf4 == 0xe4;
    let is_double_shift = form.encoding.map == 1 && matches!(form.encoding.opcode, 0xa5 | 0xad);
    form.encoding.scheme == Scheme::Legacy
        && (is_in_or_out
            || is_double_shift
            || form.operands.iter().any(is_string)
            || form.patterns[0].iter().any(is_implied))
}

/// The register that an operand holds when `written` stands for it.
fn as_operand(written: Register, operand: Operand) -> Option<Register> {
    let family = operand.family?;
    let is_narrowed = operand.kind == OperandKind::Narrowed && written.kind > family && written.is_general();
    match (written.kind, family) {
        _ if written.number >= Register::INSTRUCTION_POINTER => None,
        (RegisterKind::Gpr8High, RegisterKind::Gpr8) => Some(written),
        (RegisterKind::Mask, RegisterKind::MaskPair) => Some(Register::new(family, written.number & !1)),
        (kind, _) => (kind == family || is_narrowed).then_some(Register::new(family, written.number)),
    }
}

/// Registers 16 to 31 need EVEX, or for the general ones REX2, which reaches only two opcode maps.
fn can_name(form: &Form, register: Register) -> bool {
    let encoding = form.encoding;
    let has_rex2 = encoding.scheme == Scheme::Legacy
        && encoding.map <= 1
        && !encoding.details.has(Detail::OpcodeLast)
        && !form.name.starts_with("XSAVE")
        && !form.name.starts_with("XRSTOR");
    !(16..32).contains(&register.number)
        || encoding.scheme == Scheme::Evex
        || has_rex2 && register.is_general()
}

/// The linker may yet make any symbol fit.
fn fits(number: &Number, kind: OperandKind) -> bool {
    let Number::Known(number) = *number else { return true };
    let is_byte = i8::try_from(number).is_ok();
    match kind {
        OperandKind::Unsigned4 => (0..16).contains(&number),
        OperandKind::Unsigned8 => (-128..256).contains(&number),
        OperandKind::Signed8In16 => is_byte || (0xff80..=0xffff).contains(&number),
        OperandKind::Signed8In32 => is_byte || (0xffff_ff80..=0xffff_ffff).contains(&number),
        OperandKind::Signed8In64 => is_byte,
        OperandKind::Signed32In64 => i32::try_from(number).is_ok(),
        _ => true,
    }
}

//! A form named by one instruction of it, as in an overlay's keys: reading such a name, and making one up.

use backlit_mca_format::{Case, Fact, Operand, OperandKind, Register, RegisterKind, Set, Syntax, Trait};
use backlit_tool::{Cancel, did_you_mean};

use super::instruction::{Address, Forced, Instruction, Mode, Number, Prefixes, Value};
use super::matcher::required_pointers;
use super::printer::Style;
use super::reader::{Item, Program, Settings, read, read_in_either_mode};
use crate::tables::{self, Form};

/// Register numbers that every family has, and that no form with a choice of registers prefers.
const NUMBERS: [u8; 5] = [1, 2, 3, 4, 5];
/// For the general registers, which leaves out the stack pointer.
const GENERAL_NUMBERS: [u8; 5] = [1, 2, 3, 6, 7];
/// From the shortest encoding up.
const IMMEDIATES: [i64; 3] = [2, 1000, 1 << 40];

/// The form and the facts that `name` means: it is an instruction in either syntax, or LLVM's name for a form.
pub(crate) fn read_example(name: &str) -> Result<(&'static Form, Set<Fact>), String> {
    if let Ok((form, facts)) = Case::split_key(name)
        && let Some(form) = tables::form_named(form)
    {
        return Ok((form, facts));
    }
    let read = |syntax| {
        let program = read_in_either_mode(name.as_bytes(), syntax, &Cancel::default());
        only_instruction(program.map_err(|cause| cause.to_string())?)
    };
    let has_operands = name.trim().contains(char::is_whitespace);
    // In AT&T syntax, `push rax` would push a variable.
    let read = if has_operands && !name.contains(['%', '$']) {
        read(Syntax::Intel).or_else(|cause| read(Syntax::Att).or(Err(cause)))
    } else {
        read(Syntax::Att)
    };
    read.map_err(|cause| if has_operands { cause } else { explain_word(name.trim()).unwrap_or(cause) })
}

fn only_instruction(program: Program) -> Result<(&'static Form, Set<Fact>), String> {
    match (&program.items[..], program.mistakes.into_iter().next()) {
        (_, Some(mistake)) => Err(mistake.hinted()),
        ([(Item::Instruction(instruction), _)], None) => Ok((instruction.form, instruction.facts())),
        _ => Err("expected exactly one instruction".to_owned()),
    }
}

/// Why one word names no form, if it is a mnemonic or looks like LLVM's name for a form.
fn explain_word(word: &str) -> Option<String> {
    let forms = [Syntax::Att, Syntax::Intel].map(|syntax| tables::forms_of(word, syntax)).concat();
    let examples =
        forms.into_iter().filter_map(|form| example_instruction(tables::form(form), Set::default()));
    if let Some(example) = examples.min_by_key(|example| (example.contains('('), !example.contains(','))) {
        return Some(format!("'{word}' has several forms, so give its operands too, as in '{example}'"));
    }
    word.starts_with(char::is_uppercase)
        .then(|| format!("no form is called '{word}'{}", did_you_mean(word, tables::form_names())))
}

/// A name that [`read_example`] reads as `form` with `facts`: an instruction, or else LLVM's name.
pub(crate) fn example(form: &'static Form, facts: Set<Fact>) -> String {
    example_instruction(form, facts).unwrap_or_else(|| Case::key(form.name, facts))
}

/// 64-bit code in AT&T syntax, if there is any that the assembler reads as `form` with `facts`.
///
/// Tries ever less plain operands, until the assembler has no reason to pick another form.
pub(crate) fn example_instruction(form: &'static Form, facts: Set<Fact>) -> Option<String> {
    let choices = [None, Some(Forced::Evex)].into_iter().flat_map(|forced| IMMEDIATES.map(|n| (forced, n)));
    let mut texts = choices.map(|(encoding, immediate)| {
        let no_flags = form.traits.has(Trait::NamedNoFlags);
        let prefixes = Prefixes { lock: facts.has(Fact::Lock), no_flags, encoding, ..Prefixes::default() };
        let instruction =
            Instruction { form, values: values(form, facts, immediate), prefixes, mode: Mode::Bits64 };
        let mut text = Style { syntax: Syntax::Att, hexadecimal: false }.instruction(&instruction);
        if let Some(end) = text.rfind('\t').filter(|_| form.traits.has(Trait::Reversed)) {
            text.insert_str(end, ".s");
        }
        // Without its count, LLVM takes a byte's shift by one into a new register for a shift by `cl`.
        if let Some(end) =
            text.rfind('\t').filter(|_| form.name.contains("8r1_") && form.name.ends_with("_ND"))
        {
            text.insert_str(end, " $1,");
        }
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    });
    let settings = Settings::new(Syntax::Att, Mode::Bits64);
    texts.find(|text| {
        let program = read(text.as_bytes(), settings, &Cancel::default()).ok();
        let found = program.and_then(|program| only_instruction(program).ok());
        found.is_some_and(|(found, holding)| found.id == form.id && holding == facts)
    })
}

fn values(form: &Form, facts: Set<Fact>, immediate: i64) -> Vec<Value> {
    let mut values: Vec<Value> = Vec::new();
    let mut registers = 0;
    for (index, operand) in form.operands.iter().enumerate() {
        values.push(match (operand.kind, operand.family) {
            (OperandKind::Tied, _) => values[usize::from(operand.tied_to)].clone(),
            _ if index == usize::from(form.results) + 1 && facts.has(Fact::SameSources) => {
                values[index - 1].clone()
            }
            (OperandKind::Register | OperandKind::Narrowed, Some(family)) => {
                registers += 1;
                Value::Register(Register::new(
                    family,
                    match family {
                        _ if index == 0 && facts.has(Fact::Accumulator) => 0,
                        RegisterKind::MaskPair => 2,
                        _ if family <= RegisterKind::Gpr64 => GENERAL_NUMBERS[registers - 1],
                        _ => NUMBERS[registers - 1],
                    },
                ))
            }
            _ => other_value(form, *operand, facts, immediate),
        });
    }
    values
}

fn other_value(form: &Form, operand: Operand, facts: Set<Fact>, immediate: i64) -> Value {
    let pointers = required_pointers(form).unwrap_or(RegisterKind::Gpr64);
    let general = |number| Some(Register::new(pointers, number));
    let plain = Address { base: general(7), ..Address::absolute(Number::Known(0)) };
    let (has_three_parts, is_scaled) = (facts.has(Fact::ThreePartAddress), facts.has(Fact::ScaledIndex));
    Value::Number(Number::Known(match operand.kind {
        OperandKind::WriteMask => return Value::Register(Register::new(RegisterKind::Mask, 7)),
        OperandKind::StringSource => return Value::Address(Address { base: general(6), ..plain }),
        OperandKind::StringDestination => return Value::Address(plain),
        OperandKind::Offset => return Value::Address(Address::absolute(Number::Known(immediate))),
        OperandKind::Memory | OperandKind::VectorMemory => {
            let vector = operand.family.map(|family| Register::new(family, 7));
            return Value::Address(Address {
                index: vector.or(general(6).filter(|_| has_three_parts || is_scaled)),
                scale: if is_scaled { 4 } else { 1 },
                displacement: Number::Known(if has_three_parts { 8 } else { 0 }),
                ..plain
            });
        }
        OperandKind::Target => return Value::Number(Number::Symbolic("label".into())),
        // `a`, `l` and `ne`.
        OperandKind::Condition if facts.has(Fact::TwoFlags) => 7,
        OperandKind::Condition if facts.has(Fact::SignedOrder) => 12,
        OperandKind::Condition => 5,
        OperandKind::Rounding | OperandKind::DefaultFlags => 0,
        _ if facts.has(Fact::ZeroImmediate) => 0,
        _ if facts.has(Fact::ClearingImmediate) => 0x88,
        // LLVM prints `vcmplebf16` but does not read it, so this comparison is one without a name.
        _ if form.name.starts_with("VCMPBF16") => 32,
        _ => immediate,
    }))
}

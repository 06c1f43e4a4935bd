//! The forms and the swaps that the assembler picks for the sake of an instruction's bytes.

use backlit_mca_format::{Register, RegisterKind, Scheme, Trait};

use super::instruction::{Forced, Instruction, Mode, Number, Value};
use crate::tables;

pub(super) fn prefer_twin(instruction: &mut Instruction) {
    const EAX: Value = Value::Register(Register::new(RegisterKind::Gpr32, 0));
    let Instruction { form, values, prefixes, mode } = instruction;
    let twin = match form.name {
        "JMP_1" if prefixes.displacement == Some(4) => tables::form_named("JMP_4"),
        "JCC_1" if prefixes.displacement == Some(4) => tables::form_named("JCC_4"),
        // The short form would be `nop`, which leaves the upper half of `rax` alone.
        "XCHG32ar" if *mode == Mode::Bits64 && values[0] == EAX => tables::form_named("XCHG32rr"),
        _ => None,
    };
    if let Some(twin) = twin {
        *form = twin;
        values.resize(twin.operands.len(), EAX);
    }
    shorten_shift(instruction);
    shorten_vex(instruction);
}

/// A shift or a rotation by one has a form without the immediate: `SHL32ri` becomes `SHL32r1`.
fn shorten_shift(instruction: &mut Instruction) {
    let Instruction { form, values, .. } = instruction;
    if matches!(form.encoding.opcode, 0xc0 | 0xc1)
        && values.last() == Some(&Value::Number(Number::Known(1)))
        && let Some(by_one) =
            tables::form_named(&form.name.replace('i', "1")).filter(|twin| twin.id != form.id)
    {
        *form = by_one;
        values.pop();
    }
}

/// The two-byte VEX prefix cannot extend the register in the r/m field, so that one moves to another field.
fn shorten_vex(instruction: &mut Instruction) {
    let Instruction { form, values, prefixes, .. } = instruction;
    let is_extended =
        |at: usize| values.get(at).and_then(Value::register).is_some_and(|register| register.number >= 8);
    if form.encoding.scheme != Scheme::Vex || prefixes.encoding == Some(Forced::Vex3) {
        return;
    }
    // Equality and order do not care which side is which.
    let is_symmetric_comparison = matches!(values[..], [_, _, Value::Register(_), Value::Number(Number::Known(code))]
        if form.name.starts_with("VCMPP") && matches!(code & 7, 0 | 3 | 4 | 7));
    if let Some(twin) = form.shorter.filter(|_| !is_extended(0) && is_extended(values.len() - 1)) {
        *form = tables::form(twin);
    } else if (form.traits.has(Trait::Commutes) || is_symmetric_comparison)
        && !is_extended(1)
        && is_extended(2)
    {
        values.swap(1, 2);
    }
}

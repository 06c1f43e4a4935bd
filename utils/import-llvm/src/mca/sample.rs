//! Made-up instructions, whose printed and parsed forms show what LLVM does with an opcode.

use std::collections::HashMap;

use backlit_mca_format::{Fact, Operand, OperandKind, Register, RegisterKind, Set, Syntax};

/// LLVM's flag for a `lock` prefix.
const LOCK: u32 = 16;
/// Where samples branch to, or load from without a register.
pub(super) const ADDRESS: i64 = 99;
/// Register numbers that no form names itself, which rules out the accumulator, `cl`, `dx` and `st(1)`.
const NUMBERS: [u8; 5] = [3, 5, 6, 7, 4];

/// What varies among the samples of one opcode.
#[derive(Clone, Copy, Default)]
pub(super) struct Recipe {
    pub(super) narrow_addresses: bool,
    /// Immediates are as large as their kind allows, so that no shorter form takes them.
    pub(super) large_numbers: bool,
    /// Every immediate is -1.
    pub(super) negative_numbers: bool,
    /// This operand is written as a 64-bit register.
    pub(super) widened: Option<usize>,
    /// The last register is one that needs a long VEX prefix.
    pub(super) extended_last: bool,
    pub(super) facts: Set<Fact>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Value {
    Register(Register),
    Number(i64),
    Address { base: Register, index: Option<Register>, scale: i64, displacement: i64 },
}

pub(super) struct Sample {
    values: Vec<(Operand, Value)>,
    lock: bool,
}

impl Sample {
    pub(super) fn new(operands: &[Operand], results: usize, recipe: Recipe) -> Self {
        let mut values: Vec<(Operand, Value)> = Vec::new();
        let mut registers = 0;
        let last_register = operands.iter().rposition(|operand| operand.kind == OperandKind::Register);
        for (index, &operand) in operands.iter().enumerate() {
            let value = match (operand.kind, operand.family) {
                (OperandKind::Tied, _) => values[operand.tied_to as usize].1,
                (OperandKind::Register | OperandKind::Narrowed, Some(family)) => {
                    registers += 1;
                    Value::Register(match family {
                        _ if recipe.widened == Some(index) => {
                            Register::new(RegisterKind::Gpr64, NUMBERS[registers - 1])
                        }
                        _ if index == 0 && recipe.facts.has(Fact::Accumulator) => Register::new(family, 0),
                        _ if recipe.extended_last && Some(index) == last_register => Register::new(family, 9),
                        _ => register(family, registers - 1, recipe),
                    })
                }
                _ => other_value(operand, index as i64, recipe),
            };
            values.push((operand, value));
        }
        if recipe.facts.has(Fact::SameSources) {
            values[results + 1].1 = values[results].1;
        }
        Self { values, lock: recipe.facts.has(Fact::Lock) }
    }

    /// The line that tells the probe of this instruction.
    pub(super) fn line(&self, opcode: usize, numbers: &HashMap<Register, usize>) -> String {
        let mut line = format!("{opcode} {}", if self.lock { LOCK } else { 0 });
        for (operand, value) in &self.values {
            line += &match (*value, operand.kind) {
                (Value::Register(base), OperandKind::StringSource) => format!(" r{} r0", numbers[&base]),
                (Value::Register(register), _) => format!(" r{}", numbers[&register]),
                (Value::Number(offset), OperandKind::Offset) => format!(" i{offset} r0"),
                (Value::Number(number), _) => format!(" i{number}"),
                (Value::Address { base, index, scale, displacement }, _) => {
                    let index = index.map_or(0, |index| numbers[&index]);
                    format!(" r{} i{scale} r{index} i{displacement} r0", numbers[&base])
                }
            };
        }
        line
    }

    /// How each operand that is not tied is printed, by its index.
    pub(super) fn spellings(&self, syntax: Syntax) -> Vec<(usize, String)> {
        let untied =
            self.values.iter().enumerate().filter(|(_, (operand, _))| operand.kind != OperandKind::Tied);
        untied.map(|(index, (operand, value))| (index, spelling(operand.kind, *value, syntax))).collect()
    }
}

fn register(family: RegisterKind, place: usize, recipe: Recipe) -> Register {
    match family {
        // Outside 64-bit mode, the low bytes stop at bl.
        RegisterKind::Gpr8 if recipe.narrow_addresses => {
            Register::new(RegisterKind::Gpr8High, 3 - place as u8)
        }
        RegisterKind::MaskPair => Register::new(family, 4),
        _ => Register::new(family, NUMBERS[place]),
    }
}

fn other_value(operand: Operand, index: i64, recipe: Recipe) -> Value {
    let pointer = |number| {
        Register::new(if recipe.narrow_addresses { RegisterKind::Gpr32 } else { RegisterKind::Gpr64 }, number)
    };
    let holds = |fact| recipe.facts.has(fact);
    Value::Number(match operand.kind {
        OperandKind::WriteMask => return Value::Register(Register::new(RegisterKind::Mask, 2)),
        OperandKind::StringSource => return Value::Register(pointer(6)),
        OperandKind::StringDestination => return Value::Register(pointer(7)),
        OperandKind::Memory | OperandKind::VectorMemory => {
            let has_index = holds(Fact::ThreePartAddress) || holds(Fact::ScaledIndex);
            return Value::Address {
                base: pointer(1),
                index: operand
                    .family
                    .map(|family| Register::new(family, 2))
                    .or(has_index.then(|| pointer(2))),
                scale: if holds(Fact::ScaledIndex) { 2 } else { 1 },
                displacement: holds(Fact::ThreePartAddress).into(),
            };
        }
        OperandKind::Offset | OperandKind::Target => ADDRESS,
        OperandKind::Condition if holds(Fact::TwoFlags) => 7,
        OperandKind::Condition if holds(Fact::SignedOrder) => 12,
        OperandKind::Condition => 9,
        OperandKind::Rounding | OperandKind::DefaultFlags => 1,
        OperandKind::Unsigned4 => 13,
        _ if holds(Fact::ZeroImmediate) => 0,
        _ if holds(Fact::ClearingImmediate) => 0x88,
        _ if recipe.negative_numbers => -1,
        OperandKind::Immediate | OperandKind::Signed32In64 if recipe.large_numbers => 4000 + index,
        // Above 31, a comparison's immediate is not folded into its mnemonic.
        _ => 70 + index,
    })
}

fn spelling(kind: OperandKind, value: Value, syntax: Syntax) -> String {
    let pick = |att: String, intel: String| if syntax == Syntax::Att { att } else { intel };
    match (kind, value) {
        (OperandKind::StringSource, Value::Register(base)) => pick(format!("(%{base})"), format!("[{base}]")),
        (OperandKind::StringDestination, Value::Register(base)) => {
            pick(format!("%es:(%{base})"), format!("es:[{base}]"))
        }
        (_, Value::Register(register)) => pick(format!("%{register}"), format!("{register}")),
        (_, Value::Address { base, index: Some(index), .. }) => {
            pick(format!("(%{base},%{index})"), format!("[{base} + {index}]"))
        }
        (_, Value::Address { base, .. }) => pick(format!("(%{base})"), format!("[{base}]")),
        (OperandKind::Condition, _) => "ns".into(),
        (OperandKind::Rounding, _) => "{rd-sae}".into(),
        (OperandKind::DefaultFlags, _) => "{dfv=cf}".into(),
        (OperandKind::Target, Value::Number(target)) => target.to_string(),
        (OperandKind::Offset, Value::Number(offset)) => pick(format!("{offset}"), format!("[{offset}]")),
        (_, Value::Number(number)) => pick(format!("${number}"), format!("{number}")),
    }
}

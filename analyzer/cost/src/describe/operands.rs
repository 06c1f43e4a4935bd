//! What is known of a value: its type, what gives it, and the shape of its elements.

use backlit_cost_format::{Element, Type};
use backlit_cost_rules::{self as rules, Origin, Power, Shape};

use super::Describer;
use crate::ir::{self, Constant, ConstantId, Form, Operand, TypeId, Value};

impl Describer<'_> {
    pub(super) fn ty(&self, id: TypeId) -> Type {
        match *self.module.types.get(id) {
            ir::Type::Int(bits) => Type::int(bits),
            ir::Type::Float(float) => Type::scalar(float),
            ir::Type::Pointer(space) => {
                Type::scalar(Element::Pointer(self.module.layout.pointer_bits(space)))
            }
            ir::Type::Vector { length, element, scalable } => {
                let mut vector = self.ty(element).resized(length);
                vector.scalable = scalable;
                vector
            }
            _ => Type::scalar(Element::Other),
        }
    }

    pub(super) fn operand(&self, operand: Operand) -> rules::Operand {
        let ty = self.ty(operand.ty);
        match operand.value {
            Value::Local(local) => self.local(operand, rules::Operand::unknown(ty, local.into())),
            Value::Constant(id) => self.constant(id, rules::Operand::unknown(ty, 1 << 32 | u64::from(id.0))),
        }
    }

    fn local(&self, operand: Operand, unknown: rules::Operand) -> rules::Operand {
        let Some(definition) = self.function.definition(operand.value) else { return unknown };
        let source_bits = || self.ty(definition.operands[0].ty).element.bits();
        match definition.opcode {
            "load" if self.uses(definition) == 1 => rules::Operand { origin: Origin::OwnLoad, ..unknown },
            "load" => rules::Operand { origin: Origin::SharedLoad, ..unknown },
            "zext" => rules::Operand { significant_bits: source_bits(), ..unknown },
            "sext" => rules::Operand {
                origin: Origin::SignExtension,
                significant_bits: source_bits() - 1,
                signed: true,
                ..unknown
            },
            "call" if self.callee_of(definition) == Some("experimental.widenable.condition") => {
                rules::Operand { origin: Origin::WidenableCondition, ..unknown }
            }
            "shufflevector" => {
                let uniform = self.broadcasts_first_element(definition);
                let shape = match self.splatted(operand.value) {
                    Some(Value::Constant(scalar)) => self.splat_shape(scalar),
                    Some(scalar) => {
                        Shape { uniform: uniform || self.function.definition(scalar).is_none(), ..Shape::ANY }
                    }
                    None => Shape { uniform, ..Shape::ANY },
                };
                rules::Operand { shape, ..unknown }
            }
            _ => unknown,
        }
    }

    fn callee_of(&self, instruction: &ir::Instruction<'_>) -> Option<&str> {
        let Form::Call(call) = &instruction.form else { return None };
        self.module.global(call.callee.value)?.intrinsic
    }

    pub(super) fn uses(&self, instruction: &ir::Instruction<'_>) -> u32 {
        instruction.result.map_or(0, |result| self.function.locals[result as usize].uses)
    }

    fn broadcasts_first_element(&self, shuffle: &ir::Instruction<'_>) -> bool {
        let Form::Shuffle(mask) = &shuffle.form else { return false };
        let all_are =
            |first: i32| mask.contains(&first) && mask.iter().all(|pick| *pick == first || *pick < 0);
        shuffle.ty == shuffle.operands[0].ty && (all_are(0) || all_are(mask.len() as i32))
    }

    /// The scalar in `shufflevector (insertelement _, scalar, 0), _, zeroinitializer`.
    pub(super) fn splatted(&self, value: Value) -> Option<Value> {
        let shuffle = self.function.definition(value)?;
        let insert = self.function.definition(shuffle.operands.first()?.value)?;
        let takes_first = matches!(&shuffle.form, Form::Shuffle(mask) if mask.iter().all(|pick| *pick <= 0));
        (takes_first && insert.opcode == "insertelement" && self.module.number(insert.operands[2]) == Some(0))
            .then(|| insert.operands[1].value)
    }

    fn constant(&self, id: ConstantId, unknown: rules::Operand) -> rules::Operand {
        let constants = &self.module.constants;
        let number = |id| {
            constants
                .number(&self.module.types, id)
                .map(|number| number.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
        };
        let plain = rules::Operand { origin: Origin::Constant, number: number(id), ..unknown };
        match constants.get(id) {
            Constant::Undef | Constant::Poison => rules::Operand { origin: Origin::Undefined, ..unknown },
            Constant::Int(_) | Constant::Big(_) | Constant::Float(_) => {
                rules::Operand { shape: self.splat_shape(id), ..plain }
            }
            Constant::Zero if unknown.ty.is_vector() => {
                rules::Operand { shape: Shape::UNIFORM_CONSTANT, ..plain }
            }
            Constant::Splat(element) => {
                self.literal(&[*element], rules::Operand { shape: self.splat_shape(*element), ..plain })
            }
            Constant::Aggregate(elements) if unknown.ty.is_vector() => {
                // LLVM looks for powers of two in vectors of the usual integers only.
                let power = if matches!(unknown.ty.element.bits(), 8 | 16 | 32 | 64) {
                    self.power(elements)
                } else {
                    Power::No
                };
                let mut defined =
                    elements.iter().filter(|element| *constants.get(**element) != Constant::Poison);
                let only = defined.next().filter(|first| defined.all(|other| other == *first));
                let (shape, number) =
                    (Shape { uniform: false, constant: true, power }, only.and_then(|only| number(*only)));
                self.literal(elements, rules::Operand { shape, number, ..plain })
            }
            _ => plain,
        }
    }

    /// Adds how many bits the elements of a vector need.
    fn literal(&self, elements: &[ConstantId], operand: rules::Operand) -> rules::Operand {
        let mut narrowed = rules::Operand { origin: Origin::VectorLiteral, significant_bits: 0, ..operand };
        for element in elements {
            let Constant::Int(number) = *self.module.constants.get(*element) else {
                return rules::Operand { significant_bits: operand.significant_bits, ..narrowed };
            };
            narrowed.signed |= number < 0;
            narrowed.significant_bits =
                narrowed.significant_bits.max(128 - (number ^ number >> 127).leading_zeros());
        }
        narrowed
    }

    fn splat_shape(&self, element: ConstantId) -> Shape {
        let constant = !matches!(self.module.constants.get(element), Constant::Global(_));
        Shape { uniform: true, constant, power: self.power(&[element]) }
    }

    fn power(&self, elements: &[ConstantId]) -> Power {
        let constants = &self.module.constants;
        let bits = self.ty(constants.type_of(elements[0])).element.bits();
        let powers = || elements.iter().map(|element| constants.get(*element).powers(bits));
        match () {
            () if powers().all(|(of_two, _)| of_two) => Power::OfTwo,
            () if powers().all(|(_, negated)| negated) => Power::Negated,
            () => Power::No,
        }
    }
}

//! Folds casts of constants.

use backlit_cost_format::Element;

use crate::ir::floats::{double_to_single, single_to_double};
use crate::ir::{Constant, ConstantId, Constants, Type, TypeId, Types};

impl Constants {
    pub(super) fn fold_cast(
        &mut self,
        types: &Types,
        opcode: &str,
        ty: TypeId,
        operand: ConstantId,
    ) -> Option<ConstantId> {
        let from = self.type_of(operand);
        Some(match (opcode, self.get(operand)) {
            (_, undefined @ (Constant::Undef | Constant::Poison)) => self.intern(ty, undefined.clone()),
            _ if from == ty => operand,
            _ if self.is_zero(operand) && opcode != "addrspacecast" => self.zero(types, ty),
            (_, Constant::Expression { opcode: inner, operands, .. }) => {
                let is_one_cast =
                    (inner == opcode && operands.len() == 1) || (inner == "ptrtoint" && opcode == "trunc");
                let (inner, source) = (inner.clone(), operands[0]);
                return is_one_cast.then(|| self.expression(types, &inner, ty, &[source]));
            }
            ("bitcast", _) if self.bit_pattern(types, operand) == Some(-1) => {
                let ones = self.with_bit_pattern(types, types.scalar(ty), -1)?;
                if types.vector_length(ty).is_some() { self.splat(ty, ones) } else { ones }
            }
            _ if types.vector_length(from).is_some() => {
                let members = self
                    .elements(types, operand)
                    .filter(|_| types.vector_length(from) == types.vector_length(ty))?;
                let members = members
                    .into_iter()
                    .map(|member| self.expression(types, opcode, types.scalar(ty), &[member]))
                    .collect();
                self.aggregate(types, ty, members)
            }
            ("bitcast" | "trunc", _) => {
                self.with_bit_pattern(types, ty, self.bit_pattern(types, operand)?)?
            }
            _ => return None,
        })
    }

    /// The bits of a number, or of each element of a splat, with the highest as their sign.
    fn bit_pattern(&self, types: &Types, id: ConstantId) -> Option<i128> {
        match (self.get(id), types.get(self.type_of(id))) {
            (Constant::Splat(element), _) => self.bit_pattern(types, *element),
            (Constant::Int(number), _) => Some(*number),
            (Constant::Float(digits), Type::Float(format)) => match format {
                Element::F16 | Element::Bf16 => Some((*digits as i16).into()),
                Element::F32 => Some((double_to_single(*digits as u64)? as i32).into()),
                Element::F64 => Some((*digits as i64).into()),
                Element::F128 => Some(digits.rotate_left(64) as i128),
                _ => None,
            },
            _ => None,
        }
    }

    fn with_bit_pattern(&mut self, types: &Types, ty: TypeId, bits: i128) -> Option<ConstantId> {
        let digits = match types.get(ty) {
            Type::Int(width) => return Some(self.int(ty, *width, bits)),
            Type::Float(Element::F16 | Element::Bf16) => (bits as u16).into(),
            Type::Float(Element::F32) => single_to_double(bits as u32).into(),
            Type::Float(Element::F64) => (bits as u64).into(),
            // Its hexadecimal form has the low half first.
            Type::Float(Element::F128) => (bits as u128).rotate_left(64),
            _ => return None,
        };
        Some(self.intern(ty, Constant::Float(digits)))
    }
}

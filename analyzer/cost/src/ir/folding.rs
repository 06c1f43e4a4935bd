//! The constant expressions that LLVM folds as it reads them.

use super::{Constant, ConstantId, Constants, Type, TypeId, Types};

impl Constants {
    /// What an expression of type `ty` becomes, if anything simpler.
    pub(super) fn fold(
        &mut self,
        types: &Types,
        opcode: &str,
        ty: TypeId,
        operands: &[ConstantId],
    ) -> Option<ConstantId> {
        if let ("shufflevector", [vector, _, mask]) = (opcode, operands)
            && let Constant::Expression { opcode, operands: inserted, .. } = self.get(*vector)
            && opcode == "insertelement"
            && self.is_zero(inserted[2])
            && self.is_zero(*mask)
        {
            // This is how older files write a scalable splat.
            return Some(self.splat(ty, inserted[1]));
        }
        if matches!(opcode, "insertelement" | "extractelement" | "shufflevector") {
            return self.fold_vector(types, ty, operands);
        }
        let (&first, rest) = operands.split_first()?;
        let keeps_type = self.type_of(first) == ty;
        let adds_nothing = |id: &ConstantId| {
            self.is_zero(*id) || matches!(self.get(*id), Constant::Undef | Constant::Poison)
        };
        let bits = if let Type::Int(bits) = types.get(ty) { Some(*bits) } else { None };
        Some(match (opcode, self.get(first), rest.first().map(|second| self.get(*second))) {
            (_, undefined @ (Constant::Undef | Constant::Poison), _) => self.intern(ty, undefined.clone()),
            ("getelementptr", ..) => return (keeps_type && rest.iter().all(adds_nothing)).then_some(first),
            ("add", Constant::Int(a), Some(Constant::Int(b))) => self.int(ty, bits?, a.wrapping_add(*b)),
            ("sub", Constant::Int(a), Some(Constant::Int(b))) => self.int(ty, bits?, a.wrapping_sub(*b)),
            ("xor", Constant::Int(a), Some(Constant::Int(b))) => self.int(ty, bits?, a ^ b),
            ("add" | "sub" | "xor", ..) if self.is_zero(*rest.first()?) => first,
            ("add" | "xor", ..) if self.is_zero(first) => rest[0],
            ("add" | "sub" | "xor" | "addrspacecast", ..) => return None,
            ("bitcast", ..) if keeps_type => first,
            _ if self.is_zero(first) => self.zero(types, ty),
            ("bitcast", ..) => self.fold_bitcast(types, ty, first)?,
            ("trunc", Constant::Int(number), _) => self.int(ty, bits?, *number),
            _ => {
                let element = types.scalar(ty);
                let members = self
                    .elements(types, first)?
                    .into_iter()
                    .map(|member| self.cast(types, opcode, element, member));
                let members = members.collect();
                self.aggregate(types, ty, members)
            }
        })
    }

    fn cast(&mut self, types: &Types, opcode: &str, ty: TypeId, operand: ConstantId) -> ConstantId {
        self.fold(types, opcode, ty, &[operand]).unwrap_or_else(|| {
            let (opcode, operands) = (opcode.to_owned(), vec![operand]);
            let (flags, range) = Default::default();
            self.intern(ty, Constant::Expression { opcode, flags, range, source: None, operands })
        })
    }

    fn fold_bitcast(&mut self, types: &Types, ty: TypeId, operand: ConstantId) -> Option<ConstantId> {
        let number = if self.is_all_ones(types, operand) { -1 } else { self.number(types, operand)? };
        let element = types.scalar(ty);
        let is_scalar = |ty| types.vector_length(ty).is_none();
        let constant = match types.text(element) {
            _ if number == -1 && matches!(types.get(element), Type::Int(_)) => Constant::Int(-1),
            _ if number != -1 && (!is_scalar(ty) || !is_scalar(self.type_of(operand))) => return None,
            "double" => Constant::Float((number as u64).into()),
            "half" | "bfloat" => Constant::Float((number as u16).into()),
            "float" => Constant::Float(widen(number as u32).into()),
            _ => return None,
        };
        let constant = self.intern(element, constant);
        Some(if is_scalar(ty) { constant } else { self.splat(ty, constant) })
    }

    fn is_all_ones(&self, types: &Types, id: ConstantId) -> bool {
        match (self.get(id), types.text(self.type_of(id))) {
            (Constant::Splat(element), _) => self.is_all_ones(types, *element),
            (Constant::Float(digits), "double") => *digits == u64::MAX.into(),
            (Constant::Float(digits), "float") => *digits == widen(u32::MAX).into(),
            (constant, _) => *constant == Constant::Int(-1),
        }
    }

    fn fold_vector(&mut self, types: &Types, ty: TypeId, operands: &[ConstantId]) -> Option<ConstantId> {
        if let Type::Vector { scalable: true, .. } = types.get(self.type_of(operands[0])) {
            return None;
        }
        let mut members = self.elements(types, operands[0])?;
        let last = operands[operands.len() - 1];
        let index = |constants: &Self, id| usize::try_from(constants.number(types, id)?).ok();
        match (operands, self.elements(types, last)) {
            ([_, _], _) => return members.get(index(self, last)?).copied(),
            (_, None) => *members.get_mut(index(self, last)?)? = operands[1],
            (_, Some(mask)) => {
                members.extend(self.elements(types, operands[1])?);
                let undef = self.intern(types.scalar(ty), Constant::Undef);
                members = mask
                    .iter()
                    .map(|pick| index(self, *pick).and_then(|at| members.get(at)).map_or(undef, |it| *it))
                    .collect();
            }
        }
        Some(self.aggregate(types, ty, members))
    }

    /// The elements of a vector that is no expression.
    fn elements(&mut self, types: &Types, vector: ConstantId) -> Option<Vec<ConstantId>> {
        let ty = self.type_of(vector);
        let length = types.vector_length(ty)? as usize;
        let each = match self.get(vector) {
            Constant::Aggregate(members) => return Some(members.clone()),
            Constant::Splat(element) => *element,
            Constant::Zero => self.zero(types, types.scalar(ty)),
            undefined @ (Constant::Undef | Constant::Poison) => {
                self.intern(types.scalar(ty), undefined.clone())
            }
            _ => return None,
        };
        Some(vec![each; length])
    }
}

/// A `float`'s bits as a `double`'s. The hardware's conversion would quieten a signalling NaN.
fn widen(bits: u32) -> u64 {
    match f32::from_bits(bits) {
        nan if nan.is_nan() => u64::from(bits >> 31) << 63 | 0x7ff << 52 | u64::from(bits & 0x7f_ffff) << 29,
        number => f64::from(number).to_bits(),
    }
}

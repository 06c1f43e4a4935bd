//! The constant expressions that LLVM folds as it reads them.

mod casts;

use super::{Constant, ConstantId, Constants, Flags, Type, TypeId, Types};

/// Folding spells a vector out, so longer ones stay as they are written.
const MOST_FOLDED_ELEMENTS: u32 = 1024;

impl Constants {
    /// What an expression of type `ty` becomes, if anything simpler.
    pub(super) fn fold(
        &mut self,
        types: &Types,
        opcode: &str,
        ty: TypeId,
        operands: &[ConstantId],
    ) -> Option<ConstantId> {
        match (opcode, operands) {
            ("add" | "sub" | "xor", &[left, right]) => self.fold_operator(types, opcode, ty, left, right),
            ("getelementptr", &[base, ref indices @ ..]) => self.fold_address(types, ty, base, indices),
            ("extractelement", &[vector, index]) => {
                let element = self.elements(types, vector)?.get(self.index(types, index)?).copied();
                Some(element.unwrap_or_else(|| self.intern(ty, Constant::Poison)))
            }
            ("insertelement", &[vector, element, index]) => {
                let mut members = self.elements(types, vector)?;
                *members.get_mut(self.index(types, index)?)? = element;
                Some(self.aggregate(types, ty, members))
            }
            ("shufflevector", &[first, second, mask]) => self.fold_shuffle(types, ty, [first, second], mask),
            (_, &[operand]) => self.fold_cast(types, opcode, ty, operand),
            _ => None,
        }
    }

    /// An expression without flags, folded if it can be.
    pub(super) fn expression(
        &mut self,
        types: &Types,
        opcode: &str,
        ty: TypeId,
        operands: &[ConstantId],
    ) -> ConstantId {
        self.fold(types, opcode, ty, operands).unwrap_or_else(|| {
            let (opcode, operands) = (opcode.to_owned(), operands.to_vec());
            self.intern(
                ty,
                Constant::Expression {
                    opcode,
                    flags: Flags::default(),
                    range: String::new(),
                    source: None,
                    operands,
                },
            )
        })
    }

    fn fold_operator(
        &mut self,
        types: &Types,
        opcode: &str,
        ty: TypeId,
        left: ConstantId,
        right: ConstantId,
    ) -> Option<ConstantId> {
        let bits = if let Type::Int(bits) = types.get(ty) { Some(*bits) } else { None };
        let commutes = opcode != "sub";
        Some(match (self.get(left), self.get(right)) {
            _ if self.is_zero(right) => left,
            _ if self.is_zero(left) && commutes => right,
            (Constant::Poison, _) | (_, Constant::Poison) => self.intern(ty, Constant::Poison),
            (Constant::Undef, Constant::Undef) if opcode == "xor" => self.zero(types, ty),
            (Constant::Undef, _) | (_, Constant::Undef) => self.intern(ty, Constant::Undef),
            (Constant::Int(a), Constant::Int(b)) => {
                let number = match opcode {
                    "add" => a.wrapping_add(*b),
                    "sub" => a.wrapping_sub(*b),
                    _ => a ^ b,
                };
                self.int(ty, bits?, number)
            }
            (Constant::Int(_), _) if commutes => self.expression(types, opcode, ty, &[right, left]),
            (Constant::Expression { opcode: inner, operands, .. }, Constant::Int(_))
                if commutes && inner == opcode && matches!(self.get(operands[1]), Constant::Int(_)) =>
            {
                let (first, second) = (operands[0], operands[1]);
                let both = self.expression(types, opcode, ty, &[second, right]);
                self.expression(types, opcode, ty, &[first, both])
            }
            _ if bits == Some(1) && opcode != "xor" => self.expression(types, "xor", ty, &[left, right]),
            _ => {
                let pairs = self.elements(types, left)?.into_iter().zip(self.elements(types, right)?);
                let members =
                    pairs.map(|(a, b)| self.expression(types, opcode, types.scalar(ty), &[a, b])).collect();
                self.aggregate(types, ty, members)
            }
        })
    }

    fn fold_address(
        &mut self,
        types: &Types,
        ty: TypeId,
        base: ConstantId,
        indices: &[ConstantId],
    ) -> Option<ConstantId> {
        let is_undefined = |id: ConstantId| matches!(self.get(id), Constant::Undef | Constant::Poison);
        if is_undefined(base) {
            return Some(self.intern(ty, self.get(base).clone()));
        }
        if !indices.iter().all(|index| self.is_zero(*index) || is_undefined(*index)) {
            return None;
        }
        let needs_splat = types.vector_length(ty).is_some() && self.type_of(base) != ty;
        Some(if needs_splat { self.splat(ty, base) } else { base })
    }

    fn fold_shuffle(
        &mut self,
        types: &Types,
        ty: TypeId,
        sources: [ConstantId; 2],
        mask: ConstantId,
    ) -> Option<ConstantId> {
        // This is how older files write a scalable splat.
        if let Constant::Expression { opcode, operands, .. } = self.get(sources[0])
            && opcode == "insertelement"
            && self.is_zero(operands[2])
            && self.is_zero(mask)
        {
            return Some(self.splat(ty, operands[1]));
        }
        let both = [self.elements(types, sources[0])?, self.elements(types, sources[1])?].concat();
        let (picks, undef) = (self.elements(types, mask)?, self.intern(types.scalar(ty), Constant::Undef));
        let picked = picks.iter().map(|pick| self.index(types, *pick).and_then(|at| both.get(at).copied()));
        let members = picked.map(|member| member.unwrap_or(undef)).collect();
        Some(self.aggregate(types, ty, members))
    }

    fn index(&self, types: &Types, id: ConstantId) -> Option<usize> {
        self.number(types, id)?.try_into().ok()
    }

    /// The elements of a vector that has a fixed length and is no expression.
    fn elements(&mut self, types: &Types, vector: ConstantId) -> Option<Vec<ConstantId>> {
        let Type::Vector { length: length @ ..=MOST_FOLDED_ELEMENTS, element, scalable: false } =
            *types.get(self.type_of(vector))
        else {
            return None;
        };
        let each = match self.get(vector) {
            Constant::Aggregate(members) => return Some(members.clone()),
            Constant::Splat(each) => *each,
            Constant::Zero => self.zero(types, element),
            undefined @ (Constant::Undef | Constant::Poison) => self.intern(element, undefined.clone()),
            _ => return None,
        };
        Some(vec![each; length as usize])
    }
}

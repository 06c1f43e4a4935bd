//! Binary operators and `fneg`.

use backlit_cost_format::{Element, Kind, Lowering, Op, Type, Variant};

use crate::{Cost, Legal, Operand, Origin, Power, Rules, Shape};

impl Rules<'_> {
    /// An operator on values of which nothing is known.
    pub(crate) fn arithmetic(&self, op: Op, ty: Type) -> Cost {
        self.arithmetic_by(op, ty, Shape::ANY)
    }

    pub(crate) fn arithmetic_by(&self, op: Op, ty: Type, right: Shape) -> Cost {
        self.arithmetic_on(op, ty, right, &[])
    }

    /// `operands` is empty for an operation that is a step of another.
    pub(crate) fn arithmetic_on(&self, op: Op, ty: Type, right: Shape, operands: &[Operand]) -> Cost {
        self.step(format_args!("{op} {ty}"), || {
            if op == Op::Mul && ty.is_vector() && ty.element == Element::Int(8) && ty.count() <= 8 {
                return self.multiply_few_bytes(ty, right);
            }
            let mut legal = self.legal(ty);
            if let (Op::Mul, [left, right], true) = (op, operands, legal.ty.is_vector())
                && let Some(cost) = self.multiply_narrow_values(ty, &mut legal, [left, right])
            {
                return cost;
            }
            self.by_power_of_two(op, ty, right)
                .or_else(|| self.tabled(op, variants(op, right), ty, legal))
                .unwrap_or_else(|| self.untabled_arithmetic(op, ty, right, operands))
        })
    }

    /// x86 cannot multiply bytes, and up to eight fit in one register as words.
    fn multiply_few_bytes(&self, ty: Type, right: Shape) -> Cost {
        self.exact(Op::Mul, ty).unwrap_or_else(|| {
            let words = ty.of_ints(16);
            self.cast(Op::ZExt, ty, words)
                + self.arithmetic_by(Op::Mul, words, right)
                + self.cast(Op::Trunc, words, ty)
        })
    }

    /// Factors that are narrower than their type have cheaper instructions. For `pmaddwd`, which
    /// costs what a multiplication of words does, this changes the legal type instead of answering.
    fn multiply_narrow_values(&self, ty: Type, legal: &mut Legal, factors: [&Operand; 2]) -> Option<Cost> {
        let has = &self.machine.has;
        let bits = factors[0].significant_bits.max(factors[1].significant_bits);
        let signed = factors.iter().any(|factor| factor.signed);
        if legal.ty.element == Element::Int(64) && !signed && bits <= 32 {
            return self.tabled(Op::Mul, &[Variant::OfU32], ty, *legal);
        }
        if legal.ty.element != Element::Int(32) {
            return None;
        }
        let has_clear_top = |factor: &&Operand| match factor.origin {
            Origin::SignExtension => factor.significant_bits == 15 || !has.sse41,
            origin => origin == Origin::VectorLiteral || !factor.signed,
        };
        if bits <= 15 && !has.slow_pmaddwd && factors.iter().any(has_clear_top) {
            self.remark(format_args!("both factors fit in 15 bits, so pmaddwd does it"));
            legal.ty = Type::vector(Element::Int(16), 2 * legal.ty.count());
            return None;
        }
        let (cost, sequence) = match bits + u32::from(signed) {
            _ if !has.silvermont || legal.ty.count() != 4 => return None,
            ..=8 => (3, "pmullw and an extension, as the factors fit in 8 bits"),
            9..=16 => (5, "pmullw, pmulhw and a shuffle, as the factors fit in 16 bits"),
            _ => return None,
        };
        Some(self.repeat(legal.parts, "parts", || self.fixed(cost, sequence)))
    }

    fn by_power_of_two(&self, op: Op, ty: Type, right: Shape) -> Option<Cost> {
        let with = |op| self.arithmetic_by(op, ty, right.without_power());
        let quotient = || self.repeat(2, "shifts", || with(Op::AShr)) + with(Op::LShr) + with(Op::Add);
        Some(match (op, right.power) {
            (Op::Mul, Power::OfTwo) => with(Op::Shl),
            (Op::Mul, Power::Negated) => with(Op::Shl) + self.arithmetic(Op::Sub, ty),
            (Op::SDiv, Power::OfTwo) => quotient(),
            (Op::SRem, Power::OfTwo) => quotient() + with(Op::Mul) + with(Op::Sub),
            (Op::UDiv, Power::OfTwo) => with(Op::LShr),
            (Op::URem, Power::OfTwo) => with(Op::And),
            _ => return None,
        })
    }

    fn untabled_arithmetic(&self, op: Op, ty: Type, right: Shape, operands: &[Operand]) -> Cost {
        let legal = self.machine.legalize(ty);
        let divides = matches!(op, Op::SDiv | Op::UDiv | Op::SRem | Op::URem);
        let is_one_instruction =
            matches!(op, Op::And | Op::Or | Op::Xor) || (ty.is_float() && op != Op::FRem);
        let per_part = |cost, reason| self.repeat(legal.parts, "parts", || self.fixed(cost, reason));
        match self.kind {
            Kind::Throughput => {}
            Kind::CodeSize if is_one_instruction => return per_part(1, "one instruction"),
            _ if matches!(op, Op::And | Op::Or)
                && operands.iter().any(|it| it.origin == Origin::WidenableCondition) =>
            {
                return self.fixed(0, "one operand will become a constant");
            }
            _ if divides || matches!(op, Op::FDiv | Op::FRem) => {
                return self.fixed(4, "the generic cost of a division");
            }
            Kind::Latency if ty.is_float() => return self.fixed(3, "the generic floating-point latency"),
            _ => return self.fixed(1, "the generic cost"),
        }
        if divides && legal.ty.is_vector() {
            let one = || self.arithmetic_by(op, ty.one(), right.without_power());
            let elements = legal.parts * legal.ty.count().into();
            return self.repeat(elements, "elements", || self.repeat(20, "times over, for the spills", one));
        }
        let unit = if ty.is_float() { 2 } else { 1 };
        match self.lowering(op, legal) {
            Lowering::Native => per_part(unit, "the generic cost of a native operation"),
            Lowering::Custom | Lowering::Call => per_part(2 * unit, "the generic cost of a custom sequence"),
            Lowering::Expand => self.remainder_from_quotient(op, ty, legal, right).unwrap_or_else(|| {
                if !ty.is_vector() {
                    return self.fixed(unit, "the generic cost");
                }
                let moves =
                    if operands.is_empty() { self.take_apart(ty) } else { self.take_apart_each(operands) };
                moves
                    + self.repeat(ty.count(), "elements", || self.arithmetic_by(op, ty.one(), right))
                    + self.build(ty)
            }),
        }
    }

    fn remainder_from_quotient(&self, op: Op, ty: Type, legal: Legal, right: Shape) -> Option<Cost> {
        let dividers = match op {
            Op::SRem => [Op::SDiv, Op::SDivRem],
            Op::URem => [Op::UDiv, Op::UDivRem],
            _ => return None,
        };
        dividers
            .iter()
            .any(|op| matches!(self.lowering(*op, legal), Lowering::Native | Lowering::Custom))
            .then(|| {
                self.arithmetic_by(dividers[0], ty, right)
                    + self.arithmetic(Op::Mul, ty)
                    + self.arithmetic(Op::Sub, ty)
            })
    }
}

/// The keys to try, most special first.
fn variants(op: Op, right: Shape) -> &'static [Variant] {
    use Variant::*;
    match (right.uniform, right.constant) {
        _ if !op.variants().contains(&ByConstant) => &[Plain],
        (true, true) if matches!(op, Op::Shl | Op::LShr | Op::AShr) => {
            &[ByUniformConstant, ByUniform, ByConstant, Plain]
        }
        (true, true) => &[ByUniformConstant, ByConstant, ByUniform, Plain],
        (true, false) => &[ByUniform, Plain],
        (false, true) => &[ByConstant, Plain],
        (false, false) => &[Plain],
    }
}

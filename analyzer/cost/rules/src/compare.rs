//! `icmp`, `fcmp` and `select`.

use backlit_cost_format::{Element, Kind, Lowering, Op, Type, Variant};

use crate::{Cost, Legal, Predicate, Rules};

impl Rules<'_> {
    pub(crate) fn compare(&self, ty: Type, predicate: Predicate) -> Cost {
        self.compare_with(ty, predicate, false)
    }

    pub(crate) fn compare_with(&self, ty: Type, predicate: Predicate, with_constant: bool) -> Cost {
        let op = if ty.is_float() { Op::FCmp } else { Op::ICmp };
        self.step(format_args!("{op} {ty}"), || {
            let legal = self.legal(ty);
            let emulates = !ty.is_pointer() && !self.has_every_predicate(legal.ty);
            if emulates && predicate == Predicate::TwoTests && !self.machine.has.avx {
                return self.repeat(2, "tests", || self.compare(ty, Predicate::Direct))
                    + self.arithmetic(Op::Or, ty.of_ints(1));
            }
            let Some(cost) = self.tabled_unless_pointers(op, ty, legal) else {
                return self.generic_choice(op, ty, legal, || self.compare(ty.one(), predicate));
            };
            match self.predicate_fix_ups(legal.ty, predicate, with_constant) {
                extra @ 1.. if emulates => {
                    cost + self.repeat(legal.parts, "parts", || self.fixed(extra, "emulating the predicate"))
                }
                _ => cost,
            }
        })
    }

    /// A choice of each element by itself.
    pub(crate) fn select(&self, ty: Type) -> Cost {
        self.select_by(ty, ty.is_vector())
    }

    pub(crate) fn select_by(&self, ty: Type, by_vector: bool) -> Cost {
        self.step(format_args!("select {ty}"), || {
            if ty.element == Element::Other {
                return self.fixed(1, "the generic cost");
            }
            let legal = self.legal(ty);
            self.tabled_unless_pointers(Op::Select, ty, legal).unwrap_or_else(|| {
                if self.kind == Kind::Latency && ty.is_float() {
                    return self.fixed(3, "the generic floating-point latency");
                }
                let op = if by_vector { Op::VectorSelect } else { Op::Select };
                self.generic_choice(op, ty, legal, || self.select(ty.one()))
            })
        })
    }

    fn tabled_unless_pointers(&self, op: Op, ty: Type, legal: Legal) -> Option<Cost> {
        if ty.is_pointer() { None } else { self.tabled(op, &[Variant::Plain], ty, legal) }
    }

    fn has_every_predicate(&self, legal: Type) -> bool {
        let has = &self.machine.has;
        !legal.is_vector()
            || (has.xop && (!has.avx2 || legal.bits() == 128))
            || (has.avx512 && legal.element.bits() >= 32)
            || has.avx512bw
    }

    /// The instructions around SSE's equal and signed-greater. A constant absorbs one of them.
    fn predicate_fix_ups(&self, legal: Type, predicate: Predicate, with_constant: bool) -> u32 {
        let has_unsigned_minimum =
            legal.element.bits() < 32 || (legal.element.bits() == 32 && self.machine.has.sse41);
        let absorbed = u32::from(with_constant);
        match predicate {
            Predicate::Direct | Predicate::TwoTests => 0,
            Predicate::Inverted => 1 - absorbed,
            Predicate::Unsigned => 2 - absorbed,
            Predicate::UnsignedOrEqual if has_unsigned_minimum => 1,
            Predicate::UnsignedOrEqual => 3 - absorbed,
            Predicate::Unknown => 3,
        }
    }

    fn generic_choice(&self, op: Op, ty: Type, legal: Legal, scalar: impl FnOnce() -> Cost) -> Cost {
        if ty.is_vector() == legal.ty.is_vector() && self.lowering(op, legal) != Lowering::Expand {
            self.repeat(legal.parts, "parts", || self.fixed(1, "the generic cost"))
        } else if ty.is_vector() {
            self.repeat(ty.count(), "elements", scalar) + self.build(ty)
        } else {
            self.fixed(1, "the generic cost")
        }
    }
}

//! Intrinsics that the code generator rewrites as simpler operations.

use backlit_cost_format::{Op, Type};

use super::elementwise::Elementwise;
use crate::{Call, Cost, Predicate, Rules, Shape};

impl Rules<'_> {
    /// `None` if the intrinsic has no such recipe.
    pub(super) fn expansion(&self, call: Elementwise<'_>) -> Option<Cost> {
        let (op, ty) = (call.op, call.results[0]);
        let plain = |op| self.arithmetic(op, ty);
        let shift = |op, ty| self.arithmetic_by(op, ty, Shape::UNIFORM_CONSTANT);
        let twice = |rule: &dyn Fn() -> Cost| self.repeat(2, "of these", rule);
        let test = |predicate| self.compare(ty, predicate);
        let inner = |op| self.binary_intrinsic(op, ty, false);
        let add_or_sub = if matches!(op, Op::SAddOverflow | Op::UAddOverflow) { Op::Add } else { Op::Sub };
        Some(match op {
            Op::FMulAdd => plain(Op::FMul) + plain(Op::FAdd),
            Op::Abs => test(Predicate::Direct) + plain(Op::Sub) + self.select(ty),
            Op::SMax | Op::SMin => test(Predicate::Direct) + self.select(ty),
            Op::UMax | Op::UMin => test(Predicate::Unsigned) + self.select(ty),
            Op::SAddOverflow | Op::SSubOverflow => {
                plain(add_or_sub)
                    + twice(&|| test(Predicate::Direct))
                    + self.arithmetic(Op::Xor, ty.of_ints(1))
            }
            Op::UAddOverflow | Op::USubOverflow => plain(add_or_sub) + test(Predicate::Unsigned),
            Op::SMulOverflow | Op::UMulOverflow => {
                let sign = if op == Op::SMulOverflow { shift(Op::AShr, ty) } else { Cost::FREE };
                self.full_product(ty, op == Op::SMulOverflow)
                    + shift(Op::LShr, doubled(ty))
                    + sign
                    + test(Predicate::Inverted)
            }
            Op::SMulFix | Op::UMulFix => {
                self.full_product(ty, op == Op::SMulFix)
                    + shift(Op::LShr, ty)
                    + shift(Op::Shl, ty)
                    + plain(Op::Or)
            }
            Op::SAddSat | Op::SSubSat => {
                inner(if op == Op::SAddSat { Op::SAddOverflow } else { Op::SSubOverflow })
                    + test(Predicate::Direct)
                    + twice(&|| self.select(ty))
            }
            Op::UAddSat => inner(Op::UAddOverflow) + self.select(ty),
            Op::USubSat => inner(Op::USubOverflow) + self.select(ty),
            Op::FpToSiSat | Op::FpToUiSat => {
                let from = call.args.first()?.ty;
                let clamp = self.binary_intrinsic(Op::MinNum, from, false)
                    + self.binary_intrinsic(Op::MaxNum, from, false);
                match op {
                    Op::FpToUiSat => clamp + self.cast(Op::FpToUi, from, ty),
                    _ => {
                        clamp
                            + self.cast(Op::FpToSi, from, ty)
                            + self.compare(from, Predicate::Direct)
                            + self.select(ty)
                    }
                }
            }
            Op::SCmp | Op::UCmp => {
                let (from, predicate) = (
                    call.args.first()?.ty,
                    if op == Op::SCmp { Predicate::Direct } else { Predicate::Unsigned },
                );
                twice(&|| self.compare(from, predicate) + self.cast(Op::ZExt, ty.of_ints(1), ty))
                    + plain(Op::Sub)
            }
            _ => return None,
        })
    }

    /// Both halves of a product, by way of a type twice as wide.
    fn full_product(&self, ty: Type, signed: bool) -> Cost {
        let extend = if signed { Op::SExt } else { Op::ZExt };
        self.repeat(2, "factors", || self.cast(extend, ty, doubled(ty)))
            + self.arithmetic(Op::Mul, doubled(ty))
            + self.repeat(2, "halves", || self.cast(Op::Trunc, doubled(ty), ty))
    }

    /// `(high << n) | (low >> (bits - n))`, with `n` reduced first and 0 handled apart.
    pub(super) fn funnel_shift(&self, call: Elementwise<'_>) -> Cost {
        let ty = call.results[0];
        let (amount, rotates) = match call.args {
            [high, low, amount] if !call.by_type => {
                (amount.shape.without_power(), high.identity == low.identity)
            }
            _ => (Shape::ANY, false),
        };
        let mut cost = self.arithmetic(Op::Sub, ty)
            + self.arithmetic_by(Op::Shl, ty, amount)
            + self.arithmetic_by(Op::LShr, ty, amount)
            + self.arithmetic(Op::Or, ty);
        if !amount.constant {
            let reduce = if call.by_type || ty.element.bits().is_power_of_two() { Op::And } else { Op::URem };
            cost += self.arithmetic_by(reduce, ty, Shape::UNIFORM_CONSTANT);
        }
        if !rotates {
            cost += self.compare(ty, Predicate::Direct) + self.select(ty);
        }
        cost
    }

    pub(super) fn strict_multiply_add(&self, call: &Call) -> Cost {
        self.lowered(Op::StrictFma, self.legal(call.results[0])).unwrap_or_else(|| {
            self.repeat(2, "operations", || self.opaque(&Call { by_type: true, ..call.clone() }))
        })
    }
}

fn doubled(ty: Type) -> Type {
    ty.of_ints(2 * ty.element.bits())
}

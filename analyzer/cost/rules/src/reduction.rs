//! Reductions of a vector to a scalar.

use backlit_cost_format::{Element, Family, Key, Kind, Op, Type, Variant};

use crate::elements::LANE_BITS;
use crate::shuffle::Class;
use crate::{Cost, Legal, Predicate, Rules, Shape};

#[derive(Clone, Copy)]
pub(crate) struct Reduction {
    pub(crate) op: Op,
    pub(crate) may_reassociate: bool,
    pub(crate) no_nans: bool,
}

impl Rules<'_> {
    pub(crate) fn reduce(&self, reduction: Reduction, ty: Type) -> Cost {
        let op = reduction.op;
        if matches!(op, Op::ReduceFAdd | Op::ReduceFMul) && !reduction.may_reassociate {
            return self.step(format_args!("{op} {ty}, in order"), || {
                self.take_apart_in_order(ty)
                    + self.repeat(ty.count(), "elements", || self.combine(reduction, ty.one()))
            });
        }
        self.step(format_args!("{op} {ty}"), || {
            if ty.scalable {
                return self.unsupported();
            }
            if let Some(cost) = self.exact(op, ty) {
                return cost;
            }
            let legal = self.legal(ty);
            if op == Op::ReduceMul && legal.ty.element == Element::Int(8) {
                return self.cast(Op::ZExt, ty, ty.of_ints(16)) + self.reduce(reduction, ty.of_ints(16));
            }
            let register = if legal.splits(ty) { ty.resized(legal.ty.count()) } else { ty };
            let fold_parts = || match legal.splits(ty) {
                true => {
                    self.repeat(legal.part_count() - 1, "further parts", || self.combine(reduction, register))
                }
                false => Cost::FREE,
            };
            // Booleans have entries of their own, under the number that a register holds.
            let as_booleans = (ty.element == Element::Int(1)).then(|| legal.ty.of_ints(1));
            let keys = [Some(legal.ty), as_booleans].map(|ty| Key::cost(op, Variant::Plain, ty?));
            if let Some(key) = keys.into_iter().find(|key| self.peek(*key).is_some()) {
                return fold_parts() + self.entry(key).unwrap_or_default();
            }
            let is_boolean_logic = as_booleans.is_some() && op.reduces_with().family() == Family::Arithmetic;
            if is_boolean_logic
                || !ty.count().is_power_of_two()
                || ty.element.bits() != legal.ty.element.bits()
            {
                return self.generic_tree(reduction, ty, legal);
            }
            fold_parts() + self.halve_in_register(reduction, register)
        })
    }

    fn take_apart_in_order(&self, ty: Type) -> Cost {
        let has_lanes = self.machine.legalize(ty).ty.bits() > LANE_BITS;
        if has_lanes && self.fact(Some(Key::ORDERED_EXTRACTION)) == Some(1) {
            return self.move_singly(Op::Extract, ty, 0..ty.count());
        }
        self.take_apart(ty)
    }

    /// One step of a reduction, on vectors or scalars.
    fn combine(&self, Reduction { op, no_nans, .. }: Reduction, ty: Type) -> Cost {
        match op.reduces_with() {
            op if op.family() == Family::Arithmetic => self.arithmetic(op, ty),
            op => self.binary_intrinsic(op, ty, no_nans),
        }
    }

    /// Folds the upper half onto the lower until one element is left.
    fn halve_in_register(&self, reduction: Reduction, mut ty: Type) -> Cost {
        let mut cost = Cost::FREE;
        for level in (1..=ty.count().ilog2()).rev() {
            let (half, bits) = (1 << (level - 1), ty.element.bits() << level);
            let in_lane = |bits: u32| Type::vector(Element::Int(bits), LANE_BITS as u32 / bits);
            cost += match bits {
                129.. => {
                    let whole = ty;
                    ty = ty.resized(half);
                    self.subvector(Class::Extract { index: half, part: ty }, whole)
                }
                // LLVM shuffles integers here, whatever the elements are.
                64 | 128 => self.permute(Op::OneSource, in_lane(bits / 2)),
                _ => self.shift_half_down(reduction, in_lane(bits)),
            };
            cost += self.combine(reduction, ty);
        }
        cost + self.extract(ty, Some(0))
    }

    fn shift_half_down(&self, reduction: Reduction, ty: Type) -> Cost {
        // For a minimum or a maximum, LLVM takes this shift's throughput whatever kind is asked for.
        if reduction.op.reduces_with().family() == Family::Intrinsic && !self.is_throughput() {
            let rules = Rules::new(self.machine, self.tables, Kind::Throughput);
            return self
                .step(format_args!("the throughput of lshr {ty}"), || rules.shift_half_down(reduction, ty));
        }
        self.arithmetic_by(Op::LShr, ty, Shape::UNIFORM_CONSTANT)
    }

    fn generic_tree(&self, reduction: Reduction, mut ty: Type, legal: Legal) -> Cost {
        if matches!(reduction.op, Op::ReduceAnd | Op::ReduceOr)
            && ty.element == Element::Int(1)
            && ty.count() > 1
        {
            let bits = Type::int(ty.count());
            return self.cast(Op::Bitcast, ty, bits) + self.compare(bits, Predicate::Unknown);
        }
        let mut cost = Cost::FREE;
        while ty.count() > legal.ty.count() {
            let part = ty.resized(ty.count() / 2);
            cost += self.subvector(Class::Extract { index: part.count(), part }, ty)
                + self.combine(reduction, part);
            ty = part;
        }
        let level = || self.permute(Op::OneSource, ty) + self.combine(reduction, ty);
        cost + self.repeat(ty.count().ilog2(), "levels", level) + self.extract(ty, Some(0))
    }
}

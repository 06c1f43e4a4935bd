//! Intrinsics that work on each element by itself: from a table, from their lowering, or as scalars.

use backlit_cost_format::{Key, Kind, Lowering, Op, Type, Variant};

use crate::{Call, Cost, Legal, Operand, Origin, Rules};

/// A call, or a step of another operation.
#[derive(Clone, Copy)]
pub(super) struct Elementwise<'a> {
    pub(super) op: Op,
    /// The first result decides the cost.
    pub(super) results: &'a [Type],
    pub(super) args: &'a [Operand],
    /// Only the arguments' types are known.
    pub(super) by_type: bool,
    pub(super) no_nans: bool,
    only_stored: bool,
}

impl Rules<'_> {
    pub(super) fn elementwise_call(&self, op: Op, call: &Call) -> Cost {
        let Call { by_type, no_nans, only_stored, .. } = *call;
        self.elementwise(Elementwise {
            op,
            results: &call.results,
            args: &call.args,
            by_type,
            no_nans,
            only_stored,
        })
    }

    /// An intrinsic on two unknown values of one type, as a step of another operation.
    pub(crate) fn binary_intrinsic(&self, op: Op, ty: Type, no_nans: bool) -> Cost {
        let args = &[Operand::unknown(ty, 0), Operand::unknown(ty, 1)];
        self.elementwise(Elementwise { op, results: &[ty], args, by_type: true, no_nans, only_stored: false })
    }

    fn elementwise(&self, call: Elementwise<'_>) -> Cost {
        let (op, ty) = (call.op, call.results[0]);
        self.step(format_args!("{op} {ty}"), || {
            let legal = self.legal(ty);
            self.tabled_intrinsic(call, legal)
                .or_else(|| matches!(op, Op::Fshl | Op::Fshr).then(|| self.funnel_shift(call)))
                .unwrap_or_else(|| self.untabled_intrinsic(call, legal))
        })
    }

    /// [`Self::binary_intrinsic`], where LLVM passes over its own tables.
    pub(super) fn generic_binary_intrinsic(&self, op: Op, ty: Type) -> Cost {
        let args = &[Operand::unknown(ty, 0), Operand::unknown(ty, 1)];
        let call =
            Elementwise { op, results: &[ty], args, by_type: true, no_nans: false, only_stored: false };
        self.step(format_args!("{op} {ty}, by the generic rule"), || {
            self.untabled_intrinsic(call, self.legal(ty))
        })
    }

    fn untabled_intrinsic(&self, call: Elementwise<'_>, legal: Legal) -> Cost {
        self.lowered(call.op, legal)
            .or_else(|| self.expansion(call))
            .unwrap_or_else(|| self.as_library_calls(call))
    }

    fn tabled_intrinsic(&self, call: Elementwise<'_>, legal: Legal) -> Option<Cost> {
        let (op, has) = (call.op, &self.machine.has);
        let per_part = |reason| self.repeat(legal.parts, "parts", || self.fixed(1, reason));
        let has_entry = || self.peek(Key::cost(op, Variant::Plain, legal.ty)).is_some();
        let touches_memory = || call.only_stored || call.args.iter().any(|arg| arg.origin == Origin::OwnLoad);
        match op {
            Op::MaxNum | Op::MinNum if call.no_nans && has_entry() => {
                Some(per_part("one instruction, as there are no NaNs"))
            }
            Op::Bswap
                if has.movbe
                    && has.fast_movbe
                    && !legal.ty.is_vector()
                    && touches_memory()
                    && has_entry() =>
            {
                Some(self.fixed(0, "movbe does it while loading or storing"))
            }
            _ => self.tabled(op, variants(call), call.results[0], legal).or_else(|| {
                (op == Op::Sqrt && self.kind == Kind::CodeSize).then(|| per_part("one instruction"))
            }),
        }
    }

    pub(super) fn lowered(&self, op: Op, legal: Legal) -> Option<Cost> {
        let (cost, reason) = match self.lowering(op, legal) {
            Lowering::Native if legal.parts == Cost::ONE => (1, "the generic cost of a native operation"),
            Lowering::Native => (2, "the generic cost of a native operation on a split type"),
            Lowering::Custom => (2, "the generic cost of a custom sequence"),
            Lowering::Expand | Lowering::Call => return None,
        };
        Some(self.repeat(legal.parts, "parts", || self.fixed(cost, reason)))
    }

    fn as_library_calls(&self, call: Elementwise<'_>) -> Cost {
        let ty = call.results[0];
        if ty.scalable {
            return self.unsupported();
        }
        if !ty.is_vector() {
            return match call.op {
                Op::Ctpop => self.fixed(4, "the generic cost of counting bits"),
                _ => self.fixed(if self.kind == Kind::CodeSize { 1 } else { 10 }, "a library call"),
            };
        }
        let results: Vec<_> = call.results.iter().map(|ty| ty.one()).collect();
        let args: Vec<_> = call.args.iter().map(|arg| Operand::unknown(arg.ty.one(), 0)).collect();
        let scalar =
            Elementwise { results: &results, args: &args, by_type: true, only_stored: false, ..call };
        self.scalarization_moves(call.results, call.args, call.by_type || ty.count() == 1)
            + self.repeat(ty.count(), "elements", || self.elementwise(scalar))
    }
}

/// The keys to try, most special first.
fn variants(call: Elementwise<'_>) -> &'static [Variant] {
    match (call.op, call.args) {
        _ if call.by_type => &[Variant::Plain],
        (Op::Ctlz | Op::Cttz, [_, zero_is_poison]) if zero_is_poison.number == Some(-1) => {
            &[Variant::NonZero, Variant::Plain]
        }
        (Op::Fshl | Op::Fshr, [high, low, amount]) if high.identity == low.identity => match amount.number {
            Some(_) => &[Variant::RotateByConstant],
            None => &[Variant::Rotate],
        },
        _ => &[Variant::Plain],
    }
}

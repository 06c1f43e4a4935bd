//! Calls of intrinsics, sorted into the rules that cost them.

mod elementwise;
mod expansion;
mod vector;

use backlit_cost_format::{Element, Family, Op, Type};

use crate::reduction::Reduction;
use crate::{Call, Cost, Operand, Rules};

/// Markers and hints that leave no code behind.
#[rustfmt::skip]
fn is_free(name: &str) -> bool {
    matches!(
        name,
        "allow.runtime.check" | "allow.ubsan.check" | "annotation" | "arithmetic.fence" | "assume"
            | "coro.align" | "coro.alloc" | "coro.begin" | "coro.begin.custom.abi" | "coro.end" | "coro.frame"
            | "coro.free" | "coro.size" | "coro.subfn.addr" | "coro.suspend" | "experimental.gc.relocate"
            | "experimental.gc.result" | "experimental.noalias.scope.decl" | "experimental.widenable.condition"
            | "invariant.end" | "invariant.start" | "is.constant" | "launder.invariant.group" | "lifetime.end"
            | "lifetime.start" | "objectsize" | "pseudoprobe" | "ptr.annotation" | "sideeffect" | "ssa.copy"
            | "strip.invariant.group" | "threadlocal.address" | "var.annotation"
    )
}

impl Rules<'_> {
    pub(crate) fn intrinsic(&self, call: &Call) -> Cost {
        let known = match call.op {
            Some(op) => self.operation(op, call),
            None => self.special_intrinsic(call),
        };
        known.unwrap_or_else(|| self.opaque(call))
    }

    /// `None` if the call lacks the arguments that the rule looks at.
    fn operation(&self, op: Op, call: &Call) -> Option<Cost> {
        let (result, args) = (call.results[0], &call.args);
        Some(match op {
            Op::MaskedLoad => self.masked(op, result),
            Op::MaskedStore => self.masked(op, args.first()?.ty),
            Op::Gather | Op::Scatter if call.by_type => return None,
            Op::Gather => self.gather_or_scatter(op, result, args.get(1)?, call),
            Op::Scatter => self.gather_or_scatter(op, args.first()?.ty, args.get(2)?, call),
            _ if op.family() == Family::Reduction => {
                let reduction =
                    Reduction { op, may_reassociate: call.may_reassociate, no_nans: call.no_nans };
                self.reduce(reduction, args.last()?.ty)
            }
            _ if op.family() == Family::Intrinsic => self.elementwise_call(op, call),
            _ => return None,
        })
    }

    fn special_intrinsic(&self, call: &Call) -> Option<Cost> {
        let result = call.results[0];
        Some(match call.name.as_str() {
            name if is_free(name) => self.fixed(0, "it leaves no code behind"),
            "lrint" | "llrint" => self.cast(Op::FpToSi, call.args.first()?.ty, result),
            "experimental.memset.pattern" => self.fixed(4, "the generic cost of a loop over memory"),
            "memcpy" if !call.by_type => self.fixed(4, "the generic cost of a loop over memory"),
            "powi" if !call.by_type => self.power_by_squaring(result, call.args.get(1)?, call.for_size)?,
            "experimental.constrained.fmuladd" => self.strict_multiply_add(call),
            _ => return self.vector_intrinsic(call),
        })
    }

    fn power_by_squaring(&self, ty: Type, exponent: &Operand, for_size: bool) -> Option<Cost> {
        let exponent = exponent.number.filter(|_| !exponent.ty.is_vector())?;
        let magnitude = exponent.unsigned_abs();
        let steps = magnitude.count_ones() + (u64::BITS - magnitude.leading_zeros());
        if for_size && steps > 7 {
            return None;
        }
        // For an exponent of 0 this wraps around, as it does in LLVM.
        let products = self.repeat(steps.wrapping_sub(2), "products", || self.arithmetic(Op::FMul, ty));
        Some(products + if exponent < 0 { self.arithmetic(Op::FDiv, ty) } else { Cost::FREE })
    }

    /// LLVM's cost for an intrinsic that it knows nothing about: 1 for each element, and the moves.
    fn opaque(&self, call: &Call) -> Cost {
        self.step(format_args!("llvm.{}, which has no rule of its own", call.name), || {
            let result = if let [only] = call.results[..] { only } else { Type::scalar(Element::Other) };
            let types = || call.args.iter().map(|arg| arg.ty).chain([result]);
            if types().any(|ty| ty.scalable) {
                return self.unsupported();
            }
            let calls = types().map(Type::count).max().unwrap_or(1);
            let each = self.repeat(calls, "elements", || self.fixed(1, "the generic cost"));
            match calls {
                1 => each,
                _ if call.results.iter().all(|ty| ty.count() > 1) && !call.by_type => {
                    each + self.scalarization_moves(&call.results, &call.args, false)
                }
                _ => each + self.scalarization_moves(&[result], &call.args, true),
            }
        })
    }

    /// Taking the arguments apart and building the results.
    fn scalarization_moves(&self, results: &[Type], args: &[Operand], by_type: bool) -> Cost {
        let taken = match by_type {
            true => args.iter().filter(|arg| arg.ty.is_vector()).map(|arg| self.take_apart(arg.ty)).sum(),
            false => self.take_apart_each(args),
        };
        taken + results.iter().filter(|ty| ty.is_vector()).map(|ty| self.build(*ty)).sum()
    }
}

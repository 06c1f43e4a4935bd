//! Intrinsics that work on a vector as a whole, and the predicated `llvm.vp` family.

use backlit_cost_format::{Element, Family, Op, Type};

use crate::legalize::as_number;
use crate::reduction::Reduction;
use crate::shuffle::Class;
use crate::{Call, Cost, Predicate, Rules};

impl Rules<'_> {
    pub(super) fn vector_intrinsic(&self, call: &Call) -> Option<Cost> {
        let result = call.results[0];
        let ty = |at: usize| Some(call.args.get(at)?.ty);
        let is_variable = |at: usize| Some(!call.args.get(at)?.origin.is_constant());
        let index = |at: usize| u32::try_from(call.args.get(at)?.number?).ok();
        Some(match call.name.as_str() {
            "vector.reverse" | "experimental.vp.reverse" => self.permute(Op::Reverse, result),
            "get.active.lane.mask" => self.active_lane_mask(result, ty(0)?),
            "experimental.vector.match" => self.match_any(result, ty(0)?, ty(1)?),
            name if name.starts_with("vp.") => self.predicated(&name[3..], call)?,
            name if name.starts_with("experimental.vector.histogram.") => {
                self.histogram(name.strip_prefix("experimental.vector.histogram.")?, ty(0)?, ty(1)?)?
            }
            _ if call.by_type => return None,
            "loop.dependence.war.mask" => self.dependence_mask(call, false)?,
            "loop.dependence.raw.mask" => self.dependence_mask(call, true)?,
            "vector.extract" if result.scalable => self.fixed(1, "the generic cost"),
            "vector.insert" if ty(1)?.scalable => self.fixed(1, "the generic cost"),
            "vector.extract" => self.subvector(Class::Extract { index: index(1)?, part: result }, ty(0)?),
            "vector.insert" => self.subvector(Class::Insert { index: index(2)?, part: ty(1)? }, result),
            "vector.splice.left" | "vector.splice.right" => self.permute(Op::Splice, result),
            "experimental.vp.strided.load" => {
                self.element_by_element(Op::Gather, result, is_variable(2)? || is_variable(3)?)
            }
            "experimental.vp.strided.store" => {
                self.element_by_element(Op::Scatter, ty(0)?, is_variable(3)? || is_variable(4)?)
            }
            "masked.expandload" => self.element_by_element(Op::Gather, result, is_variable(1)?),
            "masked.compressstore" => self.element_by_element(Op::Scatter, ty(0)?, is_variable(2)?),
            "experimental.cttz.elts" => {
                self.first_set_element(result, ty(0)?, call.args.get(1)?.number != Some(0))
            }
            _ => return None,
        })
    }

    /// A predicated operation costs what the plain one does.
    fn predicated(&self, name: &str, call: &Call) -> Option<Cost> {
        let (result, first) = (call.results[0], call.args.first()?.ty);
        // LLVM charges for the mask of these two when it is constant, not when it is variable.
        let is_constant = |at: usize| Some(call.args.get(at)?.origin.is_constant());
        Some(match (name, Op::named(name).map(|op| (op, op.family()))) {
            ("load", _) => self.load(result, call.align),
            ("store", _) => self.store(first),
            ("load.ff", _) => self.step(format_args!("x86 has no first-faulting load"), || Cost::INVALID),
            ("gather" | "scatter", _) if call.by_type => {
                self.opaque(&Call { args: call.args[..call.args.len() - 1].to_vec(), ..call.clone() })
            }
            ("gather", _) => self.element_by_element(Op::Gather, result, is_constant(1)?),
            ("scatter", _) => self.element_by_element(Op::Scatter, first, is_constant(2)?),
            ("select" | "merge", _) => self.select(result),
            ("ptrtoint" | "inttoptr", _) => self.cast(Op::Bitcast, first, result),
            (_, Some((op, Family::Arithmetic))) => self.arithmetic(op, result),
            (_, Some((op, Family::Cast))) => self.cast(op, first, result),
            (_, Some((_, Family::Compare))) => self.compare(first, call.predicate),
            ("cttz.elts", _) => return None,
            _ => {
                let name = if name == "roundtozero" { "trunc" } else { name };
                let args = call.args.get(..call.args.len().checked_sub(2)?)?.to_vec();
                self.intrinsic(&Call { name: name.into(), op: Op::of_intrinsic(name), args, ..call.clone() })
            }
        })
    }

    fn active_lane_mask(&self, mask: Type, index: Type) -> Cost {
        let indices = mask.of(index.element);
        self.generic_binary_intrinsic(Op::UAddSat, indices) + self.compare(indices, Predicate::Unsigned)
    }

    /// The distance of two pointers in elements, as a mask of lanes.
    fn dependence_mask(&self, call: &Call, is_read_after_write: bool) -> Option<Cost> {
        let (ty, size) = (as_number(call.args.first()?.ty), call.args.get(2)?.shape);
        let magnitude =
            if is_read_after_write { self.binary_intrinsic(Op::Abs, ty, false) } else { Cost::FREE };
        let distance = self.arithmetic(Op::Sub, ty) + magnitude + self.arithmetic_by(Op::SDiv, ty, size);
        // LLVM gives this comparison the type of its result.
        let clamp = self.compare(Type::int(1), Predicate::Direct) + self.select(ty);
        Some(distance + clamp + self.active_lane_mask(call.results[0], ty))
    }

    fn match_any(&self, result: Type, haystack: Type, needles: Type) -> Cost {
        let one = || {
            self.extract(needles, Some(1))
                + self.move_singly(Op::Insert, haystack, 0..1)
                + self.permute(Op::Broadcast, haystack)
                + self.compare(haystack, Predicate::Direct)
                + self.arithmetic(Op::Or, result)
        };
        self.repeat(needles.count(), "needles", one) + self.arithmetic(Op::And, result)
    }

    fn histogram(&self, update: &str, buckets: Type, ty: Type) -> Option<Cost> {
        let op = Op::named(&update.replace('.', "-"))?;
        let update =
            || if op == Op::Add { self.arithmetic(op, ty) } else { self.binary_intrinsic(op, ty, false) };
        let one =
            || self.move_singly(Op::Extract, buckets, 1..2) + self.load(ty, 1) + update() + self.store(ty);
        Some(self.repeat(buckets.count(), "buckets", one))
    }

    /// Masks a vector of falling indices and takes the greatest.
    fn first_set_element(&self, result: Type, mask: Type, zero_is_poison: bool) -> Cost {
        let greatest = mask.count() - u32::from(zero_is_poison);
        let bits =
            (u32::BITS - greatest.leading_zeros()).min(result.element.bits()).next_power_of_two().max(8);
        let indices = mask.of(Element::Int(bits));
        self.opaque(&Call { by_type: true, ..Call::new("stepvector", vec![indices], Vec::new()) })
            + self.arithmetic(Op::Sub, indices)
            + self.cast(Op::SExt, mask, indices)
            + self.arithmetic(Op::And, indices)
            + self.reduce(Reduction { op: Op::ReduceUMax, may_reassociate: false, no_nans: false }, indices)
            + self.arithmetic(Op::Sub, indices.one())
    }
}

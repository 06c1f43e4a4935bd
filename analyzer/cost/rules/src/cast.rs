//! Conversions. `ptrtoint` and `inttoptr` count as bit casts.

use backlit_cost_format::{Element, Key, Lowering, Op, Type};

use crate::legalize::as_number;
use crate::{Cost, Legal, Rules};

#[derive(Clone, Copy)]
struct Cast {
    op: Op,
    from: Type,
    to: Type,
    source: Legal,
    result: Legal,
    /// An extension can be folded into the load that gives its operand.
    of_load: bool,
}

impl Rules<'_> {
    pub(crate) fn cast(&self, op: Op, from: Type, to: Type) -> Cost {
        self.cast_of(op, from, to, false)
    }

    pub(crate) fn cast_of(&self, op: Op, from: Type, to: Type, of_load: bool) -> Cost {
        self.step(format_args!("{op} {from} to {to}"), || {
            if let Some(cost) = self.entry(Key::cast(op, from, to)) {
                return cost;
            }
            let half = Type::scalar(Element::F16);
            if (op == Op::FpTrunc && to == half) || (op == Op::FpExt && from == half) {
                return self.fixed(64, "a library call");
            }
            let (source, result) = (self.legal(from), self.legal(to));
            if op == Op::Trunc && source.ty == result.ty {
                return self.fixed(0, "both types live in the same registers");
            }
            let cast = Cast { op, from, to, source, result, of_load };
            self.entry_per_part(Key::cast(op, source.ty, result.ty), source.parts.max(result.parts))
                .or_else(|| self.through_i32(cast))
                .unwrap_or_else(|| match self.is_throughput() {
                    true => self.generic_cast(cast),
                    false => self.step(format_args!("1, unless this is free:"), || {
                        self.generic_cast(cast).min(Cost::ONE)
                    }),
                })
        })
    }

    /// x86 converts between floating-point numbers and integers of 32 bits or more only.
    fn through_i32(&self, Cast { op, from, to, of_load, .. }: Cast) -> Option<Cost> {
        let is_narrow = |ty: Type| (2..32).contains(&ty.element.bits());
        match op {
            Op::SiToFp | Op::UiToFp if is_narrow(from) => {
                let (extend, wide) = (if op == Op::SiToFp { Op::SExt } else { Op::ZExt }, from.of_ints(32));
                let extension =
                    if of_load && !from.is_vector() { Cost::FREE } else { self.cast(extend, from, wide) };
                Some(extension + self.cast(Op::SiToFp, wide, to))
            }
            Op::FpToSi | Op::FpToUi if is_narrow(to) => {
                Some(self.cast(Op::FpToSi, from, to.of_ints(32)) + self.cast(Op::Trunc, to.of_ints(32), to))
            }
            _ => None,
        }
    }

    fn generic_cast(&self, cast: Cast) -> Cost {
        let Cast { op, from, to, source, result, of_load } = cast;
        if self.is_free(cast) {
            return self.fixed(0, "no instruction is needed");
        }
        let lowering = self.lowering(op, result);
        let per_part = |cost, reason| self.repeat(source.parts, "parts", || self.fixed(cost, reason));
        if source.parts == result.parts && lowering == Lowering::Native {
            return per_part(1, "the generic cost of a native operation");
        }
        match (from.is_vector(), to.is_vector()) {
            (false, false) if lowering == Lowering::Expand => {
                return self.fixed(4, "the generic cost of an expansion");
            }
            (false, false) => return self.fixed(1, "the generic cost"),
            (true, false) => return self.take_apart(from),
            (false, true) => return self.build(to),
            (true, true) => {}
        }
        if keeps_its_registers(cast) {
            match op {
                Op::ZExt => return per_part(1, "a mask"),
                Op::SExt => return per_part(2, "two shifts"),
                _ if lowering != Lowering::Expand => return per_part(1, "the generic cost"),
                _ => {}
            }
        }
        let splits = [from, to].map(|ty| self.machine.starts_by_splitting(ty));
        if splits.contains(&true) && from.count() % 2 == 0 && to.count() % 2 == 0 && !to.scalable {
            let half = |ty: Type| ty.resized(ty.count() / 2);
            let halves = self.repeat(2, "halves", || self.cast_of(op, half(from), half(to), of_load));
            return halves
                + if splits.contains(&false) {
                    self.fixed(1, "splitting or joining one side")
                } else {
                    Cost::FREE
                };
        }
        self.take_apart_and_rebuild(to)
            + self.repeat(to.count(), "elements", || self.cast_of(op, from.one(), to.one(), of_load))
    }

    fn is_free(&self, cast: Cast) -> bool {
        let Cast { op, from, to, source, result, of_load } = cast;
        let is_native =
            |bits: u64| self.machine.target.native_integers.iter().any(|native| u64::from(*native) == bits);
        let is_plain_int = |ty: Type| !ty.is_vector() && as_number(ty).is_int();
        let only_renames = keeps_its_registers(cast) && is_plain_int(from) == is_plain_int(to);
        let (from_bits, to_bits) = (from.element.bits(), to.element.bits());
        match op {
            Op::Bitcast if from.is_pointer() && !to.is_pointer() => {
                is_native(to_bits.into()) && to_bits >= from_bits
            }
            Op::Bitcast if to.is_pointer() && !from.is_pointer() => {
                is_native(from_bits.into()) && from_bits <= to_bits
            }
            Op::Bitcast => from == to || only_renames,
            Op::Trunc => {
                let drops_bits =
                    is_plain_int(source.ty) && is_plain_int(result.ty) && source.ty.bits() > result.ty.bits();
                (is_native(to.bits()) && !to.scalable) || drops_bits || only_renames
            }
            Op::ZExt
                if self.machine.has.long_mode && (source.ty, result.ty) == (Type::int(32), Type::int(64)) =>
            {
                true
            }
            Op::ZExt | Op::SExt => {
                let is_loadable = |ty: Type| {
                    (!ty.is_vector() || ty.scalable)
                        && ty.element.bits() <= 128
                        && ty.bits().is_power_of_two()
                };
                let has_load = op == Op::ZExt || from_bits > 1;
                of_load && has_load && source.parts == result.parts && is_loadable(from) && is_loadable(to)
            }
            _ => false,
        }
    }
}

fn keeps_its_registers(Cast { source, result, .. }: Cast) -> bool {
    source.parts == result.parts && source.ty.bits() == result.ty.bits()
}

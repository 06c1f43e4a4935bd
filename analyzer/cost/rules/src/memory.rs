//! Loads and stores: plain, masked, gathered and scattered.

use backlit_cost_format::{Element, Key, Kind, Op, Type, Variant};

use crate::elements::LANE_BITS;
use crate::shuffle::Class;
use crate::{Call, Cost, Legal, Operand, Predicate, Rules};

#[derive(Clone, Copy)]
struct Access {
    op: Op,
    ty: Type,
    /// In bytes.
    align: u64,
    /// One register's worth serves every part.
    uniform: bool,
}

impl Rules<'_> {
    pub(crate) fn load_instruction(&self, ty: Type, align: u64) -> Cost {
        match self.kind {
            Kind::Latency => {
                self.exact(Op::Load, ty).unwrap_or_else(|| self.fixed(4, "the generic latency of a load"))
            }
            _ => self.load(ty, align),
        }
    }

    pub(crate) fn store_instruction(&self, value: &Operand, indexed: bool) -> Cost {
        let Operand { ty, shape, .. } = *value;
        let legal = self.machine.legalize(ty).ty;
        // Integers are immediates. Other constants come from memory.
        let is_pooled =
            shape.constant && (legal.is_float() || (legal.is_vector() && is_accessed_in_pieces(ty)));
        let align = ty.bits().div_ceil(8).next_power_of_two();
        self.store(ty)
            + match self.is_throughput() {
                true if is_pooled => self.access(Access { op: Op::Load, ty, align, uniform: shape.uniform }),
                false if indexed => self.fixed(1, "an indexed address takes a second micro-op"),
                _ => Cost::FREE,
            }
    }

    pub(crate) fn load(&self, ty: Type, align: u64) -> Cost {
        self.access(Access { op: Op::Load, ty, align, uniform: false })
    }

    pub(crate) fn store(&self, ty: Type) -> Cost {
        self.access(Access { op: Op::Store, ty, align: 1, uniform: false })
    }

    fn access(&self, access: Access) -> Cost {
        let Access { op, ty, .. } = access;
        self.step(format_args!("{op} {ty}"), || {
            let legal = self.legal(ty);
            if let Some(cost) = self.tabled(op, &[Variant::Plain], ty, legal) {
                cost
            } else if !self.is_throughput() {
                self.fixed(1, "the generic cost")
            } else if ty.element == Element::Other {
                self.fixed(4, "the generic cost of an aggregate")
            } else if legal.ty.is_vector() && !ty.scalable && is_accessed_in_pieces(ty) {
                self.access_in_pieces(access, legal)
            } else {
                let accesses = self.repeat(legal.parts, "parts", || self.fixed(1, "one access"));
                let is_packed = legal.ty.is_vector() && ty.bits().next_multiple_of(8) < legal.ty.bits();
                accesses + if is_packed { self.scalars_of(op, ty) } else { Cost::FREE }
            }
        })
    }

    /// Covers the vector with the widest accesses that stay inside it, or inside its alignment for a load.
    fn access_in_pieces(&self, Access { op, ty, mut align, uniform }: Access, legal: Legal) -> Cost {
        let bits = u64::from(ty.element.bits());
        let per_lane = (LANE_BITS / bits) as u32;
        let mut bytes = legal.ty.bits().div_ceil(8);
        let (mut cost, mut done, mut left_in_lane) = (Cost::FREE, 0, 0);
        while done < ty.count() {
            let length = (8 * bytes / bits).max(1) as u32;
            if ty.count() - done < length && (op == Op::Store || align < bytes) && bytes > 1 {
                bytes /= 2;
                continue;
            }
            cost += self.step(format_args!("an access of {bytes} bytes"), || {
                Cost::from(1 + u32::from(bytes < 4 || (bytes == 32 && self.machine.has.slow_unaligned_32)))
            });
            if uniform {
                break;
            }
            let starts_register = done % legal.ty.count() == 0;
            let part = ty.resized(length.max(per_lane));
            if left_in_lane == 0 {
                left_in_lane = part.count();
                if !starts_register {
                    let index = done;
                    let class = if op == Op::Load {
                        Class::Insert { index, part }
                    } else {
                        Class::Extract { index, part }
                    };
                    cost += self.subvector(class, ty);
                }
            }
            if bytes <= 4 && !starts_register {
                let pieces = if length == 1 {
                    part
                } else {
                    part.of_ints(8 * bytes as u32).resized(part.count() / length)
                };
                let is_this = |index| index == done % per_lane / length;
                cost += if op == Op::Load {
                    self.build_some(pieces, &is_this)
                } else {
                    self.take_some(pieces, &is_this)
                };
            }
            left_in_lane = left_in_lane.saturating_sub(length);
            done += length;
            align = align.min(bytes);
        }
        cost
    }

    /// The moves between a vector and the scalars that are loaded or stored for it.
    fn scalars_of(&self, op: Op, ty: Type) -> Cost {
        if matches!(op, Op::Load | Op::MaskedLoad | Op::Gather) {
            self.build(ty)
        } else {
            self.take_apart(ty)
        }
    }

    fn branch(&self) -> Cost {
        self.fixed((!self.is_throughput()).into(), "a branch")
    }

    pub(crate) fn masked(&self, op: Op, ty: Type) -> Cost {
        self.step(format_args!("{op} {ty}"), || {
            if ty.scalable {
                return if op == Op::MaskedLoad { self.load(ty, 1) } else { self.store(ty) };
            }
            let (legal, mask) = (self.legal(ty), ty.of_ints(8));
            if let Some(cost) = (ty != legal.ty).then(|| self.exact(op, ty)).flatten() {
                return cost;
            }
            if ty.count() == 1
                && self.machine.has.conditional_faulting
                && ty.is_int()
                && matches!(ty.bits(), 16 | 32 | 64)
            {
                return self.repeat(legal.parts, "parts", || self.fixed(1, "cfcmov"));
            }
            // An element that legalisation changes has no masked instruction.
            let is_whole = legal.ty.is_vector() && legal.ty.element.bits() == ty.element.bits();
            let native =
                is_whole.then(|| self.entry_per_part(Key::cost(op, Variant::Plain, legal.ty), legal.parts));
            let Some(native) = native.flatten() else {
                let parts = self.machine.legalize(ty.one()).parts;
                let one = || {
                    self.compare(mask.one(), Predicate::Unknown)
                        + self.branch()
                        + self.repeat(parts, "parts", || self.fixed(1, "one access"))
                };
                return self.take_apart(mask)
                    + self.repeat(ty.count(), "elements", one)
                    + self.scalars_of(op, ty);
            };
            let padded = mask.resized(legal.part_count() * legal.ty.count());
            native
                + if padded == mask {
                    Cost::FREE
                } else {
                    self.subvector(Class::Insert { index: 0, part: mask }, padded)
                }
        })
    }

    pub(crate) fn gather_or_scatter(&self, op: Op, ty: Type, mask: &Operand, call: &Call) -> Cost {
        self.step(format_args!("{op} {ty}"), || {
            self.exact(op, ty).unwrap_or_else(|| match self.gathers_natively(op, ty) {
                true => self.native_gather(op, ty, call.narrow_offsets),
                false => self.element_by_element(op, ty, !mask.origin.is_constant()),
            })
        })
    }

    fn gathers_natively(&self, op: Op, ty: Type) -> bool {
        let has = &self.machine.has;
        let is_worthwhile = match ty.count() {
            1 => false,
            2 => !has.avx512,
            4 => !has.avx512 || has.avx512vl,
            _ => true,
        };
        let exists = match op {
            Op::Gather => (has.avx512 || (has.avx2 && has.fast_gather)) && !has.no_gather,
            _ => has.avx512 && !has.no_scatter,
        };
        exists && is_worthwhile && !ty.scalable && (ty.is_pointer() || matches!(ty.element.bits(), 32 | 64))
    }

    fn native_gather(&self, op: Op, ty: Type, narrow_offsets: bool) -> Cost {
        let is_narrow = narrow_offsets && self.machine.has.avx512 && ty.count() >= 16;
        let offsets = ty.of_ints(if is_narrow { 32 } else { self.machine.target.pointer_bits });
        let parts = self.legal(offsets).part_count().max(self.legal(ty).part_count());
        if parts > 1 && ty.count() > 1 {
            let part = ty.resized(ty.count() / parts);
            return self.repeat(parts, "parts", || {
                self.exact(op, part).unwrap_or_else(|| self.native_gather(op, part, narrow_offsets))
            });
        }
        if self.kind == Kind::CodeSize {
            return self.fixed(1, "one instruction");
        }
        self.fixed(2, "the instruction's overhead")
            + self.repeat(ty.count(), "elements", || self.scalar_access(op, ty))
    }

    fn scalar_access(&self, op: Op, ty: Type) -> Cost {
        if op == Op::Gather { self.load(ty.one(), 1) } else { self.store(ty.one()) }
    }

    /// The generic cost of a gather, a scatter or anything else that gives each element its own address.
    pub(crate) fn element_by_element(&self, op: Op, ty: Type, is_conditional: bool) -> Cost {
        let addresses = ty.of(Element::Pointer(self.machine.target.pointer_bits));
        let accesses = self.take_apart(addresses)
            + self.repeat(ty.count(), "elements", || self.scalar_access(op, ty))
            + self.scalars_of(op, ty);
        if !is_conditional {
            return accesses;
        }
        accesses + self.take_apart(ty.of_ints(1)) + self.repeat(ty.count(), "elements", || self.branch())
    }
}

/// Whether whole elements fill a lane.
fn is_accessed_in_pieces(ty: Type) -> bool {
    LANE_BITS.is_multiple_of(ty.element.bits().into())
}

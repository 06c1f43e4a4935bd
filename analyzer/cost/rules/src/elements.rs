//! Moving single elements into and out of vectors, and scalarisation, which moves many.

use std::collections::BTreeSet;

use backlit_cost_format::{Element, Key, Op, Type, Variant};

use crate::legalize::as_number;
use crate::shuffle::{Class, shuffled_as};
use crate::{Cost, Legal, Operand, Origin, Rules};

/// x86 moves single elements within the low 128 bits of a register only.
pub(crate) const LANE_BITS: u64 = 128;

/// Says which elements take part.
pub(crate) type Wanted<'a> = &'a dyn Fn(u32) -> bool;

const ALL: Wanted<'static> = &|_| true;

/// Where an element is within its register.
#[derive(Clone, Copy)]
struct Place {
    in_upper_lane: bool,
    first_in_lane: bool,
}

impl Place {
    fn of(index: u32, legal: Type) -> Self {
        let (index, per_lane) = (index % legal.count(), per_lane(legal));
        Self { in_upper_lane: index >= per_lane, first_in_lane: index.is_multiple_of(per_lane) }
    }
}

fn lane_count(legal: Type) -> u32 {
    (legal.bits() / LANE_BITS).max(1) as u32
}

fn per_lane(legal: Type) -> u32 {
    (legal.count() / lane_count(legal)).max(1)
}

impl Rules<'_> {
    pub(crate) fn extract(&self, ty: Type, index: Option<u32>) -> Cost {
        let Some(index) = index else {
            return self.step(format_args!("extractelement from {ty} through the stack"), || {
                self.store(ty) + self.load(ty.one(), 1)
            });
        };
        self.step(format_args!("extractelement {index} from {ty}"), || {
            if ty.element == Element::Int(1) && ty.count() > 1 {
                return self.fixed(1, "a bit of a movmsk");
            }
            let legal = self.legal(ty).ty;
            if !legal.is_vector() {
                return self.fixed(0, "each element has a register of its own");
            }
            let place = Place::of(index, legal);
            let lane =
                if place.in_upper_lane { self.fixed(1, "extracting its 128-bit lane") } else { Cost::FREE };
            lane + match place.first_in_lane {
                true if ty.is_float() => self.fixed(0, "it is already where scalars live"),
                true if ty.is_int() => self.fixed(1, "movd or movq"),
                _ => self.exact(Op::Extract, legal.one()).unwrap_or_else(|| {
                    self.fixed(1, "a shuffle to the first place") + self.change_register_file(ty)
                }),
            }
        })
    }

    /// `value` is `None` for a step of another operation, which may overwrite the whole vector.
    pub(crate) fn insert(&self, ty: Type, index: Option<u32>, into: Origin, value: Option<&Operand>) -> Cost {
        let Some(index) = index else {
            return self.step(format_args!("insertelement into {ty} through the stack"), || {
                self.store(ty)
                    + self.store(ty.one())
                    + self.load(ty, ty.bits().div_ceil(8).next_power_of_two())
            });
        };
        self.step(format_args!("insertelement {index} into {ty}"), || {
            let legal = self.legal(ty).ty;
            if !legal.is_vector() {
                return self.fixed(0, "each element has a register of its own");
            }
            let place = Place::of(index, legal);
            let lane = match place.in_upper_lane {
                true => self.fixed(2, "extracting its 128-bit lane and putting it back"),
                false => Cost::FREE,
            };
            let first = if place.first_in_lane { self.insert_first(ty, legal, into, value) } else { None };
            lane + first.or_else(|| self.exact(Op::Insert, legal.one())).unwrap_or_else(|| {
                let is_short = as_number(ty).element == legal.element && ty.bits() < LANE_BITS;
                let shuffled = if is_short { ty } else { Type::vector(ty.element, per_lane(legal)) };
                self.change_register_file(ty) + self.shuffle_into_place(shuffled)
            })
        })
    }

    fn insert_first(&self, ty: Type, legal: Type, into: Origin, value: Option<&Operand>) -> Option<Cost> {
        if ty.is_float() && (value.is_none() || into == Origin::Undefined) {
            return Some(self.fixed(0, "it is already where scalars live"));
        }
        Some(match value.filter(|_| into == Origin::Undefined) {
            Some(value) if value.origin.is_load() => self.fixed(0, "the load puts it there"),
            _ if self.inserts_directly(legal) => return None,
            Some(value) if value.origin.is_constant() && value.ty.is_int() => self.fixed(2, "mov and movd"),
            Some(_) => self.fixed(1, "movd or movq"),
            None if legal.element == Element::F32 => self.fixed(1, "movss"),
            None => return None,
        })
    }

    fn shuffle_into_place(&self, ty: Type) -> Cost {
        // A shuffle without an entry is costed as insertions, which would lead back here.
        let register = shuffled_as(self.machine.legalize(ty).ty);
        match self.peek(Key::cost(Op::TwoSources, Variant::Plain, register)) {
            Some(_) => self.permute(Op::TwoSources, ty),
            None => self.fixed(1, "a shuffle that has no entry"),
        }
    }

    fn inserts_directly(&self, legal: Type) -> bool {
        self.peek(Key::cost(Op::Insert, Variant::Plain, legal.one())).is_some()
    }

    fn change_register_file(&self, ty: Type) -> Cost {
        if ty.is_float() { Cost::FREE } else { self.fixed(1, "a move between integer and vector registers") }
    }

    /// Inserts or extracts elements one by one. Those in like places cost the same, so it asks once for each.
    pub(crate) fn move_singly(&self, op: Op, ty: Type, indices: impl Iterator<Item = u32>) -> Cost {
        if ty.scalable {
            return self.unsupported();
        }
        let legal = self.machine.legalize(ty).ty;
        let mut groups = [(0, 0); 4];
        for index in indices {
            let place = Place::of(index, legal);
            let (count, example) =
                &mut groups[2 * usize::from(place.in_upper_lane) + usize::from(!place.first_in_lane)];
            *example = if *count == 0 { index } else { *example };
            *count += 1;
        }
        let one = |index| match op {
            Op::Insert => self.insert(ty, Some(index), Origin::Other, None),
            _ => self.extract(ty, Some(index)),
        };
        groups
            .iter()
            .map(|(count, example)| self.repeat(*count, "elements like this", || one(*example)))
            .sum()
    }

    /// Makes a vector of scalars.
    pub(crate) fn build(&self, ty: Type) -> Cost {
        self.build_some(ty, ALL)
    }

    pub(crate) fn build_some(&self, ty: Type, wanted: Wanted<'_>) -> Cost {
        self.step(format_args!("building {ty} from scalars"), || {
            let legal = self.legal(ty);
            let indices = || (0..ty.count()).filter(|index| wanted(*index));
            if ty.scalable {
                self.unsupported()
            } else if !legal.ty.is_vector() {
                Cost::FREE
            } else if !self.inserts_directly(legal.ty) {
                let moves = if ty.is_int() { indices().count() as u32 } else { 0 };
                let unpacks = legal.ty.count().min(ty.count().next_power_of_two()) - 1;
                self.repeat(moves, "elements", || self.fixed(1, "movd or movq"))
                    + self.repeat(legal.parts, "parts", || self.fixed(unpacks, "a tree of unpacks"))
            } else if lane_count(legal.ty) == 1 {
                self.move_singly(Op::Insert, ty, indices())
            } else {
                self.lane_by_lane(Op::Insert, ty, legal, wanted)
            }
        })
    }

    /// Makes scalars of a vector.
    pub(crate) fn take_apart(&self, ty: Type) -> Cost {
        self.take_some(ty, ALL)
    }

    pub(crate) fn take_some(&self, ty: Type, wanted: Wanted<'_>) -> Cost {
        let has = &self.machine.has;
        if ty.element == Element::Int(1) && !has.avx512 && !ty.scalable {
            let masks = ty.count().div_ceil(if has.avx2 { 32 } else { 16 });
            return self.step(format_args!("taking {ty} apart with movmsk"), || masks.into());
        }
        self.extract_some(ty, wanted)
    }

    pub(crate) fn take_apart_and_rebuild(&self, ty: Type) -> Cost {
        self.extract_some(ty, ALL) + self.build(ty)
    }

    /// Takes apart each vector among `operands` once, but for constants, whose scalars are at hand.
    pub(crate) fn take_apart_each(&self, operands: &[Operand]) -> Cost {
        let mut seen = BTreeSet::new();
        let is_needed = |operand: &&Operand| {
            operand.ty.is_vector() && !operand.origin.is_constant() && seen.insert(operand.identity)
        };
        operands.iter().filter(is_needed).map(|operand| self.take_apart(operand.ty)).sum()
    }

    fn extract_some(&self, ty: Type, wanted: Wanted<'_>) -> Cost {
        self.step(format_args!("taking {ty} apart"), || {
            let legal = self.legal(ty);
            if lane_count(legal.ty) > 1 && legal.ty.is_vector() {
                return self.lane_by_lane(Op::Extract, ty, legal, wanted);
            }
            self.move_singly(Op::Extract, ty, (0..ty.count()).filter(|index| wanted(*index)))
        })
    }

    /// Moves elements in registers of several lanes, where each lane is moved just once.
    fn lane_by_lane(&self, op: Op, ty: Type, legal: Legal, wanted: Wanted<'_>) -> Cost {
        let (lanes, length) = (lane_count(legal.ty), per_lane(legal.ty));
        let part = ty.resized(length);
        let within = |lane: u32| {
            (0..length)
                .filter(move |index| lane * length + index < ty.count() && wanted(lane * length + index))
        };
        let is_touched = |lane: u32| within(lane).next().is_some();
        let mut cost = Cost::FREE;
        for lane in (0..lanes * legal.part_count()).filter(|lane| is_touched(*lane)) {
            let index = lane * length;
            if op == Op::Extract || within(lane).count() < length as usize {
                cost += self.subvector(Class::Extract { index, part }, ty);
            }
            cost += self.move_singly(op, part, within(lane));
            // A register whose lanes are all new starts from its first.
            let starts_register = lane % lanes == 0 && (lane..lane + lanes).all(is_touched);
            if op == Op::Insert && !starts_register {
                cost += self.subvector(Class::Insert { index, part }, ty);
            }
        }
        cost
    }
}

//! Shuffles, classified from their masks.

mod replicate;
mod split;
mod subvector;

use std::fmt;

use backlit_cost_format::{Element, Op, Type, Variant};

use crate::elements::LANE_BITS;
use crate::mask::Mask;
use crate::{Cost, Legal, Operand, Origin, Rules};

/// What a shuffle does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    /// One of the shuffle operations of the tables.
    Permute(Op),
    /// Takes the shorter vector `part` from `index`.
    Extract { index: u32, part: Type },
    /// Puts the shorter vector `part` at `index`.
    Insert { index: u32, part: Type },
}

#[derive(Clone, Copy)]
struct Shuffle<'a> {
    class: Class,
    source: Type,
    result: Type,
    /// Empty if only the class is known.
    mask: Mask<'a>,
    /// Empty for a step of another operation.
    operands: &'a [Operand],
}

impl<'a> Shuffle<'a> {
    fn new(class: Class, ty: Type, picks: &'a [i32]) -> Self {
        Self { class, source: ty, result: ty, mask: Mask { picks, width: ty.count() }, operands: &[] }
    }

    /// The most special class that the mask allows.
    fn refined_class(&self) -> Class {
        let (mask, part) = (self.mask, |length| self.source.resized(length));
        let is_general = matches!(self.class, Class::Permute(Op::OneSource | Op::TwoSources));
        if mask.picks.is_empty() || !is_general {
            return self.class;
        }
        if self.class == Class::Permute(Op::OneSource) || mask.defined().all(|(_, pick)| pick < mask.width) {
            return match mask.extracts() {
                _ if mask.reverses() => Class::Permute(Op::Reverse),
                _ if mask.broadcasts_first() || mask.broadcasts_any() => Class::Permute(Op::Broadcast),
                Some(index) => Class::Extract { index, part: part(mask.len()) },
                None => Class::Permute(Op::OneSource),
            };
        }
        match mask.inserts().filter(|_| mask.len() > 2) {
            Some((index, length)) if index + length <= mask.width => {
                Class::Insert { index, part: part(length) }
            }
            Some(_) => self.class,
            None if mask.blends() => Class::Permute(Op::Blend),
            None if mask.transposes() => Class::Permute(Op::Transpose),
            None if mask.splices() => Class::Permute(Op::Splice),
            None => self.class,
        }
    }

    /// The elements in a 128-bit lane, if the mask keeps each element in its own.
    fn in_lane_length(&self, legal: Legal) -> Option<u32> {
        let Self { source, mask, .. } = *self;
        let lanes = (source.bits() / LANE_BITS) as u32;
        let has_lanes = !source.is_pointer()
            && source.bits() % LANE_BITS == 0
            && source.element.bits() == legal.ty.element.bits()
            && mask.keeps_length()
            && mask.len().is_multiple_of(lanes);
        has_lanes.then(|| mask.len() / lanes).filter(|per_lane| mask.stays_in_lanes(*per_lane))
    }
}

impl fmt::Display for Shuffle<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.class {
            Class::Permute(op) => write!(f, "{op} {}", self.source),
            Class::Extract { index, part } => write!(f, "extracting {part} from {} at {index}", self.source),
            Class::Insert { index, part } => write!(f, "inserting {part} into {} at {index}", self.result),
        }
    }
}

impl Rules<'_> {
    /// The worst shuffle of a class.
    pub(crate) fn permute(&self, op: Op, ty: Type) -> Cost {
        self.shuffle(Shuffle::new(Class::Permute(op), ty, &[]))
    }

    /// Takes a shorter vector out of `ty`, or puts one in.
    pub(crate) fn subvector(&self, class: Class, ty: Type) -> Cost {
        self.shuffle(Shuffle::new(class, ty, &[]))
    }

    pub(crate) fn shuffle_instruction(&self, operands: &[Operand; 2], picks: &[i32]) -> Cost {
        let source = operands[0].ty;
        let mask = Mask { picks, width: source.count() };
        let only_pads =
            mask.len() >= mask.width && mask.copies() && mask.defined().all(|(at, _)| at < mask.width);
        if mask.defined().next().is_none() || (only_pads && !source.scalable) {
            return self.fixed(0, "no element moves");
        }
        let result = source.resized(mask.len());
        let of_class = |class| self.shuffle(Shuffle { class, source, result, mask, operands });
        let inserted =
            || mask.inserts().map(|(index, length)| Class::Insert { index, part: source.resized(length) });
        if mask.keeps_length() {
            return of_class(match () {
                () if mask.reverses() => Class::Permute(Op::Reverse),
                () if mask.transposes() => Class::Permute(Op::Transpose),
                () if mask.broadcasts_first() => Class::Permute(Op::Broadcast),
                () if mask.has_one_source() => Class::Permute(Op::OneSource),
                () => inserted().unwrap_or(Class::Permute(match () {
                    () if mask.blends() => Op::Blend,
                    () if mask.splices() => Op::Splice,
                    () => Op::TwoSources,
                })),
            });
        }
        if source.scalable {
            return self.unsupported();
        }
        if let Some(class) =
            mask.extracts().map(|index| Class::Extract { index, part: result }).or_else(inserted)
        {
            return of_class(class);
        }
        if let Some(times) = mask.replicates() {
            return self
                .replicate(source, times, &|index| picks.get(index as usize).is_some_and(|pick| *pick >= 0));
        }
        self.shuffle_at_greater_length(operands, mask)
    }

    /// Pads the sources or the mask, whichever is shorter, and drops the result's padding afterwards.
    fn shuffle_at_greater_length(&self, operands: &[Operand; 2], mask: Mask<'_>) -> Cost {
        let ty = operands[0].ty.resized(mask.len().max(mask.width));
        let padding = (ty.count() - mask.width) as i32;
        let moved =
            mask.picks.iter().map(|pick| if *pick >= mask.width as i32 { pick + padding } else { *pick });
        let mut picks: Vec<_> = moved.collect();
        picks.resize(ty.count() as usize, -1);
        let op = if operands[1].origin == Origin::Undefined { Op::OneSource } else { Op::TwoSources };
        let cost = self.shuffle(Shuffle { operands, ..Shuffle::new(Class::Permute(op), ty, &picks) });
        if padding > 0 {
            return cost;
        }
        let (start, part): (Vec<_>, _) = ((0..mask.len() as i32).collect(), ty.resized(mask.len()));
        cost + self.shuffle(Shuffle::new(Class::Extract { index: 0, part }, ty, &start))
    }

    fn shuffle(&self, mut shuffle: Shuffle<'_>) -> Cost {
        shuffle.class = shuffle.refined_class();
        self.step(format_args!("{shuffle}"), || {
            let Shuffle { source, operands, .. } = shuffle;
            if !operands.is_empty() && operands.iter().all(|operand| operand.origin.is_constant()) {
                return self.fixed(0, "the result is a constant");
            }
            if source.scalable {
                return self.unsupported();
            }
            let mut legal = self.legal(source);
            legal.ty = shuffled_as(legal.ty);
            let op = match self.without_subvectors(&shuffle, legal) {
                Ok(op) => op,
                Err(cost) => return cost,
            };
            if op == Op::Broadcast {
                if self.broadcasts_while_loading(operands, legal.ty) {
                    return self.fixed(0, "the load broadcasts it");
                }
                // Every part is a copy of the first.
                legal.parts = Cost::ONE;
            }
            let shuffle = Shuffle { class: Class::Permute(op), ..shuffle };
            let own = (!self.machine.is_legal(source)).then(|| self.exact(general(op), source)).flatten();
            own.or_else(|| match legal.parts {
                Cost::ONE => self.shuffle_one_register(op, &shuffle, legal),
                _ => self.shuffle_split(&shuffle, legal),
            })
            .unwrap_or_else(|| self.shuffle_singly(&shuffle))
        })
    }

    fn broadcasts_while_loading(&self, operands: &[Operand], legal: Type) -> bool {
        let has = &self.machine.has;
        let has_vbroadcast = has.avx2 || (has.avx && legal.element.bits() >= 32);
        let has_movddup = has.sse3 && legal == Type::vector(Element::F64, 2);
        (has_vbroadcast && operands.first().is_some_and(|first| first.origin == Origin::OwnLoad))
            || (has_movddup && operands.iter().any(|operand| operand.origin.is_load()))
    }

    fn shuffle_one_register(&self, op: Op, shuffle: &Shuffle<'_>, legal: Legal) -> Option<Cost> {
        let mask = shuffle.mask;
        let in_lane = shuffle.in_lane_length(legal).is_some();
        if in_lane && mask.defined().count() == 1 {
            return Some(self.fixed(1, "one element moves within its lane"));
        }
        let same_source = |pair: &[i32]| pair[0] < 0 || pair[1] < 0 || pair[0] & 4 == pair[1] & 4;
        let is_shufps = legal.ty == Type::vector(Element::F32, 4)
            && mask.len() == 4
            && mask.picks.chunks(2).all(same_source);
        if is_shufps && matches!(op, Op::Blend | Op::Splice | Op::TwoSources) && !self.machine.has.avx512 {
            return Some(self.fixed(1, "one shufps"));
        }
        let variants: &[_] = if in_lane { &[Variant::InLane, Variant::Plain] } else { &[Variant::Plain] };
        let special = (op != general(op)).then(|| self.exact(op, legal.ty)).flatten();
        special.or_else(|| self.tabled(general(op), variants, legal.ty, legal))
    }

    /// The generic cost: every element is extracted and inserted.
    fn shuffle_singly(&self, shuffle: &Shuffle<'_>) -> Cost {
        let Shuffle { source, result, .. } = *shuffle;
        let run =
            |op, ty, start: u32, length: u32| self.move_singly(op, ty, start..start.saturating_add(length));
        let whole = |op, ty: Type| run(op, ty, 0, ty.count());
        let class = match shuffle.class {
            Class::Permute(op) => Shuffle { class: Class::Permute(general(op)), ..*shuffle }.refined_class(),
            class => class,
        };
        match class {
            Class::Permute(Op::Broadcast) => run(Op::Extract, source, 0, 1) + whole(Op::Insert, source),
            Class::Permute(_) => whole(Op::Extract, source) + whole(Op::Insert, source),
            Class::Extract { index, part } => {
                run(Op::Extract, source, index, part.count()) + whole(Op::Insert, part)
            }
            Class::Insert { index, part } => {
                whole(Op::Extract, part) + run(Op::Insert, result, index, part.count())
            }
        }
    }
}

/// A transposition that has no entry of its own is any shuffle of two sources.
fn general(op: Op) -> Op {
    if op == Op::Transpose { Op::TwoSources } else { op }
}

/// Both sorts of 16-bit float share their entries.
pub(crate) fn shuffled_as(legal: Type) -> Type {
    if legal.element == Element::Bf16 { legal.of(Element::F16) } else { legal }
}

//! Extracting and inserting shorter vectors, which is cheap where they line up with registers.

use backlit_cost_format::{Element, Op, Type};

use super::{Class, Shuffle};
use crate::{Cost, Legal, Rules};

impl Rules<'_> {
    /// The permutation that a shuffle amounts to, or as the error its whole cost.
    pub(super) fn without_subvectors(&self, shuffle: &Shuffle<'_>, legal: Legal) -> Result<Op, Cost> {
        match shuffle.class {
            Class::Permute(op) => Ok(op),
            _ if !legal.ty.is_vector() => Err(self.shuffle_singly(shuffle)),
            Class::Extract { index, part } => {
                self.aligned_extraction(shuffle.source, legal.ty, index, part).map_or(Ok(Op::OneSource), Err)
            }
            Class::Insert { index, part } => {
                let op = if index == 0 && legal.parts == Cost::ONE { Op::Blend } else { Op::TwoSources };
                self.aligned_insertion(shuffle.result, legal, index, part).map_or(Ok(op), Err)
            }
        }
    }

    fn aligned_extraction(&self, source: Type, register: Type, index: u32, part: Type) -> Option<Cost> {
        if index.is_multiple_of(register.count()) {
            return Some(self.fixed(0, "it starts a register"));
        }
        let piece = self.legal(part);
        let length = piece.ty.is_vector().then_some(piece.ty.count())?;
        if index.is_multiple_of(length) && register.count().is_multiple_of(length) {
            return Some(self.repeat(piece.parts, "parts", || self.fixed(1, "extracting whole lanes")));
        }
        let is_aligned_in_lane = length > part.count()
            && index.is_multiple_of(part.count())
            && length.is_multiple_of(part.count());
        let keeps_elements =
            register.element == piece.ty.element && register.element.bits() == source.element.bits();
        (is_aligned_in_lane && keeps_elements && !source.is_pointer()).then(|| {
            let lane = Class::Extract {
                index: index % register.count() / length * length,
                part: source.resized(length),
            };
            self.subvector(lane, source.resized(register.count()))
                + match part.bits() >= 32 || self.machine.has.ssse3 {
                    true => self.fixed(1, "pshufd or pshufb"),
                    false => self.fixed(2, "pshufhw and pshufd"),
                }
        })
    }

    fn aligned_insertion(&self, result: Type, source: Legal, index: u32, part: Type) -> Option<Cost> {
        let (register, piece) = (self.machine.legalize(result).ty, self.legal(part));
        let length = piece.ty.count();
        if piece.ty.is_vector() && index.is_multiple_of(length) && register.count().is_multiple_of(length) {
            return Some(match register.count() == length && part.count().is_multiple_of(length) {
                true => self.fixed(0, "it replaces whole registers"),
                false => self.repeat(piece.parts, "parts", || self.fixed(1, "inserting whole lanes")),
            });
        }
        let is_one = |legal: Legal, ty| legal.parts == Cost::ONE && legal.ty == ty;
        let is_one_float =
            is_one(source, Type::vector(Element::F32, 4)) && is_one(piece, Type::scalar(Element::F32));
        (is_one_float && (index == 0 || self.machine.has.sse41)).then(|| self.fixed(1, "movss or insertps"))
    }
}

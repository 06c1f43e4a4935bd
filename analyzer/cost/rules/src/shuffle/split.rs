//! Shuffles of vectors that take several registers.

use backlit_cost_format::{Op, Type};

use super::{Class, Shuffle};
use crate::{Cost, Legal, Rules};

/// For each place of a result register, the element that one source register supplies.
type Share = Vec<i32>;

impl Rules<'_> {
    /// `None` if legalisation does more than cut the vector up.
    pub(super) fn shuffle_split(&self, shuffle: &Shuffle<'_>, legal: Legal) -> Option<Cost> {
        let Shuffle { source, mask, .. } = *shuffle;
        if !legal.splits(source) || source.is_pointer() || legal.ty.element.bits() != source.element.bits() {
            return None;
        }
        let register = source.resized(legal.ty.count());
        let sources = source.bits().div_ceil(8).div_ceil(legal.ty.bits().div_ceil(8)) as u32;
        if mask.picks.is_empty() {
            let merges = legal.parts * (sources - 1).into();
            return Some(
                self.repeat(merges, "merges of two registers", || self.permute(Op::TwoSources, register)),
            );
        }
        // Like LLVM, read the mask as if both sources were padded to the result's registers.
        let registers = sources.max(self.machine.legalize(source.resized(mask.len())).part_count());
        let (length, limit) = (register.count() as i32, 2 * registers as i32);
        let mut shares: Vec<(i32, Share)> = Vec::new();
        let mut cost = Cost::FREE;
        for picks in mask.picks.chunks(length as usize) {
            for (at, pick) in
                picks.iter().enumerate().filter(|(_, pick)| **pick >= 0 && **pick / length < limit)
            {
                let place = shares.binary_search_by_key(&(pick / length), |(from, _)| *from).unwrap_or_else(
                    |place| {
                        shares.insert(place, (pick / length, vec![-1; length as usize]));
                        place
                    },
                );
                shares[place].1[at] = pick % length;
            }
            cost += self.fill_register(register, shares.drain(..).map(|(_, share)| share).collect());
        }
        Some(cost)
    }

    /// Merges the shares in pairs, round after round. An odd one out joins the last pair.
    fn fill_register(&self, register: Type, mut shares: Vec<Share>) -> Cost {
        if let [share] = &shares[..] {
            let shuffle = Shuffle::new(Class::Permute(Op::OneSource), register, share);
            return if shuffle.mask.copies() { Cost::FREE } else { self.shuffle(shuffle) };
        }
        let mut cost = Cost::FREE;
        while shares.len() > 1 {
            let mut rest = std::mem::take(&mut shares).into_iter();
            while let Some(mut first) = rest.next() {
                match (rest.next(), shares.last_mut()) {
                    (Some(second), _) => {
                        cost += self.merge(register, &mut first, &second);
                        shares.push(first);
                    }
                    (None, Some(last)) => cost += self.merge(register, last, &first),
                    (None, None) => {}
                }
            }
        }
        cost
    }

    /// Afterwards `first` stands for the merged register, which has its elements in place.
    fn merge(&self, register: Type, first: &mut Share, second: &Share) -> Cost {
        for (pick, other) in first.iter_mut().zip(second).filter(|(_, other)| **other >= 0) {
            *pick = other + register.count() as i32;
        }
        let cost = self.shuffle(Shuffle::new(Class::Permute(Op::TwoSources), register, first));
        for (at, pick) in first.iter_mut().enumerate().filter(|(_, pick)| **pick >= 0) {
            *pick = at as i32;
        }
        cost
    }
}

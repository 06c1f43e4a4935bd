//! Shuffles that repeat each element, as in `<0, 0, 1, 1>`.

use backlit_cost_format::{Op, Type};

use crate::elements::Wanted;
use crate::{Cost, Rules};

impl Rules<'_> {
    pub(super) fn replicate(&self, source: Type, times: u32, wanted: Wanted<'_>) -> Cost {
        self.step(format_args!("repeating each element of {source} {times} times"), || {
            let source = source.of_ints(source.element.bits());
            let result = source.resized(source.count() * times);
            let any_wanted = |group: u32, length: u32| (group * length..(group + 1) * length).any(wanted);
            let stays_vector = |bits: &u32| {
                let types = [source, result, source.of_ints(*bits), result.of_ints(*bits)];
                types.iter().all(|ty| self.machine.legalize(*ty).ty.is_vector())
            };
            match self.permutable_bits(source.element.bits()).filter(stays_vector) {
                None => {
                    self.take_some(source, &|index| any_wanted(index, times))
                        + self.build_some(result, wanted)
                }
                Some(bits) if bits != source.element.bits() => {
                    self.cast(Op::SExt, source, source.of_ints(bits))
                        + self.replicate(source.of_ints(bits), times, wanted)
                        + self.cast(Op::Trunc, result.of_ints(bits), result)
                }
                Some(_) => {
                    let length = self.legal(result).ty.count();
                    let needed =
                        (0..result.count().div_ceil(length)).filter(|register| any_wanted(*register, length));
                    self.repeat(needed.count() as u32, "registers", || {
                        self.permute(Op::OneSource, result.resized(length))
                    })
                }
            }
        })
    }

    /// The narrowest elements, of at least `bits`, that one instruction permutes across lanes.
    fn permutable_bits(&self, bits: u32) -> Option<u32> {
        let has = &self.machine.has;
        match bits {
            _ if !has.avx512 => None,
            1 | 8 if has.avx512vbmi => Some(8),
            1 | 16 if has.avx512bw => Some(16),
            1 | 8 | 16 | 32 => Some(32),
            64 => Some(64),
            _ => None,
        }
    }
}

//! Type legalisation: how any type comes to fit in registers.

use backlit_cost_format::{Element, Type};

use crate::{Cost, Machine, Rules};

/// What a type becomes in registers.
#[derive(Clone, Copy, Debug)]
pub struct Legal {
    /// The type of each register.
    pub ty: Type,
    /// How many there are. It is invalid for a scalable vector.
    pub parts: Cost,
}

impl Legal {
    pub(crate) fn part_count(self) -> u32 {
        self.parts.number().and_then(|parts| parts.try_into().ok()).unwrap_or(1)
    }

    /// Whether `original` was cut into several shorter vectors.
    pub(crate) fn splits(self, original: Type) -> bool {
        self.parts != Cost::ONE && self.ty.is_vector() && self.ty.count() < original.count()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Action {
    Promote,
    Expand,
    Soften,
    Widen,
    Split,
    Scalarize,
}

impl Machine {
    /// The registers that hold a value of this type.
    pub fn legalize(&self, ty: Type) -> Legal {
        self.legalize_in_steps(ty, |_, _| {})
    }

    fn legalize_in_steps(&self, ty: Type, mut observe: impl FnMut(Action, Type)) -> Legal {
        let mut legal = Legal { ty: as_number(ty), parts: Cost::ONE };
        if ty.scalable {
            return Legal { ty: legal.ty.resized(1), parts: Cost::INVALID };
        }
        while let Some((action, next)) = self.next_step(legal.ty) {
            observe(action, next);
            legal.ty = next;
            if matches!(action, Action::Split | Action::Expand) {
                legal.parts += legal.parts;
            }
        }
        legal
    }

    pub(crate) fn starts_by_splitting(&self, ty: Type) -> bool {
        matches!(self.next_step(as_number(ty)), Some((Action::Split, _)))
    }

    fn next_step(&self, ty: Type) -> Option<(Action, Type)> {
        match ty.is_vector() {
            _ if self.is_legal(ty) => None,
            true => Some(self.vector_step(ty)),
            false => scalar_step(ty.element),
        }
    }

    fn vector_step(&self, ty: Type) -> (Action, Type) {
        let (count, bits) = (ty.count(), ty.element.bits());
        if count == 1 {
            return (Action::Scalarize, ty.one());
        }
        if !count.is_power_of_two() {
            return (Action::Widen, ty.resized(count.next_power_of_two()));
        }
        let split = (Action::Split, ty.resized(count / 2));
        // Long masks stay in mask registers, and halves that cannot be converted together are taken singly.
        if (bits == 1 && self.has.avx512) || (ty.element == Element::F16 && !self.has.f16c) {
            return split;
        }
        // LLVM has a type of its own for these 64 half-bytes, and so never tries to promote them.
        if ty.is_int() && (bits, count) != (4, 64) && !matches!(bits, 8 | 16 | 32 | 64) {
            let mut wider =
                [8, 16, 32, 64].into_iter().filter(|wider| *wider > bits).map(|bits| ty.of_ints(bits));
            return wider.find(|wider| self.is_legal(*wider)).map_or(split, |wider| (Action::Promote, wider));
        }
        let mut longer =
            [4, 8, 16, 32, 64].into_iter().filter(|longer| *longer > count).map(|count| ty.resized(count));
        longer.find(|longer| self.is_legal(*longer)).map_or(split, |longer| (Action::Widen, longer))
    }
}

fn scalar_step(element: Element) -> Option<(Action, Type)> {
    Some(match element {
        // Every x86 has these, so a model without them still ends here.
        Element::Int(8 | 16 | 32) | Element::Pointer(_) | Element::Other => return None,
        Element::Int(bits) if bits > 32 && bits.is_power_of_two() => (Action::Expand, Type::int(bits / 2)),
        Element::Int(bits) => (Action::Promote, Type::int(bits.next_power_of_two().max(8))),
        Element::F16 | Element::Bf16 => (Action::Promote, Type::scalar(Element::F32)),
        // LLVM counts one part for each of these two.
        Element::PpcF128 => (Action::Soften, Type::scalar(Element::F64)),
        Element::F80 => (Action::Soften, Type::int(32)),
        float => (Action::Soften, Type::int(float.bits())),
    })
}

/// Pointers live in registers as integers.
pub(crate) fn as_number(ty: Type) -> Type {
    if ty.is_pointer() { ty.of_ints(ty.element.bits()) } else { ty }
}

impl Rules<'_> {
    /// Legalises a type, and says how.
    pub(crate) fn legal(&self, ty: Type) -> Legal {
        if self.open_steps.is_none() {
            return self.machine.legalize(ty);
        }
        let mut steps = Vec::new();
        let legal = self.machine.legalize_in_steps(ty, |action, next| {
            let verb =
                ["promoted", "expanded", "softened", "widened", "split", "scalarised"][action as usize];
            steps.push(format!("{verb} to {next}"));
        });
        if !steps.is_empty() {
            self.remark(format_args!("{ty} is {}: {} x {}", steps.join(", "), legal.parts, legal.ty));
        }
        legal
    }
}

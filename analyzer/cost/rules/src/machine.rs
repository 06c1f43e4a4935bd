//! One x86 target, as the rules see it.

use std::cell::RefCell;
use std::collections::BTreeSet;

use backlit_cost_format::{Element, Entry, Features, Key, Kind, Processors, Table, Type};

/// A choice of CPU, features and data layout.
#[derive(Clone, Debug)]
pub struct Target {
    /// The features, with `64bit-mode` and `zmm` where they hold.
    pub features: Features,
    /// The CPU, as [`Processors::representative`] gives it.
    pub cpu: Option<usize>,
    /// The size of a pointer in the default address space.
    pub pointer_bits: u32,
    /// The widths of integer that the data layout calls native.
    pub native_integers: Vec<u32>,
}

impl Target {
    /// A target with the usual data layout of its mode.
    pub fn usual(processors: &Processors, features: Features, cpu: Option<usize>) -> Self {
        let pointer_bits = if processors.has(&features, "64bit-mode") { 64 } else { 32 };
        let native_integers = [8, 16, 32, 64].into_iter().filter(|bits| *bits <= pointer_bits).collect();
        Self { features, cpu, pointer_bits, native_integers }
    }
}

macro_rules! features {
    ($($field:ident = $name:literal,)*) => {
        /// The features that a rule asks about. All others act through the tables.
        pub(crate) struct Has { $(pub(crate) $field: bool,)* }

        impl Has {
            fn new(processors: &Processors, features: &Features) -> Self {
                Self { $($field: processors.has(features, $name),)* }
            }
        }
    };
}

features! {
    sse3 = "sse3", ssse3 = "ssse3", sse41 = "sse4.1", avx = "avx", avx2 = "avx2", f16c = "f16c",
    xop = "xop", avx512 = "avx512f", avx512bw = "avx512bw", avx512vl = "avx512vl", avx512vbmi = "avx512vbmi",
    movbe = "movbe", conditional_faulting = "cf", long_mode = "64bit-mode",
    fast_movbe = "fast-movbe", fast_gather = "fast-gather", no_gather = "prefer-no-gather",
    no_scatter = "prefer-no-scatter", slow_pmaddwd = "slow-pmaddwd", slow_unaligned_32 = "slow-unaligned-mem-32",
    silvermont = "use-slm-arith-costs",
}

/// What some x86 holds in a register, alone or in a vector.
pub const REGISTER_ELEMENTS: [Element; 11] = {
    use Element::*;
    [Int(1), Int(8), Int(16), Int(32), Int(64), F16, Bf16, F32, F64, F80, F128]
};

/// A target with its legal types worked out.
pub struct Machine {
    /// What it was made from.
    pub target: Target,
    pub(crate) has: Has,
    /// For each of `REGISTER_ELEMENTS`, the legal vector lengths as a union of powers of two,
    /// doubled so that bit 0 can stand for the scalar.
    lengths: [u32; REGISTER_ELEMENTS.len()],
    /// What the rules have asked the tables for, while someone wants to know.
    lookups: Option<RefCell<BTreeSet<(Key, Kind)>>>,
}

impl Machine {
    /// Looks up the target's legal types in `tables`.
    pub fn new(processors: &Processors, tables: &[&Table], target: Target) -> Self {
        let has = Has::new(processors, &target.features);
        let mut machine = Self { target, has, lengths: Default::default(), lookups: None };
        for ty in Self::possible_registers() {
            let found = Key::register(ty).and_then(|key| machine.find(tables, key, Kind::Throughput));
            if let (Some((_, entry)), Some(row)) = (found, row(ty.element)) {
                machine.lengths[row] |= u32::from(entry.figures[0].0) * length_bit(ty);
            }
        }
        machine
    }

    /// Every type that some x86 could hold in a register.
    pub fn possible_registers() -> impl Iterator<Item = Type> {
        let lengths = |element| [0, 1, 2, 4, 8, 16, 32, 64].map(|length| Type::vector(element, length));
        let fits =
            |ty: &Type| !ty.is_vector() || ty.element.bits() == 1 || matches!(ty.bits(), 128 | 256 | 512);
        REGISTER_ELEMENTS.into_iter().flat_map(lengths).filter(fits)
    }

    /// Whether a register holds this type.
    pub fn is_legal(&self, ty: Type) -> bool {
        let plausible = !ty.scalable && ty.count().is_power_of_two() && ty.count() <= 64;
        plausible && row(ty.element).is_some_and(|row| self.lengths[row] & length_bit(ty) != 0)
    }

    /// The entry that decides one figure of `key`, from the first table that has one.
    #[inline]
    pub fn find<'a>(&'a self, tables: &[&'a Table], key: Key, kind: Kind) -> Option<(&'a Table, &'a Entry)> {
        if let Some(lookups) = &self.lookups {
            lookups.borrow_mut().insert((key, kind));
        }
        let Target { features, cpu, .. } = &self.target;
        tables.iter().find_map(|table| Some((*table, table.candidates(key, kind, features, *cpu).next()?)))
    }

    /// Makes it keep track of what is looked up, found or not.
    #[must_use]
    pub fn recording(self) -> Self {
        Self { lookups: Some(RefCell::default()), ..self }
    }

    /// The lookups since the last call.
    pub fn take_lookups(&self) -> BTreeSet<(Key, Kind)> {
        self.lookups.as_ref().map(RefCell::take).unwrap_or_default()
    }
}

fn row(element: Element) -> Option<usize> {
    use Element::*;
    Some(match element {
        Int(1) => 0,
        Int(bits @ (8 | 16 | 32 | 64)) => bits.ilog2() as usize - 2,
        F16 => 5,
        Bf16 => 6,
        F32 => 7,
        F64 => 8,
        F80 => 9,
        F128 => 10,
        _ => return None,
    })
}

fn length_bit(ty: Type) -> u32 {
    if ty.is_vector() { 2 * ty.count() } else { 1 }
}

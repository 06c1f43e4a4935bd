//! The data layout: sizes, alignments and offsets.

use std::cell::RefCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{MOST_NESTING, Type, TypeId, Types};

/// What LLVM assumes where a layout string is silent.
const DEFAULTS: &str =
    "i1:8-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-a:0:64-p:64:64";

#[derive(Default)]
pub(crate) struct Layout {
    /// Such as `(b'i', 64)` with `[32, 64]`. A letter that takes no subject has 0.
    specifications: BTreeMap<(u8, u32), Vec<u32>>,
    measured: RefCell<FxHashMap<TypeId, Extent>>,
    /// Where the fields of each structure that has been measured start.
    offsets: RefCell<FxHashMap<TypeId, Vec<u64>>>,
}

/// In bytes. The size includes the padding up to the next element of an array.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub(crate) size: u64,
    pub(crate) align: u64,
    pub(crate) preferred_align: u64,
}

impl Layout {
    /// The error is the part that is malformed.
    pub(super) fn parse(text: &str) -> Result<Self, &str> {
        let mut layout = Self::default();
        for part in DEFAULTS.split('-').chain(text.split('-')) {
            let Some(letter @ (b'i' | b'f' | b'v' | b'a' | b'p' | b'n' | b'A' | b'G' | b'P')) =
                part.bytes().next()
            else {
                continue;
            };
            if part.starts_with("ni") {
                continue;
            }
            let number = |digits: &str| {
                if digits.is_empty() { Ok(0) } else { digits.parse::<u32>().map_err(|_| part) }
            };
            let mut numbers = part
                .trim_start_matches(char::is_alphabetic)
                .split(':')
                .map(number)
                .collect::<Result<Vec<_>, _>>()?;
            let has_subject = !matches!(letter, b'A' | b'G' | b'P' | b'n');
            let subject = if has_subject { numbers.remove(0) } else { 0 };
            let is_valid = match letter {
                b'p' => numbers.len() >= 2 && (1..1 << 24).contains(&numbers[0]),
                _ => !numbers.is_empty(),
            };
            layout.specifications.insert((letter, subject), is_valid.then_some(numbers).ok_or(part)?);
        }
        Ok(layout)
    }

    /// The layout that opt gives a module that has none.
    pub(super) fn default_text(triple: &str) -> String {
        let has = |words: &[&str]| words.iter().any(|word| triple.contains(word));
        let rest = match () {
            () if has(&["x32"]) => "p:32:32-i64:64-f80:128-n8:16:32:64",
            () if has(&["x86_64", "amd64"]) => "i64:64-f80:128-n8:16:32:64",
            () if has(&["mingw", "cygwin", "windows-gnu"]) => "p:32:32-i64:64-f80:32-n8:16:32-a:0:32",
            () if has(&["win32", "windows"]) => "p:32:32-i64:64-f80:128-n8:16:32-a:0:32",
            () if has(&["darwin", "macos", "ios"]) => "p:32:32-f64:32:64-f80:128-n8:16:32",
            () => "p:32:32-f64:32:64-f80:32-n8:16:32",
        };
        format!("p270:32:32-p271:32:32-p272:64:64-i128:128-{rest}")
    }

    fn find(&self, letter: u8, subject: u32) -> Option<&[u32]> {
        self.specifications.get(&(letter, subject)).map(Vec::as_slice)
    }

    fn pointer(&self, space: u32) -> &[u32] {
        self.find(b'p', space).or_else(|| self.find(b'p', 0)).unwrap_or(&[64, 64])
    }

    pub(crate) fn pointer_bits(&self, space: u32) -> u32 {
        self.pointer(space)[0]
    }

    pub(crate) fn native_integers(&self) -> Vec<u32> {
        self.find(b'n', 0).unwrap_or_default().to_vec()
    }

    /// That of the stack (`A`), of globals (`G`) or of functions (`P`).
    pub(super) fn address_space(&self, letter: u8) -> u32 {
        self.find(letter, 0).map_or(0, |numbers| numbers[0])
    }

    /// `None` for a type that has no size, or that nests too deep to measure.
    pub(crate) fn extent(&self, types: &Types, ty: TypeId) -> Option<Extent> {
        self.extent_within(types, ty, MOST_NESTING)
    }

    /// Where a field of a structure starts.
    pub(crate) fn offset(&self, types: &Types, structure: TypeId, field: usize) -> Option<u64> {
        self.extent(types, structure)?;
        self.offsets.borrow().get(&structure)?.get(field).copied()
    }

    fn extent_within(&self, types: &Types, ty: TypeId, depth: u32) -> Option<Extent> {
        if let Some(known) = self.measured.borrow().get(&ty) {
            return Some(*known);
        }
        let extent = self.measure(types, ty, depth.checked_sub(1)?)?;
        self.measured.borrow_mut().insert(ty, extent);
        Some(extent)
    }

    fn measure(&self, types: &Types, ty: TypeId, depth: u32) -> Option<Extent> {
        let bits = self.primitive_bits(types, ty).unwrap_or(0);
        let natural = bits.div_ceil(8).next_power_of_two();
        let aligned = |size: u64, alignments: Option<&[u32]>, least: u64| {
            let bytes = |bits: &u32| u64::from(bits / 8).max(least);
            let align = alignments.and_then(<[u32]>::first).map_or(natural, bytes);
            let preferred_align = alignments.and_then(|all| all.get(1)).map_or(align, bytes);
            Some(Extent { size: size.checked_next_multiple_of(align)?, align, preferred_align })
        };
        let exact = |letter| self.find(letter, bits.try_into().ok()?);
        match types.body(ty) {
            Type::Int(width) => {
                let from = |least| self.specifications.range((b'i', least)..=(b'i', u32::MAX));
                let (_, nearest) = from(*width).next().or_else(|| from(0).next_back())?;
                aligned(bits.div_ceil(8), Some(nearest), 1)
            }
            Type::Float(_) => aligned(bits.div_ceil(8), exact(b'f'), 1),
            Type::Vector { .. } => aligned(bits.div_ceil(8), exact(b'v'), 1),
            Type::Pointer(space) => aligned(bits.div_ceil(8), Some(&self.pointer(*space)[1..]), 1),
            Type::Array { length, element } => {
                let element = self.extent_within(types, *element, depth)?;
                Some(Extent { size: element.size.wrapping_mul(*length), ..element })
            }
            Type::Struct { fields, packed } => {
                let (mut offsets, mut end, mut greatest) = (Vec::new(), 0u64, 1);
                for field in fields {
                    let Extent { size, align, .. } = self.extent_within(types, *field, depth)?;
                    let align = if *packed { 1 } else { align };
                    let start = end.checked_next_multiple_of(align)?;
                    offsets.push(start);
                    (end, greatest) = (start.wrapping_add(size), greatest.max(align));
                }
                self.offsets.borrow_mut().insert(ty, offsets);
                aligned(end, self.find(b'a', 0), greatest)
            }
            Type::Opaque(name) if name == "x86_amx" => aligned(1024, Some(&[512]), 1),
            Type::Opaque(name) if name.starts_with("target") => self.extent(types, TypeId::POINTER),
            _ => None,
        }
    }

    /// The size of a scalar or a vector.
    pub(super) fn primitive_bits(&self, types: &Types, ty: TypeId) -> Option<u64> {
        let element = match types.get(types.scalar(ty)) {
            Type::Int(bits) => *bits,
            Type::Float(float) => float.bits(),
            Type::Pointer(space) => self.pointer_bits(*space),
            _ => return None,
        };
        Some(u64::from(element) * u64::from(types.vector_length(ty).unwrap_or(1)))
    }
}

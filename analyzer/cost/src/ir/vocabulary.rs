//! The intrinsics, attributes and kinds of metadata that LLVM knows, from `models/imported/vocabulary.toml`.

/// An intrinsic.
pub(super) struct Intrinsic {
    /// Its place in `NAMES`.
    name: (u32, u32),
    /// Its attributes' place in `NAMES`.
    attributes: (u32, u32),
    overload_count: u8,
    overloads: [i8; 7],
}

include!(concat!(env!("OUT_DIR"), "/vocabulary.rs"));

fn text((start, end): (u32, u32)) -> &'static str {
    &NAMES[start as usize..end as usize]
}

impl Intrinsic {
    /// The intrinsic that `llvm.NAME` refers to, whatever its type suffixes.
    pub(super) fn find(name: &str) -> Option<&'static Self> {
        let mut prefix = name;
        loop {
            if let Ok(at) = INTRINSICS.binary_search_by(|known| known.name().cmp(prefix)) {
                return Some(&INTRINSICS[at]).filter(|found| prefix == name || found.overload_count > 0);
            }
            prefix = prefix.rsplit_once('.')?.0;
        }
    }

    pub(super) fn name(&self) -> &'static str {
        text(self.name)
    }

    /// Its function attributes, as they print.
    pub(super) fn attributes(&self) -> &'static str {
        text(self.attributes)
    }

    /// The types that its name spells: an argument from 0, the result as -1, its fields from -2 down.
    pub(super) fn overloads(&self) -> &[i8] {
        &self.overloads[..self.overload_count.into()]
    }
}

//! Names for variables that keep a test's diff small and its checks readable.

use std::collections::{HashMap, HashSet};

use bstr::{BString, ByteSlice};
use similar::{Algorithm, DiffOp};

use crate::text::{join, regex};

/// Stands for a variable in [`Shape::text`].
pub(super) const PLACE: &str = "[[]]";

/// A check with its variables taken out.
pub(super) struct Shape {
    pub(super) text: BString,
    pub(super) names: Vec<BString>,
}

impl Shape {
    fn of_pattern(pattern: &[u8]) -> Self {
        let variable = regex!(r"\[\[([A-Z0-9_]+)(?::(?:\[[^\]]*\]|[^\]])+)?\]\]");
        Self {
            text: variable.replace_all(pattern, PLACE.as_bytes()).into_owned().into(),
            names: variable.captures_iter(pattern).map(|found| found[1].into()).collect(),
        }
    }

    /// What two checks must have in common to count as the same one: all but the names that can still change.
    fn key<'a>(
        &'a self,
        settled: impl Fn(&'a BString) -> Option<&'a BString>,
    ) -> (&'a BString, Vec<Option<&'a BString>>) {
        (&self.text, self.names.iter().map(settled).collect())
    }
}

/// New names for the variables of the `new` checks, such that as many as possible read as the `old` ones do.
///
/// The `fixed` names are in use elsewhere: they neither change nor go to another variable.
pub(super) fn as_before<'a>(
    old: &[&[u8]],
    new: &[Shape],
    fixed: impl Iterator<Item = &'a [u8]>,
) -> HashMap<BString, BString> {
    if old.is_empty() {
        return HashMap::new();
    }
    let old: Vec<_> = old.iter().map(|pattern| Shape::of_pattern(pattern)).collect();
    let new: Vec<_> = new.iter().filter(|shape| !shape.text.is_empty()).collect();
    let mut renamed: HashMap<BString, BString> = fixed.map(|name| (name.into(), name.into())).collect();
    let mut taken: HashSet<BString> = renamed.values().cloned().collect();

    // Each round settles some names, which tells apart checks that looked the same in the round before.
    for _ in 0..ROUNDS {
        let old_keys: Vec<_> = old.iter().map(|shape| shape.key(|name| taken.get(name))).collect();
        let new_keys: Vec<_> = new.iter().map(|shape| shape.key(|name| renamed.get(name))).collect();
        let settled = taken.len();
        for operation in similar::capture_diff_slices(Algorithm::Patience, &old_keys, &new_keys) {
            if let DiffOp::Equal { old_index, new_index, len } = operation {
                for (old, new) in old[old_index..].iter().zip(&new[new_index..]).take(len) {
                    adopt(&old.names, &new.names, &mut renamed, &mut taken);
                }
            }
        }
        if taken.len() == settled {
            break;
        }
    }

    // A variable keeps its own name if that is still free, and otherwise counts up from it.
    let unsettled: Vec<_> =
        new.iter().flat_map(|shape| &shape.names).filter(|name| !renamed.contains_key(*name)).collect();
    let (displaced, free): (Vec<_>, Vec<_>) = unsettled.into_iter().partition(|name| taken.contains(*name));
    taken.extend(free.into_iter().cloned());
    for name in displaced {
        renamed.entry(name.clone()).or_insert_with(|| {
            let stem = name.trim_end_with(|c| c.is_ascii_digit());
            let first = name[stem.len()..].to_str_lossy().parse::<u32>().map_or(1, u64::from);
            let mut candidates = (first..).map(|number| join![stem, number.to_string()]);
            candidates.find(|candidate| taken.insert(candidate.clone())).unwrap_or_default()
        });
    }
    renamed
}

const ROUNDS: usize = 4;

/// Gives the `new` variables of a check the `old` names, if none of that contradicts what is settled.
fn adopt(
    old: &[BString],
    new: &[BString],
    renamed: &mut HashMap<BString, BString>,
    taken: &mut HashSet<BString>,
) {
    let pairs: Vec<_> = new.iter().zip(old).collect();
    let fits = |&(new, old): &(&BString, &BString)| {
        let is_one_to_one =
            pairs.iter().all(|&(other_new, other_old)| (other_new == new) == (other_old == old));
        is_one_to_one && renamed.get(new).map_or_else(|| !taken.contains(old), |settled| settled == old)
    };
    if pairs.iter().all(fits) {
        taken.extend(old.iter().cloned());
        renamed.extend(pairs.into_iter().map(|(new, old)| (new.clone(), old.clone())));
    }
}

/// For each TBAA access tag in a module, such as `!5`, a word for the type that is accessed.
pub(super) fn tbaa_types(module: &[u8]) -> Vec<(BString, BString)> {
    let nodes = regex!(r"(?m)^(!\d+) = !\{(.*)\}$").captures_iter(module).map(|node| node.extract::<2>().1);
    let nodes: HashMap<_, _> = nodes.map(|[node, fields]| (node, fields)).collect();
    let accessed = |(tag, fields): (&&[u8], &&[u8])| {
        let kind = nodes.get(fields.split_str(", ").nth(1)?)?.strip_prefix(b"!\"")?.split_str("\"").next()?;
        let kind = kind.replace("omnipotent ", "");
        let word = match regex!(r"^p\d+ (.*)").captures(&kind) {
            Some(pointer) => join![pointer[1], "ptr"],
            None if kind.starts_with(b"any ") => "anyptr".into(),
            None => kind.into(),
        };
        Some(((*tag).into(), word))
    };
    nodes.iter().filter_map(accessed).collect()
}

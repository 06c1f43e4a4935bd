//! Names for variables that keep a test's diff small and its checks readable.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::ops::Range;

use bstr::{BString, ByteSlice};
use similar::{Algorithm, DiffTag};

use crate::text::{join, regex};

/// Stands for a variable in [`Shape::text`].
pub(super) const PLACE: &str = "[[]]";

/// How often old and new checks are lined up, at most.
const ROUNDS: usize = 4;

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
/// A name that `is_fixed` is in use elsewhere: it neither changes nor goes to another variable.
pub(super) fn as_before(
    old: &[&[u8]],
    new: &[Shape],
    is_fixed: impl Fn(&BString) -> bool,
) -> HashMap<BString, BString> {
    let old: Vec<_> = old.iter().map(|pattern| Shape::of_pattern(pattern)).collect();
    let new: Vec<_> = new.iter().filter(|shape| !shape.text.is_empty()).collect();
    let fixed =
        old.iter().chain(new.iter().copied()).flat_map(|shape| &shape.names).filter(|name| is_fixed(name));
    let mut renamed: HashMap<BString, BString> = fixed.map(|name| (name.clone(), name.clone())).collect();
    let mut taken: HashSet<BString> = renamed.values().cloned().collect();

    // Each round settles some names, which tells apart checks that looked the same in the round before.
    for _ in 0..ROUNDS {
        let old_keys = old.iter().map(|shape| shape.key(|name| taken.get(name)));
        let pairs = line_up(old_keys, new.iter().map(|shape| shape.key(|name| renamed.get(name))));
        let settled = taken.len();
        for (old_index, new_index) in pairs {
            adopt(&old[old_index].names, &new[new_index].names, &mut renamed, &mut taken);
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
    // For each stem, the numbers that the last count went through, all of which are now taken.
    let mut passed: HashMap<&[u8], Range<u64>> = HashMap::new();
    for name in displaced {
        renamed.entry(name.clone()).or_insert_with(|| {
            let stem = name.trim_end_with(|c| c.is_ascii_digit());
            let first = name[stem.len()..].to_str_lossy().parse::<u32>().map_or(1, u64::from);
            let passed = passed.entry(stem).or_default();
            if !passed.contains(&first) {
                *passed = first..first;
            }
            loop {
                let candidate = join![stem, passed.end.to_string()];
                passed.end += 1;
                if !is_fixed(&candidate) && taken.insert(candidate.clone()) {
                    break candidate;
                }
            }
        });
    }
    renamed
}

/// The indices of the equal keys that a diff pairs up.
fn line_up<K: Eq + Hash>(old: impl Iterator<Item = K>, new: impl Iterator<Item = K>) -> Vec<(usize, usize)> {
    // A diff takes time in the square of the differences. So it gets numbers, and only those that both sides have.
    let mut numbers = HashMap::new();
    let old: Vec<_> = old.enumerate().map(|(index, key)| *numbers.entry(key).or_insert(index)).collect();
    let (new_places, new): (Vec<_>, Vec<_>) =
        new.enumerate().filter_map(|(index, key)| Some((index, *numbers.get(&key)?))).unzip();
    let shared: HashSet<_> = new.iter().collect();
    let (old_places, old): (Vec<_>, Vec<_>) =
        old.into_iter().enumerate().filter(|(_, number)| shared.contains(number)).unzip();
    let operations = similar::capture_diff_slices(Algorithm::Patience, &old, &new);
    let equal = operations.iter().filter(|operation| operation.tag() == DiffTag::Equal);
    let pairs = equal.flat_map(|operation| operation.old_range().zip(operation.new_range()));
    pairs.map(|(old, new)| (old_places[old], new_places[new])).collect()
}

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

//! Writes the fitted table as one file for each family.

use std::collections::BTreeMap;

use backlit_cost_format::{Entry, Family, Figure, Kind, Lowering, Table};

use super::levels::Level;

/// The name and the body of each file.
pub(super) fn tables(table: &Table, levels: &[Level]) -> Vec<(&'static str, String)> {
    let mut files = BTreeMap::<_, BTreeMap<_, String>>::new();
    for entry in table.entries.iter() {
        let section = files.entry(file_of(entry)).or_default().entry(entry.condition).or_default();
        *section += &format!("{} = {}\n", entry.key, value(entry));
    }
    let heading = |condition: u16| match &levels[usize::from(condition)].subject.name {
        name if name.contains(['.', ',']) => format!("{name:?}"),
        name => name.clone(),
    };
    let body = |sections: BTreeMap<u16, String>| {
        sections.iter().map(|(condition, entries)| format!("\n[{}]\n{entries}", heading(*condition))).collect()
    };
    files.into_iter().map(|(name, sections)| (name, body(sections))).collect()
}

fn file_of(entry: &Entry) -> &'static str {
    match entry.key.op().map(|op| op.family()) {
        None | Some(Family::Internal) => "lowering",
        Some(Family::Arithmetic) => "arithmetic",
        Some(Family::Cast) => "casts",
        Some(Family::Compare) => "compares",
        Some(Family::Element) => "elements",
        Some(Family::Shuffle) => "shuffles",
        Some(Family::Memory) => "memory",
        Some(Family::Intrinsic) => "intrinsics",
        Some(Family::Reduction) => "reductions",
    }
}

fn value(Entry { key, figures, .. }: &Entry) -> String {
    let word = |figure: Figure| figure.number().map_or("\"derived\"".into(), |number| number.to_string());
    if key.is_register() {
        (figures[0].0 == 1).to_string()
    } else if key.is_lowering() {
        format!("{:?}", Lowering::NAMES[usize::from(figures[0].0)])
    } else if figures.contains(&Figure::SILENT) {
        let given = Kind::ALL.iter().zip(figures).filter(|(_, figure)| **figure != Figure::SILENT);
        format!("{{ {} }}", given.map(|(kind, figure)| format!("{} = {}", kind.name(), word(*figure))).collect::<Vec<_>>().join(", "))
    } else if *figures == [figures[0]; 4] {
        word(figures[0])
    } else {
        format!("[{}]", figures.map(word).join(", "))
    }
}

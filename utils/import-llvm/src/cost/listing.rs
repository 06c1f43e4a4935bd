//! Turns the probe's listing into the files of CPUs and of the IR's vocabulary.

use std::collections::BTreeSet;

use backlit_cost_format::file_text;

fn rows<'a>(listing: &'a str, sort: &'a str) -> impl Iterator<Item = Vec<&'a str>> {
    listing.lines().map(|line| line.split('\t').collect::<Vec<_>>()).filter(move |row| row[0] == sort)
}

fn names(column: &str) -> Vec<&str> {
    column.split_whitespace().collect()
}

pub(super) fn cpus(listing: &str) -> String {
    let mut text = file_text([]) + "\n# Each feature with those that it implies.\n[features]\n";
    for row in rows(listing, "feature") {
        text += &format!("{:?} = {:?}\n", row[1], names(row[2]));
    }
    text += "# Not LLVM's: it holds where a function may use the 512-bit registers.\n\"zmm\" = [\"avx512f\"]\n\n[cpus]\n";
    for row in rows(listing, "cpu") {
        text +=
            &format!("{:?} = {{ features = {:?}, tuning = {:?} }}\n", row[1], names(row[2]), names(row[3]));
    }
    text
}

pub(super) fn vocabulary(listing: &str) -> String {
    let sets: Vec<_> =
        rows(listing, "intrinsic").map(|row| row[3]).collect::<BTreeSet<_>>().into_iter().collect();
    let list = |name: &str, about: &str, items: &[&str]| {
        format!(
            "\n# {about}\n{name} = [\n{}]\n",
            items.iter().map(|item| format!("    {item:?},\n")).collect::<String>()
        )
    };
    let all = |sort| rows(listing, sort).map(|row| row[1]).collect::<Vec<_>>();
    let mut text = file_text([])
        + &list("attributes", "In the order that they print in.", &all("attribute"))
        + &list("metadata-kinds", "In the order that they print in.", &all("metadata"))
        + &list("attribute-sets", "The sets of function attributes that intrinsics have.", &sets);
    text += "\n# The intrinsic's set, from 0, and then the types that its name spells:\n";
    text += "# an argument from 0, the result as -1, or a field of the result from -2 down.\n[intrinsics]\n";
    for row in rows(listing, "intrinsic") {
        let set = sets.partition_point(|set| *set < row[3]).to_string();
        text += &format!("{:?} = [{}]\n", row[1], [vec![set.as_str()], names(row[2])].concat().join(", "));
    }
    text
}

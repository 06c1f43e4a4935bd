//! The `LLVM-MCA-` comments: regions, and latencies that replace the model's.

use std::ops::Range;

use backlit_tool::{Error, Severity, Source, did_you_mean};

use super::Region;
use crate::assembly::{Item, MOST_MESSAGES, Program};

/// Each marker is compared with the regions that are open.
const MOST_OPEN_REGIONS: usize = 1000;

/// Each marker: its item, the place of its comment, and the text after `LLVM-MCA-`.
fn markers(program: &Program) -> impl Iterator<Item = (usize, Range<usize>, &str)> {
    program.items.iter().enumerate().filter_map(|(at, (item, span))| {
        let Item::Comment { text, .. } = item else { return None };
        // On Darwin a comment starts with `##`.
        let text = text.strip_prefix('#').unwrap_or(text).trim_ascii_start();
        Some((at, span.start..span.start, text.strip_prefix("LLVM-MCA-")?))
    })
}

/// The regions, in the order of their beginnings.
pub(crate) fn regions(program: &Program, source: &Source) -> Result<Vec<Region>, Error> {
    let (mut regions, mut errors) = (Vec::<Region>::new(), Vec::new());
    // Each with its name, its place in `regions` and the place of its marker.
    let mut open: Vec<(&str, usize, Range<usize>)> = Vec::new();
    let mut complain = |error: (&Range<usize>, &str), note: (&Range<usize>, &str)| {
        if errors.len() < MOST_MESSAGES {
            let note = source.message(Severity::Note, note.0.clone(), note.1);
            errors.push(followed_by(source.error(error.0.clone(), error.1), &String::from_utf8_lossy(&note)));
        }
    };
    for (at, span, marker) in markers(program) {
        if let Some(heading) = marker.strip_prefix("BEGIN").map(str::trim_ascii_start) {
            // As in LLVM, the heading keeps its trailing blanks. Here they need not be repeated at the end.
            let name = heading.trim_ascii_end();
            match open.iter().find(|(other, ..)| *other == name) {
                Some((.., earlier)) if name.is_empty() => complain(
                    (&span, "found multiple overlapping anonymous regions"),
                    (earlier, "Previous anonymous region was defined here"),
                ),
                Some((.., earlier)) => complain(
                    (&span, "overlapping regions cannot have the same name"),
                    (earlier, &format!("region {name} was previously defined here")),
                ),
                None if open.len() == MOST_OPEN_REGIONS => {
                    return Err(
                        source.error(span, format!("{MOST_OPEN_REGIONS} regions at most can overlap"))
                    );
                }
                None => {
                    open.push((name, regions.len(), span));
                    regions.push(Region { name: Some(heading.to_owned()), items: at..program.items.len() });
                }
            }
        } else if let Some(name) = marker.strip_prefix("END").map(str::trim_ascii) {
            let is_only_choice = name.is_empty() && open.len() == 1;
            if let Some(found) = open.iter().position(|(other, ..)| *other == name || is_only_choice) {
                regions[open.remove(found).1].items.end = at;
            } else if name.is_empty() && regions.is_empty() {
                regions.push(Region { name: Some(String::new()), items: 0..at });
            } else {
                let wanted =
                    if name.is_empty() { "anonymous region".into() } else { format!("region named {name}") };
                complain(
                    (&span, "found an invalid region end directive"),
                    (&span, &format!("unable to find an active {wanted}")),
                );
            }
        }
    }
    if regions.is_empty() {
        regions.push(Region { name: None, items: 0..program.items.len() });
    }
    errors.into_iter().reduce(|all, next| followed_by(all, &format!("{next}\n"))).map_or(Ok(regions), Err)
}

fn followed_by(error: Error, lines: &str) -> Error {
    error.map_text(|text| format!("{text}{lines}"))
}

/// Each `LLVM-MCA-LATENCY`: its item, and the latency from there on.
#[derive(Default)]
pub(crate) struct Latencies(Vec<(usize, Option<u32>)>);

impl Latencies {
    pub(crate) fn of(program: &Program, source: &Source) -> Result<Self, Error> {
        let mut found = Vec::new();
        for (at, span, marker) in markers(program) {
            let complaint = match marker.split_once([' ', '\t']).unwrap_or((marker, "")) {
                (kind, _) if kind.starts_with("BEGIN") || kind.starts_with("END") => continue,
                ("LATENCY", cycles) => {
                    let cycles = Some(cycles.trim_ascii()).filter(|cycles| !cycles.is_empty());
                    if let Ok(cycles) = cycles.map(str::parse::<u16>).transpose() {
                        found.push((at, cycles.map(u32::from)));
                        continue;
                    }
                    "a latency is a number of cycles from 0 to 65535".to_owned()
                }
                (kind, _) => {
                    let hint = did_you_mean(kind, ["BEGIN", "END", "LATENCY"]);
                    format!("Unknown instrumentation type in LLVM-MCA comment: {kind}{hint}")
                }
            };
            return Err(followed_by(
                source.error(span, complaint),
                "error: There was an error parsing comments.\n",
            ));
        }
        Ok(Self(found))
    }

    /// The latency that replaces the model's for the instruction that is this item.
    pub(crate) fn at(&self, item: usize) -> Option<u32> {
        self.0[..self.0.partition_point(|&(from, _)| from < item)].last()?.1
    }
}

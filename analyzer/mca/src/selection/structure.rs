//! The functions and the loops of a file, as its labels and branches show them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use backlit_mca_format::Trait;
use backlit_tool::{Error, Source, did_you_mean};

use super::Region;
use crate::assembly::{Instruction, Item, Program};

pub(crate) struct Structure<'a> {
    /// Each from its label to the next function's.
    functions: Vec<Span<'a>>,
    program: &'a Program,
    source: &'a Source,
}

/// Some items that start with a label.
#[derive(Clone)]
pub(crate) struct Span<'a> {
    pub(crate) label: &'a str,
    pub(crate) items: Range<usize>,
}

impl Span<'_> {
    pub(crate) fn region(&self) -> Region {
        Region { name: Some(self.label.to_owned()), items: self.items.clone() }
    }
}

impl<'a> Structure<'a> {
    pub(crate) fn of(program: &'a Program, source: &'a Source) -> Self {
        let mut functions = Vec::<Span<'a>>::new();
        for (at, (item, _)) in program.items.iter().enumerate() {
            if let Item::Label(label) = item
                && starts_function(label, program)
            {
                functions.last_mut().into_iter().for_each(|last| last.items.end = at);
                functions.push(Span { label, items: at..program.items.len() });
            }
        }
        functions.retain(|function| program.has_code(&function.items));
        Self { functions, program, source }
    }

    pub(crate) fn function(&self, name: &str) -> Result<&Span<'a>, Error> {
        self.functions.iter().find(|function| function.label == name).ok_or_else(|| {
            let hint = did_you_mean(name, self.functions.iter().map(|function| function.label));
            Error::new(format!("the input has no function '{name}'{hint}"))
        })
    }

    /// The functions that have code among `items`.
    pub(crate) fn functions_in(&self, items: &Range<usize>) -> impl Iterator<Item = &Span<'a>> {
        let first = self.functions.partition_point(|function| function.items.end <= items.start);
        let near = self.functions[first..].iter().take_while(|function| function.items.start < items.end);
        near.filter(move |function| {
            self.program.has_code(&(items.start.max(function.items.start)..items.end.min(function.items.end)))
        })
    }

    /// The name of the function that holds a loop, or nothing if it comes before the first.
    pub(crate) fn function_of(&self, span: &Span<'_>) -> &'a str {
        let after = self.functions.partition_point(|function| function.items.start <= span.items.start);
        self.functions[..after].last().map_or("", |function| function.label)
    }

    /// Numeric labels can start several loops.
    pub(crate) fn loops_at(&self, label: &str, within: Option<&Span<'_>>) -> Result<Vec<Span<'a>>, Error> {
        let all = self.back_branches(within);
        let found: Vec<_> =
            all.iter().filter(|span| span.label == label && self.can_go_round(span)).cloned().collect();
        if found.is_empty() {
            let others = all.iter().map(|span| span.label).filter(|&other| other != label);
            let hint = did_you_mean(label, others);
            return Err(Error::new(format!(
                "no branch goes back to a label '{label}' (--loops lists the innermost loops){hint}"
            )));
        }
        Ok(found)
    }

    pub(crate) fn innermost_loops(&self, within: Option<&Span<'_>>) -> Vec<Span<'a>> {
        // From the last label back, a loop is innermost if it ends before all that have been found.
        let mut found = Vec::<Span<'a>>::new();
        for span in self.back_branches(within).into_iter().rev() {
            if found.last().is_none_or(|later| span.items.end < later.items.end) && self.can_go_round(&span) {
                found.push(span);
            }
        }
        found.reverse();
        found
    }

    /// Each label up to the last branch back to it, in the order of the labels.
    fn back_branches(&self, within: Option<&Span<'_>>) -> Vec<Span<'a>> {
        let (mut labels, mut spans) = (HashMap::new(), BTreeMap::new());
        for at in within.map_or(0..self.program.items.len(), |function| function.items.clone()) {
            match &self.program.items[at] {
                (Item::Label(label), _) => {
                    // A branch to an earlier function is a call in tail position.
                    if starts_function(label, self.program) {
                        labels = HashMap::new();
                    }
                    labels.insert(&**label, at);
                }
                (Item::Instruction(instruction), place) => {
                    let target = branch_target(instruction, &self.source.text[place.clone()]);
                    if let Some((&label, &start)) = target.and_then(|target| labels.get_key_value(&*target)) {
                        spans.insert(start, Span { label, items: start..at + 1 });
                    }
                }
                (Item::Comment { .. }, _) => {}
            }
        }
        spans.into_values().collect()
    }

    /// Compilers also branch back to share code, such as a return. In a loop, the label reaches the branch.
    fn can_go_round(&self, span: &Span<'_>) -> bool {
        let (mut is_reached, mut may_go_anywhere, mut targets) = (true, false, HashSet::new());
        for (item, place) in &self.program.items[span.items.start..span.items.end - 1] {
            match item {
                Item::Label(label) => is_reached |= may_go_anywhere || targets.remove(label),
                Item::Instruction(_) if !is_reached && !may_go_anywhere && targets.is_empty() => break,
                Item::Instruction(instruction) if is_reached => {
                    let traits = instruction.form.traits;
                    let is_jump = instruction.form.name.starts_with("JMP");
                    if is_jump || traits.has(Trait::Branch) {
                        // The target of an indirect jump, or of one to a numeric label ahead, is not known.
                        let target = branch_target(instruction, &self.source.text[place.clone()]);
                        let target = target.filter(|target| !target.starts_with(".Ltmp"));
                        may_go_anywhere |= target.is_none();
                        targets.extend(target);
                    }
                    is_reached = !is_jump && !traits.has(Trait::Return);
                }
                _ => {}
            }
        }
        is_reached
    }
}

/// In a file that declares its functions, only they count. In any other, every label that is not local does.
fn starts_function(label: &str, program: &Program) -> bool {
    if !program.declared.is_empty() {
        return program.declared.contains(label);
    }
    let is_mach_o_local =
        ["LBB", "Ltmp", "Lfunc", "LCPI", "LJTI"].iter().any(|prefix| label.starts_with(prefix));
    !label.starts_with(|first: char| first == '.' || first.is_ascii_digit()) && !is_mach_o_local
}

/// The label that a direct branch names. `written` is its text, since `1b` is read as a binary number.
fn branch_target(instruction: &Instruction, written: &[u8]) -> Option<String> {
    let target = instruction.target().filter(|_| !instruction.form.traits.has(Trait::Call))?;
    let last_word = String::from_utf8_lossy(written.rsplit(u8::is_ascii_whitespace).next()?);
    let numeric = last_word.strip_suffix('b').filter(|number| number.parse::<u64>().is_ok());
    Some(numeric.unwrap_or(target.trim_matches('"')).to_owned())
}

//! The functions and the loops of a file, as its labels and branches show them.

use std::collections::HashMap;
use std::ops::Range;

use backlit_mca_format::Trait;
use backlit_tool::{Error, Source, did_you_mean};

use super::Region;
use crate::assembly::{Instruction, Item, Program};

pub(crate) struct Structure<'a> {
    /// Each from its label to the next function's.
    functions: Vec<Span<'a>>,
    /// Each from its label to the last branch back to it, in the order of the labels.
    loops: Vec<Span<'a>>,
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

    fn holds(&self, other: &Self) -> bool {
        self.items.start <= other.items.start && other.items.end <= self.items.end
    }
}

impl<'a> Structure<'a> {
    pub(crate) fn of(program: &'a Program, source: &Source) -> Self {
        let (mut functions, mut loops) = (Vec::<Span<'a>>::new(), HashMap::new());
        let mut labels = HashMap::new();
        for (at, (item, place)) in program.items.iter().enumerate() {
            match item {
                Item::Label(label) => {
                    if starts_function(label, program) {
                        functions.last_mut().into_iter().for_each(|last| last.items.end = at);
                        functions.push(Span { label, items: at..program.items.len() });
                        // A branch to an earlier function is a call in tail position.
                        labels.clear();
                    }
                    labels.insert(&**label, at);
                }
                Item::Instruction(instruction) => {
                    let target = branch_target(instruction, &source.text[place.clone()]);
                    if let Some((&label, &start)) = target.and_then(|target| labels.get_key_value(&*target)) {
                        loops.insert(start, Span { label, items: start..at + 1 });
                    }
                }
                Item::Comment(_) => {}
            }
        }
        functions.retain(|function| program.has_code(&function.items));
        let mut loops: Vec<_> =
            loops.into_values().filter(|span| can_go_round(span, program, source)).collect();
        loops.sort_by_key(|span| span.items.start);
        Self { functions, loops }
    }

    pub(crate) fn function(&self, name: &str) -> Result<&Span<'a>, Error> {
        self.functions.iter().find(|function| function.label == name).ok_or_else(|| {
            let hint = did_you_mean(name, self.functions.iter().map(|function| function.label));
            Error::new(format!("the input has no function '{name}'{hint}"))
        })
    }

    /// The functions that have code among `items`.
    pub(crate) fn functions_in(
        &self,
        items: &Range<usize>,
        program: &Program,
    ) -> impl Iterator<Item = &Span<'a>> {
        let first = self.functions.partition_point(|function| function.items.end <= items.start);
        let near = self.functions[first..].iter().take_while(|function| function.items.start < items.end);
        near.filter(move |function| {
            program.has_code(&(items.start.max(function.items.start)..items.end.min(function.items.end)))
        })
    }

    /// The name of the function that holds a loop, or nothing if it comes before the first.
    pub(crate) fn function_of(&self, span: &Span<'_>) -> &'a str {
        let after = self.functions.partition_point(|function| function.items.start <= span.items.start);
        self.functions[..after].last().map_or("", |function| function.label)
    }

    /// Numeric labels can start several loops.
    pub(crate) fn loops_at(&self, label: &str, within: Option<&Span<'_>>) -> Result<Vec<&Span<'a>>, Error> {
        let found: Vec<_> = self.loops_within(within).filter(|span| span.label == label).collect();
        if found.is_empty() {
            let hint = did_you_mean(label, self.loops_within(within).map(|span| span.label));
            return Err(Error::new(format!(
                "no branch goes back to a label '{label}' (--loops lists the innermost loops){hint}"
            )));
        }
        Ok(found)
    }

    pub(crate) fn innermost_loops(&self, within: Option<&Span<'_>>) -> Vec<&Span<'a>> {
        let loops: Vec<_> = self.loops_within(within).collect();
        let holds_another = |at: usize| {
            let mut begun_inside =
                loops[at + 1..].iter().take_while(|later| later.items.start < loops[at].items.end);
            begun_inside.any(|later| loops[at].holds(later))
        };
        (0..loops.len()).filter(|&at| !holds_another(at)).map(|at| loops[at]).collect()
    }

    fn loops_within(&self, function: Option<&Span<'_>>) -> impl Iterator<Item = &Span<'a>> {
        self.loops.iter().filter(move |span| function.is_none_or(|function| function.holds(span)))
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

/// Compilers also branch back to share code, such as a return. In a loop, the label reaches the branch.
fn can_go_round(span: &Span<'_>, program: &Program, source: &Source) -> bool {
    let (mut is_reached, mut targets) = (true, Vec::new());
    for (item, place) in &program.items[span.items.start..span.items.end - 1] {
        match item {
            Item::Label(label) => {
                is_reached |= targets
                    .iter()
                    .any(|target: &Option<String>| target.as_ref().is_none_or(|target| target == label))
            }
            Item::Instruction(instruction) if is_reached => {
                let traits = instruction.form.traits;
                let is_jump = instruction.form.name.starts_with("JMP");
                if is_jump || traits.has(Trait::Branch) {
                    // An indirect jump, or one to a numeric label ahead, may go to any label.
                    let target = branch_target(instruction, &source.text[place.clone()]);
                    targets.push(target.filter(|target| !target.starts_with(".Ltmp")));
                }
                is_reached = !is_jump && !traits.has(Trait::Return);
            }
            _ => {}
        }
    }
    is_reached
}

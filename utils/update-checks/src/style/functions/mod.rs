//! The styles that check a test of LLVM IR function by function: `analyze`, `llc` and `opt`.
//!
//! They write what LLVM's scripts write. Each cuts a tool's output into [`Function`]s and spells
//! out the checks of one; this module chooses the prefixes and puts the checks in their places.

mod analysis;
mod assembly;
mod blanks;
mod ir;
mod outline;
mod x86;

use std::collections::{BTreeSet, HashMap};

use bstr::{BString, ByteSlice};

use self::outline::{Definition, Item, Outline, UNUSED_PREFIXES};
use super::escape::defuse;
use super::sharing::{Preference, Share, Subject, share};
use super::{Job, Style};
use crate::call::Call;
use crate::findings::{Finding, Findings};
use crate::options::Options;
use crate::text::{Line, join};

/// What one RUN line printed for one function, cleaned of what tests should not depend on.
#[derive(Clone, Debug, Default, PartialEq)]
struct Function {
    name: BString,
    signature: ir::Signature,
    body: Vec<BString>,
}

impl Function {
    fn new(name: &[u8], body: &[&[u8]], options: &Options, scrub: impl Fn(&[u8]) -> BString) -> Self {
        let mut body: Vec<_> =
            body.iter().filter(|line| options.checks(line)).map(|line| scrub(line)).collect();
        // LLVM's scripts check only the last line of such a function.
        if name.starts_with(b"stress") {
            body.drain(..body.len().saturating_sub(1));
        }
        Self { name: name.into(), body, signature: ir::Signature::default() }
    }
}

/// What differs between the styles.
trait Dialect {
    /// The functions in a call's output, in order.
    fn functions(&self, call: &Call) -> Result<Vec<Function>, Finding>;

    /// Whether one set of checks can match both, although they differ.
    fn are_alike(&self, _a: &Function, _b: &Function) -> bool {
        false
    }

    /// Writes the checks that `call` is the first to use, for functions that are equal or alike.
    fn write(&mut self, out: &mut Checks<'_>, call: &Call, alike: &[&Function], old: &[&[u8]]);

    /// Writes the checks of what stands before, or else after, the functions of a module.
    fn write_globals(&mut self, _lines: &mut Vec<Line>, _before: bool) -> BTreeSet<String> {
        BTreeSet::new()
    }
}

/// Adds the checks of one prefix to a test.
struct Checks<'a> {
    lines: &'a mut Vec<Line>,
    prefix: &'a str,
    /// Whether lines of output are left out, so that no check can ask for the next line.
    is_filtered: bool,
}

impl Checks<'_> {
    /// `separator` is all between the prefix and the pattern.
    fn add(&mut self, separator: &str, pattern: &[u8]) {
        self.lines.push(Line::new(join!["; ", self.prefix, separator, defuse(pattern)]));
    }

    /// Checks a line that need not follow the one before.
    fn add_later(&mut self, pattern: &[u8]) {
        self.add(":       ", pattern);
    }

    fn add_next(&mut self, pattern: &[u8]) {
        match pattern {
            b"" => self.add("-EMPTY:", b""),
            _ => self.add(if self.is_filtered { ":  " } else { "-NEXT:  " }, pattern),
        }
    }
}

/// Whether a call's output is of the kind that a style cuts into functions.
pub(super) fn are_in(style: Style, call: &Call) -> bool {
    match style {
        Style::Analyze => call.input.contains_str(analysis::HEADING),
        Style::Llc => call.input.contains_str("\n\t."),
        _ => call.input.starts_with(b"define ") || call.input.contains_str("\ndefine "),
    }
}

pub(super) fn generate(style: Style, job: &Job<'_>, findings: &mut Findings) -> Result<Vec<Line>, Finding> {
    let dialect: Box<dyn Dialect> = match style {
        Style::Analyze => Box::new(analysis::Analysis(job.options)),
        Style::Llc => Box::new(assembly::Assembly::new(job)),
        _ => Box::new(ir::Ir::new(job)),
    };
    let outputs = job.calls.iter().map(|call| dialect.functions(call)).collect::<Result<Vec<_>, _>>()?;
    let outputs = outputs.iter().map(|functions| Output::new(functions)).collect();
    let mut writer =
        Writer { style, job, dialect, outputs, lines: Vec::new(), used: BTreeSet::new(), findings };
    let outline = Outline::read(style, job);
    if let Some(wanted) = &job.options.function
        && !outline.definitions().any(|definition| definition.name == wanted.as_bytes())
    {
        return Err(Finding::new(0, format!("the test defines no function '{wanted}'")));
    }
    writer.write(&outline);
    Ok(writer.lines)
}

/// The functions that one call printed.
struct Output<'a> {
    in_order: &'a [Function],
    by_name: HashMap<&'a [u8], &'a Function>,
}

impl<'a> Output<'a> {
    fn new(in_order: &'a [Function]) -> Self {
        Self {
            in_order,
            by_name: in_order.iter().rev().map(|function| (function.name.as_slice(), function)).collect(),
        }
    }
}

struct Writer<'a> {
    style: Style,
    job: &'a Job<'a>,
    dialect: Box<dyn Dialect + 'a>,
    outputs: Vec<Output<'a>>,
    lines: Vec<Line>,
    /// The prefixes that have checks so far.
    used: BTreeSet<String>,
    findings: &'a mut Findings,
}

impl<'a> Writer<'a> {
    fn write(&mut self, outline: &Outline<'_>) {
        let options = self.job.options;
        let is_whole = options.function.is_none();
        for item in &outline.items {
            match item {
                Item::Kept(line) => self.lines.push(line.clone()),
                Item::GlobalChecks => self.used.extend(self.dialect.write_globals(&mut self.lines, true)),
                Item::Checks(definition) => self.write_function(definition),
            }
        }
        if options.include_generated_funcs {
            self.write_at_end(outline);
        }
        if is_whole {
            self.used.extend(self.dialect.write_globals(&mut self.lines, false));
        }
        let unused: Vec<_> =
            self.job.prefixes().into_iter().filter(|prefix| !self.used.contains(*prefix)).collect();
        if !is_whole {
            self.lines.extend_from_slice(outline.footer);
        } else if !unused.is_empty() && !options.no_generate_body_for_unused_prefixes {
            self.lines.push(Line::new(join![";; ", UNUSED_PREFIXES]));
            self.lines.extend(unused.iter().map(|prefix| Line::new(join!["; ", prefix, ": {{.*}}"])));
        }
    }

    fn write_function(&mut self, definition: &Definition<'_>) {
        for (index, share) in self.share(definition).iter().enumerate() {
            if self.style == Style::Llc && index > 0 {
                self.lines.push(Line::new(";"));
            }
            self.write_share(definition, share);
        }
    }

    /// Writes the checks of every function that was printed, prefix by prefix, in the order of the output.
    fn write_at_end(&mut self, outline: &Outline<'_>) {
        self.used.extend(self.dialect.write_globals(&mut self.lines, true));
        let in_order: Vec<_> = self.outputs.iter().map(|output| output.in_order).collect();
        let mut shared = HashMap::new();
        let mut separate = false;
        for (index, call) in self.job.calls.iter().enumerate() {
            for (prefix, function) in
                call.prefixes.iter().flat_map(|p| in_order[index].iter().map(move |f| (p, f)))
            {
                let (definition, shares) = shared.entry(&function.name).or_insert_with(|| {
                    let definition = outline.moved_to_end(&function.name);
                    let shares = self.share(&definition);
                    (definition, shares)
                });
                if let Some(share) =
                    shares.iter().find(|share| share.prefix == prefix && share.calls[0] == index)
                {
                    if std::mem::replace(&mut separate, true) {
                        self.lines.push(Line::new(";"));
                    }
                    self.write_share(definition, share);
                }
            }
        }
    }

    fn share(&mut self, definition: &Definition<'_>) -> Vec<Share<'a>> {
        let printed: Vec<_> = self.outputs.iter().map(|output| output.by_name.get(definition.name)).collect();
        let checked_by = definition.old_checks.keys().copied().collect();
        let name = format!("function '{}'", definition.name.as_bstr());
        let subject = Subject { name, line: definition.line, checked_by: &checked_by };
        let agree = |a: &&&Function, b: &&&Function| a == b || self.dialect.are_alike(a, b);
        share(self.job.calls, &printed, agree, Preference::Listed, &subject, self.findings)
    }

    fn write_share(&mut self, definition: &Definition<'_>, share: &Share<'_>) {
        let alike: Vec<_> =
            share.calls.iter().map(|&call| self.outputs[call].by_name[definition.name]).collect();
        let old = definition.old_checks.get(share.prefix).map_or(&[][..], Vec::as_slice);
        let is_filtered = self.job.options.is_filtered();
        let mut out = Checks { lines: &mut self.lines, prefix: share.prefix, is_filtered };
        self.dialect.write(&mut out, self.job.calls[share.calls[0]], &alike, old);
        if self.style != Style::Llc && !alike[0].body.is_empty() {
            self.lines.push(Line::new(";"));
        }
        self.used.insert(share.prefix.to_owned());
    }
}

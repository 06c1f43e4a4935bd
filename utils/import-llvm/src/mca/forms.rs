//! Finds the forms: the opcodes whose printed samples LLVM's assembler reads back as themselves.

use std::collections::HashMap;

use backlit_mca_format::{Dialect, OperandKind, Register, RegisterKind, Scheme, Set, Syntax, Trait, Word};

use super::probe::{Opcode, Parsed, Probe, Tables};
use super::sample::{ADDRESS, Recipe, Sample};
use super::shape::{Shape, shape};
use crate::Result;

const MODES: [(&str, [Dialect; 2]); 2] =
    [("64", [Dialect::Att64, Dialect::Intel64]), ("32", [Dialect::Att32, Dialect::Intel32])];
const SYNTAXES: [Syntax; 2] = [Syntax::Att, Syntax::Intel];

pub(super) struct Found<'a> {
    /// LLVM's number for the opcode.
    pub(super) number: usize,
    pub(super) opcode: &'a Opcode,
    pub(super) shape: Shape,
    templates: [String; 2],
    dialects: Set<Dialect>,
    shorter: Option<usize>,
}

struct Finder<'a> {
    probe: &'a Probe,
    numbers: HashMap<Register, usize>,
    forms: Vec<Found<'a>>,
}

/// The forms, sorted by name.
pub(super) fn find<'a>(probe: &'a Probe, tables: &'a Tables) -> Result<Vec<Found<'a>>> {
    let forms = tables.opcodes.iter().enumerate().filter_map(|(number, opcode)| {
        let shape = shape(opcode, tables)?;
        Some(Found {
            number,
            opcode,
            shape,
            templates: Default::default(),
            dialects: Set::default(),
            shorter: None,
        })
    });
    let mut finder = Finder { probe, numbers: tables.register_numbers(), forms: forms.collect() };
    finder.find_unsigned_bytes()?;
    finder.find_dialects()?;
    finder.forms.retain(|form| !form.dialects.is_empty());
    finder.find_templates()?;
    finder.find_narrowed_registers()?;
    finder.find_shortenings()?;
    finder.forms.sort_by_key(|form| &form.opcode.name);
    Ok(finder.forms)
}

impl Found<'_> {
    pub(super) fn sample(&self, recipe: Recipe) -> Sample {
        Sample::new(&self.shape.operands, self.opcode.results, recipe)
    }

    /// The form's line in `forms.toml`.
    pub(super) fn entry(&self, class: &str, tables: &Tables) -> String {
        let registers =
            |numbers: &[usize]| numbers.iter().map(|&number| &*tables.registers[number]).collect::<Vec<_>>();
        let operands: Vec<_> = self.shape.operands.iter().map(ToString::to_string).collect();
        let is_everywhere = self.dialects.members().count() == Dialect::ALL.len();
        let fields = [
            ("att", self.templates[0].clone()),
            ("intel", self.templates[1].clone()),
            ("only", if is_everywhere { String::new() } else { self.dialects.to_string() }),
            ("results", operands[..self.opcode.results].join(" ")),
            ("sources", operands[self.opcode.results..].join(" ")),
            ("reads", registers(&self.opcode.reads).join(" ")),
            ("writes", registers(&self.opcode.writes).join(" ")),
            ("traits", self.shape.traits.to_string()),
            ("encoding", self.shape.encoding.to_string()),
            ("shorter", self.shorter.map(|twin| tables.opcodes[twin].name.clone()).unwrap_or_default()),
            ("class", class.to_owned()),
        ];
        let stated = fields.iter().filter(|(_, text)| !text.is_empty());
        let stated: Vec<_> = stated.map(|(key, text)| format!("{key} = {text:?}")).collect();
        format!("{} = {{ {} }}\n", self.opcode.name, stated.join(", "))
    }

    /// A sample's text, with what selects this form over a twin that is written alike.
    fn selecting(&self, text: &str, syntax: Syntax, reversed: bool) -> String {
        let mut text = text.trim_start().replace('\n', " ");
        // Intel syntax branches only to a name.
        if self.shape.operands.iter().any(|operand| operand.kind == OperandKind::Target) {
            text = text.replace(&ADDRESS.to_string(), "somewhere");
        }
        // Without its count, a byte's shift by one into a new register would read as a shift by `cl`.
        if self.opcode.name.contains("8r1_") {
            text = if syntax == Syntax::Att { text.replacen("b\t", "b\t$1, ", 1) } else { text + ", 1" };
        }
        if matches!(&*self.opcode.name, "JMP_4" | "JCC_4") {
            text.insert_str(0, "{disp32} ");
        }
        if reversed {
            text.insert_str(text.find(char::is_whitespace).unwrap_or(text.len()), ".s");
        }
        if self.shape.encoding.scheme == Scheme::Evex && !text.starts_with('{') {
            text.insert_str(0, "{evex} ");
        }
        text
    }
}

impl Finder<'_> {
    fn print(&self, mode: &str, wanted: &[(usize, Recipe)]) -> Result<Vec<[String; 2]>> {
        let line = |&(at, recipe): &(usize, Recipe)| {
            self.forms[at].sample(recipe).line(self.forms[at].number, &self.numbers)
        };
        self.probe.print(mode, &wanted.iter().map(line).collect::<Vec<_>>())
    }

    fn each(&self, recipe: Recipe) -> Vec<(usize, Recipe)> {
        (0..self.forms.len()).map(|at| (at, recipe)).collect()
    }

    /// What the assembler makes of samples in 64-bit AT&T syntax.
    fn round_trip(&self, wanted: &[(usize, Recipe)]) -> Result<Vec<Option<Parsed>>> {
        let texts = self.print("64", wanted)?.into_iter().zip(wanted);
        let lines: Vec<_> =
            texts.map(|([att, _], (at, _))| self.forms[*at].selecting(&att, Syntax::Att, false)).collect();
        self.probe.parse("64", Syntax::Att, &lines)
    }

    fn find_unsigned_bytes(&mut self) -> Result<()> {
        let printed = self.print("64", &self.each(Recipe { negative_numbers: true, ..Recipe::default() }))?;
        for (form, _) in self.forms.iter_mut().zip(printed).filter(|(_, [att, _])| att.contains("$255")) {
            for operand in form.shape.operands.iter_mut().filter(|operand| operand.is_immediate()) {
                operand.kind = OperandKind::Unsigned8;
            }
        }
        Ok(())
    }

    fn find_dialects(&mut self) -> Result<()> {
        let mut reversed_dialects = vec![Set::default(); self.forms.len()];
        for (mode, dialects) in MODES {
            // Some forms of 64-bit mode take only 32-bit addresses.
            for narrow_addresses in [true, false].into_iter().filter(|&narrow| narrow || mode == "64") {
                let recipe = Recipe { narrow_addresses, large_numbers: true, ..Recipe::default() };
                let printed = self.print(mode, &self.each(recipe))?;
                for (syntax, reversed) in
                    SYNTAXES.into_iter().flat_map(|syntax| [(syntax, false), (syntax, true)])
                {
                    let texts = self.forms.iter().zip(&printed);
                    let lines: Vec<_> = texts
                        .map(|(form, texts)| form.selecting(&texts[syntax.index()], syntax, reversed))
                        .collect();
                    for (at, parsed) in self.probe.parse(mode, syntax, &lines)?.into_iter().enumerate() {
                        let form = &mut self.forms[at];
                        if parsed.is_some_and(|parsed| parsed.opcode == form.number) {
                            let found =
                                if reversed { &mut reversed_dialects[at] } else { &mut form.dialects };
                            found.set(dialects[syntax.index()], true);
                        }
                    }
                }
            }
        }
        for (form, dialects) in self.forms.iter_mut().zip(reversed_dialects) {
            if form.dialects.is_empty() {
                form.dialects = dialects;
                form.shape.traits.set(Trait::Reversed, true);
            }
        }
        Ok(())
    }

    fn find_templates(&mut self) -> Result<()> {
        for (mode, dialects) in MODES {
            let recipe = Recipe { narrow_addresses: mode == "32", ..Recipe::default() };
            let printed = self.print(mode, &self.each(recipe))?;
            for (form, texts) in self.forms.iter_mut().zip(printed) {
                if form.templates[0].is_empty() && dialects.iter().any(|&dialect| form.dialects.has(dialect))
                {
                    for (syntax, text) in SYNTAXES.into_iter().zip(texts) {
                        form.templates[syntax.index()] = template(form, &text, recipe, syntax)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn find_narrowed_registers(&mut self) -> Result<()> {
        let mut wanted = Vec::new();
        for (at, form) in self.forms.iter().enumerate() {
            for (index, operand) in form.shape.operands.iter().enumerate() {
                if matches!(operand.family, Some(RegisterKind::Gpr16 | RegisterKind::Gpr32)) {
                    wanted.push((
                        at,
                        Recipe { widened: Some(index), large_numbers: true, ..Recipe::default() },
                    ));
                }
            }
        }
        for (parsed, (at, recipe)) in self.round_trip(&wanted)?.into_iter().zip(wanted) {
            let form = &mut self.forms[at];
            if let Some(index) =
                recipe.widened.filter(|_| parsed.is_some_and(|parsed| parsed.opcode == form.number))
            {
                form.shape.operands[index].kind = OperandKind::Narrowed;
            }
        }
        Ok(())
    }

    fn find_shortenings(&mut self) -> Result<()> {
        let mut wanted = self.each(Recipe { extended_last: true, ..Recipe::default() });
        wanted.retain(|&(at, _)| {
            let Shape { operands, encoding, traits } = &self.forms[at].shape;
            let is_vector = |kind| matches!(kind, Some(RegisterKind::Xmm | RegisterKind::Ymm));
            encoding.scheme == Scheme::Vex
                && !traits.has(Trait::Reversed)
                && operands
                    .iter()
                    .all(|operand| operand.kind == OperandKind::Register && is_vector(operand.family))
        });
        for (parsed, (at, recipe)) in self.round_trip(&wanted)?.into_iter().zip(wanted) {
            let form = &mut self.forms[at];
            let Some(parsed) = parsed else { continue };
            let line = form.sample(recipe).line(form.number, &self.numbers);
            if parsed.opcode != form.number {
                form.shorter = Some(parsed.opcode);
            } else if parsed.operands.last().is_some_and(|last| !line.ends_with(&format!(" r{last}"))) {
                form.shape.traits.set(Trait::Commutes, true);
            }
        }
        Ok(())
    }
}

/// A printed sample with `<N>` in place of operand N. A prefix that it always has becomes a trait.
fn template(form: &mut Found<'_>, printed: &str, recipe: Recipe, syntax: Syntax) -> Result<String> {
    let mut text = printed.trim_start();
    for prefix in [Trait::NamedNoFlags, Trait::NamedVex, Trait::NamedEvex] {
        if let Some(rest) = text.strip_prefix(prefix.word()) {
            form.shape.traits.set(prefix, true);
            text = rest.trim_start();
        }
    }
    let mut text = text.to_owned();
    let mut spellings = form.sample(recipe).spellings(syntax);
    spellings.sort_by_key(|(_, spelling)| std::cmp::Reverse(spelling.len()));
    for (index, spelling) in spellings {
        let is_in_word = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_alphanumeric);
        let stands_alone = |at: usize| !is_in_word(at.wrapping_sub(1)) && !is_in_word(at + spelling.len());
        let is_condition = form.shape.operands[index].kind == OperandKind::Condition;
        let mut places = text.match_indices(&spelling).map(|(at, _)| at);
        let at = places.find(|&at| is_condition || stands_alone(at));
        let at =
            at.ok_or_else(|| format!("{} is printed as {printed:?}, without {spelling}", form.opcode.name))?;
        text.replace_range(at..at + spelling.len(), &format!("<{index}>"));
    }
    Ok(text)
}

//! Compiles the forms, and an index of them by mnemonic for each syntax.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use backlit_mca_format::{
    Dialect, Form, FormId, Operand, OperandKind, Piece, Register, Scheme, Syntax, Trait, Word,
};
use serde::Deserialize;

use crate::{Result, check_format, entry_lines, read, write};

#[derive(Deserialize)]
struct File {
    format: u32,
    registers: Vec<String>,
    forms: BTreeMap<String, Entry>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Entry {
    att: String,
    intel: String,
    only: Option<String>,
    results: String,
    sources: String,
    reads: String,
    writes: String,
    traits: String,
    encoding: String,
    shorter: Option<String>,
    class: String,
}

/// Returns the names of the classes, sorted.
pub(crate) fn compile(path: &Path) -> Result<Vec<String>> {
    let file: File = read(path)?;
    check_format(file.format, path)?;
    let names: Vec<&String> = file.forms.keys().collect();
    let classes: BTreeSet<_> = file.forms.values().map(|entry| entry.class.clone()).collect();
    let classes = Vec::from_iter(classes);
    let lines = BTreeMap::from_iter(entry_lines(path)?);
    let mut forms = Vec::new();
    for (name, entry) in &file.forms {
        let line = lines[&format!("forms.{name}")];
        forms.push(
            form(name, entry, line, &names, &classes).map_err(|cause| format!("form {name}: {cause}"))?,
        );
    }
    write("classes", &classes)?;
    write("forms", &forms)?;
    write("registers", &Vec::from_iter(file.registers.iter().map(|name| Register::named_in_data(name))))?;

    forms.sort_by_key(preference);
    for (syntax, dialects) in [
        (Syntax::Att, [Dialect::Att32, Dialect::Att64]),
        (Syntax::Intel, [Dialect::Intel32, Dialect::Intel64]),
    ] {
        let mut index = BTreeMap::<String, Vec<FormId>>::new();
        for form in forms.iter().filter(|form| dialects.iter().any(|&dialect| form.dialects.has(dialect))) {
            index.entry(mnemonic(form, syntax)).or_default().push(form.id);
        }
        write(syntax.word(), &Vec::from_iter(index))?;
    }
    Ok(classes)
}

fn form<'a>(
    name: &'a str,
    entry: &'a Entry,
    line: u32,
    names: &[&String],
    classes: &[String],
) -> Result<Form<'a>> {
    let id_of =
        |name: &str| names.binary_search_by_key(&name, |known| known).or(Err(format!("no form {name}")));
    let registers = |names: &str| {
        let read = |name| Register::named_in_data(name).ok_or(format!("no register {name}"));
        names.split_whitespace().map(read).collect::<std::result::Result<_, _>>()
    };
    let operands = entry.results.split_whitespace().chain(entry.sources.split_whitespace());
    let size =
        Form::SIZE_NAMES.iter().find(|(size, _)| entry.intel.split(['\t', ' ']).any(|word| word == *size));
    Ok(Form {
        id: id_of(name)?.try_into()?,
        name,
        templates: [&entry.att, &entry.intel],
        patterns: [pattern(&entry.att)?, pattern(&entry.intel)?],
        dialects: entry.only.as_deref().unwrap_or("att32 att64 intel32 intel64").parse()?,
        memory_size: size.map_or(0, |(_, bytes)| *bytes),
        operands: operands.map(str::parse).collect::<std::result::Result<_, _>>()?,
        results: entry.results.split_whitespace().count().try_into()?,
        reads: registers(&entry.reads)?,
        writes: registers(&entry.writes)?,
        traits: entry.traits.parse()?,
        encoding: entry.encoding.parse()?,
        shorter: entry.shorter.as_deref().map(id_of).transpose()?.map(FormId::try_from).transpose()?,
        class: classes.partition_point(|class| *class < entry.class).try_into()?,
        line,
    })
}

fn pattern(template: &str) -> Result<Vec<Piece>> {
    let spaced = template.replace('*', "* ").replace(['{', '}', ','], " ");
    let mut pieces = Vec::new();
    for word in spaced.split_whitespace().skip(1) {
        pieces.push(match word {
            "*" => Piece::Star,
            "z" => Piece::Zeroing,
            "sae" => Piece::NoExceptions,
            _ if word == "ptr" || Form::SIZE_NAMES.iter().any(|(size, _)| *size == word) => continue,
            _ if word.starts_with('<') => Piece::Operand(word.trim_matches(['<', '>']).parse()?),
            _ if word.starts_with("1to") => Piece::Broadcast(word[3..].parse()?),
            _ => Piece::Register(Register::named(word.trim_start_matches('%')).ok_or(format!("'{word}'?"))?),
        });
    }
    Ok(pieces)
}

/// The key of a form in the index: its mnemonic, with `?` for a condition and `.s` if it is reversed.
fn mnemonic(form: &Form<'_>, syntax: Syntax) -> String {
    let written = form.templates[syntax.index()].split_whitespace().next().unwrap_or_default();
    let key = written.replace(['<', '>'], "?").split('?').step_by(2).collect::<Vec<_>>().join("?");
    if form.traits.has(Trait::Reversed) { key + ".s" } else { key }
}

/// Where several forms fit an instruction, the assembler picks the least: in short, the shortest.
fn preference(form: &Form<'_>) -> impl Ord + use<> {
    let has = |wanted: fn(&Operand) -> bool| form.operands.iter().any(wanted);
    (
        form.encoding.scheme == Scheme::Evex,
        !has(|operand| (OperandKind::Signed8In16..=OperandKind::Signed8In64).contains(&operand.kind)),
        !form.patterns[0].iter().any(|piece| matches!(piece, Piece::Register(_))),
        // `fdiv %st(2)` has its result in `%st`.
        !matches!(form.patterns[0].last(), Some(Piece::Register(_))),
        !has(|operand| matches!(operand.kind, OperandKind::Target | OperandKind::Offset)),
    )
}

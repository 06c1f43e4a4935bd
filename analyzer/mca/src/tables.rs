//! The compiled-in forms and models. Nothing is decoded until it is asked for.

use std::ops::Range;
use std::sync::OnceLock;

use backlit_mca_format::{Case, FormId, Machine, ModelFile, Register, Syntax, Table, Word};

pub(crate) type Form = backlit_mca_format::Form<'static>;

macro_rules! table {
    ($name:literal) => {{
        static BYTES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/", $name));
        Table(BYTES)
    }};
}

static FORMS: Table = table!("forms");
static MNEMONICS: [Table; 2] = [table!("att"), table!("intel")];
static REGISTERS: Table = table!("registers");
static CPUS: Table = table!("cpus");
static FEATURES: Table = table!("features");
static MACHINES: Table = table!("machines");
static CASES: Table = table!("cases");
static CLASSES: Table = table!("classes");
static LINES: Table = table!("lines");
static OVERLAY: Table = table!("overlay");

/// Forms never change, so all the tools in a process can share the decoded ones.
static DECODED: [OnceLock<Box<Form>>; FORMS.count()] = [const { OnceLock::new() }; FORMS.count()];

pub(crate) fn form(id: FormId) -> &'static Form {
    DECODED[usize::from(id)].get_or_init(|| FORMS.get(id.into()))
}

pub(crate) fn form_named(name: &str) -> Option<&'static Form> {
    FORMS.find(name).map(form)
}

pub(crate) fn forms() -> impl Iterator<Item = &'static Form> {
    (0..FORMS.count() as FormId).map(form)
}

pub(crate) fn form_names() -> impl Iterator<Item = &'static str> {
    FORMS.records()
}

/// The forms that a key of the mnemonic index has, the preferred first.
pub(crate) fn forms_of(mnemonic: &str, syntax: Syntax) -> Vec<FormId> {
    MNEMONICS[syntax.index()].find(mnemonic).unwrap_or_default()
}

pub(crate) fn mnemonics(syntax: Syntax) -> impl Iterator<Item = &'static str> {
    MNEMONICS[syntax.index()].records()
}

/// LLVM's number for a register.
pub(crate) fn register_number(register: Register) -> u64 {
    REGISTERS.records().position(|known: Option<Register>| known == Some(register)).unwrap_or(0) as u64
}

/// For a known CPU, the index of its model if it has one.
pub(crate) fn model_of(cpu: &str) -> Option<Option<usize>> {
    CPUS.find(cpu)
}

pub(crate) fn cpus() -> impl Iterator<Item = (&'static str, Option<usize>)> {
    CPUS.records()
}

pub(crate) fn features() -> impl Iterator<Item = &'static str> {
    FEATURES.records()
}

/// The index of every model.
pub(crate) fn models() -> Range<usize> {
    0..MACHINES.count()
}

pub(crate) fn class_name(class: u16) -> &'static str {
    CLASSES.get(class.into())
}

/// Each entry of a model's imported file, as its dotted key and its line.
pub(crate) fn lines(model: usize) -> Vec<(&'static str, u32)> {
    LINES.get(model)
}

pub(crate) fn machine(model: usize) -> Machine {
    MACHINES.get(model)
}

/// What a model says of a class. It says nothing of one that it does not support.
pub(crate) fn cases(model: usize, class: u16) -> Vec<Case> {
    CASES.get(model * CLASSES.count() + usize::from(class))
}

/// The name, the text and the content of each file of the project's own overlay.
pub(crate) fn overlay() -> impl Iterator<Item = (&'static str, &'static str, ModelFile)> {
    OVERLAY.records()
}

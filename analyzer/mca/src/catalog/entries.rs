//! Every entry of the models' files, each with something that uses it.

use std::collections::{HashMap, HashSet};

use backlit_mca_format::{Case, Fact, Scheme, Set};
use backlit_tool::catalog::Entry;

use crate::assembly::{example, example_instruction};
use crate::model::{Models, Part};
use crate::tables::{self, Form};

pub(super) fn entries(mut models: Models) -> Vec<Entry> {
    let statements = std::mem::take(&mut models.statements);
    let classes = classes();
    let (mut entries, mut examples) = (Vec::new(), HashMap::new());
    for index in tables::models() {
        let processor = &*models.processor(index);
        let scope = &processor.machine.name;
        let mut add = |key: String, name: Option<&str>, example: String| {
            let name = name.unwrap_or(&key).to_owned();
            entries.push(Entry { id: processor.id(&key), scope: scope.clone(), name, example });
        };
        processor.hardware().for_each(|part| add(processor.key(part), None, scope.clone()));
        for forms in &classes {
            for part in processor.cases(forms[0]) {
                let Part::Instruction(_, facts) = part else { continue };
                let example = examples.entry(part).or_insert_with(|| class_example(forms, facts));
                let name = Case::key(tables::class_name(forms[0].class), facts);
                add(processor.imported_key(part), Some(&name), example.clone());
            }
        }
        // An entry about the hardware takes the place of the imported one, and so does one overlay's of another's.
        let mut listed = HashSet::new();
        for statement in statements.iter().rev().filter(|statement| statement.model == index) {
            if let part @ Part::Instruction(form, facts) = statement.part
                && listed.insert(part)
            {
                add(processor.key(part), Some(&statement.key.value), example(tables::form(form), facts));
            }
        }
    }
    entries
}

/// The forms of each class, those that compilers are likelier to emit first.
fn classes() -> Vec<Vec<&'static Form>> {
    let mut forms: Vec<_> = tables::forms().collect();
    forms.sort_by_key(|form| {
        let is_narrow = form.templates[0].split('\t').next().is_some_and(|name| name.ends_with(['b', 'w']));
        (form.class, form.encoding.scheme == Scheme::Evex, form.name.contains('_'), is_narrow)
    });
    forms.chunk_by(|one, next| one.class == next.class).map(<[_]>::to_vec).collect()
}

fn class_example(forms: &[&'static Form], facts: Set<Fact>) -> String {
    forms.iter().find_map(|form| example_instruction(form, facts)).unwrap_or_else(|| example(forms[0], facts))
}

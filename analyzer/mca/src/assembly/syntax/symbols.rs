//! What is known of symbols while a file is read, and how they are printed.

use std::collections::{HashMap, HashSet};

#[derive(Default)]
pub(in crate::assembly) struct Symbols {
    constants: HashMap<String, i64>,
    defined: HashSet<String>,
    /// For each numeric label, the temporary names of its last and its next definition.
    numeric: HashMap<u64, [Option<usize>; 2]>,
    temporaries: usize,
}

impl Symbols {
    pub(in crate::assembly) fn define_label(&mut self, name: &str) {
        if let Ok(number) = name.parse() {
            let temporary = self.forward(number);
            self.numeric.insert(number, [Some(temporary), None]);
        } else {
            self.defined.insert(name.to_owned());
        }
    }

    pub(in crate::assembly) fn assign(&mut self, name: &str, value: Option<i64>) {
        self.defined.insert(name.to_owned());
        match value {
            Some(value) => self.constants.insert(name.to_owned(), value),
            None => self.constants.remove(name),
        };
    }

    pub(in crate::assembly) fn is_defined(&self, name: &str) -> bool {
        self.defined.contains(name)
    }

    pub(super) fn constant(&self, name: &str) -> Option<i64> {
        self.constants.get(name).copied()
    }

    /// The printed name of a reference such as `2f` or `2b`.
    pub(super) fn numeric_label(&mut self, word: &str) -> Option<String> {
        let temporary = match word.strip_suffix('f') {
            Some(number) => self.forward(number.parse().ok()?),
            None => self.numeric.get(&word.strip_suffix('b')?.parse().ok()?)?[0]?,
        };
        Some(format!(".Ltmp{temporary}"))
    }

    fn forward(&mut self, number: u64) -> usize {
        *self.numeric.entry(number).or_default()[1].get_or_insert_with(|| {
            self.temporaries += 1;
            self.temporaries - 1
        })
    }
}

/// A symbol's name, in quotes if it needs them.
pub(super) fn printed(name: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.');
    match name {
        // LLVM makes a nameless label for the current position.
        "." => "\"\"".into(),
        _ if name.is_empty() || !name.bytes().all(is_plain) => format!("\"{name}\""),
        _ => name.into(),
    }
}

/// A relocation such as `@plt`, in the letter case that it is printed in.
pub(super) fn printed_relocation(written: &str) -> String {
    let lower = written.to_ascii_lowercase();
    if matches!(&*lower, "@tlscall" | "@tlsdesc") { lower } else { written.to_ascii_uppercase() }
}

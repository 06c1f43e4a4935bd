//! What is known of symbols while a file is read, and how they are printed.

use std::collections::{HashMap, HashSet};

use backlit_mca_format::Register;

#[derive(Default)]
pub(in crate::assembly) struct Symbols {
    constants: HashMap<String, i64>,
    registers: HashMap<String, Register>,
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
        self.registers.remove(name);
        match value {
            Some(value) => self.constants.insert(name.to_owned(), value),
            None => self.constants.remove(name),
        };
    }

    pub(in crate::assembly) fn assign_register(&mut self, name: &str, register: Register) {
        self.assign(name, None);
        self.registers.insert(name.to_owned(), register);
    }

    pub(super) fn register(&self, name: &str) -> Option<Register> {
        self.registers.get(name).copied()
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

/// A relocation such as `@plt`, in the letter case that it is printed in. On Windows it may be part of a name.
pub(super) fn printed_relocation(written: &str) -> &str {
    const KNOWN: &str = "@DTPOFF @GOT @GOTNTPOFF @GOTOFF @GOTPCREL @GOTPCREL_NORELAX @GOTTPOFF @IMGREL @INDNTPOFF \
        @NTPOFF @PLT @PLTOFF @SECREL32 @SIZE @TLSGD @TLSLD @TLSLDM @TLVP @TPOFF @tlscall @tlsdesc";
    KNOWN.split(' ').find(|known| known.eq_ignore_ascii_case(written)).unwrap_or(written)
}

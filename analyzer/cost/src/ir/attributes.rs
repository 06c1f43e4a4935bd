//! Attributes of functions, calls and arguments.

use std::ops::Range;

use super::{unquote, vocabulary};

/// One attribute.
#[derive(Clone)]
pub(crate) struct Attribute {
    /// As it prints: `nounwind`, `align 4`, `"target-cpu"="znver3"`.
    pub(crate) text: String,
    /// Its place in the file, if it has one.
    pub(crate) span: Option<Range<usize>>,
}

impl Attribute {
    pub(crate) fn new(text: String) -> Self {
        Self { text, span: None }
    }

    /// The keyword, or the first string with its quotes.
    fn key(&self) -> &str {
        let end = match self.text.strip_prefix('"') {
            Some(rest) => rest.find('"').map(|quote| quote + 2),
            None => self.text.find([' ', '(', '=']),
        };
        &self.text[..end.unwrap_or(self.text.len())]
    }

    /// What follows the key, without quotes or brackets.
    pub(crate) fn value(&self) -> String {
        let value = self.text[self.key().len()..].trim_matches([' ', '=', '(', ')']);
        String::from_utf8_lossy(&unquote(value.as_bytes())).into_owned()
    }
}

/// Puts attributes in the order that they print in. Of two with one key, the later stays.
pub(super) fn sort(attributes: &mut Vec<Attribute>) {
    attributes.reverse();
    attributes.sort_by_cached_key(|it| {
        (vocabulary::attribute_rank(it.key()).unwrap_or(u32::MAX), it.key().to_owned())
    });
    attributes.dedup_by(|a, b| a.key() == b.key());
}

/// The attributes of a function, or those that a call gives its function.
#[derive(Clone, Default)]
pub(crate) struct AttributeSet {
    pub(crate) all: Vec<Attribute>,
    /// The groups such as `#0` that it names, until they are read.
    pub(super) groups: Vec<u32>,
}

impl AttributeSet {
    /// The attribute with a keyword, or with a first string in quotes.
    pub(crate) fn get(&self, key: &str) -> Option<&Attribute> {
        self.all.iter().rev().find(|attribute| attribute.key() == key)
    }

    /// Rewrites the keywords that `memory(...)` replaced, and sorts the set.
    pub(super) fn settle(&mut self) {
        let mut take = |key: &str| self.all.extract_if(.., |attribute| attribute.text == key).count() > 0;
        let (none, read, write) = (take("readnone"), take("readonly"), take("writeonly"));
        let places = [take("argmemonly"), take("inaccessiblememonly"), take("inaccessiblemem_or_argmemonly")];
        let access = if read {
            "read"
        } else if write {
            "write"
        } else {
            "readwrite"
        };
        let effects = match places {
            _ if none || (read && write) => Some("none".into()),
            [true, ..] => Some(format!("argmem: {access}")),
            [_, true, _] => Some(format!("inaccessiblemem: {access}")),
            [.., true] => Some(format!("argmem: {access}, inaccessiblemem: {access}")),
            _ => (read || write).then(|| access.into()),
        };
        self.all.extend(effects.map(|effects| Attribute::new(format!("memory({effects})"))));
        sort(&mut self.all);
    }

    /// Equal for equal sets, once they are settled.
    pub(super) fn text(&self) -> String {
        self.all.iter().map(|attribute| attribute.text.as_str()).collect::<Vec<_>>().join(" ")
    }
}

/// The keyword attributes in a set's text.
pub(super) fn split(text: &str) -> Vec<Attribute> {
    let mut depth = 0;
    let words = text.split(|letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        letter == ' ' && depth == 0
    });
    words.filter(|word| !word.is_empty()).map(|word| Attribute::new(word.into())).collect()
}

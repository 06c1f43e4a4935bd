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
    attributes.sort_by(|a, b| order(a.key()).cmp(&order(b.key())));
    attributes.dedup_by(|a, b| a.key() == b.key());
}

fn order(key: &str) -> (u32, &str) {
    (vocabulary::attribute_rank(key).unwrap_or(u32::MAX), key)
}

/// A place in [`Module::attribute_sets`](super::Module::attribute_sets). The default is that of the empty set.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct SetId(pub(super) usize);

/// The attributes of a function, or those that a call gives its function, in the order that they print in.
pub(crate) struct AttributeSet(Vec<Attribute>);

impl AttributeSet {
    /// Rewrites the keywords that `memory(...)` replaced.
    pub(super) fn new(mut all: Vec<Attribute>) -> Self {
        let mut take = |key: &str| all.extract_if(.., |attribute| attribute.text == key).count() > 0;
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
        all.extend(effects.map(|effects| Attribute::new(format!("memory({effects})"))));
        sort(&mut all);
        Self(all)
    }

    /// The attribute with a keyword, or with a first string in quotes.
    pub(crate) fn get(&self, key: &str) -> Option<&Attribute> {
        let wanted = order(key);
        self.0.binary_search_by(|attribute| order(attribute.key()).cmp(&wanted)).ok().map(|at| &self.0[at])
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each of `others` takes the place of the attribute with its key.
    pub(super) fn with(&self, others: Vec<Attribute>) -> Self {
        Self::new([self.0.clone(), others].concat())
    }

    /// Equal for equal sets.
    pub(super) fn text(&self) -> String {
        self.0.iter().map(|attribute| attribute.text.as_str()).collect::<Vec<_>>().join(" ")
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

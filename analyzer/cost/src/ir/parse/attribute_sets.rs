//! Reads the attributes of functions and calls. The groups that they name, such as `#0`, come last in a file.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Parser, Result};
use crate::ir::lexer::Token;
use crate::ir::{Attribute, AttributeSet, SetId};

/// In all the different sets of a module. A short `#0` can stand for any number of them.
const MOST_ATTRIBUTES: usize = 1 << 20;
const MOST_ATTRIBUTE_BYTES: usize = 64 << 20;

/// A set as the file has it.
#[derive(Default)]
pub(super) struct WrittenSet {
    own: Vec<Attribute>,
    groups: Vec<u32>,
    /// The place of its last group.
    span: Range<usize>,
}

impl From<Vec<Attribute>> for WrittenSet {
    fn from(own: Vec<Attribute>) -> Self {
        Self { own, ..Self::default() }
    }
}

/// The sets so far, each once.
#[derive(Default)]
pub(super) struct WrittenSets {
    /// All but the empty one.
    sets: Vec<WrittenSet>,
    ids: FxHashMap<(Vec<String>, Vec<u32>), SetId>,
    groups: FxHashMap<u32, WrittenSet>,
}

impl WrittenSets {
    pub(super) fn intern(&mut self, set: WrittenSet) -> SetId {
        if set.own.is_empty() && set.groups.is_empty() {
            return SetId::default();
        }
        let texts = set.own.iter().map(|attribute| attribute.text.clone()).collect();
        *self.ids.entry((texts, set.groups.clone())).or_insert_with(|| {
            self.sets.push(set);
            SetId(self.sets.len())
        })
    }
}

impl Parser<'_> {
    pub(super) fn function_attributes(&mut self, set: &mut WrittenSet) -> Result<()> {
        loop {
            if matches!(self.token, Token::Hash(name) if !name.starts_with("dbg_")) {
                set.span = self.span.clone();
                set.groups.push(self.group_number()?);
                continue;
            }
            let Some(attribute) = self.attribute()? else { return Ok(()) };
            // A function's alignment is no attribute, though it is written as one.
            set.own.extend((!attribute.text.starts_with("align ")).then_some(attribute));
        }
    }

    /// From after the word `attributes`.
    pub(super) fn attribute_group(&mut self) -> Result<()> {
        let number = self.group_number()?;
        self.expect(b'=')?;
        self.expect(b'{')?;
        let mut set = self.attribute_sets.groups.remove(&number).unwrap_or_default();
        self.function_attributes(&mut set)?;
        self.attribute_sets.groups.insert(number, set);
        if self.eat(b'}') { Ok(()) } else { Err(self.expected("an attribute or '}'")) }
    }

    fn group_number(&mut self) -> Result<u32> {
        let number = if let Token::Hash(digits) = self.token { digits.parse().ok() } else { None };
        let number = number.ok_or_else(|| self.expected("the number of an attribute group"))?;
        Ok(self.taking(number))
    }

    pub(super) fn expand_attribute_groups(&mut self) -> Result<()> {
        let WrittenSets { sets, groups, .. } = std::mem::take(&mut self.attribute_sets);
        let (mut count, mut bytes) = (0, 0);
        for WrittenSet { mut own, groups: named, span } in [WrittenSet::default()].into_iter().chain(sets) {
            for attribute in named.iter().filter_map(|number| groups.get(number)).flat_map(|group| &group.own)
            {
                (count, bytes) = (count + 1, bytes + attribute.text.len());
                if count > MOST_ATTRIBUTES || bytes > MOST_ATTRIBUTE_BYTES {
                    let most = format!("{MOST_ATTRIBUTES} attributes and {} MiB", MOST_ATTRIBUTE_BYTES >> 20);
                    return Err(self
                        .source
                        .error(span, format_args!("a module's groups expand to at most {most}")));
                }
                own.push(attribute.clone());
            }
            self.module.attribute_sets.push(AttributeSet::new(own));
        }
        Ok(())
    }
}

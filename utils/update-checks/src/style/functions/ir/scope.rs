//! The FileCheck variables that a check can use: its function's, and those of earlier checks.

use std::collections::{HashMap, HashSet};

use bstr::BString;

/// A sigil and a name.
pub(super) type Value = (u8, BString);

pub(super) struct Variable {
    pub(super) name: BString,
    pub(super) pattern: &'static str,
    /// The lead and tail that every mention of a local has, and that its variable therefore includes.
    pub(super) around: [BString; 2],
}

/// The variables for globals and metadata that one prefix has defined so far.
#[derive(Default)]
pub(super) struct Defined {
    variables: HashMap<Value, Variable>,
    names: HashSet<BString>,
}

impl Defined {
    /// Keeps the variables of a scope that has ended, less those of locals.
    pub(super) fn keep(&mut self, own: HashMap<Value, Variable>) {
        for (value, variable) in own.into_iter().filter(|((sigil, _), _)| *sigil != b'%') {
            self.names.insert(variable.name.clone());
            self.variables.insert(value, variable);
        }
    }
}

/// The variables of the checks of one function, or of one section of globals.
pub(super) struct Scope<'a> {
    /// Of two that have one value, the later counts.
    pub(super) inherited: Vec<&'a Defined>,
    pub(super) own: HashMap<Value, Variable>,
}

impl Scope<'_> {
    pub(super) fn get(&self, value: &Value) -> Option<&Variable> {
        self.own
            .get(value)
            .or_else(|| self.inherited.iter().rev().find_map(|defined| defined.variables.get(value)))
    }

    pub(super) fn inherits_name(&self, name: &BString) -> bool {
        self.inherited.iter().any(|defined| defined.names.contains(name))
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &Value> {
        self.inherited.iter().flat_map(|defined| defined.variables.keys()).chain(self.own.keys())
    }
}

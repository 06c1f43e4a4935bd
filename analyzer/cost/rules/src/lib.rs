//! The rules of the x86 cost model: from a [`Query`] and tables to a [`Cost`].
//!
//! The rules know neither the IR nor the bundled data. So the importer can run them on the tables
//! that it is building, and record only the figures that they cannot derive.
//!
//! Each family of operations has one entry point, which tries the tables, then what is special about
//! x86, then a generic estimate. A rule that needs another cost always goes through that entry point,
//! so a changed entry reaches everything that is built from it.
//!
//! This crate is internal to backlit, and its interface may change in any release.

mod arithmetic;
mod cast;
mod compare;
mod cost;
mod elements;
mod example;
mod explain;
mod intrinsics;
mod legalize;
mod machine;
mod mask;
mod memory;
mod query;
mod reduction;
mod shuffle;

use std::cell::RefCell;

use backlit_cost_format::{Key, Kind, Lowering, Op, Type, Variant};

pub use cost::Cost;
pub use explain::Step;
pub use legalize::Legal;
pub use machine::{Machine, REGISTER_ELEMENTS, Target};
pub use query::{Call, Operand, Origin, Power, Predicate, Query, Shape};

/// Computes one kind of cost for one target.
pub struct Rules<'a> {
    machine: &'a Machine,
    tables: &'a [&'a backlit_cost_format::Table],
    kind: Kind,
    /// The steps that are being explained, outermost first, when an explanation is wanted.
    open_steps: Option<RefCell<Vec<Step>>>,
}

impl<'a> Rules<'a> {
    /// Rules on `tables`, of which the earlier win.
    pub fn new(machine: &'a Machine, tables: &'a [&'a backlit_cost_format::Table], kind: Kind) -> Self {
        Self { machine, tables, kind, open_steps: None }
    }

    /// The answer to a query.
    pub fn cost(&self, query: &Query) -> Cost {
        match query {
            Query::Fixed(costs, reason) => self.fixed(costs[self.kind as usize], reason),
            Query::Arithmetic(op, operands) => {
                let right = operands.get(1).map_or(Shape::ANY, |right| right.shape);
                self.arithmetic_on(*op, operands[0].ty, right, operands)
            }
            Query::Cast { op, from, to, of_load } => self.cast_of(*op, *from, *to, *of_load),
            Query::Compare { ty, predicate, with_constant } => {
                self.compare_with(*ty, *predicate, *with_constant)
            }
            Query::Select { ty, by_vector } => self.select_by(*ty, *by_vector),
            Query::Extract { vector, index } => self.extract(*vector, *index),
            Query::Insert { vector, value, index } => {
                self.insert(vector.ty, *index, vector.origin, Some(value))
            }
            Query::Shuffle { sources, mask } => self.shuffle_instruction(sources, mask),
            Query::ShuffleClass(op, ty) => self.permute(*op, *ty),
            Query::Load { ty, align } => self.load_instruction(*ty, *align),
            Query::Store { value, indexed } => self.store_instruction(value, *indexed),
            Query::Intrinsic(call) => self.intrinsic(call),
        }
    }

    fn is_throughput(&self) -> bool {
        self.kind == Kind::Throughput
    }

    /// The figure for `key`, without a word in the explanation.
    fn peek(&self, key: Option<Key>) -> Option<u16> {
        self.machine.find(self.tables, key?, self.kind)?.1.figures[self.kind as usize].number()
    }

    /// The same for a key that is no cost. The explanation cites its entry.
    fn fact(&self, key: Option<Key>) -> Option<u16> {
        let (table, entry) = self.machine.find(self.tables, key?, self.kind)?;
        self.cite(table, entry);
        entry.figures[self.kind as usize].number()
    }

    /// The cost that an entry gives for `key`.
    fn entry(&self, key: Option<Key>) -> Option<Cost> {
        self.entry_per_part(key, Cost::ONE)
    }

    fn entry_per_part(&self, key: Option<Key>, parts: Cost) -> Option<Cost> {
        let (table, entry) = self.machine.find(self.tables, key?, self.kind)?;
        let Some(number) = entry.figures[self.kind as usize].number() else {
            self.cite(table, entry);
            return None;
        };
        let cost = Cost::from(u32::from(number));
        if self.open_steps.is_none() {
            return Some(parts * cost);
        }
        Some(self.repeat(parts, "parts", || {
            self.step(format_args!("{} at {}", entry.key, table.place(entry)), || cost)
        }))
    }

    /// The entry for exactly this type.
    fn exact(&self, op: Op, ty: Type) -> Option<Cost> {
        self.entry(Key::cost(op, Variant::Plain, ty))
    }

    /// The first of `variants` that has an entry for `ty` itself or else, once a part, for its legal type.
    fn tabled(&self, op: Op, variants: &[Variant], ty: Type, legal: Legal) -> Option<Cost> {
        let keys = |ty| variants.iter().map(move |variant| Key::cost(op, *variant, ty));
        let own = (!self.machine.is_legal(ty)).then(|| keys(ty).find_map(|key| self.entry(key))).flatten();
        own.or_else(|| keys(legal.ty).find_map(|key| self.entry_per_part(key, legal.parts)))
    }

    fn lowering(&self, op: Op, legal: Legal) -> Lowering {
        self.fact(Key::lowering(op, legal.ty))
            .map_or(Lowering::Expand, |figure| Lowering::ALL[usize::from(figure)])
    }
}

//! Records how a cost comes about. Every number in a rule passes through here, with its reason.

use std::cell::RefCell;
use std::fmt::Arguments;

use backlit_cost_format::{Entry, Table};

use crate::{Cost, Query, Rules};

/// Of one step. The rest are summed, since a long vector can have a million.
const MOST_PARTS: usize = 1000;

/// A part of an explanation. Its cost is the sum of its parts', unless its text says otherwise.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Step {
    /// What is being paid for.
    pub text: String,
    /// `None` for a remark.
    pub cost: Option<Cost>,
    /// What it consists of.
    pub parts: Vec<Step>,
}

impl Rules<'_> {
    /// The steps that lead to the answer to a query.
    pub fn explain(self, query: &Query) -> Vec<Step> {
        let rules = Self { open_steps: Some(RefCell::new(vec![Step::default()])), ..self };
        rules.cost(query);
        rules.open_steps.and_then(|steps| steps.into_inner().pop()).unwrap_or_default().parts
    }

    /// Runs a rule under a heading.
    pub(crate) fn step(&self, text: Arguments<'_>, rule: impl FnOnce() -> Cost) -> Cost {
        self.open(text);
        let cost = rule();
        self.close(Some(cost));
        cost
    }

    /// A cost that the rules themselves hold.
    pub(crate) fn fixed(&self, cost: u32, reason: &str) -> Cost {
        self.step(format_args!("{reason}"), || cost.into())
    }

    /// A cost that is paid `count` times.
    pub(crate) fn repeat(&self, count: impl Into<Cost>, what: &str, rule: impl FnOnce() -> Cost) -> Cost {
        match count.into() {
            Cost::FREE => Cost::FREE,
            Cost::ONE => rule(),
            count => self.step(format_args!("{count} {what}, each:"), || count * rule()),
        }
    }

    pub(crate) fn unsupported(&self) -> Cost {
        self.step(format_args!("x86 has no scalable vectors"), || Cost::INVALID)
    }

    /// Names an entry that steers the rules without giving a cost.
    pub(crate) fn cite(&self, table: &Table, entry: &Entry) {
        if self.open_steps.is_some() {
            let value = entry.key.spell(entry.figures[self.kind as usize]);
            self.remark(format_args!("{} is {value} at {}", entry.key, table.place(entry)));
        }
    }

    pub(crate) fn remark(&self, text: Arguments<'_>) {
        self.open(text);
        self.close(None);
    }

    #[inline]
    fn open(&self, text: Arguments<'_>) {
        if let Some(steps) = &self.open_steps {
            steps.borrow_mut().push(Step { text: text.to_string(), ..Step::default() });
        }
    }

    #[inline]
    fn close(&self, cost: Option<Cost>) {
        if let Some(steps) = &self.open_steps {
            close_innermost(&mut steps.borrow_mut(), cost);
        }
    }
}

fn close_innermost(steps: &mut Vec<Step>, cost: Option<Cost>) {
    let (Some(step), Some(outer)) = (steps.pop(), steps.last_mut()) else { return };
    if outer.parts.len() < MOST_PARTS {
        return outer.parts.push(Step { cost, ..step });
    }
    let before = outer.parts.get(MOST_PARTS).and_then(|rest| rest.cost).unwrap_or_default();
    let cost = Some(before + cost.unwrap_or_default());
    outer.parts.truncate(MOST_PARTS);
    outer.parts.push(Step { text: "all further steps".into(), cost, parts: Vec::new() });
}

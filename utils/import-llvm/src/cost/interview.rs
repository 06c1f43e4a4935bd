//! All that LLVM says about one target. It depends on no entry, so targets are asked in parallel.

use backlit_cost_format::{Condition, Entry, Figure, Key, Processors, Table};
use backlit_cost_rules::Machine;

use super::levels::Subject;
use super::oracle::{Answer, Oracle, figure};
use super::questions::{self, Candidate};
use crate::Result;

pub(super) struct Interview {
    /// The legal types and the lowerings.
    pub(super) facts: Vec<(Key, Figure)>,
    /// Each with an answer for each of its questions.
    pub(super) candidates: Vec<(Candidate, Vec<Answer>)>,
}

impl Interview {
    pub(super) fn hold(oracle: &Oracle, processors: &Processors, subject: &Subject) -> Result<Self> {
        // The legal types decide which other questions make sense.
        let registers = questions::register_questions();
        let answers = oracle.ask(subject, registers.iter().map(|(_, text)| text.as_str()))?;
        let mut facts: Vec<_> = registers.iter().zip(answers).map(fact).collect();
        let mut table = Table { conditions: vec![Condition::default()].into(), ..Table::default() };
        for (key, figure) in &facts {
            table.add(Entry { key: *key, figures: [*figure; 4], condition: 0, file: 0, line: 0 });
        }
        let machine = Machine::new(processors, &[&table], subject.target.clone());

        let (lowerings, candidates) =
            (questions::lowering_questions(&machine), questions::candidates(&machine));
        let costs =
            candidates.iter().flat_map(|candidate| &candidate.questions).map(|question| &question.text);
        let texts = lowerings.iter().map(|(_, text)| text).chain(costs);
        let mut answers = oracle.ask(subject, texts.map(String::as_str))?.into_iter();
        facts.extend(lowerings.iter().zip(answers.by_ref()).map(fact));
        let answered = |candidate: Candidate| {
            let answers = answers.by_ref().take(candidate.questions.len()).collect();
            (candidate, answers)
        };
        Ok(Self { facts, candidates: candidates.into_iter().map(answered).collect() })
    }
}

fn fact(((key, _), answer): (&(Key, String), Answer)) -> (Key, Figure) {
    (*key, figure(answer[0]))
}

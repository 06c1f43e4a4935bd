//! Chooses the entries that make our rules answer as LLVM does.

use backlit_cost_format::{Entry, Figure, Key, Kind, Processors, Table};
use backlit_cost_rules::{Machine, Rules};

use super::interview::Interview;
use super::levels::{Level, Subject};
use super::oracle::{Answer, figure};
use super::questions::Candidate;

/// Entries depend on each other, so fitting repeats until nothing changes. It needs far fewer rounds.
const MOST_ROUNDS: usize = 8;

pub(super) struct Fitter<'a> {
    processors: &'a Processors,
    /// It has a condition for each level, the current one last.
    table: Table,
}

impl<'a> Fitter<'a> {
    pub(super) fn new(processors: &'a Processors) -> Self {
        Self { processors, table: Table::default() }
    }

    pub(super) fn finish(self) -> Table {
        self.table
    }

    /// Adds a level's entries, and describes the differences that no entry can mend.
    pub(super) fn fit(&mut self, Level { condition, subject }: &Level, interview: &Interview) -> Vec<String> {
        self.table.conditions.to_mut().push(*condition);
        self.table.sections.to_mut().push(subject.name.clone().into());
        for (key, figure) in self.wrong_facts(subject, interview) {
            self.replace(key, [figure; 4]);
        }
        let (machine, candidates) = (self.machine(subject), &interview.candidates);
        for _ in 0..MOST_ROUNDS {
            let changed =
                candidates.iter().filter(|(candidate, answers)| self.refit(&machine, candidate, answers));
            if changed.count() == 0 {
                break;
            }
        }
        self.check(subject, interview)
    }

    /// Describes where the rules and the entries so far differ from LLVM.
    pub(super) fn check(&self, subject: &Subject, interview: &Interview) -> Vec<String> {
        let mut found = self.differences(subject, &self.machine(subject), &interview.candidates);
        for (key, Figure(figure)) in self.wrong_facts(subject, interview) {
            found.push(format!("{}: {key}: LLVM says {figure}", subject.name));
        }
        found
    }

    fn machine(&self, subject: &Subject) -> Machine {
        Machine::new(self.processors, &[&self.table], subject.target.clone())
    }

    /// The keys that are no costs and whose figure differs from LLVM's, with LLVM's. No entry means 0.
    fn wrong_facts(&self, subject: &Subject, interview: &Interview) -> Vec<(Key, Figure)> {
        let ours = |key| self.table.candidates(key, Kind::Throughput, &subject.target.features, None).next();
        let is_wrong =
            |(key, theirs): &(Key, Figure)| ours(*key).map_or(Figure(0), |entry| entry.figures[0]) != *theirs;
        interview.facts.iter().copied().filter(is_wrong).collect()
    }

    /// For each kind, takes the simplest figure that gets the most answers right. Says whether that is new.
    fn refit(&mut self, machine: &Machine, candidate: &Candidate, answers: &[Answer]) -> bool {
        const SILENT: [Figure; 4] = [Figure::SILENT; 4];
        let before = self.replace(candidate.key, SILENT);
        let silent = self.scores(machine, candidate, answers);
        if silent == [answers.len(); 4] {
            return before != SILENT;
        }
        let numbers = answers[0].map(figure);
        let [derived, numbered] = [[Figure::DERIVED; 4], numbers].map(|figures| {
            self.replace(candidate.key, figures);
            self.scores(machine, candidate, answers)
        });
        // An entry reads best whole, so one that is needed at all holds every number that fits.
        let needs_number = (0..4).any(|kind| numbered[kind] > silent[kind].max(derived[kind]));
        let figures = std::array::from_fn(|kind| match () {
            () if needs_number && numbered[kind] >= silent[kind].max(derived[kind]) => numbers[kind],
            () if derived[kind] > silent[kind] => Figure::DERIVED,
            () => Figure::SILENT,
        });
        self.replace(candidate.key, figures);
        figures != before
    }

    /// Sets the current level's entry for `key`, and returns what it was.
    fn replace(&mut self, key: Key, figures: [Figure; 4]) -> [Figure; 4] {
        let condition = self.table.conditions.len() as u16 - 1;
        let old = self.table.places(key).find(|at| self.table.entries[*at].condition == condition);
        let old = old.map_or([Figure::SILENT; 4], |at| self.table.entries.to_mut().remove(at).figures);
        if figures != [Figure::SILENT; 4] {
            self.table.add(Entry { key, figures, condition, file: 0, line: 0 });
        }
        old
    }

    fn our_answers(&self, machine: &Machine, candidate: &Candidate) -> Vec<Answer> {
        let tables = [&self.table];
        let answer = |query| Kind::ALL.map(|kind| Rules::new(machine, &tables, kind).cost(query).number());
        candidate.questions.iter().map(|question| answer(&question.query)).collect()
    }

    /// How many answers are right, for each kind.
    fn scores(&self, machine: &Machine, candidate: &Candidate, answers: &[Answer]) -> [usize; 4] {
        let ours = self.our_answers(machine, candidate);
        std::array::from_fn(|kind| {
            ours.iter().zip(answers).filter(|(ours, theirs)| ours[kind] == theirs[kind]).count()
        })
    }

    fn differences(
        &self,
        subject: &Subject,
        machine: &Machine,
        candidates: &[(Candidate, Vec<Answer>)],
    ) -> Vec<String> {
        let shown = |answer: &Answer| {
            answer.map(|cost| cost.map_or("Invalid".into(), |cost| cost.to_string())).join(" ")
        };
        let mut found = Vec::new();
        for (candidate, answers) in candidates {
            let ours = self.our_answers(machine, candidate);
            for ((question, ours), theirs) in candidate.questions.iter().zip(&ours).zip(answers) {
                if ours != theirs {
                    found.push(format!(
                        "{}: {}: LLVM says {}, not {}",
                        subject.name,
                        question.text,
                        shown(theirs),
                        shown(ours)
                    ));
                }
            }
        }
        found
    }
}

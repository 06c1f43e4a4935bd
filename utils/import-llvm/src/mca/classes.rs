//! Finds what each form costs on each model, and which forms always cost the same.
//!
//! LLVM chooses among a form's figures with code that cannot be read, only run. So each form is shown to
//! it under every combination of the facts that are known to matter.

use std::collections::HashMap;

use backlit_mca_format::{Case, Fact, Idiom, Machine, OperandKind, Schedule, Set, Trait, Usage};

use super::forms::Found;
use super::probe::{Model, Probe, ScheduleInfo, Tables, View};
use super::sample::Recipe;
use crate::Result;

/// Forms that no model tells apart.
pub(super) struct Class {
    /// The name of its first form.
    pub(super) name: String,
    /// For each model. An unsupported class has none.
    pub(super) cases: Vec<Vec<Case>>,
}

/// The classes, and the index of each form's.
pub(super) fn find(
    probe: &Probe,
    tables: &Tables,
    forms: &[Found<'_>],
    models: &[(Machine, &Model)],
) -> Result<(Vec<Class>, Vec<usize>)> {
    let numbers = tables.register_numbers();
    let trials: Vec<_> = forms.iter().map(combinations).collect();
    let mut lines = Vec::new();
    for (form, trials) in forms.iter().zip(&trials) {
        let sample = |&facts| form.sample(Recipe { facts, ..Recipe::default() });
        lines.extend(trials.iter().map(|facts| sample(facts).line(form.number, &numbers)));
    }
    let names: Vec<_> = models.iter().map(|(machine, _)| &*machine.name).collect();
    let mut answers = probe.view(&names, &lines)?.into_iter();

    let (mut classes, mut class_of_form) = (Vec::new(), Vec::new());
    let (mut known, mut schedules) = (HashMap::new(), HashMap::new());
    for (form, trials) in forms.iter().zip(&trials) {
        let mut cases = vec![Vec::<Case>::new(); models.len()];
        for (&facts, views) in trials.iter().zip(&mut answers) {
            for (at, view) in views.into_iter().enumerate() {
                let found = schedules.entry((at, view)).or_insert_with(|| schedule(view, &models[at]));
                let complain = |cause: &str| format!("{} on {}: {cause}", form.opcode.name, names[at]);
                let so_far =
                    cases[at].iter().rfind(|case| facts.includes(case.facts)).map(|case| &case.schedule);
                match found.as_ref().map_err(|cause| complain(cause))? {
                    found if found.as_ref() == so_far => {}
                    Some(schedule) => cases[at].push(Case { facts, schedule: schedule.clone() }),
                    None => return Err(complain("only some of its cases are supported").into()),
                }
            }
        }
        class_of_form.push(*known.entry(cases).or_insert_with_key(|cases| {
            classes.push(Class { name: form.opcode.name.clone(), cases: cases.clone() });
            classes.len() - 1
        }));
    }
    Ok((classes, class_of_form))
}

/// Every set of facts that can hold for a form, the smaller first.
fn combinations(form: &Found<'_>) -> Vec<Set<Fact>> {
    let operands = &form.shape.operands;
    let family = |at: usize| {
        let operand = operands.get(at)?;
        let operand =
            if operand.kind == OperandKind::Tied { &operands[operand.tied_to as usize] } else { operand };
        operand.family.filter(|_| !operand.is_memory())
    };
    let has = |kind| operands.iter().any(|operand| operand.kind == kind);
    let has_immediate = operands.iter().any(|operand| operand.is_immediate());
    let only_computes_address = has(OperandKind::Memory) && form.shape.traits.is_empty();
    let first_source = family(form.opcode.results);
    let possible = [
        (Fact::SameSources, first_source.is_some() && first_source == family(form.opcode.results + 1)),
        (Fact::TwoFlags, has(OperandKind::Condition)),
        (Fact::SignedOrder, has(OperandKind::Condition)),
        (Fact::ThreePartAddress, only_computes_address),
        (Fact::ScaledIndex, only_computes_address),
        (Fact::ZeroImmediate, has_immediate),
        (Fact::ClearingImmediate, has_immediate),
        (
            Fact::Accumulator,
            family(0).is_some_and(|family| family <= backlit_mca_format::RegisterKind::Gpr64),
        ),
        (Fact::Lock, form.shape.traits.has(Trait::Store)),
    ];
    let mut all = vec![Set::default()];
    for (fact, _) in possible.into_iter().filter(|(_, is_possible)| *is_possible) {
        all.extend(
            all.clone().into_iter().map(|facts: Set<Fact>| facts.members().chain([fact]).collect::<Set<_>>()),
        );
    }
    let exclusive = [[Fact::ZeroImmediate, Fact::ClearingImmediate], [Fact::TwoFlags, Fact::SignedOrder]];
    all.retain(|facts| !exclusive.iter().any(|pair| pair.iter().all(|&fact| facts.has(fact))));
    all.sort_by_key(|facts| facts.members().count());
    all
}

fn schedule(
    (class, bits): View,
    (machine, model): &(Machine, &Model),
) -> std::result::Result<Option<Schedule>, String> {
    let Some(info) = &model.schedules[class] else { return Ok(None) };
    let is_partly_independent = bits & 8 != 0;
    if info.grouped
        || is_partly_independent
        || info.uses.iter().any(|&(_, taken_at, _)| taken_at != 0)
        || info.advances.iter().any(|&(_, write, _)| write != 0)
    {
        return Err("it uses a part of LLVM's model that the format cannot state".into());
    }
    let mut latencies = info.latencies.clone();
    // A result without a latency of its own takes the longest.
    while let [earlier @ .., last] = &latencies[..]
        && earlier.iter().max() == Some(last)
    {
        latencies.pop();
    }
    Ok(Some(Schedule {
        uops: info.uops,
        latencies: if latencies.is_empty() { vec![0] } else { latencies },
        usage: stated_usage(info, machine).ok_or("its resources do not follow from any statement of them")?,
        read_advances: info.advances.iter().map(|&(source, _, cycles)| (source, cycles)).collect(),
        idiom: [Idiom::None, Idiom::Zero, Idiom::Independent][usize::from(bits & 3)],
        removable_move: bits & 4 != 0,
    }))
}

/// The fewest resources that imply all those that LLVM lists.
fn stated_usage(info: &ScheduleInfo, machine: &Machine) -> Option<Vec<Usage>> {
    let reach = |resource| machine.implied_usage(&[Usage { resource, cycles: 1 }]);
    let mut left: HashMap<u8, u32> =
        info.uses.iter().map(|&(resource, _, cycles)| (resource, cycles)).collect();
    let mut order: Vec<u8> = left.keys().copied().collect();
    // A resource comes before all that it implies. Only a part implies more than its own reach shows.
    let is_whole = |resource: u8| machine.resources[resource as usize].part_of.is_none();
    order.sort_by_key(|&resource| (is_whole(resource), std::cmp::Reverse(reach(resource).len()), resource));
    let mut stated = Vec::new();
    for resource in order {
        let cycles = left[&resource];
        if cycles > 0 {
            for implied in reach(resource) {
                let rest = left.get_mut(&implied.resource)?;
                *rest = rest.checked_sub(cycles)?;
            }
            stated.push(Usage { resource, cycles });
        }
    }
    stated.sort_by_key(|usage| usage.resource);
    Some(stated)
}

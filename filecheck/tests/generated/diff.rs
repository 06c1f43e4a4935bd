//! The diff accounts for every mismatch, and puts the blame where the damage is.

use std::path::Path;

use backlit_filecheck::{Fate, align, invocation, run_explained};
use backlit_tool::{Cancel, Context, Source, run_captured};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestCaseResult;

use crate::cases::Case;

pub(crate) fn explains_every_mismatch(case: &Case, folder: &Path) -> TestCaseResult {
    let (command, input) = case.prepare(folder)?;
    let mut explanation = None;
    let tool = |context: &mut Context<'_>| {
        let status;
        (status, explanation) = run_explained(context);
        status
    };
    let run = run_captured(tool, &command, folder, &input);
    // The diff knows only LF, and leaves a lone CR to LLVM's messages.
    if run.stderr.contains("note: ") && !input.contains(&b'\r') {
        prop_assert_eq!(explanation.is_some(), run.status == 1, "{}", run.stderr);
    }
    Ok(())
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Harm {
    None,
    Changed,
    Dropped,
    Preceded,
}

/// Instructions, each with what happens to it. Harms are kept apart so that each has one reading.
pub(crate) fn damage() -> impl Strategy<Value = Vec<(&'static str, Harm)>> {
    let opcode = || select(&["add", "mul", "xor"][..]);
    let harm = select(&[Harm::None, Harm::Changed, Harm::Changed, Harm::Dropped, Harm::Preceded][..]);
    let stretch = ((opcode(), harm), vec((opcode(), Just(Harm::None)), 1..6));
    vec(stretch, 1..12)
        .prop_map(|all| all.into_iter().flat_map(|(first, rest)| [vec![first], rest].concat()).collect())
}

/// Each instruction uses the value of the one before, so a lost capture would spread.
pub(crate) fn finds_the_damage(program: &Vec<(&'static str, Harm)>, folder: &Path) -> TestCaseResult {
    let (mut check, mut input) = ("CHECK: start [[V0:%.*]]\r\n".to_owned(), "start\t%v0\r\n".to_owned());
    let mut expected = vec![(Harm::None, None)];
    for (number, &(opcode, harm)) in (1..).zip(program) {
        let (last, constant) = (number - 1, 1000 + 37 * number);
        let pattern = |opcode| format!("[[V{number}:%.*]] = {opcode} i32 [[V{last}]], {constant}");
        let line = |opcode| format!("  %v{number} = {opcode}  i32 %v{last}, {constant}\r\n");
        check += &format!("CHECK-NEXT: {}\r\n", pattern(opcode));
        input += &match harm {
            Harm::None => line(opcode),
            Harm::Changed => line("sub nsw"),
            Harm::Dropped => String::new(),
            Harm::Preceded => "  call void @trace()\r\n".to_owned() + &line(opcode),
        };
        expected.push((harm, (harm == Harm::Changed).then(|| pattern("sub nsw"))));
    }
    let mut call = None;
    let read = |context: &mut Context<'_>| {
        call = invocation(context).ok();
        0
    };
    run_captured(read, &["FileCheck", "check"], folder, b"");
    let (check, options) = (Source::new("check", check), call.unwrap().options);
    let aligned = align(&check, input.as_bytes(), &options, &Cancel::default())?;
    let found = aligned.into_iter().map(|aligned| match (aligned.fate, &input[aligned.extra]) {
        (Fate::Matched(_), "") => (Harm::None, None),
        (Fate::Matched(_), "  call void @trace()\r\n") => (Harm::Preceded, None),
        (Fate::Changed { line, pattern }, "") if input[line.clone()].ends_with(char::is_numeric) => {
            (Harm::Changed, String::from_utf8(pattern).ok())
        }
        (Fate::Missing, "") => (Harm::Dropped, None),
        other => (Harm::None, Some(format!("{other:?}"))),
    });
    prop_assert_eq!(found.collect::<Vec<_>>(), expected);
    Ok(())
}

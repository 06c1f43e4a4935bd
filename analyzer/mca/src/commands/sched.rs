//! `sched`: the input, with a `sched: [latency:throughput]` comment on each instruction.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use backlit_tool::{Context, Error, Severity, Source, parse_llvm_flags};
use clap::Parser;

use super::render_mistakes;
use super::target::{Target, TargetFlags};
use crate::assembly::{self, Item, Mistake, Program};
use crate::model::Costs;

const COMMENT_COLUMN: usize = 40;
const LABEL: &str = "sched: [";

/// Adds a `sched: [latency:throughput]` comment to each instruction of x86 assembly
#[derive(Parser)]
#[command(after_help = "Example:\n  gcc -O2 -S -o - dot.c | backlit-analyzer sched -mcpu=btver2")]
struct Flags {
    /// The assembly, or - for standard input
    #[arg(default_value = "-")]
    input: PathBuf,
    /// Where to write it
    #[arg(short, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    target: TargetFlags,
}

/// Adds `sched: [latency:throughput]` comments to assembly.
pub fn run_sched(context: &mut Context<'_>) -> u8 {
    let flags: Flags = match parse_llvm_flags(context) {
        Ok(flags) => flags,
        Err(status) => return status,
    };
    let result = run(&flags, context);
    context.conclude(result)
}

fn run(flags: &Flags, context: &mut Context<'_>) -> Result<(), Error> {
    if let Some(listing) = flags.target.listing() {
        return Ok(context.stdout.write_all(listing.as_bytes())?);
    }
    let target = flags.target.resolve(context)?;
    let source = context.read_input(&flags.input)?;
    let program = assembly::read(&source.text, target.settings, context.cancel)?;
    let annotated = annotate(&source, &program, target, context)?;
    context.write_output(&flags.output, &annotated)
}

/// What is to be said on one line.
#[derive(Default)]
struct Notes {
    /// By the place of the statement. A macro's use has several, and `.rept` repeats only the first.
    figures: BTreeMap<usize, Vec<String>>,
    /// Where the text of the line's comment starts.
    comment: Option<usize>,
}

/// Finds the ends of lines, without searching a long line anew for each statement on it.
struct LineEnds<'a> {
    text: &'a [u8],
    last: Option<RangeInclusive<usize>>,
}

impl LineEnds<'_> {
    fn after(&mut self, place: usize) -> usize {
        let search = || {
            let rest = &self.text[place..];
            place..=place + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())
        };
        let line = self.last.take().filter(|line| line.contains(&place)).unwrap_or_else(search);
        *self.last.insert(line).end()
    }
}

pub(super) fn annotate(
    source: &Source,
    program: &Program,
    mut target: Target,
    context: &mut Context<'_>,
) -> Result<Vec<u8>, Error> {
    if !program.mistakes.is_empty() {
        context.stderr.write_all(&render_mistakes(&program.mistakes, Severity::Error, source))?;
        return Err(Error::new(format!("'{}' has lines that cannot be read", source.name)));
    }
    let text = &source.text;
    let Some(processor) = &mut target.processor else { return Ok(text.clone()) };
    let mut line_ends = LineEnds { text, last: None };
    let (mut lines, mut unsupported) = (BTreeMap::<usize, Notes>::new(), Vec::new());
    let mut last_place = None;
    for (item, span) in program.items.iter().filter(|(item, _)| !matches!(item, Item::Label(_))) {
        let notes = lines.entry(line_ends.after(span.end)).or_default();
        match item {
            Item::Instruction(instruction) => {
                let is_repeat = notes.figures.contains_key(&span.start)
                    && !(program.is_macro_use(span) && last_place == Some(span));
                last_place = (!is_repeat).then_some(span);
                match processor.costs(instruction) {
                    _ if is_repeat => {}
                    Some(costs) => notes.figures.entry(span.start).or_default().push(figures(&costs)),
                    None => unsupported.push(Mistake::new(
                        span.clone(),
                        format!("the model of {} lacks this instruction", target.cpu),
                    )),
                }
            }
            Item::Comment { ends_line: true, .. } if !program.is_macro_use(span) => {
                notes.comment = Some(span.start)
            }
            _ => {}
        }
    }
    context.stderr.write_all(&render_mistakes(&unsupported, Severity::Warning, source))?;
    target.log_usage(false, context)?;

    let (mut out, mut copied) = (Vec::with_capacity(2 * text.len()), 0);
    for (end, notes) in lines.into_iter().filter(|(_, notes)| !notes.figures.is_empty()) {
        let kept = notes.comment.map_or(end, |comment| comment + without_figures(&text[comment..end]).len());
        out.extend(&text[copied..kept]);
        if notes.comment.is_none() {
            let line = &text[memchr::memrchr2(b'\n', b'\r', &text[..end]).map_or(0, |at| at + 1)..end];
            out.resize(out.len() + COMMENT_COLUMN.saturating_sub(width(line)).max(1), b' ');
            out.push(b'#');
        }
        out.extend(notes.figures.values().flatten().flat_map(|figures| figures.bytes()));
        copied = end;
    }
    out.extend(&text[copied..]);
    Ok(out)
}

/// With tab stops every eight columns.
fn width(line: &[u8]) -> usize {
    String::from_utf8_lossy(line)
        .chars()
        .fold(0, |column, next| if next == '\t' { column / 8 * 8 + 8 } else { column + 1 })
}

fn figures(costs: &Costs) -> String {
    let throughput = if costs.reciprocal_throughput > 0.0 {
        format!("{:.2}", costs.reciprocal_throughput)
    } else {
        "?".into()
    };
    format!(" {LABEL}{}:{throughput}]", costs.shown_latency())
}

/// A comment less the figures that an earlier run left at its end.
fn without_figures(mut comment: &[u8]) -> &[u8] {
    while let Some(at) = memchr::memmem::rfind(comment, LABEL.as_bytes())
        && let Some(inside) = comment[at + LABEL.len()..].trim_ascii_end().strip_suffix(b"]")
        && inside.iter().all(|byte| b"0123456789:.?".contains(byte))
    {
        comment = comment[..at].strip_suffix(b" ").unwrap_or(&comment[..at]);
    }
    comment
}

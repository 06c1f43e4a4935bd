//! `mca`: reads a file, analyzes each of its regions and prints the views.

mod flags;
mod loops;
mod switches;

use std::io::Write;
use std::ops::Range;

use backlit_mca_format::{Syntax, Trait};
use backlit_tool::{Cancel, Context, Error, Severity, Source, parse_llvm_flags};

use super::render_mistakes;
use super::target::Target;
use crate::assembly::{self, Program, Settings, Style};
use crate::model::Processor;
use crate::pipeline::{self, Options, Task};
use crate::selection::{self, Latencies, Region, Span, Structure};
use crate::views::{Block, Json, Line, Page, Run, object, resource_names};
use flags::Flags;

/// In all the regions together, which may overlap.
const MOST_INSTRUCTIONS: usize = 1_000_000;
/// The timeline is the one thing that grows with the run.
const MOST_TIMELINE_CELLS: u64 = 1 << 30;
const MOST_TIMELINE_ROWS: u64 = 1 << 22;

/// Stands in for `llvm-mca`.
pub fn run_mca(context: &mut Context<'_>) -> u8 {
    let flags: Flags = match parse_llvm_flags(context) {
        Ok(flags) => flags,
        Err(status) => return status,
    };
    let mut messages = Vec::new();
    let report = report(&flags, context, &mut messages);
    let _ = context.stderr.write_all(&messages);
    let Err(error) = report.and_then(|report| context.write_output(&flags.output, report.as_bytes())) else {
        return 0;
    };
    // llvm-mca's errors do not start with its name, and tests match whole lines of them.
    let rendered = error.render("");
    let _ = context.stderr.write_all(rendered.strip_prefix(b": ").unwrap_or(&rendered));
    1
}

/// One file on one processor.
struct Analysis<'a> {
    flags: &'a Flags,
    source: &'a Source,
    program: &'a Program,
    style: Style,
    latencies: Latencies,
    /// For standard error.
    messages: &'a mut Vec<u8>,
    /// The kinds of instruction that have been warned of.
    warned: Vec<Trait>,
}

fn report(flags: &Flags, context: &mut Context<'_>, messages: &mut Vec<u8>) -> Result<String, Error> {
    if let Some(listing) = flags.target.listing() {
        return Ok(listing);
    }
    let mut target = flags.target.resolve(context)?;
    let report = report_on(&mut target, flags, context, messages)?;
    target.log_usage(flags.simulates(), context)?;
    Ok(report)
}

fn report_on(
    target: &mut Target,
    flags: &Flags,
    context: &mut Context<'_>,
    messages: &mut Vec<u8>,
) -> Result<String, Error> {
    let (triple, cpu) = (&target.triple, &target.cpu);
    let processor = target.processor.as_mut().ok_or_else(|| {
        Error::new(format!(
            "unable to find instruction-level scheduling information for target triple '{triple}' and \
             cpu '{cpu}'."
        ))
    })?;
    let source = context.read_input(&flags.input)?;
    let settings = Settings { skips_mistakes: flags.skips_mistakes(), ..target.settings };
    let program = assembly::read(&source.text, settings, context.cancel)?;
    let mut analysis = Analysis::new(flags, &source, &program, messages)?;

    let views = flags.views(processor);
    if views.bottlenecks && processor.is_in_order() {
        writeln!(
            analysis.messages,
            "warning: bottleneck analysis is not supported for in-order CPU '{cpu}'."
        )?;
    }
    let options = flags.options(views, processor);
    if flags.loops {
        return loops::report(&mut analysis, processor, options, context.cancel);
    }
    let regions = analysis.regions()?;
    let instructions = analysis.count_instructions(regions.iter().map(|region| &region.items))?;
    if flags.simulates() && instructions as u64 * u64::from(options.timeline_iterations) > MOST_TIMELINE_ROWS
    {
        return Err(Error::new(format!(
            "a timeline can have {MOST_TIMELINE_ROWS} rows at most: lower -timeline-max-iterations"
        )));
    }
    let (mut page, mut json) = (Page::default(), Vec::new());
    for (number, region) in regions.iter().enumerate() {
        let block = analysis.block(region, processor)?;
        let run = flags.simulates().then(|| simulate(&block, options, context.cancel)).transpose()?;
        if flags.json {
            json.push(views.json(region.name.as_deref().unwrap_or_default(), &block, run.as_ref()));
            continue;
        }
        if let Some(run) = &run {
            check_timeline_size(run, views.timeline_cycles, &page)?;
        }
        if let Some(name) = &region.name {
            page.show(format_args!(
                "\n[{number}] Code Region{}{name}\n\n",
                if name.is_empty() { "" } else { " - " }
            ));
        }
        views.print(&block, run.as_ref(), &mut page);
    }
    if flags.json {
        let architecture = triple.split('-').next().unwrap_or_default();
        let mut parameters = Vec::from(
            [("-mcpu", &**cpu), ("-mtriple", triple), ("-march", architecture)]
                .map(|(key, text)| (key, text.into())),
        );
        if !processor.is_in_order() {
            parameters.extend(flags.stated_sizes().map(|(name, size)| (name, size.into())));
            parameters.extend(options.may_alias.then(|| ("-noalias", false.into())));
        }
        let whole = object! {
            "CodeRegions" => Json::from_iter(json),
            "SimulationParameters" => Json::object(parameters),
            "TargetInfo" => object! { "CPUName" => &**cpu, "Resources" => resource_names(&processor.machine) },
        };
        return Ok(whole.into_text());
    }
    Ok(page.text)
}

fn simulate(block: &Block<'_>, options: Options, cancel: &Cancel) -> Result<Run, Error> {
    let (record, bottlenecks) = pipeline::simulate(&block.tasks, block.processor, options, cancel)?;
    Ok(Run { options, record, bottlenecks })
}

/// `page` holds the reports on the regions before this one.
fn check_timeline_size(run: &Run, limit: u64, page: &Page) -> Result<(), Error> {
    let shown = run.record.timeline.iter().filter_map(|times| times.retired.filter(|&cycle| cycle < limit));
    let cells = shown.clone().count() as u64 * shown.max().unwrap_or(0);
    if run.options.timeline_iterations > 0 && page.text.len() as u64 + cells > MOST_TIMELINE_CELLS {
        return Err(Error::new(
            "the timeline would pass 1 GiB: lower -timeline-max-cycles or -timeline-max-iterations",
        ));
    }
    Ok(())
}

fn nothing_to_analyze() -> Error {
    Error::new("no assembly instructions found.")
}

impl<'a> Analysis<'a> {
    fn new(
        flags: &'a Flags,
        source: &'a Source,
        program: &'a Program,
        messages: &'a mut Vec<u8>,
    ) -> Result<Self, Error> {
        messages.extend(render_mistakes(&program.mistakes, Severity::Error, source));
        if program.is_cut_short && flags.skips_mistakes() {
            return Err(Error::new(format!("'{}' is past a limit, which cannot be skipped", source.name)));
        } else if !program.mistakes.is_empty() && !flags.skips_mistakes() {
            return Err(Error::new(
                "Assembly input parsing had errors, use -skip-unsupported-instructions=parse-failure to drop failing lines from the input.",
            ));
        }
        let latencies = if flags.disable_im { Latencies::default() } else { Latencies::of(program, source)? };
        let syntax = flags
            .output_asm_variant
            .map_or(program.syntax, |variant| [Syntax::Att, Syntax::Intel][usize::from(variant)]);
        let style = Style { syntax, hexadecimal: flags.print_imm_hex };
        Ok(Self { flags, source, program, style, latencies, messages, warned: Vec::new() })
    }

    /// The regions that the flags or else the markers choose, less the empty ones.
    fn regions(&mut self) -> Result<Vec<Region>, Error> {
        let structure = Structure::of(self.program, self.source);
        let function = self.flags.function.as_deref().map(|name| structure.function(name)).transpose()?;
        let mut regions = match (&self.flags.loop_label, function) {
            (Some(label), _) => structure.loops_at(label, function)?.iter().map(Span::region).collect(),
            (None, Some(function)) => vec![function.region()],
            (None, None) => selection::regions(self.program, self.source)?,
        };
        regions.retain(|region| self.program.has_code(&region.items));
        for Region { name, items } in regions.iter().filter(|_| self.flags.simulates()) {
            let inside: Vec<_> = structure.functions_in(items).collect();
            if let [first, .., last] = inside[..] {
                let what = name.as_ref().map_or("the input".into(), |name| format!("the region '{name}'"));
                writeln!(
                    self.messages,
                    "note: {what} spans {} functions, from '{}' to '{}', and runs as one loop; --function, --loop and --loops pick the code.",
                    inside.len(),
                    first.label,
                    last.label
                )?;
            }
        }
        if regions.is_empty() { Err(nothing_to_analyze()) } else { Ok(regions) }
    }

    /// How many instructions some runs of items have together, unless that is past the limit.
    fn count_instructions<'r>(&self, runs: impl Iterator<Item = &'r Range<usize>>) -> Result<usize, Error> {
        let mut all = runs.flat_map(|items| self.program.instructions(items.clone()));
        let count = all.by_ref().take(MOST_INSTRUCTIONS).count();
        let message = format!("the code to analyze can have {MOST_INSTRUCTIONS} instructions at most");
        all.next().map_or(Ok(count), |(.., place)| Err(self.source.error(place.clone(), message)))
    }

    fn block<'p>(&mut self, region: &Region, processor: &'p mut Processor) -> Result<Block<'p>, Error>
    where
        'a: 'p,
    {
        let (mut lines, mut tasks) = (Vec::new(), Vec::new());
        for (at, instruction, place) in self.program.instructions(region.items.clone()) {
            let text = self.style.instruction(instruction);
            let Some(costs) = processor.costs(instruction) else {
                self.refuse_or_skip(&text, place)?;
                continue;
            };
            for kind in
                [Trait::Call, Trait::Return].into_iter().filter(|&kind| instruction.form.traits.has(kind))
            {
                self.warn_once(kind)?;
            }
            let latency = self.latencies.at(at);
            tasks.push(Task::new(instruction, costs, latency, &processor.machine, self.flags.task_options()));
            lines.push(Line { instruction, text, source: &self.source.text[place.start..] });
        }
        if tasks.is_empty() {
            return Err(nothing_to_analyze());
        }
        Ok(Block { processor, style: self.style, lines, tasks })
    }

    fn refuse_or_skip(&mut self, text: &str, place: &Range<usize>) -> Result<(), Error> {
        const FOUND: &str = "found an unsupported instruction in the input assembly sequence";
        if self.flags.skips_what_is_lacking() {
            writeln!(
                self.messages,
                "warning: {FOUND}, skipping with -skip-unsupported-instructions, note accuracy will be impacted:"
            )?;
            return Ok(writeln!(self.messages, "note: instruction: \t{text}")?);
        }
        let (line, column) = self.source.position(place.start);
        Err(Error::new(format!(
            "{FOUND}, use -skip-unsupported-instructions=lack-sched to ignore these on the input.\n\
             note: instruction: \t{text}\n\
             {}:{line}:{column}: note: the scheduling model has no figures for it",
            self.source.name
        )))
    }

    fn warn_once(&mut self, kind: Trait) -> Result<(), Error> {
        if self.warned.contains(&kind) {
            return Ok(());
        }
        self.warned.push(kind);
        let (what, consequence) = match kind {
            Trait::Call => (
                "a call",
                format!(
                    "call instructions are not correctly modeled. Assume a latency of {}cy.",
                    self.flags.call_latency
                ),
            ),
            _ => ("a return instruction", "program counter updates are ignored.".into()),
        };
        Ok(writeln!(
            self.messages,
            "warning: found {what} in the input assembly sequence.\nnote: {consequence}"
        )?)
    }
}

//! `backlit`'s command line: lit's flags and variables, and a few more.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use backlit_tool::{Context, Error, VERSION};
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{ArgMatches, CommandFactory, FromArgMatches, ValueEnum};

use crate::SuiteFlags;
use crate::Verdict;
use crate::pattern::Pattern;
use crate::report::{Display, Reach};
use crate::session::{Quietness, Settings};

/// Variables that give a flag its default.
const DEFAULTS: [(&str, &str); 10] = [
    ("LIT_MAX_WORKERS", "--workers"),
    ("TESTBRIDGE_TEST_ONLY", "--filter"),
    ("LIT_FILTER", "--filter"),
    ("LIT_FILTER_OUT", "--filter-out"),
    ("LIT_XFAIL", "--xfail"),
    ("LIT_XFAIL_NOT", "--xfail-not"),
    ("LIT_UNSUPPORTED", "--unsupported"),
    ("LIT_UNSUPPORTED_NOT", "--unsupported-not"),
    ("LIT_NUM_SHARDS", "--num-shards"),
    ("LIT_RUN_SHARD", "--run-shard"),
];

const EPILOGUE: &str = "@FILE stands for the arguments in FILE, one a line. LIT_OPTS adds flags after all others. \
    LIT_FILTER, LIT_FILTER_OUT, LIT_XFAIL, LIT_XFAIL_NOT, LIT_UNSUPPORTED, LIT_UNSUPPORTED_NOT, \
    LIT_NUM_SHARDS, LIT_RUN_SHARD and LIT_MAX_WORKERS give defaults.";

/// Run tests whose RUN lines say how to run them, as LLVM's lit does
#[derive(clap::Parser)]
#[command(name = "backlit", version = VERSION, after_help = EPILOGUE, args_override_self = true, infer_long_args = true)]
pub(super) struct Flags {
    /// Test files, and folders to search
    #[arg(value_name = "PATH", required_unless_present = "init")]
    pub(super) paths: Vec<PathBuf>,
    /// Write a lit.toml and a first test in each PATH, or here
    #[arg(long)]
    pub(super) init: bool,
    /// Run this many tests at once [default: one for each core]
    #[arg(short = 'j', long, visible_alias = "threads", value_name = "N")]
    pub(super) workers: Option<NonZeroUsize>,
    #[command(flatten)]
    pub(super) suite: SuiteFlags,

    /// Show failed tests and little else
    #[arg(short, long, help_heading = "Output")]
    quiet: bool,
    /// Show a result line only for failed tests
    #[arg(short, long, help_heading = "Output")]
    succinct: bool,
    /// Show each failed test's commands and all their output
    #[arg(short, long, alias = "echo-all-commands", help_heading = "Output")]
    verbose: bool,
    /// Show that for every test
    #[arg(short = 'a', long, help_heading = "Output")]
    show_all: bool,
    /// Which tests' logs to show
    #[arg(long, value_name = "WHICH", help_heading = "Output")]
    test_output: Option<Reach>,
    /// Which tests get a result line [default: all]
    #[arg(long, value_name = "WHICH", help_heading = "Output")]
    print_result_after: Option<Reach>,
    /// The least serious messages to show [default: note]
    #[arg(long, value_name = "LEVEL", help_heading = "Output")]
    diagnostic_level: Option<Quietness>,
    /// Leave the time and the passed tests out of the summary
    #[arg(long, help_heading = "Output")]
    terse_summary: bool,
    #[arg(long, hide = true)]
    no_terse_summary: bool,
    #[arg(long, hide = true)]
    progress_bar: bool,
    /// Draw no progress bar on a terminal
    #[arg(long, help_heading = "Output")]
    no_progress_bar: bool,
    /// In the summary, name tests by their paths from here
    #[arg(short, long, help_heading = "Output")]
    relative_paths: bool,
    /// List the unsupported tests in the summary; likewise --show-{excluded,skipped,pass,flakypass,xfail}
    #[arg(long, help_heading = "Output")]
    show_unsupported: bool,
    #[arg(long, hide = true)]
    show_excluded: bool,
    #[arg(long, hide = true)]
    show_skipped: bool,
    #[arg(long, hide = true)]
    show_pass: bool,
    #[arg(long, hide = true)]
    show_flakypass: bool,
    #[arg(long, hide = true)]
    show_xfail: bool,
    #[arg(long, hide = true)]
    show_fixed: bool,
    #[arg(long, hide = true)]
    show_xpass: bool,
    /// List the N slowest tests (20, or `all`), and draw a histogram of the times
    #[arg(long, value_name = "N", value_parser = count_or_all, help_heading = "Output")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "20")]
    pub(super) time_tests: Option<usize>,
    /// Redraw the progress bar no more often than this
    #[arg(long, value_name = "SECONDS", value_parser = duration, help_heading = "Output")]
    min_output_interval: Option<Duration>,

    /// Write the results as JSON
    #[arg(short, long, value_name = "FILE", help_heading = "Reports")]
    pub(super) output: Option<PathBuf>,
    /// Write the results as xUnit XML [env: XML_OUTPUT_FILE]
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    pub(super) xunit_xml_output: Option<PathBuf>,
    /// Write the results for LUCI's ResultDB
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    pub(super) resultdb_output: Option<PathBuf>,
    /// Write a Chrome trace of the run
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    pub(super) time_trace_output: Option<PathBuf>,
    /// Put only the failed tests in reports
    #[arg(long, help_heading = "Reports")]
    pub(super) report_failures_only: bool,
    /// Add a random part to each report's name, so that none is overwritten
    #[arg(long, help_heading = "Reports")]
    pub(super) use_unique_output_file_name: bool,

    /// Run only the tests whose names match
    #[arg(long, value_name = "REGEX", value_parser = filter, help_heading = "Selection")]
    pub(super) filter: Option<Arc<Pattern>>,
    /// Leave out the tests whose names match
    #[arg(long, value_name = "REGEX", value_parser = filter, help_heading = "Selection")]
    pub(super) filter_out: Option<Arc<Pattern>>,
    /// Run only the tests that failed last time
    #[arg(long, help_heading = "Selection")]
    pub(super) filter_failed: bool,
    /// `smart` starts with the tests that failed last time, then the slowest
    #[arg(long, default_value = "smart", help_heading = "Selection")]
    pub(super) order: Order,
    #[arg(long, hide = true)]
    shuffle: bool,
    #[arg(short, long, hide = true)]
    incremental: bool,
    /// Run no more than this many tests
    #[arg(long, value_name = "N", help_heading = "Selection")]
    pub(super) max_tests: Option<NonZeroUsize>,
    /// Split the tests into this many shards
    #[arg(long, value_name = "M", requires = "run_shard", help_heading = "Selection")]
    pub(super) num_shards: Option<NonZeroUsize>,
    /// Run this shard, counting from 1
    #[arg(long, value_name = "N", requires = "num_shards", help_heading = "Selection")]
    pub(super) run_shard: Option<NonZeroUsize>,
    /// Expect these tests to fail
    #[arg(long, value_name = "NAME;...", help_heading = "Selection")]
    xfail: Option<String>,
    /// Expect these tests to pass, whatever XFAIL says
    #[arg(long, value_name = "NAME;...", help_heading = "Selection")]
    xfail_not: Option<String>,
    /// Treat these tests as unsupported
    #[arg(long, value_name = "NAME;...", help_heading = "Selection")]
    unsupported: Option<String>,
    /// Run these tests, whatever UNSUPPORTED says
    #[arg(long, value_name = "NAME;...", help_heading = "Selection")]
    unsupported_not: Option<String>,
    /// Leave out the tests that are expected to fail
    #[arg(long, help_heading = "Selection")]
    exclude_xfail: bool,
    /// Succeed even if the filters leave no test
    #[arg(long, help_heading = "Selection")]
    pub(super) allow_empty_runs: bool,

    /// Stop the run after this many seconds
    #[arg(long, value_name = "SECONDS", help_heading = "Execution")]
    pub(super) max_time: Option<std::num::NonZeroU32>,
    /// Stop the run after this many failures
    #[arg(long, value_name = "N", help_heading = "Execution")]
    pub(super) max_failures: Option<NonZeroUsize>,
    /// Retry a failing test up to this many times, unless it or its suite says otherwise
    #[arg(long, value_name = "N", help_heading = "Execution")]
    max_retries_per_test: Option<u32>,
    /// Succeed even if tests fail
    #[arg(long, help_heading = "Execution")]
    pub(super) ignore_fail: bool,
    /// Update the expected output of the tests that fail
    #[arg(long, help_heading = "Execution")]
    update_tests: bool,
    /// Run nothing, and count each test as passed
    #[arg(long, help_heading = "Execution")]
    no_execute: bool,
    /// Do not record times and failures for the next run
    #[arg(long, conflicts_with = "time_tests", help_heading = "Execution")]
    pub(super) skip_test_time_recording: bool,
    /// Give each RUN line its own LLVM_PROFILE_FILE
    #[arg(long, help_heading = "Execution")]
    per_test_coverage: bool,
    #[arg(long, hide = true)]
    gtest_sharding: bool,
    /// Run each GoogleTest program whole
    #[arg(long, overrides_with = "gtest_sharding", help_heading = "Execution")]
    no_gtest_sharding: bool,
    /// Run programs under valgrind
    #[arg(long, help_heading = "Execution")]
    vg: bool,
    /// Have valgrind look for leaks
    #[arg(long, help_heading = "Execution")]
    vg_leak: bool,
    /// Pass an argument to valgrind
    #[arg(long, value_name = "ARG", allow_hyphen_values = true, help_heading = "Execution")]
    vg_arg: Vec<String>,

    /// Look for checks and directives that do nothing, and run nothing
    #[arg(long, value_name = "FORMAT", help_heading = "Inspection")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "text")]
    pub(super) lint: Option<crate::LintFormat>,
    /// List the suites, and run nothing
    #[arg(long, help_heading = "Inspection")]
    pub(super) show_suites: bool,
    /// List the tests, and run nothing
    #[arg(long, help_heading = "Inspection")]
    pub(super) show_tests: bool,
    /// List the features that REQUIRES, UNSUPPORTED and XFAIL name, and run nothing
    #[arg(long, help_heading = "Inspection")]
    pub(super) show_used_features: bool,
    /// Name each Python configuration as it is loaded
    #[arg(long, help_heading = "Inspection")]
    debug: bool,

    #[arg(skip)]
    pub(super) display: Display,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Order {
    Lexical,
    Random,
    Smart,
}

fn filter(regex: &str) -> Result<Arc<Pattern>, String> {
    Pattern::checked(&format!("(?i){regex}")).map(Into::into)
}

fn count_or_all(count: &str) -> Result<usize, std::num::ParseIntError> {
    if count.eq_ignore_ascii_case("all") { Ok(usize::MAX) } else { count.parse().map(NonZeroUsize::get) }
}

fn duration(seconds: &str) -> Result<Duration, Box<dyn std::error::Error + Send + Sync>> {
    Ok(Duration::try_from_secs_f64(seconds.parse()?)?)
}

impl Flags {
    /// The error is the status to exit with, once the help, the version or a complaint is printed.
    pub(super) fn read(context: &mut Context<'_>) -> Result<Self, u8> {
        let words = arguments(context).map_err(|error| {
            context.report(&error);
            2
        })?;
        Self::command().try_get_matches_from(words).and_then(|found| Self::settle(&found)).map_err(|error| {
            let stream = if error.use_stderr() { &mut context.stderr } else { &mut context.stdout };
            let _ = write!(stream, "{}", error.render());
            if error.use_stderr() { 2 } else { 0 }
        })
    }

    /// The flags about output undo each other, so they apply in the order given.
    fn settle(found: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self::from_arg_matches(found)?;
        if flags.run_shard > flags.num_shards {
            let cause = "--run-shard must be between 1 and --num-shards (inclusive)";
            return Err(Self::command().error(ErrorKind::ValueValidation, cause));
        }
        let ids = found
            .ids()
            .map(clap::Id::as_str)
            .filter(|id| found.value_source(id) == Some(ValueSource::CommandLine));
        let mut given: Vec<_> = ids.collect();
        given.sort_by_key(|id| found.index_of(id));
        let (display, order) = (&mut flags.display, flags.order);
        for id in given {
            match id {
                "quiet" => {
                    display.show_results(Reach::Failed);
                    display.show_logs(Reach::Off);
                    (display.quietness, display.is_terse, display.has_bar) = (Quietness::Error, true, false);
                }
                "succinct" => {
                    display.show_results(Reach::Failed);
                    display.has_bar = true;
                }
                "verbose" => display.show_logs(Reach::Failed),
                "show_all" => display.show_logs(Reach::All),
                "test_output" => flags.test_output.into_iter().for_each(|reach| display.show_logs(reach)),
                "print_result_after" => {
                    flags.print_result_after.into_iter().for_each(|reach| display.show_results(reach))
                }
                "diagnostic_level" => display.quietness = flags.diagnostic_level.unwrap_or_default(),
                "terse_summary" | "no_terse_summary" => display.is_terse = id == "terse_summary",
                "progress_bar" | "no_progress_bar" => display.has_bar = id == "progress_bar",
                "order" => flags.order = order,
                "shuffle" => flags.order = Order::Random,
                _ => {}
            }
        }
        let listed = [
            (flags.show_excluded, Verdict::Excluded),
            (flags.show_skipped, Verdict::Skipped),
            (flags.show_unsupported, Verdict::Unsupported),
            (flags.show_pass, Verdict::Pass),
            (flags.show_flakypass, Verdict::FlakyPass),
            (flags.show_fixed, Verdict::Fixed),
            (flags.show_xfail, Verdict::XFail),
        ];
        display.listed =
            listed.into_iter().filter_map(|(is_listed, verdict)| is_listed.then_some(verdict)).collect();
        display.redraw_interval = flags.min_output_interval.unwrap_or_default();
        display.relative_paths = flags.relative_paths;
        Ok(flags)
    }

    pub(super) fn settings(&self) -> Settings {
        let names =
            |list: &Option<String>| list.iter().flat_map(|list| list.split(';')).map(str::to_owned).collect();
        let mut valgrind = Vec::new();
        if self.vg {
            let command =
                "valgrind -q --run-libc-freeres=no --tool=memcheck --trace-children=yes --error-exitcode=123";
            let leaks = if self.vg_leak { "--leak-check=full" } else { "--leak-check=no" };
            valgrind.extend(command.split(' ').chain([leaks]).map(str::to_owned).chain(self.vg_arg.clone()));
        }
        Settings {
            quietness: self.display.quietness,
            debug: self.debug,
            no_execute: self.no_execute,
            retries: self.max_retries_per_test,
            per_test_coverage: self.per_test_coverage,
            no_gtest_sharding: self.no_gtest_sharding,
            shuffle: self.order == Order::Random,
            update_tests: self.update_tests,
            valgrind,
            xfail: names(&self.xfail),
            xfail_not: names(&self.xfail_not),
            unsupported: names(&self.unsupported),
            unsupported_not: names(&self.unsupported_not),
            exclude_xfail: self.exclude_xfail,
        }
    }
}

/// The defaults from variables, then the arguments, then LIT_OPTS. The last of a repeated flag wins.
fn arguments(context: &Context<'_>) -> Result<Vec<OsString>, Error> {
    let mut words = vec![OsString::from(context.name)];
    for (variable, flag) in DEFAULTS {
        let value = context.var(variable).filter(|value| !value.is_empty());
        words.extend(value.map(|value| OsString::from_iter([flag.as_ref(), "=".as_ref(), value])));
    }
    let extra = shlex::split(&context.var("LIT_OPTS").unwrap_or_default().to_string_lossy());
    let extra = extra.ok_or_else(|| Error::new("LIT_OPTS has a quote that is never closed"))?;
    for word in context.args.iter().cloned().chain(extra.into_iter().map(OsString::from)) {
        match word.to_str().and_then(|word| word.strip_prefix('@')) {
            Some(file) => {
                let text = std::fs::read_to_string(context.resolve(file))
                    .map_err(|cause| Error::io("read", file.as_ref(), &cause))?;
                words.extend(
                    text.trim_start_matches('\u{feff}')
                        .lines()
                        .filter(|line| !line.is_empty())
                        .map(OsString::from),
                );
            }
            None => words.push(word),
        }
    }
    Ok(words)
}

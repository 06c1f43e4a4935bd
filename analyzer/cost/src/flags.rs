//! The command line: those of opt's flags that bear on costs, and ours.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use backlit_cost_format::Kind;
use backlit_tool::Error;
use clap::{Parser, ValueEnum};

use crate::report::Style;

const PASS: &str = "print<cost-model>";

const EXAMPLES: &str = "Examples:
  backlit-analyzer cost -mtriple=x86_64 -mcpu=znver3 -cost-kind=all loop.ll
  backlit-analyzer cost -mtriple=x86_64 -mattr=+avx2 --explain loop.ll";

/// Prints the x86 cost of each instruction of LLVM IR, as opt does
#[derive(Parser)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Flags {
    /// The IR, as text
    #[arg(default_value = "-")]
    pub(crate) input: PathBuf,
    /// Print to standard error, as opt does for 'print<cost-model>', the only pass here
    #[arg(long, short = 'p', value_name = PASS)]
    passes: Option<String>,
    /// With -analyze: print to standard output, as LLVM 13's opt does
    #[arg(long)]
    cost_model: bool,
    /// See -cost-model
    #[arg(long)]
    analyze: bool,
    #[command(flatten)]
    pub(crate) target: Choice,
    /// What to measure
    #[arg(long, default_value = "throughput")]
    cost_kind: CostKind,
    /// Show how each cost comes about
    #[arg(long)]
    pub(crate) explain: bool,
    /// An overlay folder, 'bundled' or 'imported' [env: BACKLIT_MODEL]
    #[arg(long, value_name = "DIR")]
    pub(crate) model: Option<OsString>,
    /// What the cost of an intrinsic may look at
    #[arg(long, default_value = "instruction-cost")]
    intrinsic_cost_strategy: Strategy,
    /// Accepted for opt's sake: no module is ever written
    #[arg(long)]
    disable_output: bool,
    #[arg(short = 'o', hide = true)]
    output: Option<PathBuf>,
    #[command(flatten)]
    _without_effect: WithoutEffect,
}

/// The flags that choose a target.
#[derive(Default, clap::Args)]
pub(crate) struct Choice {
    /// The target, in place of the file's own
    #[arg(long, value_name = "TRIPLE")]
    pub(crate) mtriple: Option<String>,
    /// The CPU for functions that name none
    #[arg(long, value_name = "CPU")]
    pub(crate) mcpu: Option<String>,
    /// Features to turn on or off, such as +avx2,-fma
    #[arg(long, value_name = "FEATURES", value_delimiter = ',')]
    pub(crate) mattr: Vec<String>,
    /// How globals are addressed
    #[arg(long, value_parser = ["static", "pic", "dynamic-no-pic"])]
    pub(crate) relocation_model: Option<String>,
    /// How far away globals may be
    #[arg(long, value_parser = ["small", "kernel", "medium", "large"])]
    pub(crate) code_model: Option<String>,
}

/// Flags that RUN lines pass and that change no cost in LLVM 22 either.
#[derive(clap::Args)]
struct WithoutEffect {
    #[arg(long = "S", hide = true)]
    as_text: bool,
    #[arg(long, hide = true)]
    costmodel_reduxcost: bool,
    #[arg(long, hide = true)]
    disable_verify: bool,
    #[arg(long, hide = true)]
    enable_new_pm: bool,
    #[arg(long, hide = true, aliases = ["enable-no-infs-fp-math", "enable-no-signed-zeros-fp-math", "enable-unsafe-fp-math"])]
    enable_no_nans_fp_math: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum CostKind {
    Throughput,
    Latency,
    CodeSize,
    SizeLatency,
    All,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Strategy {
    #[value(name = "instruction-cost", alias = "intrinsic-cost")]
    Arguments,
    #[value(name = "type-based-intrinsic-cost")]
    Types,
}

impl Flags {
    /// Refuses what opt would do besides printing costs.
    pub(crate) fn style(&self) -> Result<Style, Error> {
        if let Some(path) = self.output.as_deref().filter(|_| !self.disable_output)
            && ![Path::new("-"), Path::new("/dev/null")].contains(&path)
        {
            return Err(Error::new(format!(
                "cannot write a module to '{}': this program only prints costs",
                path.display()
            )));
        }
        match (&self.passes, self.cost_model, self.analyze) {
            (Some(passes), ..) if passes != PASS && *passes != format!("function({PASS})") => {
                let other = passes.split(',').find(|pass| *pass != PASS).unwrap_or(passes);
                Err(Error::new(format!("cannot run '{other}': the only pass here is '{PASS}'")))
            }
            (Some(_), false, false) => Ok(Style::Pass),
            (None, false, false) | (None, true, true) => Ok(Style::Analyze),
            _ => Err(Error::new(format!("give either -passes='{PASS}' or both -cost-model and -analyze"))),
        }
    }

    /// `None` for all four.
    pub(crate) fn kind(&self) -> Option<Kind> {
        Kind::ALL.get(self.cost_kind as usize).copied()
    }

    pub(crate) fn costs_by_type(&self) -> bool {
        self.intrinsic_cost_strategy == Strategy::Types
    }
}

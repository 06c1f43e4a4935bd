//! x86 assembly, through every view of the analyzer.

#![no_main]

use backlit_fuzz::{pick, run};

const FLAGS: [&str; 5] = [
    "-mcpu=haswell -all-views",
    "-mcpu=znver4 -all-views -show-encoding",
    "-mcpu=atom -all-views --json",
    "-mcpu=sapphirerapids -instruction-tables -output-asm-variant=1",
    "-mcpu=btver2 -x86-asm-syntax=intel -skip-unsupported-instructions=any",
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    run(backlit_mca::run_mca, &format!("mca -mtriple=x86_64 -iterations=2 {}", pick(data, &FLAGS)), data);
    run(backlit_mca::run_sched, "sched -mcpu=skylake-avx512", data);
});

//! LLVM IR, through the cost model.

#![no_main]

use backlit_fuzz::{pick, run};

const CPUS: [&str; 4] = ["x86-64", "slm", "x86-64-v3", "icelake-server"];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let flags = "-passes=print<cost-model> -disable-output -cost-kind=all -mtriple=x86_64";
    run(backlit_cost::run, &format!("opt {flags} -mcpu={}", pick(data, &CPUS)), data);
});

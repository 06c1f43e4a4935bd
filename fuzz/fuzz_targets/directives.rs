//! Directives, patterns and numeric expressions, and the messages and diff for a mismatch.

#![no_main]

use backlit_fuzz::{pick, run, save};

const FLAGS: [&str; 6] = [
    "",
    "--diff",
    "--diff --match-full-lines --enable-var-scope -DX=x -D#N=7",
    "-vv --color --dump-input=always --ignore-case",
    "--diff --strict-whitespace --implicit-check-not={{x+}}",
    "--diff --check-prefixes=A,B,CHECK --allow-unused-prefixes --allow-deprecated-dag-overlap",
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (checks, input) =
        data.iter().position(|&byte| byte == 0).map_or((data, data), |at| (&data[..at], &data[at + 1..]));
    save("checks", checks);
    let status = run(backlit_filecheck::run, &format!("FileCheck checks {}", pick(data, &FLAGS)), input);
    assert!(status <= 2);
});

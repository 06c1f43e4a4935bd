//! A test's directives, substitutions and shell syntax. No command is run.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let _ = backlit_fuzz::test_with(&[b"RUN: ", data].concat()).run_lines();
});

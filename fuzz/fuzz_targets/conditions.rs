//! Conditions on features. No command is run.

#![no_main]

use backlit_fuzz::test_with;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    test_with(&[b"REQUIRES: ", data].concat()).is_supported();
    let _ = test_with(&[b"RUN: %if ", data, b" %{ a %} %else %{ b %}"].concat()).run_lines();
});

//! A feature that is one slip from a known one. It never holds, so its test may never run.

use bstr::ByteSlice;

use super::is_slip;
use crate::finding::{Finding, Rule};
use crate::subject::Subject;

/// Features that suites in LLVM's style have on some machines. The suite's own list is known too,
/// but it holds only what this machine has.
const COMMON: &str = "asserts debug default_triple examples long_tests native object-emission plugins shell \
                      target-x86 target-x86_64 thread_support zlib zstd asan hwasan lsan msan tsan ubsan";
const SYSTEMS: &str = "aix cygwin darwin freebsd linux netbsd openbsd solaris windows zos";
const TARGETS: &str = "aarch64 amdgpu arc arm avr bpf csky directx hexagon lanai loongarch m68k mips msp430 nvptx \
                       powerpc riscv sparc spirv systemz ve webassembly x86 xcore xtensa";

/// Shorter names, such as `lld` and `lldb`, are too often neighbours by chance.
const SHORTEST_GUESSED: usize = 5;

pub(super) fn misspelt(subject: &Subject) -> Vec<Finding> {
    let text = &subject.source.text[..];
    let conditions = ["REQUIRES:", "UNSUPPORTED:", "XFAIL:"]
        .iter()
        .flat_map(|keyword| text.find_iter(keyword).map(move |at| at + keyword.len()));
    let mut findings = Vec::new();
    for mut start in conditions {
        let line = text[start..].lines().next().unwrap_or_default();
        for name in line.split(|byte| b" \t,!()&|".contains(byte)) {
            if let Some(meant) = name.to_str().ok().and_then(|name| near_miss(name, subject)) {
                let message = format!("the feature '{}' is unknown, so it never holds", name.as_bstr());
                findings.push(Finding::replace(
                    Rule::MisspeltFeature,
                    start..start + name.len(),
                    message,
                    meant,
                ));
            }
            start += name.len() + 1;
        }
    }
    findings
}

fn near_miss(name: &str, subject: &Subject) -> Option<String> {
    if name.len() < SHORTEST_GUESSED || name.contains("{{") {
        return None;
    }
    let known: Vec<String> = (subject.features.iter().cloned())
        .chain(COMMON.split(' ').map(str::to_owned))
        .chain(SYSTEMS.split(' ').map(|system| format!("system-{system}")))
        .chain(TARGETS.split(' ').map(|target| format!("{target}-registered-target")))
        .collect();
    if known.iter().any(|known| known == name) {
        return None;
    }
    let plain = |name: &str| name.to_ascii_lowercase().replace('_', "-");
    let is_near = |known: &String| {
        plain(known) == plain(name)
            || (known.len() >= SHORTEST_GUESSED && is_slip(&plain(name), &plain(known)))
    };
    known.into_iter().find(is_near)
}

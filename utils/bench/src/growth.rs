//! How time and memory grow when an input is ten times as large.

use crate::bench::{Bench, Result, Row, Scratch};
use crate::timing::{medians, peak_memory, shown, time};

/// An input that can be made at any size, and the command that reads it.
pub(crate) struct Shape {
    pub(crate) name: &'static str,
    /// What the size counts.
    unit: &'static str,
    /// The smaller size: large enough that starting the program is little of its time.
    size: usize,
    /// The names and texts of the files.
    files: fn(usize) -> Vec<(&'static str, String)>,
    /// It runs in the files' folder.
    command: &'static str,
    status: i32,
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| line(n) + "\n").collect()
}

pub(crate) const SHAPES: &[Shape] = &[
    // The runner.
    Shape {
        name: "grow-commands",
        unit: "RUN lines in one test",
        size: 2_000,
        files: |size| {
            let test = lines(size, |n| format!("RUN: echo {n} %s | count 1"));
            vec![("lit.toml", "format = 1\n".into()), ("a.test", test)]
        },
        command: "backlit -q a.test",
        status: 0,
    },
    Shape {
        name: "grow-diff",
        unit: "lines that `diff` compares",
        size: 100_000,
        files: |size| {
            let edited = lines(size, |n| if n % 10_000 == 0 { "edited".into() } else { n.to_string() });
            let test = "RUN: not diff -u %S/old %S/new\n".into();
            vec![("a.test", test), ("old", lines(size, |n| n.to_string())), ("new", edited)]
        },
        command: "backlit -q a.test",
        status: 0,
    },
    // FileCheck, the updater and the linter.
    Shape {
        name: "grow-checks",
        unit: "checks that each define a variable",
        size: 30_000,
        files: |size| {
            let checks = lines(size, |n| format!("CHECK: [[V{n}:%[a-z0-9]+]] = add {n}"));
            vec![("checks", checks), ("input", lines(size, |n| format!("%v{n} = add {n}")))]
        },
        command: "FileCheck checks --input-file=input",
        status: 0,
    },
    Shape {
        name: "grow-failures",
        unit: "such checks under `--diff`, of which a fifth fail",
        size: 2_000,
        files: |size| {
            let checks = lines(size, |n| format!("CHECK-NEXT: [[V{n}:%.*]] = add {n}"));
            let input = lines(size, |n| format!("%v{n} = {} {n}", if n % 5 == 0 { "sub" } else { "add" }));
            vec![("checks", format!("CHECK: start\n{checks}")), ("input", format!("start\n{input}"))]
        },
        command: "FileCheck checks --input-file=input --diff",
        status: 1,
    },
    Shape {
        name: "grow-update",
        unit: "functions with metadata that get checks",
        size: 1_000,
        files: |size| {
            let functions =
                lines(size, |n| format!("define i32 @f{n}(i32 %a) {{\n  ret i32 %a, !dbg !{n}\n}}"));
            let test = format!("; RUN: cat %S/module | FileCheck %s\n{functions}");
            vec![("a.ll", test), ("module", functions + &lines(size, |n| format!("!{n} = !{{}}")))]
        },
        command: "update_checks -q --style=opt --tool=cat a.ll",
        status: 0,
    },
    Shape {
        name: "grow-lint",
        unit: "misspelt directives in one test",
        size: 10_000,
        files: |size| {
            let checks = lines(size, |n| format!("CHECK: {n}\nCHECK-NETX: {n}"));
            vec![("a.test", format!("RUN: tool | FileCheck %s\n{checks}"))]
        },
        command: "backlit --lint a.test",
        status: 1,
    },
    // The machine-code analyzer.
    Shape {
        name: "grow-block",
        unit: "instructions in one block, with every view",
        size: 2_000,
        files: |size| vec![("a.s", lines(size, |n| format!("addq {n}(%rdi), %r{}", 8 + n % 8)))],
        command: "backlit-analyzer mca -mcpu=znver3 -iterations=10 -all-views a.s",
        status: 0,
    },
    Shape {
        name: "grow-loops",
        unit: "functions with a loop, under `--loops`",
        size: 200,
        files: |size| {
            vec![("a.s", lines(size, |n| format!("f{n}:\n.L{n}: imull (%rdi), %eax\njne .L{n}\nret")))]
        },
        command: "backlit-analyzer mca -mcpu=haswell --loops a.s",
        status: 0,
    },
    Shape {
        name: "grow-sched",
        unit: "lines that get `sched` comments",
        size: 30_000,
        files: |size| vec![("a.s", lines(size, |n| format!(".L{n}: vaddps {n}(%rdi), %ymm1, %ymm2")))],
        command: "backlit-analyzer sched -mcpu=haswell a.s",
        status: 0,
    },
    // The cost model.
    Shape {
        name: "grow-ir-instructions",
        unit: "IR instructions in one function",
        size: 20_000,
        files: |size| {
            let body = lines(size, |n| format!("%x{n} = mul <8 x i32> %v, splat (i32 {n}), !note !{n}"));
            let nodes = lines(size, |n| format!("!{n} = !{{i32 {n}}}"));
            vec![("a.ll", format!("define void @f(<8 x i32> %v) {{\n{body}ret void\n}}\n{nodes}"))]
        },
        command: "backlit-analyzer cost -mtriple=x86_64 -mcpu=haswell a.ll",
        status: 0,
    },
    Shape {
        name: "grow-ir-functions",
        unit: "IR functions that share their attributes",
        size: 10_000,
        files: |size| {
            let functions =
                lines(size, |n| format!("define void @f{n}() #0 {{\ncall void @f0() #0\nret void\n}}"));
            let group =
                r#"attributes #0 = { nounwind "target-cpu"="znver3" "target-features"="+avx2,-xop" }"#;
            vec![("a.ll", functions + group)]
        },
        command: "backlit-analyzer cost -mtriple=x86_64 a.ll",
        status: 0,
    },
    Shape {
        name: "grow-cost-changes",
        unit: "changed costs that `model diff` reports",
        size: 100,
        files: |size| {
            let entries = lines(size, |n| format!("add.v{}i32 = {n}", n + 2));
            vec![("m/cost/a.toml", format!("format = 1\n[avx2]\n{entries}"))]
        },
        command: "backlit-analyzer model diff imported m",
        status: 0,
    },
];

impl Shape {
    pub(crate) fn measure(&self, bench: &Bench) -> Result<Row> {
        let folders = [Scratch::new()?, Scratch::new()?];
        let (program, args) = self.command.split_once(' ').unwrap_or((self.command, ""));
        // A command may change its files, so they are written anew for each run.
        let prepared = |index: usize| {
            for (name, text) in (self.files)(self.size * [10, 1][index]) {
                folders[index].write(name, text)?;
            }
            let mut command = bench.ours(program, &[]);
            command.args(args.split_whitespace()).current_dir(folders[index].path());
            Result::Ok(command)
        };
        let [large, small] = medians(bench.rounds, || {
            Ok([time(&mut prepared(0)?, self.status)?, time(&mut prepared(1)?, self.status)?])
        })?;
        let (more, less) = (peak_memory(&mut prepared(0)?)?, peak_memory(&mut prepared(1)?)?);
        Ok(Row {
            work: format!("{} {}", with_commas(self.size * 10), self.unit),
            ours: format!("{}, {more} MB", shown(large)),
            beside: format!("a tenth: {}, {less} MB", shown(small)),
            result: format!("{:.1} times as long", large.div_duration_f64(small)),
        })
    }
}

fn with_commas(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}

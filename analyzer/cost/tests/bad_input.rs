//! Malformed, oversized and damaged input gets a message, never a panic.

use std::path::Path;

use backlit_cost_format::{Family, Op};
use backlit_tool::{Captured, run_captured};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

/// Every sort of instruction, constant and metadata.
const SAMPLE: &str = include_str!("sample.ll");

fn cost(flags: &[&str], text: impl AsRef<[u8]>) -> Captured {
    let command = [&["cost", "-mtriple=x86_64", "-cost-kind=all"], flags].concat();
    run_captured(backlit_cost::run, &command, Path::new("/"), text.as_ref())
}

#[track_caller]
fn assert_refused(text: impl AsRef<[u8]>, message: &str) {
    let Captured { status, stderr, .. } = cost(&[], text);
    assert!(status == 1 && stderr.lines().next().unwrap().contains(message), "{status}: {stderr:.300}");
}

fn function(body: &str) -> String {
    format!("define void @f(i32 %a, ptr %p) {{\n{body}\nret void\n}}")
}

#[test]
fn a_mistake_has_a_place_and_a_cause() {
    for (body, message) in [
        ("%b = ad i32 %a, 1", "<stdin>:2:6: error: unknown instruction 'ad'; did you mean 'add'?"),
        ("%b = add i32 %c, 1", "2:14: error: use of undefined value '%c'"),
        ("%b = add i64 %a, 1", "'%a' defined with type 'i32' but expected 'i64'"),
        ("%b = fadd i32 %a, %a", "these types do not suit 'fadd'"),
        ("%a = add i32 1, 1", "multiple definition of '%a'"),
        ("store float 0.1, ptr %p", "this is no value of type 'float'"),
        ("%b = load i32, ptr %p, align 3", "alignment is not a power of two"),
        ("%b = add i32 %a, mul (i32 1, i32 2)", "LLVM 22 has no 'mul' constant expression"),
        ("%b = add i32\u{a0}%a, 1", "outside quotes and comments, IR is plain ASCII"),
        ("call void @\"g()", "this quotation mark is never closed"),
        ("next:\nlast:", "the block before this must end with a terminator"),
    ] {
        assert_refused(function(body), message);
    }
}

#[test]
fn what_is_no_text_is_named() {
    assert_refused(b"BC\xc0\xde\x35\x14", "is bitcode; turn it into text with llvm-dis");
    assert_refused(b"\xff\xfed\0e\0", "is UTF-16; save it as UTF-8");
}

#[test]
fn input_past_a_limit_is_refused() {
    let nested = format!("{}i8{}", "[1 x ".repeat(100_000), "]".repeat(100_000));
    let chain: String = (0..300).map(|at| format!("%s{at} = type {{ %s{} }}\n", at + 1)).collect();
    let aliases: String =
        (0..60).map(|at| format!("%a{} = type [1 x {{ %a{at}, %a{at} }}]\n", at + 1)).collect();
    let shuffle = "shufflevector <1 x i8> poison, <1 x i8> poison, <1048576 x i32> zeroinitializer\n";
    for (text, message) in [
        (function(&format!("alloca {nested}")), "this nests more than 200 levels deep"),
        (format!("!0 = {}", "!{".repeat(100_000)), "this nests more than 200 levels deep"),
        (
            chain + "%s300 = type {}\n" + &function("getelementptr %s0, ptr %p, i32 1"),
            "nests more than 200 levels",
        ),
        (format!("%a0 = type i8\n{aliases}"), "stands for at most 1024 characters"),
        (function("load <1048577 x i8>, ptr %p"), "a vector has 1 to 1048576 elements"),
        (function("load i8388609, ptr %p"), "an integer has 1 to 8388608 bits"),
        (function(&format!("add i32 %a, {}", "9".repeat(20_001))), "a number has at most 20000 digits"),
        (function(&shuffle.repeat(33)), "shuffle masks have at most 33554432 elements"),
    ] {
        assert_refused(text, message);
    }
}

#[test]
fn the_largest_types_have_costs() {
    let ty = "<1048576 x i8388608>";
    let body = format!(
        "%v = load {ty}, ptr %p\nudiv {ty} %v, %v\ncall {ty} @llvm.smul.fix({ty} %v, {ty} %v, i32 0)"
    );
    let Captured { status, stdout, stderr } = cost(&[], function(&body));
    assert_eq!((status, stdout.lines().count()), (0, 5), "{stderr}");
}

#[test]
fn line_ends_tabs_and_a_byte_order_mark_change_nothing() {
    let clean = cost(&[], SAMPLE);
    assert_eq!((clean.status, clean.stderr.as_str()), (0, ""));
    let saved = format!("\u{feff}{}", SAMPLE.trim_end().replace('\n', "\r\n").replace("  ", "\t"));
    assert_eq!(cost(&[], saved).stdout, clean.stdout);
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(22),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn vector_type() -> impl Strategy<Value = String> {
    let element = select(
        &["i1", "i3", "i8", "i16", "i32", "i64", "i128", "half", "float", "double", "x86_fp80", "ptr"][..],
    );
    let length = select(&["", "1", "2", "3", "4", "16", "23", "64", "1000", "vscale x 1", "vscale x 4"][..]);
    (length, element).prop_map(|(length, element)| {
        if length.is_empty() { element.into() } else { format!("<{length} x {element}>") }
    })
}

fn cpu() -> impl Strategy<Value = &'static str> {
    select(
        &["-mcpu=x86-64", "-mcpu=slm", "-mcpu=bdver2", "-mcpu=knl", "-mcpu=diamondrapids", "-mattr=-sse"][..],
    )
}

/// Names with rules of their own, which look at the arguments.
fn intrinsic() -> impl Strategy<Value = String> {
    let special = "masked.load masked.store masked.gather masked.scatter masked.expandload vector.reverse vector.extract \
        vector.insert vector.splice get.active.lane.mask experimental.cttz.elts experimental.vector.match powi lrint \
        experimental.vector.histogram.add loop.dependence.raw.mask vp.add vp.sext vp.icmp vp.gather vp.reduce.add \
        vp.store experimental.constrained.fmuladd lifetime.start memcpy objectsize experimental.gc.relocate";
    let tabled = Op::ALL.iter().filter(|op| matches!(op.family(), Family::Intrinsic | Family::Reduction));
    let tabled = tabled
        .map(|op| op.name().replace('-', ".").replace("reduce", "vector.reduce").replace("ftrunc", "trunc"));
    select(special.split_whitespace().map(str::to_owned).chain(tabled).collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn damaged_ir_never_panics(edits in prop::collection::vec((any::<Index>(), any::<Index>(), 0..3), 1..4), cpu in cpu()) {
        let mut words: Vec<_> = SAMPLE.split_inclusive([' ', '\n', '(', ')', ',', '<', '>']).collect();
        for (place, other, edit) in edits {
            let (at, word) = (place.index(words.len()), *other.get(&words));
            match edit {
                0 => words[at] = "",
                1 => words[at] = word,
                _ => words.insert(at, word),
            }
        }
        let Captured { status, stderr, .. } = cost(&[cpu, "--explain"], words.concat());
        prop_assert!(status == 0 || stderr.contains("error: "), "{status}: {stderr}");
    }

    #[test]
    fn an_intrinsic_with_any_arguments_never_panics(
        name in intrinsic(),
        result in prop_oneof![9 => vector_type(), 1 => Just("void".to_owned())],
        args in prop::collection::vec((vector_type(), select(&["poison", "zeroinitializer"][..])), 0..5),
        cpu in cpu(),
    ) {
        let args: Vec<_> = args.iter().map(|(ty, value)| format!("{ty} {value}")).collect();
        let Captured { status, stderr, .. } = cost(&[cpu], function(&format!("call {result} @llvm.{name}({})", args.join(", "))));
        prop_assert!(status == 0 || stderr.contains("this is not how"), "{status}: {stderr}");
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    /// Rules call each other, so an overlay that takes entries away must not make them go round in circles.
    #[test]
    fn any_entries_can_be_left_to_the_rules(kept in prop::collection::vec(any::<bool>(), Op::ALL.len()), cpu in cpu()) {
        let mut text = String::from("format = 1\n[all]\n");
        for (op, _) in Op::ALL.iter().zip(kept).filter(|(_, kept)| !kept) {
            for ty in ["i8", "i32", "f32", "v16i8", "v8i16", "v4i32", "v2i64", "v8i32", "v4f32", "v2f64", "v8f32"] {
                if backlit_cost_format::Key::parse(op.name(), ty).is_ok() {
                    text += &format!("{op}.{ty} = \"derived\"\n");
                }
            }
        }
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("cost")).unwrap();
        std::fs::write(folder.path().join("cost/a.toml"), text).unwrap();
        let Captured { status, stderr, .. } = cost(&[cpu, "--model", folder.path().to_str().unwrap()], SAMPLE);
        prop_assert_eq!(status, 0, "{}", stderr);
    }
}

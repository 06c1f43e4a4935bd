//! Malformed and damaged input gets a message, never a panic. `tests/limits` has what is too large.

use std::path::Path;

use backlit_cost_format::{Family, Op};
use backlit_tool::{Captured, run_captured};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

/// Every sort of instruction, constant and metadata.
const SAMPLE: &str = include_str!("sample.ll");

/// Every sort of section, key and value.
const OVERLAY: &str = r#"format = 1
[all]
setting.ordered-reduction-extraction = "per-element"
["sse4.1,-avx512f"]
fadd.v8f32 = [9, 5, "derived", 2]
[haswell]
trunc.v8i32-to-v8i16 = { throughput = 7 }
fshl-rotate.v8i32 = 11
"#;

fn cost(flags: &[&str], text: impl AsRef<[u8]>) -> Captured {
    let command = [&["cost", "-mtriple=x86_64", "-cost-kind=all"], flags].concat();
    run_captured(backlit_cost::run, &command, Path::new("/"), text.as_ref())
}

fn cost_with_overlay(cpu: &str, text: impl AsRef<[u8]>) -> Captured {
    let folder = tempfile::Builder::new().prefix("it's é ").tempdir().unwrap();
    std::fs::create_dir(folder.path().join("cost")).unwrap();
    std::fs::write(folder.path().join("cost/a.toml"), text).unwrap();
    cost(&[cpu, "--model", folder.path().to_str().unwrap()], SAMPLE)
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

#[test]
fn nor_do_they_in_an_overlay_but_utf_16_is_named() {
    let run = |text: &[u8]| cost_with_overlay("-mcpu=haswell", text);
    let clean = run(OVERLAY.as_bytes());
    assert!(clean.status == 0 && clean.stdout != run(b"format = 1").stdout, "{}", clean.stderr);
    let saved = format!("\u{feff}{}", OVERLAY.trim_end().replace('\n', "\r\n").replace(" = ", "\t=\t"));
    assert_eq!(run(saved.as_bytes()).stdout, clean.stdout);
    assert!(run(b"\xff\xfef\0o\0").stderr.contains("UTF-8"));
}

#[test]
fn a_long_explanation_is_cut_and_still_adds_up() {
    let Captured { stdout, .. } =
        cost(&["-cost-kind=throughput", "--explain"], function("load <8192 x i32>, ptr %p"));
    for line in ["2048  load v8192i32", "999    999 of these", "1049    all further steps"] {
        assert!(stdout.contains(line), "{stdout}");
    }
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
        vp.store experimental.constrained.fmuladd lifetime.start memcpy objectsize experimental.gc.relocate \
        x86.avx512.vpdpbusd.128 x86.avx512bf16.mask.cvtneps2bf16.128 x86.sse41.insertps";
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

    #[test]
    fn a_damaged_overlay_never_panics(edits in prop::collection::vec((any::<Index>(), any::<Index>()), 1..4)) {
        let mut words: Vec<_> = OVERLAY.split_inclusive([' ', '\n', '.', ',', '[', '-']).collect();
        for (place, other) in edits {
            let at = place.index(words.len());
            words[at] = *other.get(&words);
        }
        let Captured { status, stderr, .. } = cost_with_overlay("-mcpu=haswell", words.concat());
        prop_assert!(status == 0 || stderr.contains("a.toml:"), "{status}: {stderr}");
    }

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
        let Captured { status, stderr, .. } = cost_with_overlay(cpu, text);
        prop_assert_eq!(status, 0, "{}", stderr);
    }
}

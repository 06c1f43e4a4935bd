//! Generators of calls. Small alphabets make matches likely, and token soups reach the error paths.

use std::io;
use std::ops::Range;
use std::path::Path;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

pub(crate) const PROGRAM: &str = "FileCheck-22";

/// In the two texts each character stands for one byte, so that they can hold any.
#[derive(Clone, Debug)]
pub(crate) struct Case {
    check: String,
    input: String,
    flags: Vec<String>,
}

impl Case {
    /// Saves the check file in `folder`, and gives the command and its input.
    pub(crate) fn prepare(&self, folder: &Path) -> io::Result<(Vec<&str>, Vec<u8>)> {
        let bytes = |text: &str| text.chars().map(|byte| byte as u8).collect::<Vec<_>>();
        std::fs::write(folder.join("check"), bytes(&self.check))?;
        let command =
            [PROGRAM, "check", "--allow-empty"].into_iter().chain(self.flags.iter().map(String::as_str));
        Ok((command.collect(), bytes(&self.input)))
    }
}

type Generator = fn() -> BoxedStrategy<Case>;

pub(crate) const KINDS: [(&str, Generator); 9] = [
    ("expressions", expressions),
    ("expression_syntax", expression_syntax),
    ("pattern_syntax", pattern_syntax),
    ("directive_syntax", directive_syntax),
    ("directive_order", directive_order),
    ("dumps", dumps),
    ("numbers", numbers),
    ("number_syntax", number_syntax),
    ("definitions", definitions),
];

const TRACE: &[&str] = &["-vv", "--dump-input=never"];

fn word(words: &'static [&'static str]) -> BoxedStrategy<String> {
    select(words).prop_map(str::to_owned).boxed()
}

fn joined(part: impl Strategy<Value = String> + 'static, length: Range<usize>) -> BoxedStrategy<String> {
    vec(part, length).prop_map(|parts| parts.concat()).boxed()
}

fn soup(words: &'static [&'static str], length: Range<usize>) -> BoxedStrategy<String> {
    joined(word(words), length)
}

/// Fills each `@` of `template` with the next of `parts`.
fn filled<const N: usize>(
    template: &'static str,
    parts: [BoxedStrategy<String>; N],
) -> BoxedStrategy<String> {
    let fill = move |parts: [String; N]| {
        let parts = parts.into_iter().chain([String::new()]);
        template.split('@').zip(parts).map(|(text, part)| text.to_owned() + &part).collect()
    };
    parts.prop_map(fill).boxed()
}

/// All of `always`, and up to three of `optional`.
fn flags(always: &'static [&'static str], optional: &'static [&'static str]) -> BoxedStrategy<Vec<String>> {
    let chosen = subsequence(optional, 0..=optional.len().min(3));
    chosen.prop_map(move |chosen| always.iter().chain(&chosen).map(|&flag| flag.to_owned()).collect()).boxed()
}

fn calls(
    check: BoxedStrategy<String>,
    input: BoxedStrategy<String>,
    flags: BoxedStrategy<Vec<String>>,
) -> BoxedStrategy<Case> {
    (check, input, flags).prop_map(|(check, input, flags)| Case { check, input, flags }).boxed()
}

/// Every anchor stands beside a letter, since LLVM can miscount several anchors at one place.
fn expression() -> BoxedStrategy<String> {
    let atom = word(&["a", "a", "b", "B", ".", "[ab]", "[^a]", "[[:space:]]", "\u{e9}"]);
    let count = || word(&["", "", "", "*", "+", "?", "{2}()", "{1,3}()", "{0,2}()", "{2,}()"]);
    let anchored = word(&["^a", "b$", "[[:<:]]a", "b[[:>:]]."]);
    let link = prop_oneof![8 => filled("@@", [atom, count()]), 1 => anchored];
    let nested = joined(link, 1..3).prop_recursive(2, 6, 2, move |inner| {
        prop_oneof![
            filled("(@|@)@", [inner.clone(), inner.clone(), count()]),
            filled("(@)@", [inner.clone(), count()]),
            filled("@@", [inner.clone(), inner.clone()]),
            filled("@|@", [inner.clone(), inner]),
        ]
    });
    nested.boxed()
}

fn expressions() -> BoxedStrategy<Case> {
    let piece = prop_oneof![
        2 => word(&["a", "b", " ", "ab", "{{^}}", "{{$}}", "{{(^|a)}}"]),
        2 => filled("{{@}}", [expression()]),
        3 => filled("[[@:@]]", [word(&["X", "Y"]), expression()]),
        2 => word(&["[[X]]", "[[Y]]"]),
    ];
    calls(
        joined(filled("CHECK: @\n", [joined(piece, 1..4)]), 1..3),
        soup(&["a", "a", "a", "b", "b", "B", " ", "\n", "\u{e9}"], 0..14),
        flags(
            &["-v", "--dump-input=never", "-DX=a", "-DY="],
            &["--ignore-case", "--match-full-lines", "--color"],
        ),
    )
}

fn expression_syntax() -> BoxedStrategy<Case> {
    const TOKENS: &[&str] = &[
        "a",
        "z",
        "(",
        ")",
        "|",
        "*",
        "+",
        "?",
        "{",
        "}",
        "{1",
        "{0}",
        ",",
        "2",
        "300",
        "[",
        "[",
        "]",
        "]",
        "^",
        "$",
        "-",
        "\\",
        "\\1",
        "\\d",
        ".",
        "[:",
        ":]",
        "[:alpha:]",
        "[:cntrl:]",
        "[.",
        ".]",
        "[=",
        "=]",
        "hyphen",
        "\u{e9}",
        "\0",
    ];
    let regex = prop_oneof![soup(TOKENS, 0..7), filled("[@]", [soup(TOKENS, 0..5)])].boxed();
    calls(
        filled("CHECK: {{@}}@\n", [regex, word(&["", "", "1", "|", "{{a}}"])]),
        soup(&["a", "z", "d", "-", "]", "{", "1", "\\", "\0", "\u{e9}", "\u{1}", "\n"], 0..12),
        flags(TRACE, &[]),
    )
}

fn pattern_syntax() -> BoxedStrategy<Case> {
    const TOKENS: &[&str] = &[
        "[[",
        "[[",
        "]]",
        "]]",
        "[[X",
        "[[X:",
        "[",
        "]",
        "{{",
        "}}",
        "{",
        "X",
        "$",
        "@",
        "@LINE",
        ":",
        " ",
        "\t",
        "\\",
        "#",
        "+",
        "1",
        "(",
        ".",
        "[[X:.]]",
        "[[X]]",
        "[[#X:]]",
        "{{(a)(b)(c)(d)|e}}",
    ];
    calls(
        filled("CHECK@: @\n", [word(&["", "", "-NOT", "-LABEL", "{LITERAL}"]), soup(TOKENS, 0..6)]),
        soup(&["X", "[", "]", "1", " ", "{", "\n"], 0..8),
        flags(TRACE, &["--strict-whitespace", "--match-full-lines"]),
    )
}

fn directive_syntax() -> BoxedStrategy<Case> {
    const BEFORE: &[&str] = &[
        "",
        "",
        "; ",
        "x",
        "-",
        "\u{ef}\u{bb}\u{bf}",
        "\0",
        "COM: ",
        "RUN:",
        "COM-",
        "CHECK ",
        "CHECK: a\n",
    ];
    const PREFIX: &[&str] = &["CHECK", "CHECK", "CHECK", "A", "A-NEXT", "AB"];
    const SUFFIX: &[&str] = &[
        "-",
        "_",
        "-NEXT",
        "_NEXT",
        "-NOT",
        "-DAG",
        "-SAME",
        "-EMPTY",
        "-LABEL",
        "-COUNT-",
        "-COUNT-2",
        "_COUNT-",
        "0",
        "1",
        "-1",
        "9999999999",
        "{LITERAL}",
        "{ LITERAL,LITERAL }",
        "{",
        "{}",
        " ",
    ];
    let ending = word(&["\n", "\n", "\n", "\r\n", "\r", "\r\r\n", ""]);
    let pattern = word(&[": a", ": a", ":a  a ", ":", ": ", ":\ta", ""]);
    calls(
        joined(filled("@@@@@", [word(BEFORE), word(PREFIX), soup(SUFFIX, 0..3), pattern, ending]), 1..4),
        soup(&["a", "a", " ", "\t", "\n", "\r\n", "\r"], 0..10),
        flags(
            &["-vv"],
            &[
                "--check-prefixes=CHECK,A,A-NEXT",
                "--check-prefix=AB",
                "--allow-unused-prefixes",
                "--comment-prefixes=A",
                "--strict-whitespace",
                "--match-full-lines",
                "--implicit-check-not=b",
                "--dump-input=always",
            ],
        ),
    )
}

fn directives() -> BoxedStrategy<String> {
    const SUFFIX: &[&str] = &["", "", "-NEXT", "-SAME", "-NOT", "-NOT", "-DAG", "-DAG", "-DAG", "-COUNT-2"];
    const PATTERN: &[&str] = &[
        "a",
        "a",
        "b",
        "c",
        "a b",
        "{{.}}",
        "{{a*}}",
        "{{^}}a",
        "b{{$}}",
        "{{[[:space:]]}}",
        "[[X:[a-c]]]",
        "[[X]]",
        "[[$G:.]]",
        "[[$G]]",
        "[[#N:]]",
        "[[#N+1]]",
        "[[X:.]] [[X]]",
    ];
    let directive = prop_oneof![
        10 => filled("CHECK@: @\n", [word(SUFFIX), word(PATTERN)]),
        1 => word(&["CHECK-EMPTY:\n"]),
        2 => word(&["CHECK-LABEL: c\n", "CHECK-LABEL: {{[bc]}}\n"]),
    ];
    filled("@@", [word(&["CHECK: {{^}}\n", "CHECK: a\n", ""]), joined(directive, 1..7)])
}

fn output() -> BoxedStrategy<String> {
    soup(
        &["a", "a", "a ", "b", "b\n", "c", "c\n", "A", "1", "2", " ", "\t", "\"", "\n", "\n", "\r", "\r\n"],
        0..50,
    )
}

fn directive_order() -> BoxedStrategy<Case> {
    const OPTIONAL: &[&str] = &[
        "--enable-var-scope",
        "--allow-deprecated-dag-overlap",
        "--implicit-check-not=2",
        "--implicit-check-not=[[X]]1",
        "--ignore-case",
        "--strict-whitespace",
        "-DX=b",
        "-vv",
    ];
    calls(directives(), output(), flags(&["-v", "--dump-input=never"], OPTIONAL))
}

fn dumps() -> BoxedStrategy<Case> {
    let filter = word(&["error", "error", "annotation", "annotation-full", "all"]);
    let optional =
        &["-v", "-vv", "--color", "--dump-input=always", "--implicit-check-not=2", "--strict-whitespace"];
    let flags = (flags(&[], optional), filter, 0..3).prop_map(|(mut flags, filter, context)| {
        flags.extend([format!("--dump-input-filter={filter}"), format!("--dump-input-context={context}")]);
        flags
    });
    calls(directives(), output(), flags.boxed())
}

fn sum() -> BoxedStrategy<String> {
    const OPERANDS: &[&str] = &[
        "N",
        "M",
        "$G",
        "@LINE",
        "0",
        "1",
        "7",
        "-3",
        "0x1F",
        "010",
        "18446744073709551615",
        "-9223372036854775808",
    ];
    let nested = word(OPERANDS).prop_recursive(3, 6, 2, |inner| {
        prop_oneof![
            filled("@@@", [inner.clone(), word(&["+", "-", " + "]), inner.clone()]),
            filled("(@)", [inner.clone()]),
            filled("@(@, @)", [word(&["add", "sub", "mul", "div", "min", "max"]), inner.clone(), inner]),
        ]
    });
    nested.boxed()
}

fn format() -> BoxedStrategy<String> {
    word(&["", "", "", "%u,", "%d,", "%x,", "%X,", "%#x,", "%.2d,", "%#.3X,", "%.2,"])
}

fn numbers() -> BoxedStrategy<Case> {
    let block = prop_oneof![
        filled("[[#@@]]", [format(), sum()]),
        filled("[[#@@]]", [format(), word(&["N:", "M:", "K:", ""])]),
        filled("[[#@K: == @]]", [format(), sum()]),
    ];
    let start = filled("CHECK: [[#@N:]] [[#@M:]]\n", [format(), format()]);
    calls(
        filled("@@", [start, joined(filled("CHECK: @\n", [joined(block, 1..3)]), 1..3)]),
        filled(
            "@\n0x012 0x00A 013 -04\n@",
            [0, 1].map(|_| soup(&["0", "1", "7", "a", "F", "0x", "-", " ", " ", "99999999999"], 0..14)),
        ),
        flags(&["-v", "--dump-input=never", "-D#$G=5"], &[]),
    )
}

const NUMBER_TOKENS: &[&str] = &[
    "%", "%x,", "%d,", "#", ".", "u", ",", ":", "==", "=", " ", " ", "N", "N", "H", "S", "$", "@", "@LINE",
    "+", "+", "-", "*", "(", "(", ")", ")", "add(", "f(", "0", "1", "8", "0x", "0b", "\u{e9}",
];

fn number_syntax() -> BoxedStrategy<Case> {
    calls(
        filled(
            "CHECK: @[[@@]]\n",
            [
                word(&["", "[[#K:]]"]),
                word(&["#", "#", "#", "#K", "#add(N", "@LINE"]),
                soup(NUMBER_TOKENS, 0..7),
            ],
        ),
        soup(&["1", "2", " "], 0..6),
        flags(&["-v", "--dump-input=never", "-D#N=1", "-D#%x,H=2", "-DS=s"], &[]),
    )
}

fn definitions() -> BoxedStrategy<Case> {
    let name =
        prop_oneof![4 => word(&["N", "S", "#N", "#S", "#%x,H"]), 1 => soup(NUMBER_TOKENS, 1..4)].boxed();
    let value =
        prop_oneof![3 => word(&["1", "N+1", "H+N", "a\\b\"", "div(1,0)"]), 1 => soup(NUMBER_TOKENS, 0..4)]
            .boxed();
    calls(
        word(&["CHECK: [[S]]\n", "CHECK: [[#N]] [[#H]]\n", "CHECK: [[N:.]]\n", "CHECK: [[#S:]]\n"]),
        soup(&["1", "2", " "], 0..6),
        vec(filled("-D@=@", [name, value]), 0..4).boxed(),
    )
}

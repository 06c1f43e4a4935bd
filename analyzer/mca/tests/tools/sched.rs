//! `sched` changes nothing but comments.

use crate::run;

#[track_caller]
fn check(flags: &str, input: &str, expected: &str) {
    let done = run(backlit_mca::run_sched, flags, input);
    assert_eq!((done.status, &*done.stdout), (0, expected), "{}", done.stderr);
    assert_eq!(
        run(backlit_mca::run_sched, flags, expected).stdout,
        expected,
        "a second run changed the text"
    );
}

fn padded(line: &str, figures: &str) -> String {
    format!("{line:40}# {figures}")
}

#[test]
fn starts_a_comment_at_column_40() {
    check("", "imul %ecx,%eax", &padded("imul %ecx,%eax", "sched: [3:1.00]"));
    check("", "\tnop\n", &format!("\tnop{:29}# sched: [1:0.25]\n", ""));
}

#[test]
fn extends_a_comment_and_keeps_all_else() {
    check(
        "",
        "\u{feff}.text\r\nf: # nop\r\n  NOP # why \r\n\r\n.byte 1",
        "\u{feff}.text\r\nf: # nop\r\n  NOP # why  sched: [1:0.25]\r\n\r\n.byte 1",
    );
    check("", "nop // sched: [9:9.00]", "nop // sched: [1:0.25]");
}

#[test]
fn gives_figures_for_each_instruction_of_a_line() {
    let two = "sched: [1:0.25] sched: [3:1.00]";
    check("", "nop; imul %ecx, %eax", &padded("nop; imul %ecx, %eax", two));
    let definition = ".macro m\nnop\nimul %ecx, %eax\n.endm\n";
    check("", &format!("{definition}m"), &format!("{definition}{}", padded("m", two)));
    check("", ".rept 3\nnop\n.endr", &format!(".rept 3\n{}\n.endr", padded("nop", "sched: [1:0.25]")));
}

#[test]
fn adds_nothing_without_figures() {
    check("-mcpu=i586", "nop\n", "nop\n");
    let lacking = run(backlit_mca::run_sched, "-mcpu=btver2", "vaddps %zmm0, %zmm1, %zmm2");
    assert_eq!(lacking.stdout, "vaddps %zmm0, %zmm1, %zmm2");
    assert!(lacking.stderr.contains("1:1: warning: the model of btver2 lacks this instruction"));
}

#[test]
fn refuses_what_it_cannot_read() {
    let done = run(backlit_mca::run_sched, "", "nop\nnpo");
    assert_eq!((done.status, &*done.stdout), (1, ""));
    assert!(done.stderr.contains("<stdin>:2:1: error: invalid instruction mnemonic 'npo'"));
}

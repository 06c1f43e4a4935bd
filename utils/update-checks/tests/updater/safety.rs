//! Nothing is lost.

use std::fs;

use crate::{NOTE, Suite};

const RUN: &str = "# RUN: llvm-mca %S/out | FileCheck %s";

fn suite(test: &str) -> Suite {
    Suite::new(&[("a.test", test), ("out", "Cycles: 3\n")])
}

#[test]
fn a_file_stays_saved_the_way_it_was() {
    let suite = suite("");
    suite.write("a.test", [b"\xef\xbb\xbf", RUN.as_bytes(), b"\r\n# caf\xe9\r\nnop"].concat());
    assert_eq!(suite.update("a.test").status, 0);
    let head = format!("\u{feff}# {NOTE} utils/update_mca_test_checks.py\r\n{RUN}\r\n");
    let expected = [head.as_bytes(), b"# caf\xe9\r\nnop\r\n\r\n# CHECK:      Cycles: 3\r\n"].concat();
    assert_eq!(fs::read(suite.path("a.test")).unwrap(), expected);
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_the_mode_stays() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let suite = suite(RUN);
    fs::set_permissions(suite.path("a.test"), fs::Permissions::from_mode(0o754)).unwrap();
    symlink("a.test", suite.path("link.test")).unwrap();
    assert_eq!(suite.update("link.test").status, 0);
    assert!(suite.path("link.test").is_symlink() && suite.read("a.test").contains("Cycles: 3"));
    assert_eq!(fs::metadata(suite.path("a.test")).unwrap().permissions().mode() & 0o777, 0o754);
}

#[test]
fn a_file_that_is_edited_meanwhile_is_left_alone() {
    let suite = suite(&format!("{RUN}\n# RUN: echo edited >> %S/./a.test\n"));
    let result = suite.update("a.test");
    assert!(result.status == 1 && result.stderr.contains("edited during the update"), "{result:?}");
    assert!(!suite.read("a.test").contains("Cycles"));
}

#[test]
fn checks_that_would_fail_are_not_saved() {
    let changing =
        "# RUN: echo again >> %S/out\n# RUN: llvm-mca %S/out | FileCheck %s --implicit-check-not=again\n";
    suite(changing).refuses("", "the new checks do not pass");
}

#[test]
fn output_that_depends_on_the_tests_own_lines_settles() {
    let test = "# RUN: echo line %(line) | FileCheck %s\n";
    suite(test)
        .check("--style=lines", &format!("# {NOTE} update_checks --style=lines\n{test}\n# CHECK: line 2\n"));
}

#[test]
fn conditions_do_not_stop_an_update() {
    let conditions = "\n# REQUIRES: moon\n# XFAIL: *";
    suite(&format!("{RUN}{conditions}")).check("", &generated(conditions));
}

#[test]
fn a_call_that_is_meant_to_fail_still_does() {
    let other = "\n# RUN: echo a | not FileCheck %s --check-prefix=NO\n# NO: b";
    suite(&format!("{RUN}{other}")).check("", &generated(other));
}

fn generated(after_run: &str) -> String {
    format!("# {NOTE} utils/update_mca_test_checks.py\n{RUN}{after_run}\n\n# CHECK:      Cycles: 3\n")
}

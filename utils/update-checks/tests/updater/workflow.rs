//! Folders, `--check` and exit statuses.

use crate::{NOTE, Suite};

fn stale_and_hand_written() -> Suite {
    let run = "# RUN: llvm-mca %S/out | FileCheck %s\n";
    let stale = format!("# {NOTE} utils/update_mca_test_checks.py\n{run}\n# CHECK:      Cycles: 2\n");
    Suite::new(&[("a.test", &stale), ("b.test", &format!("{run}# CHECK: Cycles\n")), ("out", "Cycles: 3\n")])
}

#[test]
fn in_a_folder_only_generated_tests_are_touched_unless_asked() {
    let suite = stale_and_hand_written();
    assert_eq!(suite.update(".").stdout, "updated a.test\n");
    assert_eq!(suite.update("--all .").stdout, "updated b.test\n");
}

#[test]
fn check_prints_a_diff_and_writes_nothing() {
    let suite = stale_and_hand_written();
    let before = suite.read("a.test");
    let stale = suite.update("--check .");
    assert_eq!((stale.status, suite.read("a.test")), (1, before));
    assert!(stale.stdout.starts_with("--- a.test\n+++ a.test\n@@ -1,4 +1,4 @@\n"), "{}", stale.stdout);
    assert!(stale.stdout.ends_with("-# CHECK:      Cycles: 2\n+# CHECK:      Cycles: 3\n"));
    suite.update(".");
    let fresh = suite.update("--check .");
    assert_eq!((fresh.status, &*fresh.stdout, &*fresh.stderr), (0, "", "1 up to date\n"));
}

#[test]
fn finding_nothing_to_update_is_an_error() {
    let suite = Suite::new(&[("a.test", "RUN: true")]);
    for (args, message) in [(".", "no generated tests found"), ("b.test", "b.test")] {
        let result = suite.update(args);
        assert!(result.status == 2 && result.stderr.contains(message), "{result:?}");
    }
}

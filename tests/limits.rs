//! Runs `tests/limits/`, whose tests start the built programs under caps on memory and time.

mod support;

use std::path::Path;

use libtest_mimic::Arguments;

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = walkdir::WalkDir::new(root.join("tests/limits")).sort_by_file_name().into_iter();
    let tests = files
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension() == Some("test".as_ref()));
    let trials = tests.map(|test| {
        let name = test.strip_prefix(root).unwrap().display().to_string();
        support::trial(name.clone(), &["prlimit", "awk"], move || {
            let output = support::shell(root, &format!("backlit -v {name}")).output().unwrap();
            assert!(
                output.status.success(),
                "{}",
                String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
            );
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

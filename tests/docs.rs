//! Runs the commands in the README and in each page of `docs/`.
//!
//! A page's `console` blocks run in order, in one shell, in a folder that holds a copy of `test-suites/`.
//! Each `$ command` must print the lines below it, where `...` stands for any text or any lines. A block
//! marked `file=NAME` is saved under that name, and `needs=A,B` names outside programs that the page uses.
//! With `from=NAME`, the folder also gets the files in `tests/docs/NAME.txt`. An `sh` block that is not saved
//! holds commands that are too large for a test, and each must stand in a script of `.ci/`.

mod support;

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::{ExitCode, Stdio};

use libtest_mimic::Arguments;
use regex::Regex;

enum Step {
    Unpack { name: String },
    Save { name: String, text: String },
    Run { line: usize, command: String, expected: Vec<String> },
}

fn main() -> ExitCode {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = fs::read_dir(checkout.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut trials = Vec::new();
    for page in pages.chain(["README.md", "fuzz/README.md"].map(|name| checkout.join(name))) {
        let name = page.strip_prefix(checkout).unwrap().display().to_string();
        let text = fs::read_to_string(&page).unwrap();
        let (steps, needs) = read(&text);
        if !steps.is_empty() {
            trials.push(support::trial(format!("{name}::commands"), &needs, move || follow(&steps)));
        }
        if text.contains("```sh\n") {
            trials.push(support::trial(format!("{name}::commands_in_ci"), &[], move || check_in_ci(&text)));
        }
        trials.push(support::trial(format!("{name}::links"), &[], move || check_links(&page)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn read(page: &str) -> (Vec<Step>, Vec<&str>) {
    let (mut steps, mut needs) = (Vec::new(), Vec::new());
    let mut lines = page.lines().zip(1..);
    while let Some((opening, _)) = lines.find(|(line, _)| line.starts_with("```")) {
        let block: Vec<_> = lines.by_ref().take_while(|(line, _)| *line != "```").collect();
        let setting = |key| opening.split(' ').find_map(|word| word.strip_prefix(key));
        needs.extend(setting("needs=").into_iter().flat_map(|names| names.split(',')));
        steps.extend(setting("from=").map(|name| Step::Unpack { name: name.into() }));
        if let Some(name) = setting("file=") {
            let text = block.iter().flat_map(|(line, _)| [line, "\n"]).collect();
            steps.push(Step::Save { name: name.into(), text });
        } else if opening.starts_with("```console") {
            block.into_iter().for_each(|(text, line)| add_console_line(&mut steps, text, line));
        }
    }
    (steps, needs)
}

fn add_console_line(steps: &mut Vec<Step>, text: &str, line: usize) {
    match (text.strip_prefix("$ "), steps.last_mut()) {
        (Some(command), _) => steps.push(Step::Run { line, command: command.into(), expected: Vec::new() }),
        (None, Some(Step::Run { command, .. })) if command.ends_with('\\') => {
            write!(command, "\n{text}").unwrap()
        }
        (None, Some(Step::Run { expected, .. })) => expected.push(text.into()),
        (None, _) => panic!("line {line} follows no command"),
    }
}

fn follow(steps: &[Step]) {
    let (folder, records) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let record = |index: usize| records.path().join(index.to_string());
    // The pages show LLVM's figures, so that a change to the project's own overlay leaves them true.
    let mut script = "export BACKLIT_MODEL=imported\n".to_owned();
    if steps.iter().any(|step| matches!(step, Step::Run { command, .. } if command.contains("test-suites"))) {
        script += "cp -R \"$CHECKOUT/test-suites\" . && update_checks -q test-suites\n";
    }
    for (index, step) in steps.iter().enumerate() {
        match step {
            Step::Unpack { name } => writeln!(
                script,
                "ln -s \"$(command -v backlit)\" \"$RECORDS/split-file\"
                \"$RECORDS/split-file\" \"$CHECKOUT/tests/docs/{name}.txt\" . && sh -e prepare"
            ),
            Step::Save { name, text } => {
                fs::write(record(index), text).unwrap();
                writeln!(script, "mkdir -p \"$(dirname '{name}')\"; cp \"$RECORDS/{index}\" '{name}'")
            }
            Step::Run { command, .. } => writeln!(script, "{{ {command}\n}} >\"$RECORDS/{index}\" 2>&1"),
        }
        .unwrap();
    }
    support::shell(folder.path(), &script)
        .env("RECORDS", records.path())
        .stdin(Stdio::null())
        .status()
        .unwrap();
    let mut failures = String::new();
    for (index, step) in steps.iter().enumerate() {
        if let Step::Run { line, command, expected } = step {
            let printed = fs::read_to_string(record(index)).unwrap();
            if !matches(expected, &printed) {
                writeln!(failures, "line {line}: `{command}` prints\n{printed}").unwrap();
            }
        }
    }
    assert!(failures.is_empty(), "\n{failures}");
}

/// Blanks at the ends of lines, and blank lines at the very end, do not count.
fn matches(expected: &[String], printed: &str) -> bool {
    let pattern_of = |line: &str| match line.trim_end() {
        line if line.trim_start() == "..." => "(?:.*\n)*".to_owned(),
        line => line.split("...").map(regex::escape).collect::<Vec<_>>().join(".*") + "\n",
    };
    let pattern: String = expected.join("\n").trim_end().lines().map(pattern_of).collect();
    let printed: String = printed.trim_end().lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    Regex::new(&format!("^{pattern}$")).unwrap().is_match(&printed)
}

/// A script may add arguments to a command.
fn check_in_ci(page: &str) {
    let scripts = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".ci")).unwrap();
    let scripts: String = scripts.map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap()).collect();
    let blocks = page.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
    for command in blocks.flat_map(str::lines).filter_map(|line| line.split(" #").next()).map(str::trim) {
        assert!(scripts.contains(command), "no script of .ci/ runs `{command}`");
    }
}

fn check_links(page: &Path) {
    let text = fs::read_to_string(page).unwrap();
    for link in Regex::new(r"\]\(([\w./-]+\.md)?(?:#([\w-]+))?\)").unwrap().captures_iter(&text) {
        let target = link.get(1).map_or(page.to_owned(), |name| page.with_file_name(name.as_str()));
        let target = fs::read_to_string(target).unwrap_or_else(|_| panic!("{} leads to no page", &link[0]));
        let mut anchors = target.lines().filter(|line| line.starts_with('#')).map(anchor);
        let is_found = link.get(2).is_none_or(|wanted| anchors.any(|anchor| anchor == wanted.as_str()));
        assert!(is_found, "{} leads to no heading", &link[0]);
    }
}

/// What a link to a heading ends in.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
    words.replace(|character: char| !character.is_alphanumeric() && !"-_".contains(character), "")
}

//! What the targets share.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use backlit_runner::{SuiteFlags, Test, Toolbox, discover};
use backlit_tool::{Context, run_captured};

/// The one of `choices` that the input's last byte picks.
pub fn pick<'a, T>(input: &[u8], choices: &'a [T]) -> &'a T {
    &choices[usize::from(input.last().copied().unwrap_or(0)) % choices.len()]
}

/// Runs `tool` with the words of `command`, and returns its exit status.
pub fn run(tool: impl FnOnce(&mut Context<'_>) -> u8, command: &str, stdin: &[u8]) -> u8 {
    run_captured(tool, &command.split_whitespace().collect::<Vec<_>>(), folder(), stdin).status
}

/// Saves a file where [`run`] runs its tool.
pub fn save(name: &str, text: &[u8]) {
    std::fs::write(folder().join(name), text).unwrap();
}

/// A test with this text, in a suite that has a few features and substitutions.
pub fn test_with(text: &[u8]) -> &'static Test {
    static TEST: LazyLock<Test> = LazyLock::new(|| {
        save("lit.toml", b"features = ['a', 'target=x86_64']\n[substitutions]\n'%tool' = 'tool %s'");
        let mut tests = Vec::new();
        let find = |context: &mut Context<'_>| {
            tests = discover(&["a.test".into()], &SuiteFlags::default(), &Toolbox::new(), context).unwrap();
            0
        };
        run(find, "backlit", b"");
        tests.remove(0)
    });
    save("a.test", text);
    &TEST
}

fn folder() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| tempfile::tempdir().unwrap().keep());
    &FOLDER
}

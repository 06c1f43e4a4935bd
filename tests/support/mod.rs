//! What the tests of the built programs share.

use std::path::Path;
use std::process::Command;

use libtest_mimic::Trial;

/// A test that is visibly skipped unless the programs that it `needs` are there. CI requires them.
pub(crate) fn trial(name: String, needs: &[&str], check: impl FnOnce() + Send + 'static) -> Trial {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let is_there = |name: &&str| std::env::split_paths(&path).any(|folder| folder.join(name).is_file());
    let is_required = std::env::var("CI").is_ok_and(|value| value == "true");
    let run = move || {
        check();
        Ok(())
    };
    Trial::test(name, run).with_ignored_flag(!is_required && !needs.iter().all(is_there))
}

/// A shell in `folder` with our four programs first on its PATH, and nothing of the caller's settings.
pub(crate) fn shell(folder: &Path, script: &str) -> Command {
    let programs = Path::new(env!("CARGO_BIN_EXE_backlit")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap_or_default());
    let mut command = Command::new("sh");
    command.args(["-c", script]).current_dir(folder).env_clear().env("PATH", path);
    command.envs(std::env::vars_os().filter(|(name, _)| name == "HOME" || name == "TMPDIR"));
    for role in ["AUTHOR", "COMMITTER"] {
        command.env(format!("GIT_{role}_NAME"), "test").env(format!("GIT_{role}_EMAIL"), "test@example.com");
    }
    command.env("GIT_CONFIG_GLOBAL", "/dev/null").env("CHECKOUT", env!("CARGO_MANIFEST_DIR"));
    command
}

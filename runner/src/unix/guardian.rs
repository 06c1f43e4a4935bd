//! A second process that clears up if the runner is killed outright.
//!
//! The runner tells it of each process group as it starts and ends. When the pipe between them closes
//! without a goodbye, it kills what is left and removes the scratch folder.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use backlit_tool::Context;
use rustix::process::Pid;

use super::{own_program, table};

pub(super) const NAME: &str = "backlit-guardian";

#[derive(Debug)]
pub(super) struct Guardian(Child);

impl Guardian {
    pub(super) fn start(mark: &str, scratch: &Path) -> Option<Self> {
        let mut command = Command::new(own_program()?);
        // Its own group keeps it clear of signals that are meant for the runner's.
        command.arg0(NAME).arg(mark).arg(scratch).current_dir("/").process_group(0);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok().map(Self)
    }

    pub(super) fn watch(&self, group: Pid) {
        self.tell(group.as_raw_nonzero().get());
    }

    pub(super) fn forget(&self, group: Pid) {
        self.tell(-group.as_raw_nonzero().get());
    }

    pub(super) fn dismiss(mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }

    fn tell(&self, number: i32) {
        // The tests can go on without it.
        let _ = self.0.stdin.as_ref().map(|mut pipe| pipe.write_all(format!("{number}\n").as_bytes()));
    }
}

pub(super) fn run(context: &mut Context<'_>) -> u8 {
    let [mark, scratch] = context.args else { return 2 };
    let mut groups = Vec::new();
    for line in BufReader::new(&mut context.stdin).lines().map_while(Result::ok) {
        match line.parse::<i32>() {
            Ok(started @ 2..) => groups.extend(Pid::from_raw(started)),
            Ok(ended) => groups.retain(|group| group.as_raw_nonzero().get() != -ended),
            Err(_) => return 2,
        }
    }
    table::kill_all(&groups, &mark.to_string_lossy());
    u8::from(std::fs::remove_dir_all(scratch).is_err())
}

//! Applying `umask` and `ulimit`, which belong to a whole process, in a copy of the runner that then
//! becomes the program.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;

use backlit_tool::Context;
use rustix::fs::Mode;
use rustix::process::{Resource, Rlimit, setrlimit, umask};

use super::{Launch, own_program};

pub(super) const NAME: &str = "backlit-launcher";

/// What a script's `umask` and `ulimit` have set.
#[derive(Clone, Debug, Default)]
pub(crate) struct Limits {
    pub(crate) umask: Option<u16>,
    /// By `ulimit`'s letter, in the kernel's units. Nothing means unlimited.
    pub(crate) resources: BTreeMap<char, Option<u64>>,
}

impl Limits {
    pub(crate) fn is_empty(&self) -> bool {
        self.umask.is_none() && self.resources.is_empty()
    }

    /// Makes `launch` go through the launcher.
    pub(crate) fn impose(&self, launch: &mut Launch<'_>) -> Result<(), String> {
        let own = own_program().ok_or("this program cannot apply umask or ulimit")?;
        let mask = self.umask.map(|mask| ('m', Some(mask.into())));
        let settings = self.resources.clone().into_iter().chain(mask);
        let settings: Vec<_> =
            settings.map(|(letter, value)| format!("{letter}{}", value.unwrap_or(u64::MAX))).collect();
        let program = std::mem::replace(&mut launch.program, own.to_owned());
        launch.argv.splice(..0, [NAME.into(), settings.join(",").into(), program.into()]);
        Ok(())
    }
}

pub(super) fn run(context: &mut Context<'_>) -> u8 {
    let [settings, program, name, args @ ..]: &[OsString] = context.args else { return 2 };
    let cause = match settings.to_string_lossy().split(',').try_for_each(apply) {
        Ok(()) => Command::new(program).arg0(name).args(args).exec(),
        Err(cause) => cause,
    };
    let _ = writeln!(context.stderr, "cannot start '{}' under umask or ulimit: {cause}", program.display());
    127
}

fn apply(setting: &str) -> io::Result<()> {
    let (letter, value) = setting.split_at_checked(1).ok_or(io::ErrorKind::InvalidInput)?;
    let value: u64 = value.parse().map_err(io::Error::other)?;
    let resource = match letter {
        "v" => Resource::As,
        "n" => Resource::Nofile,
        "s" => Resource::Stack,
        "f" => Resource::Fsize,
        _ => {
            umask(Mode::from_bits_truncate(value as _));
            return Ok(());
        }
    };
    let limit = Some(value).filter(|&value| value != u64::MAX);
    Ok(setrlimit(resource, Rlimit { current: limit, maximum: limit })?)
}

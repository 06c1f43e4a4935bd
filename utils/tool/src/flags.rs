//! LLVM's spelling of flags, on top of `clap`.
//!
//! LLVM's programs take `-flag` and `--flag`, `-flag=value` and `-flag value`, and `-flag=false`.
//! The last of repeated flags wins. A capital short flag takes the rest of its word, as in `-DX=1`.

use std::ffi::OsString;

use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction, Command, Parser};

use crate::{Context, VERSION, did_you_mean};

/// Reads the context's arguments into `T`.
///
/// The error is the status to exit with, once the help, the version or a complaint is printed.
pub fn parse_llvm_flags<T: Parser>(context: &mut Context<'_>) -> Result<T, u8> {
    let mut command =
        T::command().version(VERSION).no_binary_name(true).args_override_self(true).mut_args(loosen);
    let words = respell(&command, context.args).map_err(|unknown| {
        let known = command.get_arguments().filter_map(Arg::get_long).map(|long| format!("--{long}"));
        let name = unknown.trim_start_matches('-').split('=').next().unwrap_or_default();
        let (program, hint) = (context.name, did_you_mean(&format!("--{name}"), known));
        let _ = writeln!(
            context.stderr,
            "{program}: Unknown command line argument '{unknown}'.  Try: '{program} --help'{hint}"
        );
        1
    })?;
    command.set_bin_name(context.name);
    let parsed =
        command.try_get_matches_from(words).and_then(|mut found| T::from_arg_matches_mut(&mut found));
    parsed.map_err(|error| {
        let stream = if error.use_stderr() { &mut context.stderr } else { &mut context.stdout };
        let _ = stream.write_all(error.to_string().as_bytes());
        u8::from(error.use_stderr())
    })
}

/// Lets a switch take `=true` or `=false`, and lets any other flag's value start with a dash.
fn loosen(arg: Arg) -> Arg {
    match arg.get_action() {
        ArgAction::SetTrue => arg
            .action(ArgAction::Set)
            .num_args(0..=1)
            .require_equals(true)
            .value_name("BOOL")
            .value_parser(BoolishValueParser::new())
            .default_value("false")
            .default_missing_value("true")
            .hide_default_value(true)
            .hide_possible_values(true),
        _ if takes_next_word(&arg) => arg.allow_hyphen_values(true),
        _ => arg,
    }
}

fn takes_next_word(arg: &Arg) -> bool {
    !arg.is_positional() && arg.get_action().takes_values() && !arg.is_require_equals_set()
}

/// The same arguments as `clap` spells them, or the first one that is no flag of `command`.
fn respell(command: &Command, args: &[OsString]) -> Result<Vec<OsString>, String> {
    let mut words = Vec::with_capacity(args.len());
    let mut args = args.iter();
    while let Some(word) = args.next() {
        if word == "--" {
            words.push(word.clone());
            words.extend(args.cloned());
            break;
        }
        let text = word.to_string_lossy();
        let Some(flag) = text.strip_prefix("--").or(text.strip_prefix('-')).filter(|flag| !flag.is_empty())
        else {
            words.push(word.clone());
            continue;
        };
        let (name, has_value) = flag.split_once('=').map_or((flag, false), |(name, _)| (name, true));
        let first = flag.chars().next().filter(char::is_ascii);
        let by_long = command.get_arguments().find(|arg| {
            arg.get_long() == Some(name) || arg.get_all_aliases().is_some_and(|all| all.contains(&name))
        });
        let by_short = command.get_arguments().find(|arg| first.is_some() && arg.get_short() == first);
        let (respelt, arg) = match (by_long, by_short) {
            // The word itself keeps a value that is not UTF-8.
            (Some(arg), _) if text.starts_with("--") => (word.clone(), arg),
            (Some(arg), _) => (OsString::from_iter(["-".as_ref(), word.as_os_str()]), arg),
            (None, Some(arg)) if flag.len() > 1 && flag.starts_with(char::is_uppercase) => {
                words.push(format!("-{}={}", &flag[..1], &flag[1..]).into());
                debug_assert!(takes_next_word(arg));
                continue;
            }
            (None, Some(arg)) if name.len() == 1 => (format!("-{flag}").into(), arg),
            _ if matches!(flag, "h" | "help" | "help-hidden") => return Ok(vec!["--help".into()]),
            _ if flag == "version" => return Ok(vec!["--version".into()]),
            _ => return Err(text.into_owned()),
        };
        words.push(respelt);
        if !has_value && takes_next_word(arg) {
            words.extend(args.next().cloned());
        }
    }
    Ok(words)
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::{Captured, run_captured};

    #[derive(Parser)]
    struct Flags {
        #[arg(long)]
        wide: bool,
        #[arg(long, default_value = "")]
        mattr: String,
        #[arg(short = 'D')]
        defines: Vec<String>,
        inputs: Vec<String>,
    }

    fn run(line: &str) -> Captured {
        let echo = |context: &mut Context<'_>| match parse_llvm_flags(context) {
            Ok(Flags { wide, mattr, defines, inputs }) => {
                write!(context.stdout, "{wide} {mattr} {defines:?} {inputs:?}").unwrap();
                0
            }
            Err(status) => status,
        };
        run_captured(echo, &line.split(' ').collect::<Vec<_>>(), Path::new("/"), b"")
    }

    #[test]
    fn reads_each_spelling() {
        assert_eq!(run("t -wide - -mattr -avx").stdout, r#"true -avx [] ["-"]"#);
        assert_eq!(run("t --wide -wide=false --mattr=a -mattr=b").stdout, "false b [] []");
        assert_eq!(run("t -DX=1 -D Y=2 -D=3 -- -wide").stdout, r#"false  ["X=1", "Y=2", "=3"] ["-wide"]"#);
    }

    #[test]
    fn refuses_an_unknown_flag_with_a_near_one() {
        let refused = run("t -matr=a");
        assert_eq!(refused.status, 1);
        assert!(refused.stderr.ends_with("'-matr=a'.  Try: 't --help'; did you mean '--mattr'?\n"));
    }
}

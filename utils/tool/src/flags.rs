//! LLVM's spelling of flags, on top of `clap`.
//!
//! LLVM's programs take `-flag` and `--flag`, `-flag=value` and `-flag value`, and `-flag=false`.
//! The last of repeated flags wins. A capital short flag takes the rest of its word, as in `-DX=1`.
//! `@FILE` stands for the words in that file.

use std::any::TypeId;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::num::ParseIntError;
use std::path::Path;

use clap::builder::BoolishValueParser;
use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, Command, Parser};

use crate::completions::{LIST_FLAG, list_flags, offer_completions, with_completions_flag};
use crate::unix::os_string;
use crate::{Context, VERSION, did_you_mean, read_file};

/// How many response files one call may read, which stops a file that names itself.
const MOST_RESPONSE_FILES: usize = 256;

thread_local! {
    /// By the type of its flags and the tool's name. Building one takes longer than most small tests' real work.
    static COMMANDS: RefCell<BTreeMap<(TypeId, String), Command>> = const { RefCell::new(BTreeMap::new()) };
}

/// Reads the context's arguments into `T`.
///
/// The error is the status to exit with, once the help, the version or a complaint is printed.
pub fn parse_llvm_flags<T: Parser + 'static>(context: &mut Context<'_>) -> Result<T, u8> {
    let program = context.name;
    if context.args == [LIST_FLAG] {
        return Err(u8::from(context.stdout.write_all(list_flags(&T::command()).as_bytes()).is_err()));
    }
    // A command of another program, such as `backlit-analyzer mca`, is completed with that program.
    let is_program = !program.contains(' ');
    if is_program {
        offer_completions(context, T::command)?;
    }
    let key = (TypeId::of::<T>(), program.to_owned());
    let mut command = COMMANDS.with_borrow_mut(|kept| kept.remove(&key)).unwrap_or_else(|| {
        let command = if is_program { with_completions_flag(T::command()) } else { T::command() };
        command
            .version(VERSION)
            .bin_name(program)
            .display_name(program)
            .no_binary_name(true)
            .args_override_self(true)
            .mut_args(loosen)
    });
    let parsed = parse_with(&mut command, context)?;
    COMMANDS.with_borrow_mut(|kept| kept.insert(key, command));
    Ok(parsed)
}

fn parse_with<T: Parser>(command: &mut Command, context: &mut Context<'_>) -> Result<T, u8> {
    let program = context.name;
    let words = expand(context.args, context.cwd).and_then(|args| respell(command, program, args));
    let words = words.map_err(|complaint| {
        let _ = writeln!(context.stderr, "{program}: {complaint}");
        1
    })?;
    let parsed =
        command.try_get_matches_from_mut(words).and_then(|mut found| T::from_arg_matches_mut(&mut found));
    parsed.map_err(|error| {
        let stream = if error.use_stderr() { &mut context.stderr } else { &mut context.stdout };
        let text = match in_llvms_words(&error, command, program) {
            Some(complaint) => format!("{program}: {complaint}\n"),
            None => error.to_string(),
        };
        let _ = stream.write_all(text.as_bytes());
        u8::from(error.use_stderr())
    })
}

/// Splits the text of a response file or of a variable such as `FILECHECK_OPTS` into arguments.
pub fn split_words(text: &[u8]) -> Option<Vec<OsString>> {
    Some(shlex::bytes::split(text)?.into_iter().map(os_string).collect())
}

/// Replaces each `@FILE` by the file's words. As in LLVM, a word that names no file stays as it is.
fn expand(args: &[OsString], cwd: &Path) -> Result<Vec<OsString>, String> {
    let mut pending: Vec<_> = args.iter().rev().cloned().collect();
    let (mut words, mut files_read) = (Vec::with_capacity(args.len()), 0);
    while let Some(word) = pending.pop() {
        let path = word.as_encoded_bytes().strip_prefix(b"@").map(|name| os_string(name.to_vec()));
        let Some(text) = path.and_then(|path| read_file(&cwd.join(path)).ok()) else {
            words.push(word);
            continue;
        };
        files_read += 1;
        if files_read > MOST_RESPONSE_FILES {
            return Err(format!("recursive expansion of: '{}'", word.display()));
        }
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text);
        let text: Vec<_> = text.iter().map(|&byte| if byte == b'\r' { b' ' } else { byte }).collect();
        let inside = split_words(&text).ok_or_else(|| format!("'{}' has an open quote", word.display()))?;
        pending.extend(inside.into_iter().rev());
    }
    Ok(words)
}

/// The complaints whose wording tests depend on.
fn in_llvms_words(error: &clap::Error, command: &Command, program: &str) -> Option<String> {
    match error.kind() {
        ErrorKind::InvalidValue | ErrorKind::ValueValidation => {
            let flag = error.get(ContextKind::InvalidArg)?.to_string();
            let flag = flag.split([' ', '=', '[']).next().filter(|flag| flag.starts_with('-'))?;
            let value = error.get(ContextKind::InvalidValue)?;
            let complaint = match std::error::Error::source(error) {
                None => format!("Cannot find option named '{value}'!"),
                Some(cause) if cause.is::<ParseIntError>() => {
                    format!("'{value}' value invalid for uint argument!")
                }
                Some(cause) => format!("'{value}' is not valid: {cause}"),
            };
            Some(format!("for the {flag} option: {complaint}"))
        }
        // Unknown flags never reach `clap`.
        ErrorKind::UnknownArgument => Some(format!(
            "Too many positional arguments specified!\n\
             Can specify at most {} positional arguments: See: {program} --help",
            command.get_positionals().count()
        )),
        _ => None,
    }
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

/// The same arguments as `clap` spells them, or a complaint about the first that cannot be.
fn respell(command: &Command, program: &str, args: Vec<OsString>) -> Result<Vec<OsString>, String> {
    // A command that has been used before also lists the flags that `clap` adds.
    let own_flags = || {
        command
            .get_arguments()
            .filter(|arg| !matches!(arg.get_action(), ArgAction::Help | ArgAction::Version))
    };
    let mut words = Vec::with_capacity(args.len());
    let mut args = args.into_iter();
    while let Some(word) = args.next() {
        if word == "--" {
            words.push(word);
            words.extend(args);
            break;
        }
        let text = word.to_string_lossy();
        let Some(flag) = text.strip_prefix("--").or(text.strip_prefix('-')).filter(|flag| !flag.is_empty())
        else {
            words.push(word);
            continue;
        };
        let (name, has_value) = flag.split_once('=').map_or((flag, false), |(name, _)| (name, true));
        let first = flag.chars().next().filter(char::is_ascii);
        let by_long = own_flags().find(|arg| {
            arg.get_long() == Some(name) || arg.get_all_aliases().is_some_and(|all| all.contains(&name))
        });
        let by_short = own_flags().find(|arg| first.is_some() && arg.get_short() == first);
        // Values are taken from the word itself, since they need not be UTF-8.
        let undashed = &word.as_encoded_bytes()[text.len() - flag.len()..];
        let (dashes, arg) = match (by_long, by_short) {
            (Some(arg), _) => ("--", arg),
            (None, Some(arg)) if flag.starts_with(char::is_uppercase) && takes_next_word(arg) => {
                if flag.len() == 1 {
                    return Err(format!("for the -{flag} option: requires a value!"));
                }
                words.push(os_string([b"-", &undashed[..1], b"=", &undashed[1..]].concat()));
                continue;
            }
            (None, Some(arg)) if name.len() == 1 => ("-", arg),
            _ if matches!(flag, "h" | "help" | "help-hidden" | "help-list" | "help-list-hidden") => {
                return Ok(vec!["--help".into()]);
            }
            _ if flag == "version" => return Ok(vec!["--version".into()]),
            _ => {
                let known = own_flags().filter_map(Arg::get_long).map(|long| format!("--{long}"));
                let hint = did_you_mean(&format!("--{name}"), known);
                return Err(format!(
                    "Unknown command line argument '{text}'.  Try: '{program} --help'{hint}"
                ));
            }
        };
        words.push(os_string([dashes.as_bytes(), undashed].concat()));
        if !has_value && takes_next_word(arg) {
            words.push(
                args.next().ok_or_else(|| format!("for the {dashes}{name} option: requires a value!"))?,
            );
        }
    }
    Ok(words)
}

#[cfg(test)]
mod tests {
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
        run_in(Path::new("/"), line)
    }

    fn run_in(cwd: &Path, line: &str) -> Captured {
        let echo = |context: &mut Context<'_>| match parse_llvm_flags(context) {
            Ok(Flags { wide, mattr, defines, inputs }) => {
                write!(context.stdout, "{wide} {mattr} {defines:?} {inputs:?}").unwrap();
                0
            }
            Err(status) => status,
        };
        run_captured(echo, &line.split(' ').collect::<Vec<_>>(), cwd, b"")
    }

    #[test]
    fn reads_each_spelling() {
        assert_eq!(run("t -wide - -mattr -avx").stdout, r#"true -avx [] ["-"]"#);
        assert_eq!(run("t --wide -wide=false --mattr=a -mattr=b").stdout, "false b [] []");
        assert_eq!(run("t -DX=1 --DY=2 -D=3 -- -wide").stdout, r#"false  ["X=1", "Y=2", "=3"] ["-wide"]"#);
    }

    #[test]
    fn a_call_does_not_depend_on_the_one_before() {
        let first = run("t -V").stderr;
        assert_eq!(run("t -wide -DX a").status, 0);
        assert_eq!(run("t").stdout, "false  [] []");
        assert_eq!(run("t -V").stderr, first);
    }

    #[test]
    fn refuses_a_flag_without_its_value() {
        assert_eq!(run("t -D X=1").stderr, "t: for the -D option: requires a value!\n");
        assert_eq!(run("t -mattr").stderr, "t: for the --mattr option: requires a value!\n");
    }

    #[test]
    fn reads_response_files() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("outer"), "\u{feff}-wide\r\n@inner\r\n").unwrap();
        std::fs::write(folder.path().join("inner"), "-mattr 'a b'").unwrap();
        std::fs::write(folder.path().join("loop"), "@loop").unwrap();
        assert_eq!(run_in(folder.path(), "t @outer @absent").stdout, r#"true a b [] ["@absent"]"#);
        assert_eq!(run_in(folder.path(), "t @loop").stderr, "t: recursive expansion of: '@loop'\n");
    }

    #[test]
    fn refuses_an_unknown_flag_with_a_near_one() {
        let refused = run("t -matr=a");
        assert_eq!(refused.status, 1);
        assert!(refused.stderr.ends_with("'-matr=a'.  Try: 't --help'; did you mean '--mattr'?\n"));
    }
}

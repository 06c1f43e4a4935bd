//! GNU-style flags, for the builtins that stand in for Unix commands.
//!
//! These run thousands of times a second and take a handful of flags, so they skip `clap`.

use std::ffi::OsString;

pub(crate) struct Options {
    /// Each flag without its dashes, and its value.
    flags: Vec<(String, String)>,
    pub(crate) operands: Vec<OsString>,
}

impl Options {
    /// `short` lists the letters, with a `:` after each that takes a value.
    pub(crate) fn read(args: &[OsString], short: &str, long: &[&str]) -> Result<Self, String> {
        let (mut flags, mut operands, mut args) = (Vec::new(), Vec::new(), args.iter());
        while let Some(arg) = args.next() {
            let word = arg.to_string_lossy();
            match (word.strip_prefix("--"), word.strip_prefix('-')) {
                (Some(""), _) => operands.extend(args.by_ref().cloned()),
                (Some(name), _) if long.contains(&name) => flags.push((name.to_owned(), String::new())),
                (Some(_), _) => return Err(format!("option {word} not recognized")),
                (_, None | Some("")) => operands.push(arg.clone()),
                (_, Some(letters)) => {
                    let mut letters = letters.chars();
                    while let Some(letter) = letters.next() {
                        let (_, after) =
                            short.split_once(letter).ok_or(format!("option -{letter} not recognized"))?;
                        let mut value = String::new();
                        if after.starts_with(':') {
                            value.extend(letters.by_ref());
                            if value.is_empty() {
                                value = args
                                    .next()
                                    .ok_or(format!("option -{letter} requires argument"))?
                                    .to_string_lossy()
                                    .into();
                            }
                        }
                        flags.push((letter.to_string(), value));
                    }
                }
            }
        }
        Ok(Self { flags, operands })
    }

    pub(crate) fn has(&self, flag: &str) -> bool {
        self.value(flag).is_some()
    }

    pub(crate) fn value(&self, flag: &str) -> Option<&str> {
        self.flags.iter().rfind(|(name, _)| name == flag).map(|(_, value)| value.as_str())
    }
}

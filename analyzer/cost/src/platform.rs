//! What the triple and the flags settle for a whole module.

use backlit_tool::{Error, Source};

use crate::flags::Choice;
use crate::ir::Module;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ObjectFormat {
    Elf,
    MachO,
    Coff,
}

pub(crate) struct Platform<'a> {
    pub(crate) is_64_bit: bool,
    pub(crate) format: ObjectFormat,
    pub(crate) is_mingw: bool,
    pub(crate) relocation_model: &'a str,
    pub(crate) code_model: &'a str,
}

impl<'a> Platform<'a> {
    pub(crate) fn of(module: &Module<'_>, source: &Source, choice: &'a Choice) -> Result<Self, Error> {
        let Some((triple, span)) = &module.triple else {
            return Err(Error::new(format!(
                "'{}' has no target triple; give one, such as -mtriple=x86_64--",
                source.name
            )));
        };
        let is_64_bit = match triple.split('-').next().unwrap_or_default().as_bytes() {
            b"x86_64" | b"x86_64h" | b"amd64" => true,
            [b'i', b'3'..=b'9', b'8', b'6'] => false,
            _ => {
                let message =
                    format!("cannot cost for '{triple}': the only targets here are x86_64 and i386 to i686");
                return Err(span
                    .clone()
                    .map_or_else(|| Error::new(&message), |span| source.error(span, &message)));
            }
        };
        let has = |words: &[&str]| words.iter().any(|word| triple.contains(word));
        let format = match () {
            () if has(&["-macho", "-darwin", "-macos", "-ios"]) => ObjectFormat::MachO,
            () if has(&["-win32", "-windows", "-mingw", "-cygwin", "-uefi"]) && !has(&["-elf"]) => {
                ObjectFormat::Coff
            }
            () => ObjectFormat::Elf,
        };
        let usual_model = match (format, is_64_bit) {
            (ObjectFormat::MachO | ObjectFormat::Coff, true) => "pic",
            (ObjectFormat::MachO, false) => "dynamic-no-pic",
            _ => "static",
        };
        Ok(Self {
            is_64_bit,
            format,
            is_mingw: has(&["-mingw", "-cygwin", "-windows-gnu"]),
            relocation_model: choice.relocation_model.as_deref().unwrap_or(usual_model),
            code_model: choice.code_model.as_deref().unwrap_or("small"),
        })
    }
}

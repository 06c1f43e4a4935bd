//! Reads attributes and calling conventions.

use super::{Parser, Result};
use crate::ir::lexer::Token;
use crate::ir::{Attribute, Name, attributes, vocabulary};

/// Keywords of older files that LLVM still reads.
const OLDER: [&str; 4] = ["nocapture", "argmemonly", "inaccessiblememonly", "inaccessiblemem_or_argmemonly"];

const NUMBERED_CONVENTIONS: [(u32, &str); 22] = [
    (0, ""),
    (8, "fastcc"),
    (9, "coldcc"),
    (10, "ghccc"),
    (13, "anyregcc"),
    (14, "preserve_mostcc"),
    (15, "preserve_allcc"),
    (16, "swiftcc"),
    (17, "cxx_fast_tlscc"),
    (18, "tailcc"),
    (19, "cfguard_checkcc"),
    (20, "swifttailcc"),
    (21, "preserve_nonecc"),
    (64, "x86_stdcallcc"),
    (65, "x86_fastcallcc"),
    (70, "x86_thiscallcc"),
    (77, "intel_ocl_bicc"),
    (78, "x86_64_sysvcc"),
    (79, "win64cc"),
    (80, "x86_vectorcallcc"),
    (83, "x86_intrcc"),
    (92, "x86_regcallcc"),
];

/// The classes of `nofpclass` with their bits, in the order that they print in.
#[rustfmt::skip]
const FLOAT_CLASSES: [(&str, u32); 16] = [
    ("all", 0x3ff), ("nan", 3), ("snan", 1), ("qnan", 2), ("inf", 0x204), ("ninf", 4), ("pinf", 0x200),
    ("zero", 0x60), ("nzero", 0x20), ("pzero", 0x40), ("sub", 0x90), ("nsub", 0x10), ("psub", 0x80),
    ("norm", 0x108), ("nnorm", 8), ("pnorm", 0x100),
];

impl<'a> Parser<'a> {
    /// The attributes of an argument or a result, sorted.
    pub(super) fn value_attributes(&mut self) -> Result<Vec<Attribute>> {
        let mut all = Vec::new();
        while let Some(attribute) = self.attribute()? {
            all.push(attribute);
        }
        if all.len() > 1 {
            attributes::sort(&mut all);
        }
        Ok(all)
    }

    pub(super) fn attribute(&mut self) -> Result<Option<Attribute>> {
        let start = self.span.start;
        let text = if let Token::String(_) = self.token {
            let key = self.quoted()?;
            let value = if self.eat(b'=') { self.quoted()? } else { String::new() };
            if value.len() > 2 { format!("{key}={value}") } else { key }
        } else if let Some(word) =
            self.eat_word_if(|word| vocabulary::attribute_rank(word).is_some() || OLDER.contains(&word))
        {
            self.attribute_from(word)?
        } else {
            return Ok(None);
        };
        Ok(Some(Attribute { text, span: Some(start..self.previous_end) }))
    }

    fn attribute_from(&mut self, word: &str) -> Result<String> {
        Ok(match word {
            "nocapture" => "captures(none)".into(),
            "align" | "alignstack" => {
                self.eat(b'=');
                let bytes: u64 =
                    if self.at(b'(') { self.parenthesized(Self::number)? } else { self.number()? };
                if word == "align" { format!("align {bytes}") } else { format!("{word}({bytes})") }
            }
            _ if !self.at(b'(') => word.into(),
            "byval" | "byref" | "sret" | "inalloca" | "preallocated" | "elementtype" => {
                let ty = self.parenthesized(Self::ty)?;
                format!("{word}({})", self.text(ty))
            }
            "range" => format!("range({})", self.parenthesized(Self::range)?),
            "nofpclass" => format!("nofpclass({})", self.parenthesized(Self::float_classes)?),
            _ => format!("{word}{}", self.respelt_parentheses()?).replace("uwtable(async)", "uwtable"),
        })
    }

    fn range(&mut self) -> Result<String> {
        let ty = self.ty()?;
        let low = self.constant(ty)?;
        self.expect(b',')?;
        let bounds = [low, self.constant(ty)?].map(|bound| self.module.constants.get(bound).digits());
        Ok(format!("{} {}, {}", self.text(ty), bounds[0], bounds[1]))
    }

    fn float_classes(&mut self) -> Result<String> {
        let mut bits = if let Token::Number(_) = self.token { self.number()? } else { 0 };
        while let Some((_, class)) = FLOAT_CLASSES.iter().find(|(name, _)| self.token == Token::Word(name)) {
            bits |= self.taking(class);
        }
        let mut take = |class: u32| {
            let has_all = bits & class == class;
            bits &= if has_all { !class } else { !0 };
            has_all
        };
        Ok(FLOAT_CLASSES
            .iter()
            .filter(|(_, class)| take(*class))
            .map(|(name, _)| *name)
            .collect::<Vec<_>>()
            .join(" "))
    }

    /// As it prints, which is empty for C's.
    pub(super) fn calling_convention(&mut self) -> Result<Name<'a>> {
        let of_other_targets = ["spir_", "ptx_", "amdgpu_", "aarch64_"];
        let is_convention = |word: &str| {
            word.ends_with("cc")
                || word.starts_with("cc")
                || of_other_targets.iter().any(|start| word.starts_with(start))
        };
        let number = match self.eat_word_if(is_convention) {
            None | Some("ccc") => 0,
            Some("cc") => self.number()?,
            Some(word) => match word.strip_prefix("cc").and_then(|digits| digits.parse().ok()) {
                Some(number) => number,
                None => return Ok(word.into()),
            },
        };
        let known = NUMBERED_CONVENTIONS.iter().find(|(known, _)| *known == number);
        Ok(known.map_or_else(|| format!("cc{number}").into(), |(_, name)| (*name).into()))
    }
}

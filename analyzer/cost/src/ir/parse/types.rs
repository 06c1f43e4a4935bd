//! Reads types.

use super::renumber::TypeNumbers;
use super::{Parser, Result};
use crate::ir::lexer::{Token, canonical_name};
use crate::ir::types::FLOATS;
use crate::ir::{Name, Type, TypeId, is_number};

/// Costs take time in proportion to a vector's length.
const MOST_ELEMENTS: u32 = 1 << 20;
/// LLVM's own limit.
const MOST_BITS: u32 = 1 << 23;
/// Aliases of aliases could otherwise double a spelling again and again.
const LONGEST_ALIAS: usize = 1024;
/// Of all the types of a module. Each holds the spellings of its members.
const MOST_SPELT_BYTES: usize = 128 << 20;

impl Parser<'_> {
    pub(super) fn ty(&mut self) -> Result<TypeId> {
        let used_before = self.used_types.as_ref().map_or(0, Vec::len);
        let mut ty = self.nested(Self::type_without_suffix)?;
        loop {
            ty = match self.token {
                // Older files name the type that a pointer points to.
                Token::Punctuation(b'*') | Token::Word("addrspace") => {
                    let space = self.address_space()?.unwrap_or(0);
                    self.expect(b'*')?;
                    self.module.types.intern(Type::Pointer(space))
                }
                Token::Punctuation(b'(') => self.nested(|parser| parser.function_type(ty))?,
                _ => break,
            };
        }
        if self.module.types.spelt_bytes > MOST_SPELT_BYTES {
            let message =
                format!("a module's types take at most {} MiB to spell out", MOST_SPELT_BYTES >> 20);
            return Err(self.error_since(self.previous_end - 1, message));
        }
        if let Some(used) = &mut self.used_types {
            used.truncate(used_before);
            used.push(ty);
        }
        Ok(ty)
    }

    fn type_without_suffix(&mut self) -> Result<TypeId> {
        let (token, span) = (self.token, self.span.clone());
        let ty = match token {
            Token::Word(word) => return self.type_from_word(word),
            Token::Local(name) => {
                self.advance();
                let create = |name: &Name<'_>| self.module.types.intern(named(name, &self.printed_types));
                return Ok(self.named_types.refer(canonical_name(name), span, create));
            }
            _ if self.eat(b'{') => Type::Struct { fields: self.list(b'}', Self::ty)?, packed: false },
            _ if self.eat(b'[') => {
                let length = self.number()?;
                self.expect_word("x")?;
                let element = self.ty()?;
                self.expect(b']')?;
                Type::Array { length, element }
            }
            _ if self.eat(b'<') => {
                let ty = match self.eat(b'{') {
                    true => Type::Struct { fields: self.list(b'}', Self::ty)?, packed: true },
                    false => self.vector_type()?,
                };
                self.expect(b'>')?;
                ty
            }
            _ => return Err(self.expected("a type")),
        };
        Ok(self.module.types.intern(ty))
    }

    fn type_from_word(&mut self, word: &str) -> Result<TypeId> {
        let bits = word.strip_prefix('i').and_then(|bits| bits.parse::<u64>().ok());
        let ty = match word {
            "i32" => return Ok(self.taking(TypeId::I32)),
            "void" => return Ok(self.taking(TypeId::VOID)),
            "label" | "metadata" | "token" | "x86_amx" => self.taking(Type::Opaque(word.into())),
            "x86_mmx" => {
                let element = self.module.types.intern(Type::Int(64));
                self.taking(Type::Vector { length: 1, element, scalable: false })
            }
            "ptr" => {
                self.advance();
                Type::Pointer(self.address_space()?.unwrap_or(0))
            }
            "target" => {
                self.advance();
                Type::Opaque(format!("target{}", self.respelt_parentheses()?))
            }
            _ => match (bits, FLOATS.iter().find(|(name, _)| *name == word)) {
                (Some(bits), _) if (1..=MOST_BITS.into()).contains(&bits) => {
                    self.taking(Type::Int(bits as u32))
                }
                (Some(_), _) => {
                    return Err(self.error_here(format_args!("an integer has 1 to {MOST_BITS} bits")));
                }
                (_, Some((_, float))) => self.taking(Type::Float(*float)),
                _ => return Err(self.expected("a type")),
            },
        };
        Ok(self.module.types.intern(ty))
    }

    fn vector_type(&mut self) -> Result<Type> {
        let scalable = self.eat_word("vscale");
        if scalable {
            self.expect_word("x")?;
        }
        let start = self.span.start;
        let length = self.number()?;
        if !(1..=MOST_ELEMENTS).contains(&length) {
            return Err(self.error_since(start, format_args!("a vector has 1 to {MOST_ELEMENTS} elements")));
        }
        self.expect_word("x")?;
        let start = self.span.start;
        let element = self.ty()?;
        if !matches!(self.module.types.get(element), Type::Int(_) | Type::Float(_) | Type::Pointer(_)) {
            return Err(
                self.error_since(start, "a vector holds integers, floating-point numbers or pointers")
            );
        }
        Ok(Type::Vector { length, element, scalable })
    }

    fn function_type(&mut self, result: TypeId) -> Result<TypeId> {
        self.expect(b'(')?;
        let listed =
            self.list(b')', |parser| if parser.eat_word("...") { Ok(None) } else { parser.ty().map(Some) })?;
        let variadic = listed.contains(&None);
        let parameters = listed.into_iter().flatten().collect();
        let ty = self.module.types.intern(Type::Function { result, parameters, variadic });
        if matches!(self.module.types.get(result), Type::Function { .. }) {
            return Err(self.error_here("a function cannot return a function"));
        }
        Ok(ty)
    }

    pub(super) fn address_space(&mut self) -> Result<Option<u32>> {
        if !self.eat_word("addrspace") {
            return Ok(None);
        }
        self.parenthesized(|parser| match parser.token {
            Token::String([b'"', letter @ (b'A' | b'G' | b'P'), b'"']) => {
                Ok(Some(parser.taking(parser.module.layout.address_space(*letter))))
            }
            _ => parser.number().map(Some),
        })
    }

    /// `%name = type ...`, from the word `type`.
    pub(super) fn type_definition(&mut self, name: &'_ [u8], span: std::ops::Range<usize>) -> Result<()> {
        self.expect_word("type")?;
        let name = canonical_name(name).into_owned();
        let is_structure = self.at(b'{') || (self.at(b'<') && self.peek() == Token::Punctuation(b'{'));
        // A definition is no use.
        let used = self.used_types.take().or_else(|| is_number(&name).then(Vec::new));
        let body = if self.eat_word("opaque") { None } else { Some(self.ty()?) };
        self.used_types = used;
        let alias = body.filter(|_| !is_structure);
        if alias.is_some_and(|alias| self.text(alias).len() > LONGEST_ALIAS) {
            return Err(self.source.error(
                span,
                format_args!(
                    "a name for a type that is no structure stands for at most {LONGEST_ALIAS} characters"
                ),
            ));
        }
        let named = alias.unwrap_or_else(|| self.module.types.intern(named(&name, &self.printed_types)));
        match self.named_types.define(name.into(), |_| named) {
            None => return Err(self.source.error(span, "redefinition of type")),
            Some(used) if used != named => {
                return Err(self.source.error(span, "only a structure can be used before its definition"));
            }
            Some(_) => {}
        }
        if let Some(body) = body.filter(|_| is_structure) {
            self.module.types.set_body(named, body);
        }
        Ok(())
    }
}

fn named(name: &str, printed: &TypeNumbers) -> Type {
    Type::Named(match printed.get(name) {
        Some(number) => number.clone(),
        // Nothing uses it, but it must stay apart from the one that takes its number.
        None if is_number(name) && !printed.is_empty() => format!("unused.{name}"),
        None => name.into(),
    })
}

//! Reads operands and constants.

use super::{Parser, Result};
use crate::ir::lexer::{Token, canonical_name, quote, unquote};
use crate::ir::{Constant, ConstantId, Global, Local, Module, Operand, Type, TypeId, Value};

pub(super) const CASTS: &str = "trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint ptrtoaddr inttoptr bitcast addrspacecast";

/// In all the operands of a module. A short `splat` of an address prints as a million, and splats can nest.
const MOST_ELEMENTS: u64 = 1 << 25;

impl<'a> Parser<'a> {
    /// A type and a value.
    pub(super) fn operand(&mut self) -> Result<Operand> {
        let ty = self.ty()?;
        self.value(ty)
    }

    pub(super) fn label(&mut self) -> Result<Operand> {
        self.expect_word("label")?;
        self.value(TypeId::LABEL)
    }

    pub(super) fn value(&mut self, ty: TypeId) -> Result<Operand> {
        let value = match self.token {
            _ if ty == TypeId::METADATA => {
                let metadata = Constant::Metadata(self.metadata()?);
                Value::Constant(self.module.constants.intern(ty, metadata))
            }
            Token::Local(name) => Value::Local(self.use_local(name, ty)?),
            _ => {
                let (start, constant) = (self.span.start, self.constant(ty)?);
                if !self.count_elements(constant) {
                    let message =
                        format!("a module's operands have at most {MOST_ELEMENTS} constant elements in all");
                    return Err(self.error_since(start, message));
                }
                Value::Constant(constant)
            }
        };
        Ok(Operand { ty, value })
    }

    /// Counts what a constant prints with, and says whether that is within the limit.
    fn count_elements(&mut self, constant: ConstantId) -> bool {
        let Module { types, constants, .. } = &self.module;
        let (mut pending, mut next) = (Vec::new(), Some((constant, 1)));
        while let Some((constant, times)) = next {
            let (members, repeats) = constants.printed_members(types, constant);
            let times = times * u64::from(repeats);
            self.constant_elements += times * members.len() as u64;
            if self.constant_elements > MOST_ELEMENTS {
                return false;
            }
            let has_members = |member: &&ConstantId| !constants.printed_members(types, **member).0.is_empty();
            pending.extend(members.iter().filter(has_members).map(|member| (*member, times)));
            next = pending.pop();
        }
        true
    }

    fn use_local(&mut self, name: &'a [u8], ty: TypeId) -> Result<u32> {
        let locals = &mut self.function.locals;
        let id = self.locals.refer(canonical_name(name), self.span.clone(), |name| {
            locals.push(Local { name: name.clone(), ty, instruction: None, uses: 0, last_user: 0 });
            locals.len() as u32 - 1
        });
        let local = &mut self.function.locals[id as usize];
        // Only an instruction's operand is a use, and not what metadata refers to.
        if self.depth == 0 {
            (local.uses, local.last_user) = (local.uses + 1, self.function.instructions.len());
        }
        if local.ty != ty {
            let (name, known) = (String::from_utf8_lossy(name), local.ty);
            let (known, wanted) = (self.text(known), self.text(ty));
            return Err(self
                .error_here(format_args!("'%{name}' defined with type '{known}' but expected '{wanted}'")));
        }
        Ok(self.taking(id))
    }

    fn use_global(&mut self, name: &'a [u8]) -> usize {
        let globals = &mut self.module.globals;
        let global = self.globals.refer(canonical_name(name), self.span.clone(), |name| {
            globals.push(Global { name: name.clone(), ..Global::default() });
            globals.len() - 1
        });
        self.taking(global)
    }

    pub(super) fn typed_constant(&mut self) -> Result<ConstantId> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    pub(super) fn constant(&mut self, ty: TypeId) -> Result<ConstantId> {
        let is_pointer = matches!(self.module.types.get(ty), Type::Pointer(_));
        let constant = match self.token {
            Token::Number(text) => return self.literal(ty, text),
            Token::Word("undef") => self.taking(Constant::Undef),
            Token::Word("poison") => self.taking(Constant::Poison),
            Token::Word(word @ ("true" | "false")) if ty == TypeId::BOOL => {
                self.taking(Constant::Int(-i128::from(word == "true")))
            }
            Token::Word("null") if is_pointer => self.taking(Constant::Zero),
            Token::Word("none") if ty == TypeId::TOKEN => self.taking(Constant::Zero),
            Token::Word("zeroinitializer") => {
                self.advance();
                return Ok(self.module.constants.zero(&self.module.types, ty));
            }
            Token::Global(name) if is_pointer => Constant::Global(self.use_global(name)),
            Token::Word(word) => return self.nested(|parser| parser.constant_from_word(ty, word)),
            Token::Punctuation(b'<' | b'[' | b'{') => return self.nested(|parser| parser.aggregate(ty)),
            _ => return Err(self.no_value(ty)),
        };
        Ok(self.module.constants.intern(ty, constant))
    }

    fn no_value(&self, ty: TypeId) -> backlit_tool::Error {
        self.expected(format_args!("a value of type '{}'", self.text(ty)))
    }

    fn aggregate(&mut self, ty: TypeId) -> Result<ConstantId> {
        let start = self.span.start;
        let (brackets, count): (&[u8], u64) = match self.module.types.body(ty) {
            Type::Vector { length, .. } => (b"<", (*length).into()),
            Type::Array { length, .. } => (b"[", *length),
            Type::Struct { fields, packed } => (if *packed { b"<{" } else { b"{" }, fields.len() as u64),
            _ => return Err(self.no_value(ty)),
        };
        brackets.iter().try_for_each(|bracket| self.expect(*bracket))?;
        // In ASCII, each of these brackets has its partner two places on.
        let members = self.list(brackets[brackets.len() - 1] + 2, Self::typed_constant)?;
        if brackets.len() == 2 {
            self.expect(b'>')?;
        }
        let (types, constants) = (&self.module.types, &mut self.module.constants);
        let fits = |(at, member): (usize, &ConstantId)| {
            types.member(ty, at as u64) == Some(constants.type_of(*member))
        };
        if members.len() as u64 != count || !members.iter().enumerate().all(fits) {
            return Err(
                self.error_since(start, format_args!("the elements do not make a '{}'", self.text(ty)))
            );
        }
        Ok(constants.aggregate(types, ty, members))
    }

    fn constant_from_word(&mut self, ty: TypeId, word: &'a str) -> Result<ConstantId> {
        let start = self.span.start;
        let text = match word {
            "splat" => {
                self.advance();
                let element = self.parenthesized(Self::typed_constant)?;
                if self.module.types.vector_length(ty).and(self.module.types.member(ty, 0))
                    != Some(self.module.constants.type_of(element))
                {
                    return Err(self.error_since(start, format_args!("this splat is no '{}'", self.text(ty))));
                }
                return Ok(self.module.constants.splat(ty, element));
            }
            "c" => {
                let Token::String(text) = self.peek() else { return Err(self.no_value(ty)) };
                let bytes = unquote(text);
                self.advance();
                self.taking(if bytes.iter().all(|byte| *byte == 0) {
                    "zeroinitializer".into()
                } else {
                    format!("c{}", quote(&bytes))
                })
            }
            "asm" => self.inline_assembly()?,
            "blockaddress" | "ptrauth" => {
                self.advance();
                format!("{word}{}", self.respelt_parentheses()?)
            }
            "dso_local_equivalent" | "no_cfi" => {
                self.advance();
                let Token::Global(name) = self.token else { return Err(self.expected("a function")) };
                self.use_global(name);
                format!("{word} @{}", canonical_name(name))
            }
            _ => return self.expression(ty, word),
        };
        Ok(self.module.constants.intern(ty, Constant::Verbatim(text)))
    }

    fn inline_assembly(&mut self) -> Result<String> {
        let mut text = String::new();
        while let Some(word) = self.eat_any("asm sideeffect alignstack inteldialect unwind") {
            text.extend([word, " "]);
        }
        let code = self.quoted()?;
        self.expect(b',')?;
        Ok(format!("{text}{code}, {}", self.quoted()?))
    }

    fn expression(&mut self, ty: TypeId, opcode: &str) -> Result<ConstantId> {
        let start = self.span.start;
        let is_cast = self.eat_any("trunc ptrtoint ptrtoaddr inttoptr bitcast addrspacecast").is_some();
        if !is_cast
            && self.eat_any("getelementptr add sub xor extractelement insertelement shufflevector").is_none()
        {
            return Err(match self.peek() {
                Token::Punctuation(b'(') => {
                    self.error_here(format_args!("LLVM 22 has no '{opcode}' constant expression"))
                }
                _ => self.no_value(ty),
            });
        }
        let flags = self.flags();
        let range = if self.eat_word("inrange") {
            format!(" inrange{}", self.respelt_parentheses()?)
        } else {
            String::new()
        };
        self.expect(b'(')?;
        let mut source = None;
        if opcode == "getelementptr" {
            source = Some(self.ty()?);
            self.expect(b',')?;
        }
        let mut operands = vec![self.typed_constant()?];
        while self.eat(b',') {
            operands.push(self.typed_constant()?);
        }
        if is_cast {
            self.expect_word("to")?;
            if self.ty()? != ty {
                return Err(self.error_since(start, format_args!("this cast gives no '{}'", self.text(ty))));
            }
        }
        self.expect(b')')?;
        let wanted = match opcode {
            "getelementptr" => operands.len(),
            "insertelement" | "shufflevector" => 3,
            _ => 2 - usize::from(is_cast),
        };
        if operands.len() != wanted {
            return Err(self.error_since(start, format_args!("'{opcode}' takes {wanted} operands")));
        }
        let (types, constants) = (&mut self.module.types, &mut self.module.constants);
        // LLVM puts a number into a vector before it casts it to one.
        if let (Some(_), true, Constant::Int(_) | Constant::Float(_)) =
            (types.vector_length(ty), is_cast, constants.get(operands[0]))
        {
            let vector = Type::Vector { length: 1, element: constants.type_of(operands[0]), scalable: false };
            operands[0] = constants.splat(types.intern(vector), operands[0]);
        }
        let folded = range.is_empty().then(|| constants.fold(types, opcode, ty, &operands)).flatten();
        let opcode = opcode.to_owned();
        Ok(folded.unwrap_or_else(|| {
            constants.intern(ty, Constant::Expression { opcode, flags, range, source, operands })
        }))
    }

    /// An operand that the parser makes up.
    pub(super) fn int_operand(&mut self, ty: TypeId, number: i128) -> Operand {
        Operand { ty, value: Value::Constant(self.module.constants.intern(ty, Constant::Int(number))) }
    }
}

//! Reads functions: their headers, their blocks, and the names of their values.

use std::ops::Range;

use super::{Parser, Result};
use crate::ir::lexer::{Token, canonical_name};
use crate::ir::{Attachment, Flags, Global, Local, Metadata, Name, Type, TypeId, is_number};

/// A name in the file, with its place.
type Written<'a> = Option<(Name<'a>, Range<usize>)>;

impl<'a> Parser<'a> {
    /// From after `define` or `declare`.
    pub(super) fn function(&mut self, has_body: bool) -> Result<()> {
        let mut attachments = Vec::new();
        while self.attachment(&mut attachments)? {}
        let qualifiers = self.qualifiers()?;
        self.calling_convention()?;
        self.value_attributes()?;
        let result = self.ty()?;
        let (Token::Global(name), span) = (self.token, self.span.clone()) else {
            return Err(self.expected("a function's name"));
        };
        self.advance();
        self.expect(b'(')?;
        // The number that the next unnamed value has in the file, which may skip some.
        let mut written_number = 0;
        self.next_number = 0;
        let listed = self.list(b')', |parser| parser.parameter(&mut written_number))?;
        let (variadic, parameters) = (listed.contains(&None), listed.into_iter().flatten().collect());
        let signature = Some(self.module.types.intern(Type::Function { result, parameters, variadic }));
        self.function.global =
            self.define_global(name, span, Global { qualifiers, has_body, signature, ..Global::default() })?;

        let mut attributes = Default::default();
        self.function_attributes(&mut attributes)?;
        while self.property()? {
            self.function_attributes(&mut attributes)?;
        }
        if has_body {
            while self.attachment(&mut attachments)? {}
            self.expect(b'{')?;
            self.body(&mut written_number)?;
        }
        Attachment::sort(&mut attachments);
        self.locals.check_defined(self.source, "value")?;
        self.locals.0.clear();
        // Clearing takes time in proportion to the room, which one long function must not leave large.
        self.locals.0.shrink_to(256);
        (self.function.attributes, self.function.attachments) =
            (self.attribute_sets.intern(attributes), attachments);
        self.module.functions.push(std::mem::take(&mut self.function));
        Ok(())
    }

    /// `None` for the dots of a variadic function.
    fn parameter(&mut self, written_number: &mut u32) -> Result<Option<TypeId>> {
        if self.eat_word("...") {
            return Ok(None);
        }
        let ty = self.ty()?;
        self.value_attributes()?;
        let name = if let Token::Local(name) = self.token { self.take_name(name) } else { None };
        self.define_local(name, ty, written_number).map(|_| Some(ty))
    }

    fn take_name(&mut self, name: &'a [u8]) -> Written<'a> {
        let span = self.span.clone();
        self.taking(Some((canonical_name(name), span)))
    }

    fn body(&mut self, written_number: &mut u32) -> Result<()> {
        let mut records = Vec::new();
        loop {
            let label = if let Token::Label(name) = self.token { self.take_name(name) } else { None };
            let block = self.define_local(label, TypeId::LABEL, written_number)?;
            self.function.locals[block as usize].instruction = Some(self.function.instructions.len());
            while !self.statement(&mut records, written_number)? {}
            if self.function.entry_length == 0 {
                self.function.entry_length = self.function.instructions.len();
            }
            while self.eat_word("uselistorder") {
                self.skip_use_list_order()?;
            }
            if self.eat(b'}') {
                return Ok(());
            }
        }
    }

    /// Reads an instruction or a debug record, and says whether it ends its block.
    fn statement(&mut self, records: &mut Vec<Metadata>, written_number: &mut u32) -> Result<bool> {
        let name = match self.token {
            Token::Hash(name) if name.starts_with("dbg_") => {
                self.advance();
                records.extend(self.debug_record()?);
                return Ok(false);
            }
            Token::Local(name) => {
                let name = self.take_name(name);
                self.expect(b'=')?;
                name
            }
            Token::Label(_) | Token::Punctuation(b'}') => {
                return Err(self
                    .error_here("the block before this must end with a terminator, such as 'ret' or 'br'"));
            }
            _ => None,
        };
        let mut instruction = self.instruction()?;
        while self.eat(b',') {
            if !self.attachment(&mut instruction.attachments)? {
                return Err(self.expected("metadata after the comma"));
            }
        }
        Attachment::sort(&mut instruction.attachments);
        // opt's reader forgets the flags of a `phi` that has metadata.
        if instruction.opcode == "phi" && !instruction.attachments.is_empty() {
            instruction.flags = Flags::default();
        }
        if !self.finish_upgrade(&mut instruction) {
            return Ok(false);
        }
        if let Some(record) = self.as_debug_record(&instruction) {
            records.extend(record);
            return Ok(false);
        }
        let todays_result = self.retype_arguments(&mut instruction, records);
        match name {
            Some((_, span)) if instruction.ty == TypeId::VOID => {
                return Err(self.source.error(span, "instructions returning void cannot have a name"));
            }
            None if instruction.ty == TypeId::VOID => {}
            name => {
                let local = self.define_local(name, instruction.ty, written_number)?;
                self.function.locals[local as usize].instruction = Some(self.function.instructions.len());
                instruction.result = Some(local);
                if self.loses_its_name(&instruction) && !is_number(&self.function.locals[local as usize].name)
                {
                    self.function.locals[local as usize].name = self.next_number.to_string().into();
                    self.next_number += 1;
                }
            }
        }
        let ends_block = matches!(
            instruction.opcode,
            "ret"
                | "br"
                | "switch"
                | "indirectbr"
                | "invoke"
                | "callbr"
                | "resume"
                | "unreachable"
                | "catchswitch"
                | "catchret"
                | "cleanupret"
        );
        instruction.records = std::mem::take(records);
        self.function.instructions.push(instruction);
        if let Some(ty) = todays_result {
            self.retype_result(ty);
        }
        Ok(ends_block)
    }

    fn define_local(&mut self, written: Written<'a>, ty: TypeId, written_number: &mut u32) -> Result<u32> {
        let (mut name, span) = written.unwrap_or_else(|| ("".into(), self.span.clone()));
        if name.is_empty() {
            name = written_number.to_string().into();
        }
        let mut printed = name.clone();
        if let Ok(number) = name.parse::<u32>() {
            if number < *written_number {
                return Err(self
                    .source
                    .error(span, format_args!("expected a number of %{written_number} or more")));
            }
            *written_number = number.saturating_add(1);
            if number != self.next_number {
                printed = self.next_number.to_string().into();
            }
            self.next_number += 1;
        }
        let locals = &mut self.function.locals;
        let id = self.locals.define(name.clone(), |_| {
            locals.push(Local { name: "".into(), ty, instruction: None, uses: 0, last_user: 0 });
            locals.len() as u32 - 1
        });
        let id = id.ok_or_else(|| {
            self.source.error(span.clone(), format_args!("multiple definition of '%{name}'"))
        })?;
        locals[id as usize].name = printed;
        match locals[id as usize].ty {
            used if used == ty => Ok(id),
            used => Err(self
                .source
                .error(span, format_args!("'%{name}' was used earlier as '{}'", self.text(used)))),
        }
    }
}

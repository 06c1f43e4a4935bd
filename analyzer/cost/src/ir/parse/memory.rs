//! Reads the instructions that touch memory or compute addresses.

use backlit_tool::Error;

use super::instructions::Parts;
use super::{Parser, Result};
use crate::ir::lexer::Token;
use crate::ir::{Form, MOST_NESTING, Type, TypeId};

const ORDERINGS: &str = "unordered monotonic acquire release acq_rel seq_cst";

impl<'a> Parser<'a> {
    pub(super) fn alloca(&mut self) -> Result<Parts<'a>> {
        let start = self.span.start;
        let allocated = self.ty()?;
        let extent = self.module.layout.extent(&self.module.types, allocated);
        let (mut count, mut align, mut space) = (self.int_operand(TypeId::I32, 1), None, 0);
        while self.eat_inner_comma() {
            match self.token {
                Token::Word("align") => align = Some(self.alignment()?),
                Token::Word("addrspace") => space = self.address_space()?.unwrap_or(0),
                _ => count = self.operand()?,
            }
        }
        let align = align.or(extent.map(|extent| extent.preferred_align));
        let align = align.ok_or_else(|| self.unsized_since(start))?;
        Ok((Form::Alloca { allocated, align }, self.module.types.intern(Type::Pointer(space)), vec![count]))
    }

    fn unsized_since(&self, start: usize) -> Error {
        self.error_since(
            start,
            format_args!("this type has no size, or nests more than {MOST_NESTING} levels deep"),
        )
    }

    fn alignment(&mut self) -> Result<u64> {
        self.expect_word("align")?;
        let start = self.span.start;
        let bytes: u64 = self.number()?;
        if bytes.is_power_of_two() {
            Ok(bytes)
        } else {
            Err(self.error_since(start, "alignment is not a power of two"))
        }
    }

    pub(super) fn access(&mut self, opcode: &str) -> Result<Option<Parts<'a>>> {
        let operation =
            if opcode == "atomicrmw" { self.eat_word_if(|_| true).unwrap_or_default() } else { "" };
        let (accessed, operands) = match opcode {
            "fence" => (TypeId::VOID, Vec::new()),
            "load" => {
                let ty = self.ty()?;
                self.expect(b',')?;
                (ty, vec![self.operand()?])
            }
            "store" => self.operands::<2>().map(|operands| (operands[0].ty, operands.to_vec()))?,
            "atomicrmw" => self.operands::<2>().map(|operands| (operands[1].ty, operands.to_vec()))?,
            _ => self.operands::<3>().map(|operands| (operands[1].ty, operands.to_vec()))?,
        };
        let ordering = self.ordering()?;
        let extent = || self.module.layout.extent(&self.module.types, accessed);
        let default_align = match opcode {
            "fence" => return Ok(Some((Form::Access { operation, ordering, align: 0 }, accessed, operands))),
            _ if self.at(b',') && self.peek() == Token::Word("align") => None,
            "load" | "store" => extent().map(|extent| extent.align),
            _ => extent().map(|extent| extent.size),
        };
        let align = if self.eat_inner_comma() { Some(self.alignment()?) } else { default_align };
        let ty = match opcode {
            "store" => TypeId::VOID,
            "cmpxchg" => {
                self.module.types.intern(Type::Struct { fields: vec![accessed, TypeId::BOOL], packed: false })
            }
            _ => accessed,
        };
        let has_address =
            matches!(self.module.types.get(operands[usize::from(opcode == "store")].ty), Type::Pointer(_));
        Ok(align
            .filter(|_| has_address)
            .map(|align| (Form::Access { operation, ordering, align }, ty, operands)))
    }

    /// The scope and the orderings of an atomic access as they print, each after a space.
    fn ordering(&mut self) -> Result<String> {
        let mut text = String::new();
        if self.eat_word("syncscope") {
            text =
                format!(" syncscope({})", self.parenthesized(Self::quoted)?).replace(" syncscope(\"\")", "");
        }
        while let Some(word) = self.eat_any(ORDERINGS) {
            text.extend([" ", word]);
        }
        Ok(text)
    }

    /// `getelementptr`.
    pub(super) fn address(&mut self) -> Result<Option<Parts<'a>>> {
        let start = self.span.start;
        let source = self.ty()?;
        self.expect(b',')?;
        let mut operands = vec![self.operand()?];
        while self.eat_inner_comma() {
            operands.push(self.operand()?);
        }
        let types = &self.module.types;
        if operands.len() > 1 && self.module.layout.extent(types, source).is_none() {
            return Err(self.unsized_since(start));
        }
        let reached = operands.iter().skip(2).try_fold(source, |ty, index| match types.body(ty) {
            Type::Struct { .. } => types.member(ty, self.module.number(*index)?.try_into().ok()?),
            _ => types.member(ty, 0),
        });
        let are_integers =
            operands[1..].iter().all(|index| matches!(self.element_type(index.ty), Type::Int(_)));
        if reached.is_none() || !are_integers || types.address_space(operands[0].ty).is_none() {
            return Ok(None);
        }
        let pointer = types.scalar(operands[0].ty);
        let shape = operands.iter().map(|operand| operand.ty).find(|ty| types.vector_length(*ty).is_some());
        Ok(Some((
            Form::Address(source),
            self.module.types.shaped_like(shape.unwrap_or(pointer), pointer),
            operands,
        )))
    }
}

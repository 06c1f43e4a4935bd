//! Operands in AT&T syntax.

use backlit_mca_format::{Register, RegisterKind};
use backlit_tool::did_you_mean;

use super::expression::Seen;
use super::{Argument, Memory, Parser};
use crate::assembly::instruction::{Address, Number};
use crate::assembly::{Mistake, Result};

const DX: Register = Register::new(RegisterKind::Gpr16, 2);

impl Parser<'_, '_> {
    pub(super) fn att_argument(&mut self, arguments: &mut Vec<Argument>) -> Result<()> {
        if self.cursor.eat("*") {
            arguments.push(Argument::Star);
        }
        let start = self.cursor.position();
        arguments.push(if self.cursor.eat("$") {
            Argument::Immediate(self.expression(&mut Seen::default())?.number())
        } else if let Some(register) = self.optional_register()? {
            if register.kind == RegisterKind::Segment && self.cursor.eat(":") {
                self.att_memory(Some(register), start)?
            } else {
                Argument::Register(register)
            }
        } else {
            self.att_memory(None, start)?
        });
        Ok(())
    }

    pub(super) fn att_register(&mut self) -> Result<Register> {
        let start = self.cursor.position();
        self.cursor.expect("%")?;
        let found = self.register_name().map_err(|cause| Mistake { span: start..cause.span.end, ..cause });
        found?.ok_or_else(|| {
            let name = self.cursor.word().map_or("", |(word, _)| word).to_owned();
            let families = [RegisterKind::Gpr32, RegisterKind::Gpr64, RegisterKind::Xmm, RegisterKind::Ymm];
            let common = families
                .into_iter()
                .flat_map(|family| (0..16).map(move |number| Register::new(family, number)));
            let hint = move || did_you_mean(&name, common.clone().map(|register| register.to_string()));
            Mistake::new(self.cursor.since(start), "invalid register name").with_hint(hint)
        })
    }

    fn att_memory(&mut self, segment: Option<Register>, start: usize) -> Result<Argument> {
        let mut address = Address { segment, ..Address::absolute(Number::Known(0)) };
        if !self.registers_are_next() {
            address.displacement = self.expression(&mut Seen::default())?.number();
        }
        if self.cursor.eat("(") {
            address.base = self.optional_register()?;
            if self.cursor.eat(",") {
                address.index = self.optional_register()?;
                if (address.index.is_none() || self.cursor.eat(",")) && self.cursor.peek() != Some(b')') {
                    let scale_start = self.cursor.position();
                    let factor = self.value()?;
                    let scale = self.scale(factor, scale_start)?;
                    address.scale = if address.index.is_some() { scale } else { 1 };
                }
            }
            self.cursor.expect(")")?;
        }
        // The port of `in` and `out` may be written like an address.
        if address == (Address { base: Some(DX), ..Address::absolute(Number::Known(0)) }) {
            return Ok(Argument::Register(DX));
        }
        self.check_address(&address, start)?;
        Ok(Argument::Memory(Memory {
            is_bare: segment.is_none() && !address.has_registers(),
            address,
            size: 0,
        }))
    }

    /// Whether a `(` opens the registers of an address and not an expression.
    fn registers_are_next(&mut self) -> bool {
        let start = self.cursor.position();
        let are_next = self.cursor.eat("(")
            && (matches!(self.cursor.peek(), Some(b'%' | b',')) || self.register_alias().is_some());
        self.cursor.rewind(start);
        are_next
    }

    pub(in crate::assembly) fn optional_register(&mut self) -> Result<Option<Register>> {
        if self.cursor.peek() == Some(b'%') {
            self.att_register().map(Some)
        } else {
            Ok(self.register_alias())
        }
    }

    /// Reads a name that `.set` has given to a register, if one is next.
    fn register_alias(&mut self) -> Option<Register> {
        let start = self.cursor.position();
        let register = self.cursor.word().and_then(|(name, _)| self.symbols.register(name));
        if register.is_none() {
            self.cursor.rewind(start);
        }
        register
    }
}

//! Reads `call`, `invoke` and `callbr`.

use super::instructions::Parts;
use super::{Parser, Result};
use crate::ir::{Call, Form, Operand, Type, TypeId};

impl<'a> Parser<'a> {
    pub(super) fn call(&mut self, opcode: &str, tail: &'a str) -> Result<Parts<'a>> {
        let convention = self.calling_convention()?;
        let result_attributes = self.value_attributes()?;
        let space = self.address_space()?.unwrap_or(self.module.layout.address_space(b'P'));
        let written = self.ty()?;
        let (callee_span, pointer) = (self.span.clone(), self.module.types.intern(Type::Pointer(space)));
        let callee = self.value(pointer)?;
        self.expect(b'(')?;
        let (mut arguments, mut argument_attributes) = (Vec::new(), Vec::new());
        self.list(b')', |parser| {
            // A `musttail` call passes its function's variable arguments on.
            if !parser.eat_word("...") {
                let ty = parser.ty()?;
                argument_attributes.push(parser.value_attributes()?);
                arguments.push(parser.value(ty)?);
            }
            Ok(())
        })?;
        let (signature, result) = match self.module.types.get(written) {
            Type::Function { result, parameters, variadic } => {
                let fits = parameters.iter().zip(&arguments).all(|(ty, argument)| *ty == argument.ty)
                    && (arguments.len() == parameters.len()
                        || (*variadic && arguments.len() > parameters.len()));
                if !fits {
                    let message = format!("these arguments do not suit '{}'", self.text(written));
                    return Err(self.error_since(callee_span.start, message));
                }
                (written, *result)
            }
            _ => (self.signature_of(written, &arguments), written),
        };
        let mut attributes = Default::default();
        self.function_attributes(&mut attributes)?;
        let mut call = Call {
            tail,
            convention,
            signature,
            callee,
            result_attributes,
            argument_attributes,
            attributes: self.attribute_sets.intern(attributes),
            bundles: Vec::new(),
            successors: Vec::new(),
            is_upgraded: false,
        };
        if self.eat(b'[') {
            call.bundles = self.list(b']', Self::bundle)?;
        }
        if opcode != "call" {
            call.successors = self.successors(opcode)?;
        }
        self.resolve_intrinsic(&mut call, result, &mut arguments, callee_span)?;
        Ok((Form::Call(Box::new(call)), result, arguments))
    }

    pub(super) fn signature_of(&mut self, result: TypeId, arguments: &[Operand]) -> TypeId {
        let parameters = arguments.iter().map(|argument| argument.ty).collect();
        self.module.types.intern(Type::Function { result, parameters, variadic: false })
    }

    fn bundle(&mut self) -> Result<(String, Vec<Operand>)> {
        let tag = self.quoted()?;
        self.expect(b'(')?;
        Ok((tag, self.list(b')', Self::operand)?))
    }

    fn successors(&mut self, opcode: &str) -> Result<Vec<Operand>> {
        self.expect_word("to")?;
        let mut labels = vec![self.label()?];
        if opcode == "invoke" {
            self.expect_word("unwind")?;
            labels.push(self.label()?);
        } else {
            self.expect(b'[')?;
            labels.extend(self.list(b']', Self::label)?);
        }
        Ok(labels)
    }
}

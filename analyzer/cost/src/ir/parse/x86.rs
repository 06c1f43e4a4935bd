//! Calls of `llvm.x86` intrinsics in their older signatures.
//!
//! Where only the type of a vector's elements has changed, the call gets bit casts around it, as in opt.
//! Any other stays as it is written, and is noted for a warning.

use std::ops::Range;

use backlit_cost_format::Element;

use super::Parser;
use super::intrinsics::{identify, strip_call};
use crate::ir::{Attachment, Flags, Form, Instruction, Local, Metadata, Name, Operand, Type, TypeId, Value};

/// Each warning takes time in proportion to the file's length.
const MOST_WARNINGS: usize = 100;

/// The vectors of an intrinsic that once had other elements.
struct Retyping {
    arguments: &'static [usize],
    result: bool,
    /// What they hold today.
    element: Type,
}

impl Retyping {
    fn of(name: &str) -> Option<Self> {
        // Between the extension and the width.
        let (_, operation) = name.strip_prefix("x86.")?.split_once('.')?;
        let is = |start| operation.starts_with(start);
        let bfloat = Type::Float(Element::Bf16);
        let (arguments, result, element): (&[usize], _, _) = match () {
            () if is("vpdpb") => (&[1, 2], false, Type::Int(8)),
            () if is("vpdpw") => (&[1, 2], false, Type::Int(16)),
            () if is("dpbf16ps") => (&[1, 2], false, bfloat),
            () if is("cvtneps2bf16") || is("cvtne2ps2bf16") => (&[], true, bfloat),
            () if is("mask.cvtneps2bf16") => (&[1], true, bfloat),
            () if is("vpermil2ps") => (&[2], false, Type::Int(32)),
            () if is("vpermil2pd") => (&[2], false, Type::Int(64)),
            () => return None,
        };
        Some(Self { arguments, result, element })
    }
}

impl<'a> Parser<'a> {
    pub(super) fn note_outdated(&mut self, name: Name<'a>, span: Range<usize>) {
        if self.module.outdated_calls.len() < MOST_WARNINGS {
            self.module.outdated_calls.entry(name).or_insert(span);
        }
    }

    /// Whether a call has an older signature that bit casts alone do not mend as opt does.
    pub(super) fn has_outdated_signature(&self, name: &str, result: TypeId, arguments: &[Operand]) -> bool {
        let (Some(name), Some(last)) = (name.strip_prefix("x86."), arguments.last()) else { return false };
        match name {
            "rdtscp" => true,
            "xop.vfrcz.ss" | "xop.vfrcz.sd" => arguments.len() == 2,
            "sse41.insertps" | "sse41.dppd" | "sse41.dpps" | "sse41.mpsadbw" | "avx.dp.ps.256"
            | "avx2.mpsadbw" => last.ty == TypeId::I32,
            _ if name.starts_with("sse41.ptest") => matches!(self.element_type(last.ty), Type::Float(_)),
            _ => name.starts_with("avx512.mask.cmp.p") && self.module.types.vector_length(result).is_none(),
        }
    }

    /// Casts the arguments of a call that is about to be added. If its result has changed, gives today's type.
    pub(super) fn retype_arguments(
        &mut self,
        instruction: &mut Instruction<'a>,
        records: &mut Vec<Metadata>,
    ) -> Option<TypeId> {
        let (Form::Call(call), "call") = (&instruction.form, instruction.opcode) else { return None };
        let name = &self.module.global(call.callee.value).filter(|it| it.name.starts_with("llvm.x86."))?.name;
        let retyping = Retyping::of(name.strip_prefix("llvm.")?).filter(|_| identify(name).is_some())?;
        let result = retyping.result.then(|| self.retyped(instruction.ty, &retyping.element)).flatten();
        let changed = retyping.arguments.iter().filter_map(|at| {
            Some((*at, self.retyped(instruction.operands.get(*at)?.ty, &retyping.element)?))
        });
        let changed: Vec<_> = changed.collect();
        if changed.is_empty() && result.is_none() {
            return None;
        }
        strip_call(instruction);
        for (at, ty) in changed {
            let value = match instruction.operands[at].value {
                Value::Constant(id) => Value::Constant(self.module.constants.expression(
                    &self.module.types,
                    "bitcast",
                    ty,
                    &[id],
                )),
                Value::Local(_) => {
                    let local = self.numbered_local(ty);
                    let cast = bit_cast(instruction.operands[at], local, ty, &instruction.attachments);
                    self.function.instructions.push(Instruction { records: std::mem::take(records), ..cast });
                    Value::Local(local)
                }
            };
            instruction.operands[at] = Operand { ty, value };
        }
        result
    }

    /// Gives the last call a result of type `ty`. Its users get a cast of that, while the call keeps its name.
    pub(super) fn retype_result(&mut self, ty: TypeId) {
        let (fresh, at) = (self.numbered_local(ty), self.function.instructions.len() - 1);
        let call = &mut self.function.instructions[at];
        let Some(written) = call.result.replace(fresh) else { return };
        let old_type = std::mem::replace(&mut call.ty, ty);
        let cast = bit_cast(Operand { ty, value: Value::Local(fresh) }, written, old_type, &call.attachments);
        self.function.instructions.push(cast);
        if let Ok([fresh, written]) =
            self.function.locals.get_disjoint_mut([fresh as usize, written as usize])
        {
            std::mem::swap(&mut fresh.name, &mut written.name);
            std::mem::swap(&mut fresh.instruction, &mut written.instruction);
        }
    }

    /// A vector of the same size that holds `element`, unless `ty` is that already or no register's vector.
    fn retyped(&mut self, ty: TypeId, element: &Type) -> Option<TypeId> {
        let (types, layout) = (&mut self.module.types, &self.module.layout);
        let Type::Vector { element: own, scalable: false, .. } = *types.get(ty) else { return None };
        let element = types.intern(element.clone());
        let bits = layout
            .primitive_bits(types, ty)
            .filter(|bits| own != element && matches!(bits, 128 | 256 | 512))?;
        let length = (bits / layout.primitive_bits(types, element)?) as u32;
        Some(types.intern(Type::Vector { length, element, scalable: false }))
    }

    /// The result of the next instruction to be added, which the file does not have.
    fn numbered_local(&mut self, ty: TypeId) -> u32 {
        let (name, at) = (self.next_number.to_string().into(), self.function.instructions.len());
        self.next_number += 1;
        self.function.locals.push(Local { name, ty, instruction: Some(at), uses: 1, last_user: at });
        self.function.locals.len() as u32 - 1
    }
}

fn bit_cast<'a>(operand: Operand, result: u32, ty: TypeId, location: &[Attachment]) -> Instruction<'a> {
    Instruction {
        opcode: "bitcast",
        form: Form::Cast,
        flags: Flags::default(),
        ty,
        result: Some(result),
        operands: vec![operand],
        attachments: location.to_vec(),
        records: Vec::new(),
    }
}

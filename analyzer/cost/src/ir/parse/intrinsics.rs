//! Brings calls of intrinsics up to date, as opt does while it reads: their names, type suffixes and arguments.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{Parser, Result};
use crate::ir::vocabulary::Intrinsic;
use crate::ir::{
    Attachment, Attribute, Call, Constant, Form, Function, Global, Instruction, Metadata, Operand, Type,
    TypeId, Value, attributes,
};

/// Former names, by how they start.
const RENAMED: [(&str, &str); 13] = [
    ("experimental.vector.reduce.v2.", "vector.reduce."),
    ("experimental.vector.reduce.", "vector.reduce."),
    ("experimental.vector.extract.v", "vector.extract.v"),
    ("experimental.vector.extract.nx", "vector.extract.nx"),
    ("experimental.vector.insert", "vector.insert"),
    ("experimental.vector.reverse", "vector.reverse"),
    ("experimental.vector.interleave2", "vector.interleave2"),
    ("experimental.vector.deinterleave2", "vector.deinterleave2"),
    ("experimental.vector.partial.reduce.", "vector.partial.reduce."),
    ("experimental.stepvector", "stepvector"),
    ("invariant.group.barrier", "launder.invariant.group"),
    ("flt.rounds", "get.rounding"),
    ("x86.seh.recoverfp", "eh.recoverfp"),
];

/// The intrinsic that a function's name refers to, now or formerly.
pub(super) fn identify(name: &str) -> Option<&'static Intrinsic> {
    let name = name.strip_prefix("llvm.")?;
    Intrinsic::find(name).or_else(|| {
        let (old, new) = RENAMED.iter().find(|(old, _)| name.starts_with(old))?;
        Intrinsic::find(&name.replacen(old, new, 1))
    })
}

/// Where opt makes a new call in place of an older one, that mostly keeps only the location.
pub(super) fn strip_call(instruction: &mut Instruction<'_>) {
    let Form::Call(call) = &mut instruction.form else { return };
    (call.tail, call.convention, call.attributes, instruction.flags) = Default::default();
    call.result_attributes.clear();
    call.argument_attributes.iter_mut().for_each(Vec::clear);
    instruction.attachments.retain(|attachment| attachment.kind == Attachment::DEBUG_LOCATION);
}

impl<'a> Parser<'a> {
    pub(super) fn resolve_intrinsic(
        &mut self,
        call: &mut Call<'a>,
        result: TypeId,
        arguments: &mut Vec<Operand>,
        span: Range<usize>,
    ) -> Result<()> {
        let global = self.module.global(call.callee.value).filter(|global| global.name.starts_with("llvm."));
        let Some(name) = &global.map(|global| global.name.clone()) else {
            return Ok(());
        };
        let is_splice =
            ["llvm.vector.splice", "llvm.experimental.vector.splice"].iter().any(|old| name.starts_with(old));
        if name == "llvm.thread.pointer" {
            call.tail = "";
        }
        let is_old_splice = is_splice && identify(name).is_none();
        let intrinsic = match identify(name) {
            Some(intrinsic) => intrinsic,
            None if is_old_splice => match self.upgrade_splice(arguments) {
                Some(intrinsic) => intrinsic,
                None => return Ok(()),
            },
            None => {
                if name.starts_with("llvm.x86.") {
                    self.note_outdated(name.clone(), span);
                }
                return Ok(());
            }
        };
        if self.has_outdated_signature(intrinsic.name(), result, arguments) {
            self.note_outdated(name.clone(), span.clone());
        }
        call.is_upgraded = is_old_splice || self.upgrade_arguments(intrinsic.name(), call, arguments);
        if call.is_upgraded {
            call.signature = self.signature_of(result, arguments);
        }
        let types = &self.module.types;
        let mut name = format!("llvm.{}", intrinsic.name());
        for place in intrinsic.overloads() {
            let ty = match *place {
                -1 => Some(result),
                field @ ..-1 => types.member(result, (-2 - field) as u64),
                argument => arguments.get(argument as usize).map(|argument| argument.ty),
            };
            let ty = ty.ok_or_else(|| {
                self.error_since(
                    span.start,
                    format_args!("this is not how llvm.{} is called", intrinsic.name()),
                )
            })?;
            name.extend([".", &types.mangled(ty)]);
        }
        let globals = &mut self.module.globals;
        let global = self.globals.refer(name.into(), span, |name| {
            globals.push(Global { name: name.clone(), ..Global::default() });
            globals.len() - 1
        });
        call.callee.value =
            Value::Constant(self.module.constants.intern(call.callee.ty, Constant::Global(global)));
        Ok(())
    }

    /// The sign of the offset once chose between what are now two intrinsics.
    fn upgrade_splice(&mut self, arguments: &mut [Operand]) -> Option<&'static Intrinsic> {
        let offset = self.module.number(*arguments.get(2)?)?;
        arguments[2] = self.int_operand(arguments[2].ty, offset.checked_abs()?);
        Intrinsic::find(if offset < 0 { "vector.splice.right" } else { "vector.splice.left" })
    }

    /// Says whether the call had an older form.
    fn upgrade_arguments(&mut self, name: &str, call: &mut Call<'_>, arguments: &mut Vec<Operand>) -> bool {
        // The alignment was an argument, and is now an attribute of these pointers.
        let (dropped, aligned): (usize, &[usize]) = match (name, arguments.len()) {
            ("masked.load" | "masked.gather", 4) => (1, &[0]),
            ("masked.store" | "masked.scatter", 4) => (2, &[1]),
            ("memcpy" | "memmove", 5) => (3, &[0, 1]),
            ("memset", 5) => (3, &[0]),
            ("lifetime.start" | "lifetime.end", 2) => (0, &[]),
            ("var.annotation" | "ptr.annotation", 4) => {
                let null = self.module.constants.zero(&self.module.types, TypeId::POINTER);
                arguments.push(Operand { ty: TypeId::POINTER, value: Value::Constant(null) });
                call.argument_attributes.push(Vec::new());
                return true;
            }
            ("ctlz" | "cttz", 1) | ("objectsize", 2 | 3) => {
                let length = if name == "objectsize" { 4 } else { 2 };
                arguments.resize(length, self.int_operand(TypeId::BOOL, 0));
                call.argument_attributes.resize(length, Vec::new());
                return true;
            }
            _ => return false,
        };
        let mut align = self.module.number(arguments.remove(dropped)).unwrap_or(0);
        call.argument_attributes.remove(dropped);
        if !name.starts_with("mem") {
            call.argument_attributes.iter_mut().for_each(Vec::clear);
            (call.tail, call.attributes) = ("", Default::default());
        }
        if align == 0 && matches!(name, "masked.gather" | "masked.scatter") {
            let data = self.module.types.scalar(arguments[if name == "masked.gather" { 2 } else { 0 }].ty);
            align =
                self.module.layout.extent(&self.module.types, data).map_or(0, |extent| extent.align.into());
        }
        for pointer in aligned.iter().filter(|_| align > 0) {
            call.argument_attributes[*pointer].push(Attribute::new(format!("align {align}")));
            attributes::sort(&mut call.argument_attributes[*pointer]);
        }
        true
    }

    /// Ends the upgrade of a call once its metadata is read, and says whether it stays.
    pub(super) fn finish_upgrade(&self, instruction: &mut Instruction<'_>) -> bool {
        let Form::Call(call) = &instruction.form else { return true };
        let callee = self.module.global(call.callee.value).filter(|_| call.is_upgraded);
        let is = |start| callee.is_some_and(|callee| callee.name.starts_with(start));
        if ["llvm.ctlz.", "llvm.cttz.", "llvm.objectsize.", "llvm.vector.splice.", "llvm.lifetime."]
            .into_iter()
            .any(is)
        {
            strip_call(instruction);
        }
        if !is("llvm.lifetime.") {
            return true;
        }
        // A marker is now about an `alloca` itself.
        instruction.operands[0] = self.module.without_casts(&self.function, instruction.operands[0]);
        self.function
            .definition(instruction.operands[0].value)
            .is_some_and(|definition| definition.opcode == "alloca")
    }

    /// The call that takes the place of an older splice has no name.
    pub(super) fn loses_its_name(&self, instruction: &Instruction<'_>) -> bool {
        let Form::Call(call) = &instruction.form else { return false };
        let callee = self.module.global(call.callee.value).filter(|_| call.is_upgraded);
        callee.is_some_and(|callee| callee.name.starts_with("llvm.vector.splice."))
    }

    /// What a call of `llvm.dbg.value` or its like refers to. Such a call is no instruction any more.
    pub(super) fn as_debug_record(&self, instruction: &Instruction<'_>) -> Option<Vec<Metadata>> {
        let Form::Call(call) = &instruction.form else { return None };
        let name = self.module.global(call.callee.value)?.name.strip_prefix("llvm.dbg.")?;
        let argument = |operand: &Operand| self.module.metadata_in(operand).cloned();
        let location = instruction.attachments.iter().filter(|it| it.kind == Attachment::DEBUG_LOCATION);
        let operands = instruction
            .operands
            .iter()
            .filter_map(argument)
            .chain(location.map(|it| Metadata::Node(it.node)));
        matches!(name, "value" | "declare" | "assign" | "label" | "addr").then(|| operands.collect())
    }

    /// Intrinsics need no declaration. Each gets one, with the attributes that LLVM gives it.
    pub(super) fn declare_used_intrinsics(&mut self) {
        let declared: FxHashSet<_> = self.module.functions.iter().map(|function| function.global).collect();
        for (id, global) in self.module.globals.iter_mut().enumerate() {
            global.intrinsic = identify(&global.name).map(Intrinsic::name);
            let is_known = global.intrinsic.is_some()
                || global.name.starts_with("llvm.x86.")
                || global.name.contains("vector.splice");
            if is_known
                && !declared.contains(&id)
                && self.globals.define(global.name.clone(), |_| id).is_some()
            {
                self.module.functions.push(Function { global: id, ..Function::default() });
            }
        }
        let globals = &self.module.globals;
        self.module.functions.retain(|function| !globals[function.global].name.starts_with("llvm.dbg."));
        for function in &mut self.module.functions {
            if let Some(intrinsic) = identify(&globals[function.global].name) {
                function.attributes =
                    self.attribute_sets.intern(attributes::split(intrinsic.attributes()).into());
            }
        }
        // Upgrading a marker that has a size leaves a declaration behind, which takes a number for its attributes.
        let has_size = |signature| matches!(self.module.types.get(signature), Type::Function { parameters, .. } if parameters.len() == 2);
        let older = globals.iter().position(|global| {
            global.name.starts_with("llvm.lifetime.") && global.signature.is_some_and(has_size)
        });
        self.module.functions.extend(older.map(|global| Function { global, ..Function::default() }));
    }
}

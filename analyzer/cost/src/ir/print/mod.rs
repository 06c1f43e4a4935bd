//! Prints instructions as LLVM does.

mod numbering;
mod relocations;
mod values;

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fmt::Write;

use super::{
    Attribute, AttributeSet, Call, Form, Function, Instruction, Module, Operand, Type, TypeId, Value,
};
use numbering::{Numbering, SetClasses};

/// Where the lines after an instruction's first start.
const CONTINUATION: &str = "\n          ";

pub(crate) struct Printer<'a> {
    module: &'a Module<'a>,
    /// What the command line adds to each function's attributes.
    added_attributes: &'a dyn Fn(&AttributeSet) -> Vec<Attribute>,
    /// The numbers of what belongs to no function.
    shared_numbers: OnceCell<Numbering>,
    /// The numbers when every function counts.
    all_numbers: OnceCell<Numbering>,
    set_classes: OnceCell<SetClasses>,
}

/// A printer at work on one function.
pub(crate) struct FunctionPrinter<'a> {
    printer: &'a Printer<'a>,
    function: &'a Function<'a>,
    numbers: OnceCell<Numbering>,
    /// For each block that an `invoke` unwinds to, by its first instruction, that `invoke`.
    unwinding: OnceCell<BTreeMap<usize, usize>>,
}

/// One instruction on its way to `out`.
struct Line<'a, 'o> {
    within: &'a FunctionPrinter<'a>,
    module: &'a Module<'a>,
    instruction: &'a Instruction<'a>,
    out: &'o mut String,
}

impl<'a> Printer<'a> {
    pub(crate) fn new(
        module: &'a Module<'a>,
        added_attributes: &'a dyn Fn(&AttributeSet) -> Vec<Attribute>,
    ) -> Self {
        Self {
            module,
            added_attributes,
            shared_numbers: OnceCell::new(),
            all_numbers: OnceCell::new(),
            set_classes: OnceCell::new(),
        }
    }

    pub(crate) fn function(&'a self, function: &'a Function<'a>) -> FunctionPrinter<'a> {
        FunctionPrinter { printer: self, function, numbers: OnceCell::new(), unwinding: OnceCell::new() }
    }
}

impl<'a> FunctionPrinter<'a> {
    /// Appends an instruction with its indent, and without a line break.
    pub(crate) fn print(&'a self, instruction: &'a Instruction<'a>, out: &mut String) {
        Line { within: self, module: self.printer.module, instruction, out }.print();
    }
}

impl Line<'_, '_> {
    fn print(&mut self) {
        let instruction = self.instruction;
        self.push("  ");
        if let Some(result) = instruction.result {
            self.value(Value::Local(result));
            self.push(" = ");
        }
        if let Form::Call(call) = &instruction.form
            && !call.tail.is_empty()
        {
            self.out.extend([call.tail, " "]);
        }
        self.push(instruction.opcode);
        instruction.flags.print(self.out);
        self.body();
        for attachment in &instruction.attachments {
            self.out.extend([", !", self.module.metadata.kind_names[&attachment.kind], " "]);
            self.node(attachment.node);
        }
        if let Some(pointers) = self.within.relocated_pointers(instruction) {
            self.values(" ; (", &pointers);
            self.push(")");
        }
    }

    fn body(&mut self) {
        let Instruction { opcode, ref form, ty, ref operands, .. } = *self.instruction;
        match form {
            Form::Plain if operands.is_empty() => self.push(if opcode == "ret" { " void" } else { "" }),
            Form::Plain => self.operands(" ", operands),
            Form::Arithmetic(_) | Form::Compare(_) => {
                if let Form::Compare(predicate) = form {
                    self.out.extend([" ", predicate]);
                }
                self.operands(" ", &operands[..1]);
                self.values(", ", &operands[1..]);
            }
            Form::Cast | Form::VariableArgument => {
                self.operands(" ", operands);
                self.ty(if opcode == "va_arg" { ", " } else { " to " }, ty);
            }
            Form::Shuffle(mask) => self.shuffle(mask),
            Form::Alloca { allocated, align } => self.alloca(*allocated, *align),
            Form::Access { operation, ordering, align } => self.access(operation, ordering, *align),
            Form::Address(source) => {
                self.ty(" ", *source);
                self.operands(", ", operands);
            }
            Form::Field(indices) => {
                self.operands(" ", operands);
                indices.iter().for_each(|index| self.write(format_args!(", {index}")));
            }
            Form::Call(call) => self.call(call),
            _ => self.control_flow(),
        }
    }

    fn control_flow(&mut self) {
        let Instruction { opcode, ref form, ty, ref operands, .. } = *self.instruction;
        match form {
            Form::Phi => {
                self.ty(" ", ty);
                self.push(if operands.is_empty() { " " } else { "" });
                for (at, pair) in operands.chunks(2).enumerate() {
                    self.values(if at == 0 { " [ " } else { ", [ " }, pair);
                    self.push(" ]");
                }
            }
            Form::Switch => {
                self.operands(" ", &operands[..2]);
                self.push(" [");
                operands[2..].chunks(2).for_each(|case| self.operands("\n    ", case));
                self.push("\n  ]");
            }
            Form::IndirectBranch => {
                self.operands(" ", &operands[..1]);
                self.bracketed(", [", &operands[1..]);
            }
            Form::LandingPad { cleanup } => {
                self.ty(" ", ty);
                self.out.extend([CONTINUATION, "cleanup"].into_iter().filter(|_| *cleanup));
                for clause in operands {
                    let is_filter = matches!(self.module.types.get(clause.ty), Type::Array { .. });
                    self.push(CONTINUATION);
                    self.operands(if is_filter { "filter " } else { "catch " }, &[*clause]);
                }
            }
            _ => {
                self.values(if opcode.ends_with("ret") { " from " } else { " within " }, &operands[..1]);
                let listed = match form {
                    Form::Pad => operands.len() - 1,
                    Form::CatchSwitch { handlers } => *handlers,
                    _ => 0,
                };
                if !opcode.ends_with("ret") {
                    self.bracketed(" [", &operands[1..=listed]);
                }
                match &operands[listed + 1..] {
                    [] => self.push(if opcode.ends_with("pad") { "" } else { " unwind to caller" }),
                    label => self.operands(if opcode == "catchret" { " to " } else { " unwind " }, label),
                }
            }
        }
    }

    fn shuffle(&mut self, mask: &[i32]) {
        let operands = &self.instruction.operands;
        self.operands(" ", &operands[..2]);
        self.ty(", ", operands[2].ty);
        if mask.iter().all(|pick| *pick == mask[0]) && mask[0] <= 0 {
            return self.push(if mask[0] == 0 { " zeroinitializer" } else { " poison" });
        }
        for (at, pick) in mask.iter().enumerate() {
            self.push(if at == 0 { " <i32 " } else { ", i32 " });
            if *pick < 0 { self.push("poison") } else { self.push(itoa::Buffer::new().format(*pick)) }
        }
        self.push(">");
    }

    fn alloca(&mut self, allocated: TypeId, align: u64) {
        self.ty(" ", allocated);
        let count = self.instruction.operands[0];
        let is_one = self.module.number(count) == Some(1);
        if count.ty != TypeId::I32 || !is_one {
            self.operands(", ", &[count]);
        }
        self.write(format_args!(", align {align}"));
        if let Some(space @ 1..) = self.module.types.address_space(self.instruction.ty) {
            self.write(format_args!(", addrspace({space})"));
        }
    }

    fn access(&mut self, operation: &str, ordering: &str, align: u64) {
        let Instruction { opcode, ty, ref operands, .. } = *self.instruction;
        match opcode {
            "load" => self.ty(" ", ty),
            "atomicrmw" => self.out.extend([" ", operation]),
            _ => {}
        }
        self.operands(if opcode == "load" { ", " } else { " " }, operands);
        self.push(ordering);
        if align > 0 {
            self.write(format_args!(", align {align}"));
        }
    }

    fn call(&mut self, call: &Call<'_>) {
        let types = &self.module.types;
        let is_variadic = |ty| matches!(types.get(ty), Type::Function { variadic: true, .. });
        self.out.extend([" ", &call.convention].into_iter().filter(|_| !call.convention.is_empty()));
        self.attributes(&call.result_attributes);
        if let Some(space @ 1..) = types.address_space(call.callee.ty) {
            self.write(format_args!(" addrspace({space})"));
        }
        self.ty(" ", if is_variadic(call.signature) { call.signature } else { self.instruction.ty });
        self.values(" ", &[call.callee]);
        self.push("(");
        for (at, (argument, attributes)) in
            self.instruction.operands.iter().zip(&call.argument_attributes).enumerate()
        {
            self.ty(if at == 0 { "" } else { ", " }, argument.ty);
            self.attributes(attributes);
            self.values(" ", &[*argument]);
        }
        if call.tail == "musttail"
            && self.module.globals[self.within.function.global].signature.is_some_and(is_variadic)
        {
            self.push(if self.instruction.operands.is_empty() { "..." } else { ", ..." });
        }
        self.push(")");
        if !self.module.attributes(call.attributes).is_empty() {
            let number = self.within.attribute_number(call.attributes);
            self.write(format_args!(" #{number}"));
        }
        for (at, (tag, inputs)) in call.bundles.iter().enumerate() {
            self.out.extend([if at == 0 { " [ " } else { ", " }, tag, "("]);
            self.operands("", inputs);
            self.push(if at + 1 == call.bundles.len() { ") ]" } else { ")" });
        }
        if let Some((first, others)) = call.successors.split_first() {
            self.push(CONTINUATION);
            self.operands("to ", &[*first]);
            if self.instruction.opcode == "invoke" {
                self.operands(" unwind ", others)
            } else {
                self.bracketed(" [", others)
            }
        }
    }

    fn attributes(&mut self, attributes: &[Attribute]) {
        self.out.extend(attributes.iter().flat_map(|attribute| [" ", &attribute.text]));
    }

    fn push(&mut self, text: &str) {
        self.out.push_str(text);
    }

    fn write(&mut self, text: std::fmt::Arguments<'_>) {
        let _ = self.out.write_fmt(text);
    }

    fn ty(&mut self, before: &str, ty: TypeId) {
        self.push(before);
        self.push(self.module.types.text(ty));
    }

    /// With their types, between commas. `before` is left out with them if there are none.
    fn operands(&mut self, before: &str, operands: &[Operand]) {
        for (at, operand) in operands.iter().enumerate() {
            self.ty(if at == 0 { before } else { ", " }, operand.ty);
            self.push(" ");
            self.value(operand.value);
        }
    }

    /// The same without their types.
    fn values(&mut self, before: &str, operands: &[Operand]) {
        for (at, operand) in operands.iter().enumerate() {
            self.push(if at == 0 { before } else { ", " });
            self.value(operand.value);
        }
    }

    fn bracketed(&mut self, opening: &str, operands: &[Operand]) {
        self.push(opening);
        self.operands("", operands);
        self.push("]");
    }
}

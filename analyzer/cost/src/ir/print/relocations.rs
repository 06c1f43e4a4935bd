//! LLVM follows a `gc.relocate` with the two pointers that its indices pick from the statepoint.

use super::FunctionPrinter;
use crate::ir::{Form, Instruction, Operand, Value};

impl FunctionPrinter<'_> {
    pub(super) fn relocated_pointers(&self, instruction: &Instruction<'_>) -> Option<[Operand; 2]> {
        let (Form::Call(call), [token, base, derived]) = (&instruction.form, &instruction.operands[..])
        else {
            return None;
        };
        let module = self.printer.module;
        module.global(call.callee.value).filter(|it| it.intrinsic == Some("experimental.gc.relocate"))?;
        let statepoint = self.statepoint(token.value)?;
        let Form::Call(call) = &statepoint.form else { return None };
        let bundle = call.bundles.iter().find(|(tag, _)| tag == "\"gc-live\"");
        let live = bundle.map_or(&statepoint.operands, |(_, live)| live);
        let pick = |index: &Operand| live.get(module.number(*index)? as usize).copied();
        Some([pick(base)?, pick(derived)?])
    }

    /// The call that gives a token, or the `invoke` that leads to the landing pad that does.
    fn statepoint(&self, token: Value) -> Option<&Instruction<'_>> {
        let (instructions, at) = (&self.function.instructions, self.place_of(token)?);
        if !matches!(instructions.get(at)?.form, Form::LandingPad { .. }) {
            return instructions.get(at);
        }
        let unwinding = self.unwinding.get_or_init(|| {
            let edge = |(at, invoke): (usize, &Instruction<'_>)| match &invoke.form {
                Form::Call(call) => Some((self.place_of(call.successors.get(1)?.value)?, at)),
                _ => None,
            };
            instructions.iter().enumerate().filter_map(edge).collect()
        });
        unwinding.range(..=at).next_back().map(|(_, invoke)| &instructions[*invoke])
    }

    fn place_of(&self, value: Value) -> Option<usize> {
        let Value::Local(local) = value else { return None };
        self.function.locals[local as usize].instruction
    }
}

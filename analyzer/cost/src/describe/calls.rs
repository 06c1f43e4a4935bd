//! Calls of functions and of intrinsics.

use backlit_cost_rules::{self as rules, Predicate, Query};

use super::{BASIC, Describer};
use crate::ir::{Call, Global, Instruction, Metadata, Type};

/// Functions of the C library that LLVM expects to become instructions, also with the suffix `f` or `l`.
const INLINED_FOR_ALL_FLOATS: &str =
    "copysign fabs fmin fmax sin cos tan asin acos atan atan2 sinh cosh tanh sqrt exp10 pow exp2";
const INLINED: &str = "floor floorf ceil round ffs ffsl abs labs llabs";
/// How the names of the targets' own intrinsics start.
const TARGETS: &str =
    "x86 aarch64 amdgcn arm bpf dx hexagon loongarch mips nvvm ppc r600 riscv s390 spv ve wasm xcore";

impl Describer<'_> {
    pub(super) fn call(&self, instruction: &Instruction<'_>, call: &Call<'_>) -> Query {
        let global = self.module.global(call.callee.value);
        if let Some(intrinsic) = global.filter(|global| global.name.starts_with("llvm.")) {
            let name = intrinsic.intrinsic.unwrap_or(&intrinsic.name["llvm.".len()..]);
            let is_of_a_target = TARGETS.split(' ').any(|target| name.split('.').next() == Some(target));
            return match is_of_a_target || instruction.opcode != "call" {
                true => Query::Fixed(BASIC, "the generic cost of an intrinsic"),
                false => Query::Intrinsic(self.intrinsic(name, instruction, call)),
            };
        }
        let function = global.filter(|global| global.signature == Some(call.signature));
        let arguments = match self.module.types.get(call.signature) {
            _ if function.is_some_and(is_inlined) => {
                return Query::Fixed(BASIC, "a library function that becomes an instruction");
            }
            Type::Function { parameters, .. } if function.is_some() => parameters.len(),
            _ => instruction.operands.len(),
        };
        Query::Fixed([1 + arguments as u32; 4], "1 for the call and 1 for each argument")
    }

    fn intrinsic(&self, name: &str, instruction: &Instruction<'_>, call: &Call<'_>) -> rules::Call {
        let (types, operands) = (&self.module.types, &instruction.operands);
        let results = match types.get(instruction.ty) {
            Type::Struct { fields, .. } if !fields.is_empty() => {
                fields.iter().map(|field| self.ty(*field)).collect()
            }
            _ => vec![self.ty(instruction.ty)],
        };
        let pointer = operands.iter().rposition(|operand| types.address_space(operand.ty).is_some());
        let addresses = operands.get(usize::from(name.ends_with("scatter")));
        let align = pointer.and_then(|at| {
            call.argument_attributes[at].iter().find_map(|it| it.text.strip_prefix("align ")?.parse().ok())
        });
        let user = instruction
            .result
            .map(|result| &self.function.instructions[self.function.locals[result as usize].last_user]);
        let predicate = operands.iter().find_map(|operand| match self.module.metadata_in(operand)? {
            Metadata::Text(text) => Some(Predicate::named(text.trim_matches(['!', '"']), name == "vp.fcmp")),
            _ => None,
        });
        rules::Call {
            by_type: self.by_type || operands.is_empty(),
            may_reassociate: instruction.flags.has("reassoc"),
            no_nans: instruction.flags.has("nnan"),
            for_size: ["optsize", "minsize"]
                .iter()
                .any(|key| self.module.attributes(self.function.attributes).get(key).is_some()),
            only_stored: self.uses(instruction) == 1 && user.is_some_and(|user| user.opcode == "store"),
            align: align.unwrap_or(1),
            narrow_offsets: addresses.is_some_and(|addresses| self.has_narrow_offsets(*addresses)),
            predicate: predicate.unwrap_or(Predicate::Unknown),
            ..rules::Call::new(name, results, operands.iter().map(|operand| self.operand(*operand)).collect())
        }
    }
}

fn is_inlined(function: &Global<'_>) -> bool {
    let is_spelling_of =
        |base| function.name.strip_prefix(base).is_some_and(|suffix| matches!(suffix, "" | "f" | "l"));
    !function.is(&["private", "internal"])
        && (INLINED_FOR_ALL_FLOATS.split(' ').any(is_spelling_of)
            || INLINED.split(' ').any(|name| name == function.name))
}

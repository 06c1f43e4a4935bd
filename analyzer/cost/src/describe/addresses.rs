//! `getelementptr`, which is free where it fits x86's `symbol + base + scale * index + offset`.

use backlit_cost_rules::Query;

use super::{BASIC, Describer, FREE};
use crate::ir::{Constant, ConstantId, Form, Global, Operand, Type, TypeId, Value};
use crate::platform::ObjectFormat;

/// The small code model leaves this much room after the last symbol.
const MOST_OFFSET_FROM_SYMBOL: i64 = 16 << 20;

impl Describer<'_> {
    pub(super) fn address(&self, source: TypeId, operands: &[Operand]) -> Query {
        let symbol = match self.module.without_casts(self.function, operands[0]).value {
            Value::Constant(base) => self.symbol(base),
            Value::Local(_) => None,
        };
        let fits = self.offset_and_scale(source, operands).is_some_and(|(offset, scale)| match symbol {
            _ if i32::try_from(offset).is_err() => false,
            // With no base register, the index can serve as one too.
            Some(symbol) => {
                matches!(scale, 0..=5 | 8 | 9)
                    && operands.len() > 1
                    && self.can_address(symbol, offset, scale)
            }
            None => matches!(scale, 0 | 1 | 2 | 4 | 8),
        });
        match fits {
            true => Query::Fixed(FREE, "it fits an addressing mode"),
            false => Query::Fixed(BASIC, "it fits no addressing mode"),
        }
    }

    /// `None` for more than one variable index, or for a size that is not known.
    fn offset_and_scale(&self, source: TypeId, operands: &[Operand]) -> Option<(i64, u64)> {
        let (types, layout) = (&self.module.types, &self.module.layout);
        let (mut offset, mut scale, mut ty) = (0i128, 0, source);
        for (at, index) in operands[1..].iter().enumerate() {
            let splatted = self.splatted(index.value).map(|value| Operand { value, ..*index });
            let number = self.module.number(splatted.unwrap_or(*index));
            if at > 0 && matches!(types.body(ty), Type::Struct { .. }) {
                offset = offset.wrapping_add(layout.offset(types, ty, number? as usize)?.into());
                ty = types.member(ty, number? as u64)?;
                continue;
            }
            ty = if at > 0 { types.member(ty, 0)? } else { ty };
            let stride = layout.extent(types, ty).filter(|_| !self.ty(ty).scalable)?.size;
            match number {
                Some(number) => offset = offset.wrapping_add(number.wrapping_mul(stride.into())),
                None if scale == 0 => scale = stride,
                None => return None,
            }
        }
        let unused = 128 - self.ty(operands[0].ty).element.bits().min(64);
        Some(((offset << unused >> unused) as i64, scale))
    }

    /// The global that a constant is, behind casts.
    fn symbol(&self, mut constant: ConstantId) -> Option<&Global<'_>> {
        loop {
            match self.module.constants.get(constant) {
                Constant::Global(global) => return Some(&self.module.globals[*global]),
                Constant::Expression { opcode, operands, .. } if opcode == "addrspacecast" => {
                    constant = operands[0]
                }
                _ => return None,
            }
        }
    }

    fn can_address(&self, symbol: &Global<'_>, offset: i64, scale: u64) -> bool {
        let platform = self.platform;
        let is_in_reach = match platform.code_model {
            "large" => true,
            "kernel" => offset >= 0,
            _ => offset < MOST_OFFSET_FROM_SYMBOL,
        };
        let is_relative_to_rip =
            platform.is_64_bit && (platform.relocation_model == "pic" || platform.code_model != "small");
        is_in_reach && !self.needs_stub(symbol) && !(is_relative_to_rip && (offset != 0 || scale > 1))
    }

    /// Whether a global's address has to be loaded first, since it may be in another library.
    fn needs_stub(&self, symbol: &Global<'_>) -> bool {
        let platform = self.platform;
        let is_static = platform.relocation_model == "static";
        let is_declared = !symbol.has_body || symbol.is(&["available_externally"]);
        let is_hidden = symbol.is(&["hidden", "protected"]) && !symbol.is(&["extern_weak"]);
        let is_local = is_hidden || symbol.is(&["dso_local", "private", "internal"]);
        match platform.format {
            _ if platform.code_model == "large" && platform.relocation_model != "pic" => false,
            ObjectFormat::MachO if is_local => {
                !platform.is_64_bit
                    && platform.relocation_model == "pic"
                    && (is_declared || symbol.is(&["common"]))
            }
            _ if is_local => false,
            ObjectFormat::Elf => platform.is_64_bit || !is_static,
            ObjectFormat::MachO => {
                !is_static
                    && (is_declared || symbol.is(&["weak", "weak_odr", "linkonce", "linkonce_odr", "common"]))
            }
            ObjectFormat::Coff => {
                symbol.is(&["dllimport", "extern_weak"])
                    || (platform.is_mingw && is_declared && symbol.signature.is_none())
            }
        }
    }

    /// The operands of the `getelementptr` instruction that gives a pointer.
    fn address_operands(&self, pointer: Operand) -> Option<&[Operand]> {
        let definition = self.function.definition(pointer.value)?;
        matches!(definition.form, Form::Address(_)).then_some(&definition.operands)
    }

    pub(super) fn has_variable_index(&self, pointer: Operand) -> bool {
        self.address_operands(pointer)
            .is_some_and(|all| all[1..].iter().any(|index| matches!(index.value, Value::Local(_))))
    }

    /// Whether a vector of addresses is one base and at most one variable index of 32 bits.
    pub(super) fn has_narrow_offsets(&self, pointers: Operand) -> bool {
        let Some([base, indices @ ..]) = self.address_operands(pointers) else { return false };
        let is_one_base = !self.ty(base.ty).is_vector() || self.splatted(base.value).is_some() || {
            matches!(base.value, Value::Constant(_)) && self.operand(*base).shape.uniform
        };
        let is_narrow = |index: &Operand| {
            self.ty(index.ty).element.bits() != 64
                || self.function.definition(index.value).is_some_and(|it| it.opcode == "sext")
        };
        let mut variable = indices.iter().filter(|index| matches!(index.value, Value::Local(_)));
        is_one_base && variable.next().is_none_or(is_narrow) && variable.next().is_none()
    }
}

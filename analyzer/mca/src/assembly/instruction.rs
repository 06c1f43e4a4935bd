//! An instruction: a form with a value for each of its operands.

use std::rc::Rc;

use backlit_mca_format::{Dialect, Fact, OperandKind, Register, RegisterKind, Set, Syntax};

use crate::tables::Form;

/// The width of addresses and of the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Bits32,
    Bits64,
}

#[derive(Clone, Debug)]
pub(crate) struct Instruction {
    pub(crate) form: &'static Form,
    /// One for each operand of the form.
    pub(crate) values: Vec<Value>,
    pub(crate) prefixes: Prefixes,
    pub(crate) mode: Mode,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Register(Register),
    Number(Number),
    Address(Address),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Number {
    Known(i64),
    /// An expression that only the linker can evaluate, as it is printed.
    Symbolic(Rc<str>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Address {
    pub(crate) segment: Option<Register>,
    pub(crate) base: Option<Register>,
    pub(crate) index: Option<Register>,
    pub(crate) scale: u8,
    pub(crate) displacement: Number,
}

/// What is written before a mnemonic and is no instruction of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Prefixes {
    pub(crate) lock: bool,
    pub(crate) no_track: bool,
    pub(crate) repeat: bool,
    pub(crate) repeat_unequal: bool,
    /// `{nf}`.
    pub(crate) no_flags: bool,
    pub(crate) encoding: Option<Forced>,
    /// The bytes that `{disp8}` or `{disp32}` asks for.
    pub(crate) displacement: Option<u8>,
}

/// An encoding that the programmer asks for, as in `{vex3}`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Forced {
    Rex,
    Rex2,
    Vex,
    Vex2,
    Vex3,
    Evex,
}

impl Mode {
    pub(super) fn dialect(self, syntax: Syntax) -> Dialect {
        match (syntax, self) {
            (Syntax::Att, Self::Bits32) => Dialect::Att32,
            (Syntax::Att, Self::Bits64) => Dialect::Att64,
            (Syntax::Intel, Self::Bits32) => Dialect::Intel32,
            (Syntax::Intel, Self::Bits64) => Dialect::Intel64,
        }
    }

    /// The family of the registers that hold addresses.
    pub(super) fn pointers(self) -> RegisterKind {
        if self == Self::Bits64 { RegisterKind::Gpr64 } else { RegisterKind::Gpr32 }
    }
}

impl Address {
    pub(super) fn absolute(displacement: Number) -> Self {
        Self { segment: None, base: None, index: None, scale: 1, displacement }
    }

    pub(super) fn has_registers(&self) -> bool {
        self.base.is_some() || self.index.is_some()
    }

    /// Which of the eight 16-bit addresses its registers make, if any.
    pub(super) fn modrm_16(&self) -> Option<u8> {
        const BX: u8 = 3;
        const BP: u8 = 5;
        const SI: u8 = 6;
        const DI: u8 = 7;
        let all = [
            (BX, Some(SI)),
            (BX, Some(DI)),
            (BP, Some(SI)),
            (BP, Some(DI)),
            (SI, None),
            (DI, None),
            (BP, None),
            (BX, None),
        ];
        let registers = (self.base?.number, self.index.map(|index| index.number));
        all.iter().position(|known| *known == registers).map(|place| place as u8)
    }
}

impl Value {
    pub(crate) fn register(&self) -> Option<Register> {
        if let Self::Register(register) = self { Some(*register) } else { None }
    }

    /// Every register that it names.
    pub(super) fn registers(&self) -> impl Iterator<Item = Register> + use<> {
        let named = match self {
            Self::Address(address) => [address.base, address.index],
            _ => [self.register(), None],
        };
        named.into_iter().flatten()
    }
}

impl Instruction {
    /// Where a direct branch goes, as it is printed.
    pub(crate) fn target(&self) -> Option<Rc<str>> {
        let at = self.form.operands.iter().position(|operand| operand.kind == OperandKind::Target)?;
        match &self.values[at] {
            Value::Number(Number::Symbolic(text)) => Some(text.clone()),
            Value::Number(Number::Known(address)) => Some(address.to_string().into()),
            _ => None,
        }
    }

    /// What holds of it that a model may care about.
    pub(crate) fn facts(&self) -> Set<Fact> {
        let mut facts = Set::default();
        let register = |at: u8| self.values.get(usize::from(at)).and_then(Value::register);
        let first_source = register(self.form.results);
        facts.set(
            Fact::SameSources,
            first_source.is_some() && first_source == register(self.form.results + 1),
        );
        facts
            .set(Fact::Accumulator, register(0).is_some_and(|first| first.is_general() && first.number == 0));
        facts.set(Fact::Lock, self.prefixes.lock);
        for (operand, value) in self.form.operands.iter().zip(&self.values) {
            match value {
                Value::Number(Number::Known(code)) if operand.kind == OperandKind::Condition => {
                    facts.set(Fact::TwoFlags, matches!(code, 6 | 7));
                    facts.set(Fact::SignedOrder, *code >= 12);
                }
                Value::Number(Number::Known(number)) if operand.is_immediate() => {
                    facts.set(Fact::ZeroImmediate, *number == 0);
                    facts.set(Fact::ClearingImmediate, *number == 0x88);
                }
                Value::Address(Address { base, index, scale, displacement, .. }) => {
                    // LLVM's test for a displacement overlooks one that is an expression.
                    let is_displaced = matches!(displacement, Number::Known(number) if *number != 0);
                    facts.set(Fact::ThreePartAddress, base.is_some() && index.is_some() && is_displaced);
                    facts.set(Fact::ScaledIndex, *scale != 1);
                }
                _ => {}
            }
        }
        facts
    }
}

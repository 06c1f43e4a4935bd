//! Constants, each stored once in the simplest form that LLVM would give it.

use num_bigint::{BigInt, Sign};
use rustc_hash::FxHashMap;

use super::{Flags, Metadata, Type, TypeId, Types};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ConstantId(pub(crate) u32);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Constant {
    /// Sign-extended from the type's width.
    Int(i128),
    /// The same, for a number that needs more than 128 bits.
    Big(BigInt),
    /// The digits of its hexadecimal form. For `float` they are those of the equal `double`.
    Float(u128),
    /// `null`, `none` or `zeroinitializer`. A scalar number is never this.
    Zero,
    Undef,
    Poison,
    Global(usize),
    Splat(ConstantId),
    Aggregate(Vec<ConstantId>),
    Expression {
        opcode: String,
        flags: Flags,
        range: String,
        source: Option<TypeId>,
        operands: Vec<ConstantId>,
    },
    /// Inline assembly and other forms that no cost looks into, as they print.
    Verbatim(String),
    Metadata(Metadata),
}

#[derive(Default)]
pub(crate) struct Constants {
    all: Vec<(TypeId, Constant)>,
    ids: FxHashMap<(TypeId, Constant), ConstantId>,
}

impl Constants {
    pub(super) fn intern(&mut self, ty: TypeId, constant: Constant) -> ConstantId {
        *self.ids.entry((ty, constant)).or_insert_with_key(|key| {
            self.all.push(key.clone());
            ConstantId(self.all.len() as u32 - 1)
        })
    }

    pub(crate) fn get(&self, id: ConstantId) -> &Constant {
        &self.all[id.0 as usize].1
    }

    pub(crate) fn type_of(&self, id: ConstantId) -> TypeId {
        self.all[id.0 as usize].0
    }

    /// The number in an integer or in a splat of one.
    pub(crate) fn number(&self, types: &Types, id: ConstantId) -> Option<i128> {
        match self.get(id) {
            Constant::Int(number) => Some(*number),
            Constant::Splat(element) => self.number(types, *element),
            Constant::Zero => matches!(types.get(types.scalar(self.type_of(id))), Type::Int(_)).then_some(0),
            _ => None,
        }
    }

    /// The constants that print inside one, and how often. Only the splat of a number prints as a splat.
    pub(super) fn printed_members(&self, types: &Types, id: ConstantId) -> (&[ConstantId], u32) {
        match self.get(id) {
            Constant::Splat(element) if !self.get(*element).is_number() => {
                (std::slice::from_ref(element), types.vector_length(self.type_of(id)).unwrap_or(1))
            }
            Constant::Aggregate(members) | Constant::Expression { operands: members, .. } => (members, 1),
            _ => (&[], 1),
        }
    }

    pub(super) fn is_zero(&self, id: ConstantId) -> bool {
        matches!(self.get(id), Constant::Int(0) | Constant::Float(0) | Constant::Zero)
    }

    pub(super) fn zero(&mut self, types: &Types, ty: TypeId) -> ConstantId {
        let zero = match types.get(ty) {
            Type::Int(_) => Constant::Int(0),
            Type::Float(_) => Constant::Float(0),
            _ => Constant::Zero,
        };
        self.intern(ty, zero)
    }

    /// Wraps the number around to `bits` bits.
    pub(super) fn int(&mut self, ty: TypeId, bits: u32, number: i128) -> ConstantId {
        let unused = 128u32.saturating_sub(bits);
        self.intern(ty, Constant::Int(number << unused >> unused))
    }

    pub(super) fn big(&mut self, ty: TypeId, bits: u32, mut number: BigInt) -> ConstantId {
        if number.bits() >= bits.into() {
            let half = BigInt::from(1) << (bits - 1);
            number = ((number + &half) & (&half * 2 - 1)) - half;
        }
        self.intern(ty, i128::try_from(&number).map_or(Constant::Big(number), Constant::Int))
    }

    pub(super) fn splat(&mut self, ty: TypeId, element: ConstantId) -> ConstantId {
        let constant = match self.get(element) {
            undefined @ (Constant::Undef | Constant::Poison) => undefined.clone(),
            _ if self.is_zero(element) => Constant::Zero,
            _ => Constant::Splat(element),
        };
        self.intern(ty, constant)
    }

    pub(super) fn aggregate(&mut self, types: &Types, ty: TypeId, members: Vec<ConstantId>) -> ConstantId {
        let all = |wanted: Constant| members.iter().all(|member| *self.get(*member) == wanted);
        let constant = match () {
            () if members.iter().all(|member| self.is_zero(*member)) => Constant::Zero,
            () if all(Constant::Poison) => Constant::Poison,
            () if all(Constant::Undef) => Constant::Undef,
            () if types.vector_length(ty).is_some() && members.iter().all(|member| *member == members[0]) => {
                Constant::Splat(members[0])
            }
            () => Constant::Aggregate(members),
        };
        self.intern(ty, constant)
    }
}

impl Constant {
    pub(super) fn is_number(&self) -> bool {
        matches!(self, Self::Int(_) | Self::Big(_) | Self::Float(_))
    }

    /// An integer in decimal.
    pub(super) fn digits(&self) -> String {
        match self {
            Self::Int(number) => number.to_string(),
            Self::Big(number) => number.to_string(),
            _ => String::new(),
        }
    }

    /// For an integer of `bits` bits: whether it is a power of two, and whether its negation is one.
    pub(crate) fn powers(&self, bits: u32) -> (bool, bool) {
        let (is_negative, zeros, length) = match self {
            Self::Int(0) => return (false, false),
            Self::Int(number) => {
                (*number < 0, number.trailing_zeros().into(), (number.unsigned_abs().ilog2() + 1).into())
            }
            Self::Big(number) => {
                (number.sign() == Sign::Minus, number.trailing_zeros().unwrap_or(0), number.bits())
            }
            _ => return (false, false),
        };
        let is_one_bit = zeros + 1 == length;
        (is_one_bit && (!is_negative || length == u64::from(bits)), is_one_bit && is_negative)
    }
}

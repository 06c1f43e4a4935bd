//! What an entry is about: `fadd.v4f32`, `shl-by-constant.v8i16`, `sext.v4i8-to-v4i32`.

use std::fmt;

use backlit_tool::did_you_mean;

use crate::{Element, Family, Op, Type};

/// A special case of an operation that has figures of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// No special case.
    Plain,
    /// The second operand is the same in every element.
    ByUniform,
    /// The second operand is a constant.
    ByConstant,
    /// Both of those.
    ByUniformConstant,
    /// Both 64-bit factors fit in 32 unsigned bits.
    OfU32,
    /// No element leaves its 128-bit lane.
    InLane,
    /// The count is poison for zero.
    NonZero,
    /// A funnel shift of one value with itself.
    Rotate,
    /// The same, by one constant.
    RotateByConstant,
}

const VARIANTS: [(Variant, &str); 9] = [
    (Variant::Plain, ""),
    (Variant::ByUniform, "-by-uniform"),
    (Variant::ByConstant, "-by-constant"),
    (Variant::ByUniformConstant, "-by-uniform-constant"),
    (Variant::OfU32, "-of-u32"),
    (Variant::InLane, "-in-lane"),
    (Variant::NonZero, "-nonzero"),
    (Variant::Rotate, "-rotate"),
    (Variant::RotateByConstant, "-rotate-by-constant"),
];

impl Op {
    /// The cases that have keys, each after those that it falls back on.
    pub fn variants(self) -> &'static [Variant] {
        use Variant::*;
        match self {
            Self::Shl | Self::LShr | Self::AShr | Self::SDiv | Self::UDiv | Self::SRem | Self::URem => {
                &[Plain, ByUniform, ByConstant, ByUniformConstant]
            }
            Self::Mul => &[Plain, OfU32],
            Self::OneSource | Self::TwoSources => &[Plain, InLane],
            Self::Ctlz | Self::Cttz => &[Plain, NonZero],
            Self::Fshl | Self::Fshr => &[Plain, Rotate, RotateByConstant],
            _ if self.family() == Family::Internal => &[],
            _ => &[Plain],
        }
    }
}

/// A key in one number, so that a table is a sorted array: operation, variant, type, second type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key(pub u64);

/// In place of a variant, these mark the keys that are no costs.
const LOWERING: u64 = 0xfd;
const REGISTER: u64 = 0xfe;

impl Key {
    /// The setting `ordered-reduction-extraction`, whose figure is 1 for `per-element`.
    pub const ORDERED_EXTRACTION: Self = Self(u64::MAX);

    #[inline]
    fn new(op: Op, variant: u64, ty: Type, to: u32) -> Option<Self> {
        Some(Self((op as u64) << 56 | variant << 48 | u64::from(ty.pack()?) << 24 | u64::from(to)))
    }

    /// The cost of an operation on a type, if a key can name the type.
    #[inline]
    pub fn cost(op: Op, variant: Variant, ty: Type) -> Option<Self> {
        Self::new(op, variant as u64, ty, 0)
    }

    /// The cost of a conversion.
    pub fn cast(op: Op, from: Type, to: Type) -> Option<Self> {
        Self::new(op, 0, from, to.pack()?)
    }

    /// How the code generator treats an operation on a legal type.
    pub fn lowering(op: Op, ty: Type) -> Option<Self> {
        Self::new(op, LOWERING, ty, 0)
    }

    /// Whether a type is legal.
    pub fn register(ty: Type) -> Option<Self> {
        Self::new(Op::ALL[0], REGISTER, ty, 0)
    }

    /// The operation, for the key of a cost.
    pub fn op(self) -> Option<Op> {
        self.operation().map(|(op, _)| op)
    }

    /// The same with its special case.
    pub fn operation(self) -> Option<(Op, Variant)> {
        let (variant, _) = VARIANTS.get(self.variant() as usize)?;
        Some((Op::ALL[(self.0 >> 56) as usize], *variant))
    }

    /// The first type.
    pub fn ty(self) -> Option<Type> {
        Type::unpack((self.0 >> 24) as u32 & 0xff_ffff)
    }

    /// The type that a conversion gives.
    pub fn result(self) -> Option<Type> {
        Type::unpack(self.0 as u32 & 0xff_ffff)
    }

    /// Whether an overlay can set it: a cost or a setting, not a fact of the code generator.
    pub fn is_changeable(self) -> bool {
        !self.is_lowering() && !self.is_register()
    }

    pub(crate) fn is_lowering(self) -> bool {
        self.variant() == LOWERING
    }

    pub(crate) fn is_register(self) -> bool {
        self.variant() == REGISTER
    }

    fn variant(self) -> u64 {
        self.0 >> 48 & 0xff
    }

    /// Reads the key of a cost or a setting from its two parts.
    pub fn parse(operation: &str, types: &str) -> Result<Self, String> {
        match (operation, types) {
            ("setting", "ordered-reduction-extraction") => Ok(Self::ORDERED_EXTRACTION),
            ("setting", _) => Err("unknown setting; the only one is 'ordered-reduction-extraction'".into()),
            _ => Self::parse_operation(operation)
                .and_then(|(op, variant)| Self::parse_types(op, variant, types)),
        }
    }

    /// Reads the part of a cost's key before the dot.
    pub fn parse_operation(name: &str) -> Result<(Op, Variant), String> {
        let all = || Op::ALL.iter().flat_map(|op| op.variants().iter().map(move |variant| (*op, *variant)));
        let suffix = |variant: Variant| VARIANTS[variant as usize].1;
        all().find(|(op, variant)| name.strip_prefix(op.name()) == Some(suffix(*variant))).ok_or_else(|| {
            let names = all().map(|(op, variant)| format!("{op}{}", suffix(variant)));
            format!("unknown operation '{name}'{}", did_you_mean(name, names))
        })
    }

    /// Reads the part after the dot, and refuses a key that no instruction could have.
    fn parse_types(op: Op, variant: Variant, text: &str) -> Result<Self, String> {
        let is_cast = op.family() == Family::Cast;
        let (ty, to) = match text.split_once("-to-") {
            Some((from, to)) if is_cast => (parse_type(from)?, Some(parse_type(to)?)),
            None if !is_cast => (parse_type(text)?, None),
            Some(_) => return Err(format!("'{op}' takes one type")),
            None => return Err(format!("'{op}' takes two types, as in 'sext.v4i8-to-v4i32'")),
        };
        let sort = |float| if float { "floating-point" } else { "integer" };
        if let Some(float) = op.takes_floats().filter(|float| *float != ty.is_float()) {
            return Err(format!("'{op}' needs {} elements, and '{ty}' has none", sort(float)));
        }
        let gives_floats = matches!(op, Op::FpTrunc | Op::FpExt | Op::SiToFp | Op::UiToFp);
        if let Some(to) = to.filter(|to| op != Op::Bitcast && to.is_float() != gives_floats) {
            return Err(format!("'{op}' gives {} elements, and '{to}' has none", sort(gives_floats)));
        }
        let needs_vector = matches!(op.family(), Family::Shuffle | Family::Reduction)
            || (Op::MaskedLoad..=Op::Scatter).contains(&op);
        if needs_vector && !ty.is_vector() {
            return Err(format!("'{op}' needs a vector type, such as '{}'", ty.resized(4)));
        }
        if op.family() == Family::Element && ty.is_vector() {
            return Err(format!("'{op}' is keyed by the element's type; did you mean '{}'?", ty.one()));
        }
        if variant == Variant::OfU32 && (ty.element != Element::Int(64) || !ty.is_vector()) {
            return Err("'mul-of-u32' needs a vector of i64".into());
        }
        let key = to.map_or_else(|| Self::cost(op, variant, ty), |to| Self::cast(op, ty, to));
        key.ok_or_else(|| "a key's types have at most 1024 elements of at most 1024 bits".into())
    }
}

pub(crate) fn parse_type(name: &str) -> Result<Type, String> {
    Type::parse(name).ok_or_else(|| {
        // People who know the IR will write its names.
        let respelt =
            [("bfloat", "bf16"), ("half", "f16"), ("float", "f32"), ("double", "f64"), ("ptr", "i64")]
                .iter()
                .fold(name.to_lowercase(), |name, (theirs, ours)| name.replace(theirs, ours))
                .replace('<', "v")
                .replace([' ', 'x', '>'], "");
        match Type::parse(&respelt) {
            Some(ty) => format!("unknown type '{name}'; did you mean '{ty}'?"),
            None => format!("unknown type '{name}'; types are spelt like 'i32', 'f64' and 'v4f32'"),
        }
    })
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::ORDERED_EXTRACTION {
            return f.write_str("setting.ordered-reduction-extraction");
        }
        let op = Op::ALL[(self.0 >> 56) as usize];
        match self.variant() {
            LOWERING => write!(f, "lowering.{op}")?,
            REGISTER => f.write_str("register")?,
            variant => write!(f, "{op}{}", VARIANTS[variant as usize].1)?,
        }
        self.ty().map_or(Ok(()), |ty| write!(f, ".{ty}"))?;
        self.result().map_or(Ok(()), |to| write!(f, "-to-{to}"))
    }
}

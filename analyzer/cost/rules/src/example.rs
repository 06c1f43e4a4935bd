//! For each key, the simplest instruction whose cost it decides.

use backlit_cost_format::{Element, Family, Key, Op, Type, Variant};

use crate::elements::LANE_BITS;
use crate::{Call, Operand, Origin, Power, Predicate, Query, Shape};

impl Query {
    /// An instruction that the key of a cost or a setting is about.
    pub fn for_key(key: Key) -> Option<Self> {
        if key == Key::ORDERED_EXTRACTION {
            let ty = Type::vector(Element::F32, 8);
            return Some(Self::Intrinsic(Call::of(Op::ReduceFAdd, ty.one(), unknowns(ty, 1))));
        }
        let ((op, variant), from) = (key.operation()?, key.ty()?);
        Some(key.result().map_or_else(
            || Self::example(op, variant, from),
            |to| Self::Cast { op, from, to, of_load: false },
        ))
    }

    /// The same for an operation on one type, which need not fit in a key.
    pub fn example(op: Op, variant: Variant, ty: Type) -> Self {
        let lane = ty.resized((LANE_BITS as u32 / ty.element.bits().max(8)).max(2));
        let (value, index) = (Operand::unknown(ty, 0), Some(1));
        match (op, op.family()) {
            (Op::Extract, _) => Self::Extract { vector: lane, index },
            (Op::Insert, _) => Self::Insert { vector: Operand::unknown(lane, 1), value, index },
            (Op::Select, _) => Self::Select { ty, by_vector: ty.is_vector() },
            (Op::Load, _) => Self::Load { ty, align: 1 },
            (Op::Store, _) => Self::Store { value, indexed: false },
            (_, Family::Compare) => Self::Compare { ty, predicate: Predicate::Direct, with_constant: false },
            (_, Family::Shuffle) => shuffle(op, variant, ty),
            (_, Family::Arithmetic) => operator(op, variant, ty),
            _ => Self::Intrinsic(Call {
                may_reassociate: true,
                ..Call::of(op, ty, arguments(op, variant, ty))
            }),
        }
    }
}

impl Call {
    fn of(op: Op, result: Type, args: Vec<Operand>) -> Self {
        Self { op: Some(op), ..Self::new(op.name(), vec![result], args) }
    }
}

fn unknowns(ty: Type, count: u64) -> Vec<Operand> {
    (0..count).map(|identity| Operand::unknown(ty, identity)).collect()
}

fn constant(ty: Type, number: i64) -> Operand {
    let (origin, shape, number) = (Origin::Constant, Shape::UNIFORM_CONSTANT, Some(number));
    Operand { origin, shape, number, ..Operand::unknown(ty, u64::MAX) }
}

fn shuffle(op: Op, variant: Variant, ty: Type) -> Query {
    let count = ty.count() as i32;
    let neighbour = |at: i32| (at ^ 1).min(count - 1);
    let pick: &dyn Fn(i32) -> i32 = match (op, variant) {
        (Op::Transpose, _) => &|at| (at & !1) + at % 2 * count,
        (Op::OneSource, Variant::InLane) => &neighbour,
        (_, Variant::InLane) => &|at| neighbour(at) + at % 2 * count,
        _ => return Query::ShuffleClass(op, ty),
    };
    Query::Shuffle {
        sources: [0, 1].map(|identity| Operand::unknown(ty, identity)),
        mask: (0..count).map(pick).collect(),
    }
}

fn operator(op: Op, variant: Variant, ty: Type) -> Query {
    let uniform = matches!(variant, Variant::ByUniform | Variant::ByUniformConstant);
    let constant = matches!(variant, Variant::ByConstant | Variant::ByUniformConstant);
    let significant_bits = if variant == Variant::OfU32 { 32 } else { ty.element.bits() };
    let shaped = |operand| Operand {
        shape: Shape { uniform, constant, power: Power::No },
        significant_bits,
        ..operand
    };
    Query::Arithmetic(op, unknowns(ty, if op == Op::FNeg { 1 } else { 2 }).into_iter().map(shaped).collect())
}

fn arguments(op: Op, variant: Variant, ty: Type) -> Vec<Operand> {
    use Op::*;
    let (value, mask) = (Operand::unknown(ty, 0), Operand::unknown(ty.of_ints(1), 1));
    let addresses = Operand::unknown(ty.of(Element::Pointer(64)), 2);
    match (op, variant) {
        (_, Variant::Rotate) => vec![value, value, Operand::unknown(ty, 1)],
        (_, Variant::RotateByConstant) => vec![value, value, constant(ty, 1)],
        (Abs | Ctlz | Cttz, _) => {
            vec![value, constant(Type::int(1), -i64::from(variant == Variant::NonZero))]
        }
        (Gather, _) => vec![addresses, mask, value],
        (Scatter, _) => vec![value, addresses, mask],
        (LRound | LlRound | FpToSiSat | FpToUiSat, _) => unknowns(ty.of(Element::F32), 1),
        (Fshl | Fshr | Fma | FMulAdd, _) => unknowns(ty, 3),
        (CopySign | Atan2 | Pow | Ldexp, _) => unknowns(ty, 2),
        _ if (SMax..=USubSat).contains(&op) || (MaxNum..=MinimumNum).contains(&op) => unknowns(ty, 2),
        _ => vec![value],
    }
}

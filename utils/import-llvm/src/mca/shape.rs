//! An opcode's operands and encoding, read from its descriptor.
//!
//! The layout of the target-specific flags is in `X86BaseInfo.h`, which LLVM does not install. The test
//! that compares every form's encoding with llvm-mca's fails if it moves.

use backlit_mca_format::{
    Detail, Encoding, Field, ModRm, Operand, OperandKind, RegisterKind, Scheme, Set, Trait,
};

use super::probe::{Opcode, Tables};

const IMMEDIATE: u8 = 1;
const REGISTER: u8 = 2;
const MEMORY: u8 = 3;
const PC_RELATIVE: u8 = 4;
const ROUNDING: u8 = 13;
const CONDITION: u8 = 14;

pub(super) struct Shape {
    pub(super) operands: Vec<Operand>,
    pub(super) encoding: Encoding,
    pub(super) traits: Set<Trait>,
}

#[derive(Clone, Copy)]
struct Bits(u64);

impl Bits {
    fn field(self, shift: u32, width: u32) -> u8 {
        (self.0 >> shift & ((1 << width) - 1)) as u8
    }

    fn has(self, shift: u32) -> bool {
        self.field(shift, 1) == 1
    }

    /// How the operands are laid out, which LLVM calls the form.
    fn layout(self) -> u8 {
        self.field(0, 7)
    }
}

/// The shape of an opcode, unless it is one that only the code generator uses.
pub(super) fn shape(opcode: &Opcode, tables: &Tables) -> Option<Shape> {
    let bits = Bits(opcode.bits);
    if bits.layout() == 0 {
        return None;
    }
    let encoding = encoding(bits);
    let mut operands = operands(opcode, tables)?;
    place_registers(&mut operands, bits, &encoding);
    place_numbers(&mut operands, &opcode.name, bits, &encoding);
    let traits = [
        (opcode.load, Trait::Load),
        (opcode.store, Trait::Store),
        (opcode.effects, Trait::SideEffects),
        (opcode.call, Trait::Call),
        (opcode.returns, Trait::Return),
        (opcode.branch, Trait::Branch),
    ];
    Some(Shape { operands, encoding, traits: those_that_hold(traits) })
}

/// The family of the registers in one of LLVM's classes.
pub(super) fn family(class: &str) -> Option<RegisterKind> {
    Some(match class.trim_end_matches('X') {
        "GR8" => RegisterKind::Gpr8,
        "GR16" => RegisterKind::Gpr16,
        "GR32" => RegisterKind::Gpr32,
        "GR64" => RegisterKind::Gpr64,
        "VR128" | "FR16" | "FR32" | "FR64" => RegisterKind::Xmm,
        "VR256" => RegisterKind::Ymm,
        "VR512" => RegisterKind::Zmm,
        "VR64" => RegisterKind::Mmx,
        "RST" => RegisterKind::X87,
        "SEGMENT_REG" => RegisterKind::Segment,
        "CONTROL_REG" => RegisterKind::Control,
        "DEBUG_REG" => RegisterKind::Debug,
        "TILE" => RegisterKind::Tile,
        "CCR" => RegisterKind::Flags,
        name if name.ends_with("PAIR") => RegisterKind::MaskPair,
        name if name.starts_with("VK") => RegisterKind::Mask,
        _ => return None,
    })
}

fn those_that_hold<T: backlit_mca_format::Word>(all: impl IntoIterator<Item = (bool, T)>) -> Set<T> {
    all.into_iter().filter_map(|(holds, value)| holds.then_some(value)).collect()
}

fn operands(opcode: &Opcode, tables: &Tables) -> Option<Vec<Operand>> {
    let class = |at: usize| {
        let class = opcode.operands.get(at).and_then(|info| usize::try_from(info.class).ok());
        class.map_or("", |class| &tables.classes[class])
    };
    let is_segment = |at: usize| class(at) == "SEGMENT_REG" && opcode.operands[at].kind != REGISTER;
    let (mut operands, mut at) = (Vec::new(), 0);
    while let Some(info) = opcode.operands.get(at) {
        let operand = match info.kind {
            // Results come first and take one place each, so the index holds for our operands too.
            _ if info.tied >= 0 => Operand { tied_to: info.tied as u8, ..Operand::of(OperandKind::Tied) },
            REGISTER if class(at).ends_with("WM") => Operand::of(OperandKind::WriteMask),
            REGISTER => Operand { family: Some(family(class(at))?), ..Operand::of(OperandKind::Register) },
            IMMEDIATE => Operand::of(OperandKind::Immediate),
            PC_RELATIVE => Operand::of(OperandKind::Target),
            ROUNDING => Operand::of(OperandKind::Rounding),
            CONDITION => Operand::of(OperandKind::Condition),
            _ if is_segment(at + 4) && class(at + 2).starts_with("VR") => {
                Operand { family: family(class(at + 2)), ..Operand::of(OperandKind::VectorMemory) }
            }
            _ if is_segment(at + 4) => Operand::of(OperandKind::Memory),
            MEMORY if is_segment(at + 1) && info.class < 0 => Operand::of(OperandKind::Offset),
            MEMORY if is_segment(at + 1) => Operand::of(OperandKind::StringSource),
            MEMORY => Operand::of(OperandKind::StringDestination),
            _ => return None,
        };
        at += operand.width();
        operands.push(operand);
    }
    Some(operands)
}

fn encoding(bits: Bits) -> Encoding {
    let (layout, map) = (bits.layout(), bits.field(13, 4));
    let details = [
        (bits.field(11, 2) == 1, Detail::Prefix66),
        (bits.field(11, 2) == 2 || bits.has(26), Detail::PrefixF3),
        (bits.field(11, 2) == 3, Detail::PrefixF2),
        (bits.has(17), Detail::Wide),
        (bits.has(40), Detail::Length256),
        (bits.has(43), Detail::Length512),
        (bits.field(7, 2) == 1, Detail::Operand16),
        (bits.field(9, 2) == 1, Detail::Address16),
        (bits.field(9, 2) == 2, Detail::Address32),
        (bits.field(9, 2) == 3, Detail::Address64),
        (bits.has(44), Detail::Broadcast),
        (bits.has(42), Detail::Zeroing),
        (bits.has(54), Detail::Upper),
        (bits.has(52), Detail::NoFlags),
        (bits.field(50, 2) == 1, Detail::Rex2),
        (matches!(layout, 22 | 23), Detail::Sib),
        (map == 7, Detail::OpcodeLast),
    ];
    Encoding {
        scheme: [Scheme::Legacy, Scheme::Vex, Scheme::Xop, Scheme::Evex][bits.field(29, 2) as usize],
        map: [0, 1, 2, 3, 8, 9, 10, 1, 4, 5, 6, 7][map as usize],
        opcode: bits.field(31, 8),
        modrm: match layout {
            ..=10 => ModRm::Absent,
            30 | 31 | 46 | 47 => ModRm::Digit(0),
            32..=39 | 48..=55 => ModRm::Digit(layout % 8),
            56..=63 => ModRm::Fixed(0xc0 | (layout % 8) << 3),
            64.. => ModRm::Fixed(0xc0 + (layout - 64)),
            _ => ModRm::Operands,
        },
        displacement_scale: 1 << bits.field(45, 3).saturating_sub(1),
        details: those_that_hold(details),
    }
}

fn place_registers(operands: &mut [Operand], bits: Bits, encoding: &Encoding) {
    use Field::{Is4, Opcode, Reg, Rm, Vvvv};
    let has_new_destination = encoding.map == 4 && encoding.details.has(Detail::Broadcast);
    let order: &[Field] = match bits.layout() {
        2 => &[Opcode],
        21 => &[Reg],
        18 | 19 | 23 | 24 | 40 if has_new_destination => &[Vvvv, Rm, Reg],
        18 | 19 | 23 | 24 | 40 => &[Rm, Vvvv, Reg],
        22 | 25 | 28 | 41 | 44 if has_new_destination => &[Vvvv, Reg, Rm],
        22 | 25 | 28 | 41 | 44 => &[Reg, Vvvv, Rm, Is4],
        20 | 26 | 42 => &[Reg, Rm, Vvvv],
        27 | 43 => &[Reg, Vvvv, Is4, Rm],
        30..=39 | 46..=55 => &[Vvvv, Rm],
        _ => &[],
    };
    let has_vvvv = bits.has(39) || matches!(bits.layout(), 20 | 26 | 42);
    let has_memory = operands.iter().any(|operand| operand.is_memory());
    let free = order.iter().filter(|&&field| (field != Vvvv || has_vvvv) && (field != Rm || !has_memory));
    for (operand, field) in
        operands.iter_mut().filter(|operand| operand.kind == OperandKind::Register).zip(free)
    {
        operand.field = Some(*field);
    }
}

fn place_numbers(operands: &mut [Operand], name: &str, bits: Bits, encoding: &Encoding) {
    use Field::{Bytes1, Bytes2, Bytes4, Bytes8, Is4};
    let size = bits.field(18, 4) as usize;
    let first = [Bytes1, Bytes1, Bytes1, Is4, Bytes2, Bytes2, Bytes4, Bytes4, Bytes4, Bytes8][size];
    let second = if bits.layout() == 8 { Bytes2 } else { Bytes1 };
    if bits.has(53) {
        operands[operands.len() - 2] = Operand::of(OperandKind::DefaultFlags);
    } else if let Some(condition) = operands.iter_mut().find(|operand| operand.kind == OperandKind::Condition)
    {
        condition.field = Some(Field::Opcode);
    }
    let is_number = |operand: &&mut Operand| {
        matches!(operand.kind, OperandKind::Immediate | OperandKind::Target | OperandKind::Offset)
    };
    for (operand, field) in operands.iter_mut().filter(is_number).zip([first, second]) {
        operand.field = Some(field);
        // Names such as ADD32ri8 are the only sign of a byte that is extended.
        let extends_to =
            |width: &str| name.contains(width) && name.contains("i8") && encoding.scheme != Scheme::Vex;
        operand.kind = match operand.kind {
            OperandKind::Immediate if field == Is4 => OperandKind::Unsigned4,
            OperandKind::Immediate if size == 8 => OperandKind::Signed32In64,
            OperandKind::Immediate if extends_to("16") => OperandKind::Signed8In16,
            OperandKind::Immediate if extends_to("32") => OperandKind::Signed8In32,
            OperandKind::Immediate if extends_to("64") => OperandKind::Signed8In64,
            kind => kind,
        };
    }
}

//! An instruction's bytes. What only the linker knows is left as zeros, and no branch is relaxed.

use backlit_mca_format::{Detail, Encoding, Field, ModRm, OperandKind, Register, RegisterKind, Scheme};

use super::instruction::{Address, Forced, Instruction, Mode, Number, Value};

const SEGMENT_PREFIXES: [u8; 6] = [0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65];

/// The operands, sorted into the fields of the encoding. Registers are their 5-bit numbers.
#[derive(Default)]
struct Fields<'a> {
    opcode: u8,
    reg: u8,
    /// The register in r/m or in the opcode.
    rm: u8,
    rm_is_vector: bool,
    vvvv: u8,
    mask: u8,
    address: Option<&'a Address>,
    /// An address that is not encoded in ModR/M, and matters only to the prefixes.
    other_address: Option<&'a Address>,
    rounding: Option<u8>,
    /// A conditional compare's default flags and condition.
    default_flags: Option<u8>,
    condition: u8,
    /// Whether a register such as `sil` is named, which only a REX prefix reaches.
    has_new_byte: bool,
    is4: Option<u8>,
    immediates: Vec<u8>,
}

impl Instruction {
    pub(crate) fn bytes(&self) -> Vec<u8> {
        let (encoding, fields, mut out) = (self.form.encoding, self.fields(), Vec::new());
        self.legacy_prefixes(&fields, &encoding, &mut out);
        match encoding.scheme {
            Scheme::Legacy => self.rex_and_escape(&fields, &encoding, &mut out),
            Scheme::Vex | Scheme::Xop => self.vex(&fields, &encoding, &mut out),
            Scheme::Evex => evex(&fields, &encoding, &mut out),
        }
        let is_opcode_last = encoding.details.has(Detail::OpcodeLast);
        out.push(if is_opcode_last { 0x0f } else { encoding.opcode + fields.opcode });
        match encoding.modrm {
            ModRm::Absent => {}
            ModRm::Fixed(byte) => out.push(byte),
            ModRm::Operands => self.modrm(fields.reg, &fields, &encoding, &mut out),
            ModRm::Digit(digit) => self.modrm(digit, &fields, &encoding, &mut out),
        }
        out.extend(fields.is4.iter().chain(&fields.immediates));
        out.extend(is_opcode_last.then_some(encoding.opcode));
        out
    }

    fn fields(&self) -> Fields<'_> {
        let mut fields = Fields::default();
        for (operand, value) in self.form.operands.iter().zip(&self.values) {
            let number = match value {
                Value::Register(register) => {
                    fields.place_register(*register, operand.kind, operand.field);
                    continue;
                }
                Value::Address(address) if operand.is_memory() => {
                    fields.address = Some(address);
                    continue;
                }
                Value::Address(address) => {
                    fields.other_address = Some(address);
                    &address.displacement
                }
                Value::Number(number) => number,
            };
            let known = if let Number::Known(known) = number { *known } else { 0 };
            let width = match (operand.kind, operand.field) {
                (_, Some(Field::Bytes1)) => 1,
                (_, Some(Field::Bytes2)) => 2,
                (_, Some(Field::Bytes4)) => 4,
                (_, Some(Field::Bytes8)) => 8,
                (kind, field) => {
                    fields.place_code(known as u8, kind, field);
                    continue;
                }
            };
            let stored = if operand.kind == OperandKind::Target { 0 } else { known };
            fields.immediates.extend(&stored.to_le_bytes()[..width]);
        }
        fields
    }

    fn legacy_prefixes(&self, fields: &Fields<'_>, encoding: &Encoding, out: &mut Vec<u8>) {
        let has = |detail| encoding.details.has(detail);
        let address = fields.address.or(fields.other_address);
        let segment = address
            .and_then(|address| address.segment)
            .map(|segment| SEGMENT_PREFIXES[usize::from(segment.number)]);
        let (narrow, narrow_detail) = match self.mode {
            Mode::Bits64 => (RegisterKind::Gpr32, Detail::Address32),
            Mode::Bits32 => (RegisterKind::Gpr16, Detail::Address16),
        };
        let is_narrow = has(narrow_detail)
            || address.is_some_and(|address| {
                [address.base, address.index].iter().flatten().any(|named| named.kind == narrow)
            });
        out.extend(segment.filter(|_| fields.address.is_some()));
        out.extend(self.prefixes.repeat.then_some(0xf3));
        out.extend(self.prefixes.repeat_unequal.then_some(0xf2));
        out.extend(is_narrow.then_some(0x67));
        // A string's source is in `ds` already.
        out.extend(segment.filter(|&prefix| {
            fields.address.is_none()
                && (prefix != 0x3e || address.is_some_and(|address| address.base.is_none()))
        }));
        if encoding.scheme == Scheme::Legacy {
            let prefixes = [
                (has(Detail::Operand16), 0x66),
                (self.prefixes.lock, 0xf0),
                (self.prefixes.no_track, 0x3e),
                (has(Detail::Prefix66), 0x66),
                (has(Detail::PrefixF3), 0xf3),
                (has(Detail::PrefixF2), 0xf2),
            ];
            out.extend(prefixes.into_iter().filter_map(|(is_needed, byte)| is_needed.then_some(byte)));
        }
    }

    fn rex_and_escape(&self, fields: &Fields<'_>, encoding: &Encoding, out: &mut Vec<u8>) {
        let (index, base) = fields.index_and_base();
        let bits = |shift: u8| (fields.reg >> shift & 1) << 2 | (index >> shift & 1) << 1 | base >> shift & 1;
        let rex = u8::from(encoding.details.has(Detail::Wide)) << 3 | bits(3);
        if bits(4) != 0 || encoding.details.has(Detail::Rex2) || self.prefixes.encoding == Some(Forced::Rex2)
        {
            return out.extend([0xd5, encoding.map << 7 | bits(4) << 4 | rex]);
        }
        let needs_rex = rex != 0 || fields.has_new_byte || self.prefixes.encoding == Some(Forced::Rex);
        if needs_rex && self.mode == Mode::Bits64 {
            out.push(0x40 | rex);
        }
        out.extend([&[][..], &[0x0f], &[0x0f, 0x38], &[0x0f, 0x3a]][usize::from(encoding.map)]);
    }

    fn vex(&self, fields: &Fields<'_>, encoding: &Encoding, out: &mut Vec<u8>) {
        let (index, base) = fields.index_and_base();
        let extensions = (fields.reg >> 3 & 1) << 2 | (index >> 3 & 1) << 1 | base >> 3 & 1;
        let is_wide = encoding.details.has(Detail::Wide);
        let last = (!fields.vvvv & 15) << 3
            | u8::from(encoding.details.has(Detail::Length256)) << 2
            | implied_prefix(encoding);
        if encoding.map == 1
            && !is_wide
            && extensions & 3 == 0
            && self.prefixes.encoding != Some(Forced::Vex3)
        {
            return out.extend([0xc5, (!extensions & 4) << 5 | last]);
        }
        let first = if encoding.scheme == Scheme::Xop { 0x8f } else { 0xc4 };
        out.extend([first, (!extensions & 7) << 5 | encoding.map, u8::from(is_wide) << 7 | last]);
    }

    fn modrm(&self, reg: u8, fields: &Fields<'_>, encoding: &Encoding, out: &mut Vec<u8>) {
        let byte = |high: u8, middle: u8, low: u8| high << 6 | (middle & 7) << 3 | low & 7;
        let Some(address) = fields.address else { return out.push(byte(3, reg, fields.rm)) };
        let known = match &address.displacement {
            Number::Known(known) => Some(i64::from(*known as i32)),
            // It only marks the call for the linker.
            Number::Symbolic(name) => name.ends_with("@tlscall").then_some(0),
        };
        let long = known.unwrap_or(0).to_le_bytes();
        let base = address.base.map(|base| base.number);
        let has_sib = address.index.is_some()
            || encoding.details.has(Detail::Sib)
            || base.map_or(self.mode == Mode::Bits64, |base| base & 7 == 4);
        let sib = |base: u8| {
            let index = address
                .index
                .filter(|index| index.number != Register::NO_INDEX)
                .map_or(4, |index| index.number);
            byte(address.scale.ilog2() as u8, index, base)
        };
        let Some(base) = base.filter(|&base| base != Register::INSTRUCTION_POINTER) else {
            out.push(byte(0, reg, if has_sib { 4 } else { 5 }));
            out.extend(has_sib.then(|| sib(5)));
            return out.extend(&long[..4]);
        };
        let rm_16 =
            address.modrm_16().filter(|_| address.base.is_some_and(|base| base.kind == RegisterKind::Gpr16));
        let needs_displacement =
            rm_16.map_or(base & 7 == 5, |rm| rm == 6) || self.prefixes.displacement.is_some();
        let scale = if encoding.scheme == Scheme::Evex { i64::from(encoding.displacement_scale) } else { 1 };
        let short = known
            .filter(|known| known % scale == 0 && self.prefixes.displacement != Some(4))
            .and_then(|known| i8::try_from(known / scale).ok());
        let (size, displacement) = match short {
            Some(0) if !needs_displacement => (0, Vec::new()),
            Some(short) => (1, vec![short as u8]),
            None => (2, long[..if rm_16.is_some() { 2 } else { 4 }].to_vec()),
        };
        out.push(byte(size, reg, rm_16.unwrap_or(if has_sib { 4 } else { base })));
        out.extend((has_sib && rm_16.is_none()).then(|| sib(base)));
        out.extend(displacement);
    }
}

impl Fields<'_> {
    fn place_register(&mut self, register: Register, kind: OperandKind, field: Option<Field>) {
        let number = register.number + if register.kind == RegisterKind::Gpr8High { 4 } else { 0 };
        self.has_new_byte |= register.kind == RegisterKind::Gpr8 && number >= 4;
        match field {
            Some(Field::Reg) => self.reg = number,
            Some(Field::Rm) => (self.rm, self.rm_is_vector) = (number, register.is_vector()),
            Some(Field::Vvvv) => self.vvvv = number,
            Some(Field::Opcode) => (self.rm, self.opcode) = (number, number & 7),
            Some(Field::Is4) => self.is4 = Some(number << 4),
            _ if kind == OperandKind::WriteMask => self.mask = number,
            _ => {}
        }
    }

    /// Places a number that has no bytes of its own.
    fn place_code(&mut self, code: u8, kind: OperandKind, field: Option<Field>) {
        match (kind, field) {
            (_, Some(Field::Is4)) => self.is4 = self.is4.map(|register| register | code),
            (_, Some(Field::Opcode)) => self.opcode = code,
            (OperandKind::Condition, _) => self.condition = code,
            (OperandKind::Rounding, _) => self.rounding = Some(code),
            (OperandKind::DefaultFlags, _) => self.default_flags = Some(code),
            _ => {}
        }
    }

    /// The registers that the X and B bits extend.
    fn index_and_base(&self) -> (u8, u8) {
        let number = |register: Option<Register>| {
            register.map(|register| register.number).filter(|&number| number < 32).unwrap_or(0)
        };
        self.address.map_or((0, self.rm), |address| (number(address.index), number(address.base)))
    }
}

fn implied_prefix(encoding: &Encoding) -> u8 {
    let prefixes = [Detail::Prefix66, Detail::PrefixF3, Detail::PrefixF2];
    (1..).zip(prefixes).find(|(_, prefix)| encoding.details.has(*prefix)).map_or(0, |(code, _)| code)
}

fn evex(fields: &Fields<'_>, encoding: &Encoding, out: &mut Vec<u8>) {
    let has = |detail| u8::from(encoding.details.has(detail));
    let (index, base) = fields.index_and_base();
    let has_vector_index = fields.address.and_then(|address| address.index).is_some_and(Register::is_vector);
    // The fifth bit of a vector register goes where no general register needs it.
    let (x3, b4) = if fields.rm_is_vector { (base >> 4, 0) } else { (index >> 3 & 1, base >> 4) };
    let (x4, v4) = if has_vector_index { (0, index >> 4) } else { (index >> 4, fields.vvvv >> 4) };
    let inverted = (fields.reg >> 3 & 1) << 3 | x3 << 2 | (base >> 3 & 1) << 1 | fields.reg >> 4;
    let vvvv = fields.default_flags.unwrap_or(!fields.vvvv & 15);
    let suppresses_exceptions = encoding.details.has(Detail::Broadcast) && fields.address.is_none();
    let vector_length = has(Detail::Length512) << 1 | has(Detail::Length256);
    let length = fields.rounding.unwrap_or(if suppresses_exceptions { 0 } else { vector_length });
    let low = match fields.default_flags {
        Some(_) => fields.condition,
        None => (v4 ^ 1) << 3 | has(Detail::NoFlags) << 2 | fields.mask,
    };
    out.extend([
        0x62,
        (!inverted & 15) << 4 | b4 << 3 | encoding.map,
        has(Detail::Wide) << 7 | vvvv << 3 | ((x4 | has(Detail::Upper)) ^ 1) << 2 | implied_prefix(encoding),
        has(Detail::Zeroing) << 7 | length << 5 | has(Detail::Broadcast) << 4 | low,
    ]);
}

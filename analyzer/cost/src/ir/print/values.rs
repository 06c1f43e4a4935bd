//! Prints values: names, constants and metadata.

use backlit_cost_format::Element;

use super::Line;
use crate::ir::lexer::quote;
use crate::ir::{Constant, ConstantId, Metadata, Type, TypeId, Value};

impl Line<'_, '_> {
    pub(super) fn value(&mut self, value: Value) {
        match value {
            Value::Local(local) => {
                // Metadata outside a function has no local values to name.
                let name = self.within.function.locals.get(local as usize).map_or("", |local| &local.name);
                self.out.push('%');
                self.push(name);
            }
            Value::Constant(constant) => self.constant(constant),
        }
    }

    fn constant(&mut self, id: ConstantId) {
        let (types, constants) = (&self.module.types, &self.module.constants);
        let ty = constants.type_of(id);
        match constants.get(id) {
            Constant::Int(number) if ty == TypeId::BOOL => {
                self.push(if *number == 0 { "false" } else { "true" })
            }
            Constant::Int(number) => match i64::try_from(*number) {
                Ok(small) => self.push(itoa::Buffer::new().format(small)),
                Err(_) => self.write(format_args!("{number}")),
            },
            Constant::Big(number) => self.write(format_args!("{number}")),
            Constant::Float(digits) => self.float(types.get(ty), *digits),
            Constant::Zero if ty == TypeId::TOKEN => self.push("none"),
            Constant::Zero if matches!(types.get(ty), Type::Pointer(_)) => self.push("null"),
            Constant::Zero => self.push("zeroinitializer"),
            Constant::Undef => self.push("undef"),
            Constant::Poison => self.push("poison"),
            Constant::Global(global) => self.out.extend(["@", &self.module.globals[*global].name]),
            Constant::Splat(element) if constants.get(*element).is_number() => {
                self.members("splat (", &[*element], ")")
            }
            Constant::Splat(element) => {
                self.members("<", &vec![*element; types.vector_length(ty).unwrap_or(1) as usize], ">")
            }
            Constant::Aggregate(members) => self.aggregate(ty, members),
            Constant::Expression { opcode, flags, range, source, operands } => {
                self.push(opcode);
                flags.print(self.out);
                self.out.extend([range, " ("]);
                if let Some(source) = source {
                    self.out.extend([types.text(*source), ", "]);
                }
                self.members("", operands, "");
                if operands.len() == 1 && source.is_none() {
                    self.ty(" to ", ty);
                }
                self.push(")");
            }
            Constant::Verbatim(text) => self.push(text),
            Constant::Metadata(metadata) => self.metadata(metadata),
        }
    }

    fn aggregate(&mut self, ty: TypeId, members: &[ConstantId]) {
        let (types, constants) = (&self.module.types, &self.module.constants);
        let byte = |member: &ConstantId| Some(constants.number(types, *member)? as u8);
        match types.body(ty) {
            Type::Vector { .. } => self.members("<", members, ">"),
            Type::Struct { packed: true, .. } => self.members("<{ ", members, " }>"),
            Type::Struct { .. } => self.members("{ ", members, " }"),
            _ => match members.iter().map(byte).collect::<Option<Vec<_>>>() {
                Some(bytes) if types.text(constants.type_of(members[0])) == "i8" => {
                    self.out.extend(["c", &quote(&bytes)])
                }
                _ => self.members("[", members, "]"),
            },
        }
    }

    fn members(&mut self, opening: &str, members: &[ConstantId], closing: &str) {
        for (at, member) in members.iter().enumerate() {
            self.ty(if at == 0 { opening } else { ", " }, self.module.constants.type_of(*member));
            self.push(" ");
            self.constant(*member);
        }
        self.push(closing);
    }

    fn float(&mut self, ty: &Type, digits: u128) {
        match ty {
            Type::Float(Element::F16) => self.write(format_args!("0xH{digits:04X}")),
            Type::Float(Element::Bf16) => self.write(format_args!("0xR{digits:04X}")),
            Type::Float(Element::F80) => self.write(format_args!("0xK{digits:020X}")),
            Type::Float(Element::F128) => self.write(format_args!("0xL{digits:032X}")),
            Type::Float(Element::PpcF128) => self.write(format_args!("0xM{digits:032X}")),
            _ => {
                // LLVM writes six significant digits and a zero, where they give the number back.
                let number = f64::from_bits(digits as u64);
                let short = format!("{number:.5e}");
                let parts = short.split_once('e').filter(|_| short.parse() == Ok(number));
                match parts.and_then(|(mantissa, exponent)| Some((mantissa, exponent.parse::<i32>().ok()?))) {
                    Some((mantissa, exponent)) => self.write(format_args!("{mantissa}0e{exponent:+03}")),
                    None => self.write(format_args!("0x{digits:X}")),
                }
            }
        }
    }

    fn metadata(&mut self, metadata: &Metadata) {
        match metadata {
            Metadata::Node(node) => self.node(*node),
            Metadata::Value(operand) => self.operands("", &[*operand]),
            Metadata::Text(text) => self.push(text),
        }
    }

    pub(super) fn node(&mut self, id: usize) {
        let node = &self.module.metadata.nodes[id];
        if !node.is_inline() {
            let number = self.within.node_number(id, self.instruction);
            return self.write(format_args!("!{number}"));
        }
        self.out.extend(["!", node.kind, "("]);
        // Such a node holds no other, so leaving those out also rules out a cycle.
        for (at, (_, field)) in node
            .fields
            .iter()
            .filter(|(_, field)| !matches!(field, Metadata::Node(_) | Metadata::Value(_)))
            .enumerate()
        {
            self.push(if at == 0 { "" } else { ", " });
            self.metadata(field);
        }
        self.push(")");
    }
}

//! Reads instructions, but for calls and those that touch memory.

use backlit_cost_format::{Family, Op};
use backlit_tool::did_you_mean;

use super::values::CASTS;
use super::{Parser, Result};
use crate::ir::lexer::Token;
use crate::ir::{Constant, ConstantId, Form, Instruction, Operand, Type, TypeId, Value};

/// An instruction's form, its result's type and its operands.
pub(super) type Parts<'a> = (Form<'a>, TypeId, Vec<Operand>);

/// In all the masks of a module. A short `zeroinitializer` can stand for a million.
const MOST_MASK_ELEMENTS: usize = 1 << 25;

/// For suggestions only.
const COMMON_OPCODES: &str = "ret br switch call invoke load store alloca getelementptr select phi icmp fcmp \
    extractelement insertelement shufflevector extractvalue insertvalue unreachable freeze";

impl<'a> Parser<'a> {
    pub(super) fn instruction(&mut self) -> Result<Instruction<'a>> {
        let tail = self.eat_word_if(|word| matches!(word, "tail" | "musttail" | "notail"));
        let span = self.span.clone();
        let opcode = self
            .eat_word_if(|word| tail.is_none() || word == "call")
            .ok_or_else(|| self.expected("an instruction"))?;
        let flags = self.flags();
        let parts = match opcode {
            "call" | "invoke" | "callbr" => Some(self.call(opcode, tail.unwrap_or_default())?),
            "alloca" => Some(self.alloca()?),
            "load" | "store" | "cmpxchg" | "atomicrmw" | "fence" => self.access(opcode)?,
            "getelementptr" => self.address()?,
            "extractelement" | "insertelement" | "shufflevector" => self.vector_instruction(opcode)?,
            "extractvalue" | "insertvalue" => self.field_instruction(opcode)?,
            "ret" | "br" | "switch" | "indirectbr" | "unreachable" | "phi" => {
                Some(self.control_flow(opcode)?)
            }
            "resume" | "landingpad" | "catchpad" | "cleanuppad" | "catchswitch" | "catchret"
            | "cleanupret" => Some(self.exception_handling(opcode)?),
            _ => self.computation(opcode, &span)?,
        };
        let (form, ty, operands) = parts.ok_or_else(|| {
            self.error_since(span.start, format_args!("these types do not suit '{opcode}'"))
        })?;
        Ok(Instruction {
            opcode,
            form,
            flags,
            ty,
            result: None,
            operands,
            attachments: Vec::new(),
            records: Vec::new(),
        })
    }

    pub(super) fn operands<const COUNT: usize>(&mut self) -> Result<[Operand; COUNT]> {
        let mut operands = [self.operand()?; COUNT];
        for operand in &mut operands[1..] {
            self.expect(b',')?;
            *operand = self.operand()?;
        }
        Ok(operands)
    }

    /// Two values after one type.
    fn pair(&mut self) -> Result<Vec<Operand>> {
        let left = self.operand()?;
        self.expect(b',')?;
        Ok(vec![left, self.value(left.ty)?])
    }

    pub(super) fn element_type(&self, ty: TypeId) -> &Type {
        self.module.types.get(self.module.types.scalar(ty))
    }

    /// `None` where the types are wrong, as in the other readers that return an option.
    fn computation(&mut self, opcode: &'a str, span: &std::ops::Range<usize>) -> Result<Option<Parts<'a>>> {
        if let Some(op) = Op::named(opcode).filter(|op| op.family() == Family::Arithmetic) {
            let operands = if op == Op::FNeg { vec![self.operand()?] } else { self.pair()? };
            let is_valid = match self.element_type(operands[0].ty) {
                Type::Int(_) => op.takes_floats() == Some(false),
                other => matches!(other, Type::Float(_)) && op.takes_floats() == Some(true),
            };
            return Ok(is_valid.then(|| (Form::Arithmetic(op), operands[0].ty, operands)));
        }
        Ok(match opcode {
            "icmp" | "fcmp" => self.comparison(opcode == "fcmp")?,
            "select" => {
                let [condition, a, b] = self.operands()?;
                let by_element = self.module.types.shaped_like(a.ty, TypeId::BOOL);
                let is_valid = a.ty == b.ty && [TypeId::BOOL, by_element].contains(&condition.ty);
                is_valid.then(|| (Form::Plain, a.ty, vec![condition, a, b]))
            }
            "freeze" => self.operand().map(|operand| Some((Form::Plain, operand.ty, vec![operand])))?,
            "va_arg" => {
                let list = self.operand()?;
                self.expect(b',')?;
                Some((Form::VariableArgument, self.ty()?, vec![list]))
            }
            _ if CASTS.split(' ').any(|cast| cast == opcode) => {
                let operand = self.operand()?;
                self.expect_word("to")?;
                let to = self.ty()?;
                self.is_valid_cast(opcode, operand.ty, to).then(|| (Form::Cast, to, vec![operand]))
            }
            _ => {
                let operators =
                    Op::ALL.iter().filter(|op| op.family() == Family::Arithmetic).map(|op| op.name());
                let hint =
                    did_you_mean(opcode, operators.chain(CASTS.split(' ')).chain(COMMON_OPCODES.split(' ')));
                return Err(self
                    .source
                    .error(span.clone(), format_args!("unknown instruction '{opcode}'{hint}")));
            }
        })
    }

    fn comparison(&mut self, of_floats: bool) -> Result<Option<Parts<'a>>> {
        let predicates = match of_floats {
            true => "oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true false",
            false => "eq ne sgt sge slt sle ugt uge ult ule",
        };
        let predicate = self.expect_any(predicates, "a predicate")?;
        let operands = self.pair()?;
        let is_valid = match self.element_type(operands[0].ty) {
            Type::Float(_) => of_floats,
            other => matches!(other, Type::Int(_) | Type::Pointer(_)) && !of_floats,
        };
        Ok(is_valid.then(|| {
            (Form::Compare(predicate), self.module.types.shaped_like(operands[0].ty, TypeId::BOOL), operands)
        }))
    }

    fn is_valid_cast(&self, opcode: &str, from: TypeId, to: TypeId) -> bool {
        let types = &self.module.types;
        let bits = |ty| self.module.layout.primitive_bits(types, ty);
        let keeps_length = types.vector_length(from) == types.vector_length(to);
        match (opcode, self.element_type(from), self.element_type(to)) {
            ("bitcast", Type::Pointer(a), Type::Pointer(b)) => a == b && bits(from) == bits(to),
            ("bitcast", Type::Pointer(_), _) | ("bitcast", _, Type::Pointer(_)) => false,
            ("bitcast", Type::Opaque(name), _) | ("bitcast", _, Type::Opaque(name)) => name == "x86_amx",
            ("bitcast", ..) => bits(from).is_some() && bits(from) == bits(to),
            _ if !keeps_length => false,
            ("trunc", Type::Int(_), Type::Int(_)) | ("fptrunc", Type::Float(_), Type::Float(_)) => {
                bits(from) > bits(to)
            }
            ("zext" | "sext", Type::Int(_), Type::Int(_)) | ("fpext", Type::Float(_), Type::Float(_)) => {
                bits(from) < bits(to)
            }
            ("fptoui" | "fptosi", Type::Float(_), Type::Int(_))
            | ("uitofp" | "sitofp", Type::Int(_), Type::Float(_))
            | ("ptrtoint" | "ptrtoaddr", Type::Pointer(_), Type::Int(_))
            | ("inttoptr", Type::Int(_), Type::Pointer(_)) => true,
            ("addrspacecast", Type::Pointer(a), Type::Pointer(b)) => a != b,
            _ => false,
        }
    }

    fn vector_instruction(&mut self, opcode: &str) -> Result<Option<Parts<'a>>> {
        let operands = if opcode == "extractelement" {
            self.operands::<2>()?.to_vec()
        } else {
            self.operands::<3>()?.to_vec()
        };
        let (vector, last) = (operands[0].ty, operands[operands.len() - 1]);
        let Type::Vector { length, element, .. } = *self.module.types.get(vector) else { return Ok(None) };
        let has_index = matches!(self.module.types.get(last.ty), Type::Int(_));
        Ok(match (opcode, last.value) {
            ("extractelement", _) => has_index.then_some((Form::Plain, element, operands)),
            ("insertelement", _) => {
                (has_index && operands[1].ty == element).then_some((Form::Plain, vector, operands))
            }
            (_, Value::Constant(mask))
                if operands[1].ty == vector && self.module.types.scalar(last.ty) == TypeId::I32 =>
            {
                let mask = self.mask(mask, 2 * length);
                self.mask_elements += mask.as_ref().map_or(0, Vec::len);
                if self.mask_elements > MOST_MASK_ELEMENTS {
                    let message =
                        format!("a module's shuffle masks have at most {MOST_MASK_ELEMENTS} elements in all");
                    return Err(self.error_since(self.previous_end - 1, message));
                }
                mask.map(|mask| {
                    (Form::Shuffle(mask), self.module.types.shaped_like(last.ty, element), operands)
                })
            }
            _ => None,
        })
    }

    fn mask(&self, mask: ConstantId, limit: u32) -> Option<Vec<i32>> {
        let constants = &self.module.constants;
        let length = self.module.types.vector_length(constants.type_of(mask))? as usize;
        let pick = |id: ConstantId| match constants.get(id) {
            Constant::Undef | Constant::Poison => Some(-1),
            _ => constants
                .number(&self.module.types, id)
                .filter(|pick| (0..limit.into()).contains(pick))
                .map(|pick| pick as i32),
        };
        match constants.get(mask) {
            Constant::Aggregate(picks) => picks.iter().map(|id| pick(*id)).collect(),
            _ => Some(vec![pick(mask)?; length]),
        }
    }

    fn field_instruction(&mut self, opcode: &str) -> Result<Option<Parts<'a>>> {
        let operands =
            if opcode == "extractvalue" { vec![self.operand()?] } else { self.operands::<2>()?.to_vec() };
        let mut indices = Vec::new();
        while self.eat_inner_comma() {
            indices.push(self.number::<u32>()?);
        }
        let field = indices
            .iter()
            .try_fold(operands[0].ty, |ty, index| self.module.types.member(ty, (*index).into()));
        let field = field
            .filter(|field| !indices.is_empty() && operands.get(1).is_none_or(|value| value.ty == *field));
        Ok(field.map(|field| {
            (Form::Field(indices), if operands.len() == 1 { field } else { operands[0].ty }, operands)
        }))
    }

    fn control_flow(&mut self, opcode: &str) -> Result<Parts<'a>> {
        let mut operands = Vec::new();
        let form = match opcode {
            "unreachable" => Form::Plain,
            "ret" => {
                let ty = self.ty()?;
                if ty != TypeId::VOID {
                    operands.push(self.value(ty)?);
                }
                Form::Plain
            }
            "br" => {
                operands = if self.token == Token::Word("label") {
                    vec![self.label()?]
                } else {
                    self.operands::<3>()?.to_vec()
                };
                Form::Plain
            }
            "switch" => {
                operands.extend(self.operands::<2>()?);
                self.expect(b'[')?;
                while !self.eat(b']') {
                    operands.extend(self.operands::<2>()?);
                }
                Form::Switch
            }
            "indirectbr" => {
                operands.push(self.operand()?);
                self.expect(b',')?;
                self.expect(b'[')?;
                operands.extend(self.list(b']', Self::label)?);
                Form::IndirectBranch
            }
            _ => return self.phi(),
        };
        Ok((form, TypeId::VOID, operands))
    }

    fn phi(&mut self) -> Result<Parts<'a>> {
        let (ty, mut operands) = (self.ty()?, Vec::new());
        while if operands.is_empty() { self.at(b'[') } else { self.eat_inner_comma() } {
            self.expect(b'[')?;
            operands.push(self.value(ty)?);
            self.expect(b',')?;
            operands.push(self.value(TypeId::LABEL)?);
            self.expect(b']')?;
        }
        Ok((Form::Phi, ty, operands))
    }

    fn exception_handling(&mut self, opcode: &str) -> Result<Parts<'a>> {
        if opcode == "resume" {
            return Ok((Form::Plain, TypeId::VOID, vec![self.operand()?]));
        }
        if opcode == "landingpad" {
            let (ty, cleanup, mut clauses) = (self.ty()?, self.eat_word("cleanup"), Vec::new());
            while self.eat_any("catch filter").is_some() {
                clauses.push(self.operand()?);
            }
            return Ok((Form::LandingPad { cleanup }, ty, clauses));
        }
        self.expect_word(if opcode.ends_with("ret") { "from" } else { "within" })?;
        let mut operands = vec![self.value(TypeId::TOKEN)?];
        if !opcode.ends_with("ret") {
            self.expect(b'[')?;
            operands.extend(self.list(b']', Self::operand)?);
        }
        if opcode.ends_with("pad") {
            return Ok((Form::Pad, TypeId::TOKEN, operands));
        }
        let handlers = operands.len() - 1;
        self.expect_word(if opcode == "catchret" { "to" } else { "unwind" })?;
        match self.eat_word("to") {
            true => self.expect_word("caller")?,
            false => operands.push(self.label()?),
        }
        Ok(match opcode {
            "catchswitch" => (Form::CatchSwitch { handlers }, TypeId::TOKEN, operands),
            _ => (Form::PadReturn, TypeId::VOID, operands),
        })
    }
}

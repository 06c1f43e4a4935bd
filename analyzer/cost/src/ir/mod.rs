//! LLVM IR in its text form: read as opt reads it, and printed as opt prints it.
//!
//! A name is kept as it is printed, without its sigil, so each value has one spelling.

mod attributes;
mod constants;
mod floats;
mod fold;
mod layout;
mod lexer;
mod metadata;
mod parse;
mod print;
mod types;
mod vocabulary;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use backlit_cost_format::Op;

pub(crate) use attributes::{Attribute, AttributeSet, SetId};
pub(crate) use constants::{Constant, ConstantId, Constants};
pub(crate) use layout::Layout;
use lexer::unquote;
pub(crate) use metadata::{Attachment, Metadata, MetadataGraph};
pub(crate) use parse::{Triple, parse};
pub(crate) use print::Printer;
pub(crate) use types::{Type, TypeId, Types};

/// How deep types, constants and metadata may nest. It keeps the stack small.
const MOST_NESTING: u32 = 200;

pub(crate) type Name<'a> = Cow<'a, str>;

/// Whether a name is just the number of something that has none.
fn is_number(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_digit())
}

pub(crate) struct Module<'a> {
    /// The triple in force, with its place if the file gives it.
    pub(crate) triple: Option<(String, Option<Range<usize>>)>,
    pub(crate) layout: Layout,
    pub(crate) types: Types,
    pub(crate) constants: Constants,
    pub(crate) metadata: MetadataGraph<'a>,
    pub(crate) globals: Vec<Global<'a>>,
    /// Declarations too, in the order of the file.
    pub(crate) functions: Vec<Function<'a>>,
    /// Many functions and calls share one.
    attribute_sets: Vec<AttributeSet>,
    /// The first call of each `llvm.x86` intrinsic that opt would rewrite and we do not, up to a limit.
    pub(crate) outdated_calls: BTreeMap<Name<'a>, Range<usize>>,
}

impl<'a> Module<'a> {
    pub(crate) fn attributes(&self, set: SetId) -> &AttributeSet {
        &self.attribute_sets[set.0]
    }

    /// The functions that have a body.
    pub(crate) fn definitions(&self) -> impl Iterator<Item = &Function<'a>> {
        self.functions.iter().filter(|function| !function.instructions.is_empty())
    }

    /// The constant that a value is.
    pub(crate) fn constant(&self, value: Value) -> Option<&Constant> {
        if let Value::Constant(id) = value { Some(self.constants.get(id)) } else { None }
    }

    /// The global that a value is.
    pub(crate) fn global(&self, value: Value) -> Option<&Global<'a>> {
        if let Constant::Global(global) = self.constant(value)? { Some(&self.globals[*global]) } else { None }
    }

    /// A pointer from before the instructions that leave its address as it is.
    pub(crate) fn without_casts(&self, function: &Function<'_>, pointer: Operand) -> Operand {
        let source = |pointer: &Operand| {
            let Instruction { opcode, operands, .. } = function.definition(pointer.value)?;
            let is_cast = matches!(*opcode, "bitcast" | "addrspacecast" | "getelementptr");
            (is_cast && operands[1..].iter().all(|index| self.number(*index) == Some(0))).then(|| operands[0])
        };
        // LLVM's walk has no bound, but unreachable code may form a cycle, and real chains are short.
        std::iter::successors(Some(pointer), source).take(64).last().unwrap_or(pointer)
    }

    /// The metadata that an argument is.
    pub(crate) fn metadata_in(&self, operand: &Operand) -> Option<&Metadata> {
        if let Constant::Metadata(metadata) = self.constant(operand.value)? { Some(metadata) } else { None }
    }

    /// The number in a constant integer or in a splat of one.
    pub(crate) fn number(&self, operand: Operand) -> Option<i128> {
        let Value::Constant(constant) = operand.value else { return None };
        self.constants.number(&self.types, constant)
    }
}

/// A variable, a function or an alias.
#[derive(Default)]
pub(crate) struct Global<'a> {
    pub(crate) name: Name<'a>,
    /// The words before its type: linkage, visibility and the like.
    pub(crate) qualifiers: Vec<&'a str>,
    pub(crate) has_body: bool,
    /// A function's type.
    pub(crate) signature: Option<TypeId>,
    /// For an intrinsic that LLVM knows, its name between `llvm.` and the type suffixes.
    pub(crate) intrinsic: Option<&'static str>,
}

impl Global<'_> {
    /// Its name without quotes or escapes. A numbered global has none.
    pub(crate) fn plain_name(&self) -> String {
        String::from_utf8_lossy(&unquote(if is_number(&self.name) { b"" } else { self.name.as_bytes() }))
            .into_owned()
    }

    pub(crate) fn is(&self, qualifiers: &[&str]) -> bool {
        self.qualifiers.iter().any(|qualifier| qualifiers.contains(qualifier))
    }
}

#[derive(Default)]
pub(crate) struct Function<'a> {
    pub(crate) global: usize,
    pub(crate) attributes: SetId,
    pub(crate) attachments: Vec<Attachment>,
    pub(crate) locals: Vec<Local<'a>>,
    pub(crate) instructions: Vec<Instruction<'a>>,
    /// The number of instructions in the first block.
    pub(crate) entry_length: usize,
}

impl<'a> Function<'a> {
    /// The instruction that gives a value.
    pub(crate) fn definition(&self, value: Value) -> Option<&Instruction<'a>> {
        match value {
            Value::Local(local) => self.instructions.get(self.locals[local as usize].instruction?),
            Value::Constant(_) => None,
        }
    }
}

/// An argument, a block or an instruction's result.
pub(crate) struct Local<'a> {
    pub(crate) name: Name<'a>,
    pub(crate) ty: TypeId,
    /// The index of the instruction that gives it, or of a block's first.
    pub(crate) instruction: Option<usize>,
    pub(crate) uses: u32,
    /// The index of the last instruction that uses it.
    pub(crate) last_user: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    Local(u32),
    Constant(ConstantId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Operand {
    pub(crate) ty: TypeId,
    pub(crate) value: Value,
}

pub(crate) struct Instruction<'a> {
    pub(crate) opcode: &'a str,
    pub(crate) form: Form<'a>,
    pub(crate) flags: Flags,
    pub(crate) ty: TypeId,
    pub(crate) result: Option<u32>,
    /// For a call, the arguments.
    pub(crate) operands: Vec<Operand>,
    pub(crate) attachments: Vec<Attachment>,
    /// What the debug records before it refer to.
    pub(crate) records: Vec<Metadata>,
}

/// The syntax of an instruction, with what it holds besides its operands.
pub(crate) enum Form<'a> {
    /// Typed operands between commas, and nothing else.
    Plain,
    Arithmetic(Op),
    Cast,
    Compare(&'a str),
    Shuffle(Vec<i32>),
    Alloca {
        allocated: TypeId,
        align: u64,
    },
    /// `load`, `store`, `cmpxchg`, `atomicrmw` with its operation, and `fence`.
    Access {
        operation: &'a str,
        ordering: String,
        align: u64,
    },
    Address(TypeId),
    /// `extractvalue` and `insertvalue`.
    Field(Vec<u32>),
    Phi,
    Switch,
    IndirectBranch,
    VariableArgument,
    Call(Box<Call<'a>>),
    LandingPad {
        cleanup: bool,
    },
    /// `catchpad` and `cleanuppad`.
    Pad,
    CatchSwitch {
        handlers: usize,
    },
    /// `catchret` and `cleanupret`.
    PadReturn,
}

/// `call`, `invoke` or `callbr`.
pub(crate) struct Call<'a> {
    pub(crate) tail: &'a str,
    pub(crate) convention: Name<'a>,
    pub(crate) signature: TypeId,
    pub(crate) callee: Operand,
    pub(crate) result_attributes: Vec<Attribute>,
    pub(crate) argument_attributes: Vec<Vec<Attribute>>,
    pub(crate) attributes: SetId,
    pub(crate) bundles: Vec<(String, Vec<Operand>)>,
    pub(crate) successors: Vec<Operand>,
    /// Whether the file has it in an older form, which opt replaces with a new instruction.
    is_upgraded: bool,
}

/// The keywords that follow an opcode.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Flags(u32);

impl Flags {
    /// In the order that they print in.
    const NAMES: [&'static str; 20] = [
        "reassoc",
        "nnan",
        "ninf",
        "nsz",
        "arcp",
        "contract",
        "afn",
        "inalloca",
        "swifterror",
        "atomic",
        "weak",
        "volatile",
        "inbounds",
        "nusw",
        "nuw",
        "nsw",
        "exact",
        "disjoint",
        "nneg",
        "samesign",
    ];
    const FAST: u32 = 0x7f;

    fn named(word: &str) -> Option<Self> {
        let bit = Self::NAMES.iter().position(|name| *name == word).map(|at| 1 << at);
        bit.or((word == "fast").then_some(Self::FAST)).map(Self)
    }

    pub(crate) fn has(self, word: &str) -> bool {
        self.0 != 0 && Self::named(word).is_some_and(|flag| self.0 & flag.0 == flag.0)
    }

    /// Appends each flag after a space.
    fn print(self, out: &mut String) {
        let is_fast = self.0 & Self::FAST == Self::FAST;
        let mut rest = if is_fast { self.0 & !Self::FAST } else { self.0 };
        out.push_str(if is_fast { " fast" } else { "" });
        while rest != 0 {
            let name = Self::NAMES[rest.trailing_zeros() as usize];
            if name != "nusw" || !self.has("inbounds") {
                out.extend([" ", name]);
            }
            rest &= rest - 1;
        }
    }
}

//! From an instruction as it is written to what the assembler emits: other names, implied suffixes and
//! operands, and the swaps that shorten an encoding.

use backlit_mca_format::{Detail, Register, RegisterKind, Scheme, Syntax, Trait};
use backlit_tool::did_you_mean;

use super::instruction::{Forced, Instruction, Mode, Number, Value};
use super::matcher::Matcher;
use super::syntax::{Argument, Written};
use super::{Mistake, Result, conditions};
use crate::tables;

/// Other names for mnemonics. One is tried only where the mnemonic as written does not fit.
const SYNONYMS: [(&str, &str); 50] = [
    ("sal", "shl"),
    ("salb", "shlb"),
    ("salw", "shlw"),
    ("sall", "shll"),
    ("salq", "shlq"),
    ("repe", "rep"),
    ("repz", "rep"),
    ("repnz", "repne"),
    ("loopz", "loope"),
    ("loopnz", "loopne"),
    ("mov", "movabs"),
    ("movq", "movabsq"),
    ("movd", "movq"),
    ("vmovd", "vmovq"),
    ("movq", "movd"),
    ("movsx", "movsxd"),
    ("ud2a", "ud2"),
    ("ud2b", "ud1"),
    ("xlat", "xlatb"),
    ("fwait", "wait"),
    ("retn", "ret"),
    ("data32", "data16"),
    ("smov", "movs"),
    ("ssto", "stos"),
    ("slod", "lods"),
    ("fcomip", "fcompi"),
    ("fucomip", "fucompi"),
    ("fildq", "fildll"),
    ("fistpq", "fistpll"),
    ("fisttpq", "fisttpll"),
    ("fcmovz", "fcmove"),
    ("fcmovnz", "fcmovne"),
    ("fcmova", "fcmovnbe"),
    ("fcmovae", "fcmovnb"),
    ("fcmovna", "fcmovbe"),
    ("fcmovnae", "fcmovb"),
    ("fadd", "faddp"),
    ("fmul", "fmulp"),
    ("fsub", "fsubp"),
    ("fsubr", "fsubrp"),
    ("fdiv", "fdivp"),
    ("fdivr", "fdivrp"),
    ("jmp", "ljmp"),
    ("jmpl", "ljmpl"),
    ("call", "lcall"),
    ("calll", "lcalll"),
    ("xstorerng", "xstore"),
    ("pushf", "pushfq"),
    ("popf", "popfq"),
    ("iret", "iretd"),
];
/// x87 mnemonics that stand for `wait` and then their twin with `fn`.
const WAITING: [&str; 8] = ["finit", "fclex", "fsave", "fstenv", "fstcw", "fstcww", "fstsw", "fstsww"];

/// Without a size, these take that of the stack.
const STACK_SIZED: [&str; 14] = [
    "call", "jmp", "ret", "retn", "push", "pop", "pushf", "popf", "pusha", "popa", "lgdt", "lidt", "sgdt",
    "sidt",
];
/// Without a size, these take 32 bits.
const LONG_SIZED: [&str; 17] = [
    "iret",
    "lret",
    "lcall",
    "ljmp",
    "sysret",
    "sysexit",
    "bt",
    "btc",
    "btr",
    "bts",
    "cvtsi2ss",
    "cvtsi2sd",
    "vcvtsi2ss",
    "vcvtsi2sd",
    "vcvtsi2sh",
    "vcvtusi2ss",
    "vcvtusi2sd",
];
const CARRYLESS_HALVES: [(&str, i64); 4] = [("lqlqdq", 0), ("hqlqdq", 1), ("lqhqdq", 16), ("hqhqdq", 17)];
const ST: Argument = Argument::Register(Register::new(RegisterKind::X87, 0));
const ST1: Argument = Argument::Register(Register::new(RegisterKind::X87, 1));

/// The instruction, after the `wait` that its mnemonic may imply.
pub(super) fn assemble(
    written: Written,
    syntax: Syntax,
    mode: Mode,
) -> Result<(Option<Instruction>, Instruction)> {
    let matcher = Matcher { syntax, mode, prefixes: written.prefixes };
    let waits = WAITING.contains(&&*written.mnemonic);
    let mnemonic = if waits { format!("fn{}", &written.mnemonic[1..]) } else { written.mnemonic.clone() };
    let mut found = matcher.respelt(&mnemonic, written.arguments.clone());
    if found.len() > 1 {
        let stack_size = if mode == Mode::Bits64 { 8 } else { 4 };
        let is_default = |candidate: &Instruction| match &*mnemonic {
            name if STACK_SIZED.contains(&name) => operand_size(candidate, syntax) == stack_size,
            name if LONG_SIZED.contains(&name) => operand_size(candidate, syntax) == 4,
            _ => false,
        };
        found.retain(is_default);
        if found.is_empty() {
            let remedy =
                if syntax == Syntax::Att { "a suffix to the mnemonic" } else { "a size such as 'dword ptr'" };
            return Err(Mistake::new(
                written.mnemonic_span,
                format!("the size of '{mnemonic}' is ambiguous: add {remedy}"),
            ));
        }
    }
    let Some(mut instruction) = found.into_iter().next() else {
        return Err(matcher.explain(&mnemonic, &written));
    };
    if let Some(high) = unencodable_high_byte(&instruction) {
        let message = format!("can't encode '{high}' in an instruction requiring a REX prefix");
        return Err(Mistake::new(written.arguments_span, message));
    }
    shorten_shift(&mut instruction);
    shorten_vex(&mut instruction);
    Ok((waits.then(|| matcher.exact("wait", &[]).pop()).flatten(), instruction))
}

impl Matcher {
    /// Tries the spellings of the arguments in turn.
    fn respelt(&self, mnemonic: &str, mut arguments: Vec<Argument>) -> Vec<Instruction> {
        // The rules below are written for AT&T's order, sources first.
        let flip = |mut arguments: Vec<Argument>| {
            if self.syntax == Syntax::Intel {
                arguments.reverse();
            }
            arguments
        };
        arguments = flip(arguments);
        let attempt =
            |mnemonic: &str, arguments: &[Argument]| self.renamed(mnemonic, &flip(arguments.to_vec()));
        if let Some((mnemonic, arguments)) = preferred(mnemonic, &arguments, self.mode) {
            let found = attempt(mnemonic, &arguments);
            if !found.is_empty() {
                return found;
            }
        }
        let found = attempt(mnemonic, &arguments);
        if !found.is_empty() {
            return found;
        }
        let Some((mnemonic, completed)) = completed(mnemonic, &arguments) else {
            return self.with_implied_registers(mnemonic, &arguments);
        };
        attempt(&mnemonic, &completed)
    }

    /// Tries the spellings of the mnemonic in turn.
    fn renamed(&self, mnemonic: &str, arguments: &[Argument]) -> Vec<Instruction> {
        let synonyms = SYNONYMS.iter().filter(|(name, _)| *name == mnemonic).map(|(_, synonym)| *synonym);
        let names = std::iter::once(mnemonic).chain(synonyms);
        let ways = [Self::sized, Self::without_suffix, Self::in_other_syntax];
        let mut attempts =
            ways.iter().flat_map(|way| names.clone().map(move |name| way(self, name, arguments)));
        attempts.find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// The mnemonic as it is, or else with each suffix that fits.
    fn sized(&self, mnemonic: &str, arguments: &[Argument]) -> Vec<Instruction> {
        let found = self.exact(mnemonic, arguments);
        let suffixes = match (self.syntax, mnemonic) {
            _ if !found.is_empty() => return found,
            (Syntax::Att, _) if mnemonic.starts_with('f') => "slt",
            (Syntax::Att, _) => "bwlq",
            (Syntax::Intel, "movs" | "cmps" | "stos" | "lods" | "scas" | "ins" | "outs") => "bwdq",
            (Syntax::Intel, _) => "",
        };
        suffixes.chars().flat_map(|suffix| self.exact(&format!("{mnemonic}{suffix}"), arguments)).collect()
    }

    /// A suffix that is not printed, as in `cvtsi2sdl %eax, %xmm0`, may be written if no operand gainsays it.
    fn without_suffix(&self, mnemonic: &str, arguments: &[Argument]) -> Vec<Instruction> {
        use RegisterKind::*;
        let suffixes =
            [('b', Gpr8), ('w', Gpr16), ('l', Gpr32), ('q', Gpr64), ('x', Xmm), ('y', Ymm), ('z', Zmm)];
        let stem_and_family = |&(suffix, family)| Some((mnemonic.strip_suffix(suffix)?, family));
        let Some((stem, family)) =
            suffixes.iter().find_map(stem_and_family).filter(|_| self.syntax == Syntax::Att)
        else {
            return Vec::new();
        };
        let families = arguments.iter().filter_map(|argument| match argument {
            Argument::Register(register) => {
                Some(if register.kind == Gpr8High { Gpr8 } else { register.kind })
            }
            _ => None,
        });
        let is_broadcast = arguments.iter().any(|argument| matches!(argument, Argument::Broadcast(_)));
        let agrees = families.clone().any(|named| named == family)
            || if family <= Gpr64 { families.count() == 0 } else { is_broadcast };
        if agrees { self.exact(stem, arguments) } else { Vec::new() }
    }

    /// Both syntaxes take many of the other's mnemonics, such as `cqo`, `cltq` and `movzx`.
    fn in_other_syntax(&self, mnemonic: &str, arguments: &[Argument]) -> Vec<Instruction> {
        let is_shared = arguments.is_empty() || mnemonic.starts_with("mov") && self.syntax == Syntax::Att;
        // `movs` would find the string move, which needs no operands in either order.
        if !is_shared || mnemonic == "mov" {
            return Vec::new();
        }
        let syntax = if self.syntax == Syntax::Att { Syntax::Intel } else { Syntax::Att };
        Self { syntax, ..*self }.exact(mnemonic, &arguments.iter().rev().cloned().collect::<Vec<_>>())
    }

    /// `monitor %rax, %rcx, %rdx` names the registers that the instruction always uses.
    fn with_implied_registers(&self, mnemonic: &str, arguments: &[Argument]) -> Vec<Instruction> {
        let mut found = self.exact(mnemonic, &[]);
        found.retain(|Instruction { form, .. }| {
            let is_implied = |named: &Register| form.reads.iter().any(|read| read.is_general() && read.number == named.number);
            form.encoding.map == 1
                && arguments.iter().all(|argument| matches!(argument, Argument::Register(named) if named.is_general() && is_implied(named)))
        });
        found
    }

    fn explain(&self, mnemonic: &str, written: &Written) -> Mistake {
        let (mode, bits) = if self.mode == Mode::Bits64 { (Mode::Bits32, 64) } else { (Mode::Bits64, 32) };
        if !(Self { mode, ..*self }).respelt(mnemonic, written.arguments.clone()).is_empty() {
            return Mistake::new(
                written.mnemonic_span.clone(),
                format!("this instruction does not exist in {bits}-bit mode"),
            );
        }
        let is_known =
            ["", "b", "w", "l", "q", "s"].iter().any(|suffix| self.knows(&format!("{mnemonic}{suffix}")))
                || SYNONYMS.iter().any(|(name, _)| *name == mnemonic)
                || conditions::split_comparison(mnemonic).is_some();
        if is_known {
            return Mistake::new(
                written.arguments_span.clone(),
                format!("invalid operands for '{mnemonic}'"),
            );
        }
        let hint = did_you_mean(mnemonic, tables::mnemonics(self.syntax).map(|key| key.replace('?', "ne")));
        Mistake::new(
            written.mnemonic_span.clone(),
            format!("invalid instruction mnemonic '{mnemonic}'{hint}"),
        )
    }
}

fn immediate(number: i64) -> Argument {
    Argument::Immediate(Number::Known(number))
}

/// Whether a mnemonic is `stem`, with or without a size suffix.
fn is(mnemonic: &str, stem: &str) -> bool {
    matches!(mnemonic.strip_prefix(stem), Some("" | "b" | "w" | "l" | "q"))
}

/// A shorter instruction that the assembler emits in place of the one that is written.
fn preferred<'a>(mnemonic: &'a str, arguments: &[Argument], mode: Mode) -> Option<(&'a str, Vec<Argument>)> {
    let is_accumulator = |register: &Register| {
        register.number == 0 && (RegisterKind::Gpr16..=RegisterKind::Gpr64).contains(&register.kind)
    };
    match arguments {
        [Argument::Immediate(Number::Known(3))] if mnemonic == "int" => Some(("int3", Vec::new())),
        [Argument::Register(first), Argument::Register(second)]
            if is(mnemonic, "xchg") && is_accumulator(first) =>
        {
            let is_nop = first == second && first.kind == RegisterKind::Gpr64 && mode == Mode::Bits64;
            Some(if is_nop {
                ("nop", Vec::new())
            } else {
                (mnemonic, vec![arguments[1].clone(), arguments[0].clone()])
            })
        }
        _ => None,
    }
}

/// The full spelling of an instruction that is written in short, or with its operands the other way round.
fn completed(mnemonic: &str, arguments: &[Argument]) -> Option<(String, Vec<Argument>)> {
    let with_immediate = |number| [&[immediate(number)], arguments].concat();
    if let Some((stem, comparison)) = conditions::split_comparison(mnemonic) {
        return Some((stem, with_immediate(comparison.into())));
    }
    if let Some((stem, halves)) =
        CARRYLESS_HALVES.iter().find_map(|(name, halves)| Some((mnemonic.strip_suffix(name)?, halves)))
    {
        return Some((format!("{stem}qdq"), with_immediate(*halves)));
    }
    let is_accumulator = |argument: &Argument| matches!(argument, Argument::Register(named) if named.is_general() && named.number == 0);
    let arguments = match arguments {
        [] if matches!(mnemonic, "aad" | "aam") => vec![immediate(10)],
        [] | [Argument::Register(_)] if is(mnemonic, "fnstsw") && arguments.iter().all(is_accumulator) => {
            vec![Argument::Register(Register::new(RegisterKind::Gpr16, 0))]
        }
        [] if ["fadd", "fmul", "fsub", "fdiv"].iter().any(|stem| mnemonic.starts_with(stem)) => {
            return Some((format!("{}p", mnemonic.trim_end_matches('p')), vec![ST1]));
        }
        [] if ["fxch", "fcom", "fucom"].iter().any(|stem| mnemonic.starts_with(stem)) => vec![ST1],
        [other @ Argument::Register(_), ST] if mnemonic.starts_with('f') => vec![other.clone()],
        [Argument::Memory(_)] if is(mnemonic, "xlat") => Vec::new(),
        [register @ Argument::Register(_)] if is(mnemonic, "clr") => {
            return Some((mnemonic.replace("clr", "xor"), vec![register.clone(), register.clone()]));
        }
        [factor @ Argument::Immediate(_), register] if is(mnemonic, "imul") => {
            vec![factor.clone(), register.clone(), register.clone()]
        }
        [divisor, last] if (is(mnemonic, "div") || is(mnemonic, "idiv")) && is_accumulator(last) => {
            vec![divisor.clone()]
        }
        [first, second] if is(mnemonic, "test") || is(mnemonic, "xchg") => {
            vec![second.clone(), first.clone()]
        }
        [flags @ Argument::DefaultFlags(_), first, second] if mnemonic.starts_with("ctest") => {
            vec![flags.clone(), second.clone(), first.clone()]
        }
        _ => return None,
    };
    Some((mnemonic.to_owned(), arguments))
}

/// In bytes, for choosing among forms that differ only in it.
fn operand_size(instruction: &Instruction, syntax: Syntax) -> u8 {
    let form = instruction.form;
    let suffix = form.templates[0].split('\t').next().and_then(|mnemonic| mnemonic.bytes().last());
    match (syntax, suffix) {
        (Syntax::Intel, _) => form.memory_size,
        (_, Some(b'q')) => 8,
        (_, Some(b'l')) => 4,
        _ => 2,
    }
}

fn unencodable_high_byte(instruction: &Instruction) -> Option<Register> {
    let registers = || instruction.values.iter().flat_map(Value::registers);
    let needs_rex = |register: Register| {
        (8..32).contains(&register.number) || register.kind == RegisterKind::Gpr8 && register.number >= 4
    };
    let encoding = instruction.form.encoding;
    let high = registers().find(|register| register.kind == RegisterKind::Gpr8High)?;
    (encoding.scheme != Scheme::Legacy || encoding.details.has(Detail::Wide) || registers().any(needs_rex))
        .then_some(high)
}

/// A shift or a rotation by one has a form without the immediate: `SHL32ri` becomes `SHL32r1`.
fn shorten_shift(instruction: &mut Instruction) {
    let Instruction { form, values, .. } = instruction;
    if matches!(form.encoding.opcode, 0xc0 | 0xc1)
        && values.last() == Some(&Value::Number(Number::Known(1)))
        && let Some(by_one) =
            tables::form_named(&form.name.replace('i', "1")).filter(|twin| twin.id != form.id)
    {
        *form = by_one;
        values.pop();
    }
}

/// The two-byte VEX prefix cannot extend the register in the r/m field, so that one moves to another field.
fn shorten_vex(instruction: &mut Instruction) {
    let Instruction { form, values, prefixes, .. } = instruction;
    let is_extended =
        |at: usize| values.get(at).and_then(Value::register).is_some_and(|register| register.number >= 8);
    if form.encoding.scheme != Scheme::Vex || prefixes.encoding == Some(Forced::Vex3) {
        return;
    }
    // Equality and order do not care which side is which.
    let is_symmetric_comparison = matches!(values[..], [_, _, Value::Register(_), Value::Number(Number::Known(code))]
        if form.name.starts_with("VCMPP") && matches!(code & 7, 0 | 3 | 4 | 7));
    if let Some(twin) = form.shorter.filter(|_| !is_extended(0) && is_extended(values.len() - 1)) {
        *form = tables::form(twin);
    } else if (form.traits.has(Trait::Commutes) || is_symmetric_comparison)
        && !is_extended(1)
        && is_extended(2)
    {
        values.swap(1, 2);
    }
}

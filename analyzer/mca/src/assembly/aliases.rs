//! From an instruction as it is written to what the assembler emits, by trying its other spellings in turn.

use std::borrow::Cow;

use backlit_mca_format::{Detail, Register, RegisterKind, Scheme, Syntax};
use backlit_tool::did_you_mean;

use super::instruction::{Instruction, Mode, Value};
use super::matcher::Matcher;
use super::spellings::{completed, preferred, synonyms, takes_unprinted_suffix};
use super::syntax::{Argument, Memory, Written};
use super::twins::prefer_twin;
use super::{Mistake, Result, conditions};
use crate::tables;

/// x87 mnemonics that stand for `wait` and then their twin with `fn`.
const WAITING: [&str; 8] = ["finit", "fclex", "fsave", "fstenv", "fstcw", "fstcww", "fstsw", "fstsww"];

/// Without a size, these take that of the stack.
const STACK_SIZED: [&str; 14] = [
    "call", "jmp", "ret", "retn", "push", "pop", "pushf", "popf", "pusha", "popa", "lgdt", "lidt", "sgdt",
    "sidt",
];
/// Without a size, these take 32 bits.
const LONG_SIZED: &[&str] = &[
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
    "vcvtusi2sh",
];

/// The instruction, after the `wait` that its mnemonic may imply.
pub(super) fn assemble(
    written: Written,
    syntax: Syntax,
    mode: Mode,
) -> Result<(Option<Instruction>, Instruction)> {
    let matcher = Matcher { syntax, mode, prefixes: written.prefixes };
    let waits = WAITING.contains(&&*written.mnemonic);
    let mnemonic = if waits { &format!("fn{}", &written.mnemonic[1..]) } else { &written.mnemonic };
    let mut found = matcher.respelt(mnemonic, &written.arguments);
    if found.len() > 1 {
        let stack_size = if mode == Mode::Bits64 { 8 } else { 4 };
        let is_default = |candidate: &Instruction| match mnemonic.as_str() {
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
        return Err(matcher.explain(mnemonic, &written));
    };
    if let Some(high) = unencodable_high_byte(&instruction) {
        let message = format!("can't encode '{high}' in an instruction requiring a REX prefix");
        return Err(Mistake::new(written.arguments_span, message));
    }
    prefer_twin(&mut instruction);
    Ok((waits.then(|| matcher.exact("wait", &[]).pop()).flatten(), instruction))
}

impl Matcher {
    /// Tries the spellings of the arguments in turn.
    fn respelt(&self, mnemonic: &str, arguments: &[Argument]) -> Vec<Instruction> {
        let is_intel = self.syntax == Syntax::Intel;
        if is_intel && let Some(far) = self.far_branch(mnemonic, arguments) {
            return far;
        }
        let attempt = |mnemonic: &str, arguments: &[Argument]| {
            Some(self.renamed(mnemonic, arguments)).filter(|found| !found.is_empty())
        };
        // The rules are written for AT&T's order, sources first.
        let sources_first =
            if is_intel { &Vec::from_iter(arguments.iter().rev().cloned()) } else { arguments };
        let rewritten = |(mnemonic, mut arguments): (String, Vec<Argument>)| {
            if is_intel {
                arguments.reverse();
            }
            attempt(&mnemonic, &arguments)
        };
        (preferred(mnemonic, sources_first, self.mode).and_then(rewritten))
            .or_else(|| attempt(mnemonic, arguments))
            .or_else(|| completed(mnemonic, sources_first).and_then(rewritten))
            .unwrap_or_else(|| self.with_implied_registers(mnemonic, arguments))
    }

    /// In Intel syntax, only the size of its operand tells a far branch from a near one.
    fn far_branch(&self, mnemonic: &str, arguments: &[Argument]) -> Option<Vec<Instruction>> {
        let [target @ Argument::Memory(Memory { size, .. })] = arguments else { return None };
        let far = match (mnemonic, size) {
            ("call", 6) | ("lcall", 0 | 6) => "lcalll",
            ("jmp", 6) => "ljmpl",
            _ => return None,
        };
        Some(Self { syntax: Syntax::Att, ..*self }.exact(far, &[Argument::Star, target.clone()]))
    }

    /// Tries the spellings of the mnemonic in turn.
    fn renamed(&self, mnemonic: &str, arguments: &[Argument]) -> Vec<Instruction> {
        let found = self.exact(mnemonic, arguments);
        if !found.is_empty() {
            return found;
        }
        let synonyms = synonyms(mnemonic);
        let names = std::iter::once(mnemonic).chain(synonyms.iter().map(String::as_str));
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
        let is_vector = |argument: &Argument| matches!(argument, Argument::Register(named) if named.is_vector() || named.kind == RegisterKind::Mmx);
        let has_vectors = arguments.iter().any(is_vector);
        let with_suffix = |(place, suffix): (usize, char)| {
            // Beside a vector, a suffix is the size of a scalar in memory. `pmaxu` is not short for `pmaxub`.
            let fits = move |found: &Instruction| !has_vectors || found.form.memory_size == 1 << place;
            self.exact(&format!("{mnemonic}{suffix}"), arguments).into_iter().filter(fits)
        };
        suffixes.chars().enumerate().flat_map(with_suffix).collect()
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
        if !takes_unprinted_suffix(stem, family) {
            return Vec::new();
        }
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
        if !(Self { mode, ..*self }).respelt(mnemonic, &written.arguments).is_empty() {
            return Mistake::new(
                written.mnemonic_span.clone(),
                format!("this instruction does not exist in {bits}-bit mode"),
            );
        }
        let is_known =
            ["", "b", "w", "l", "q", "s"].iter().any(|suffix| self.knows(&format!("{mnemonic}{suffix}")))
                || !synonyms(mnemonic).is_empty()
                || conditions::split_comparison(mnemonic).is_some();
        if is_known {
            return Mistake::new(
                written.arguments_span.clone(),
                format!("invalid operands for '{mnemonic}'"),
            );
        }
        let (syntax, given) = (self.syntax, mnemonic.to_owned());
        let spelt = |key: &'static str| {
            if key.contains('?') { key.replace('?', "ne").into() } else { Cow::from(key) }
        };
        Mistake::new(written.mnemonic_span.clone(), format!("invalid instruction mnemonic '{mnemonic}'"))
            .with_hint(move || did_you_mean(&given, tables::mnemonics(syntax).map(spelt)))
    }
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

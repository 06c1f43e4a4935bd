//! Other ways to write an instruction: other names, and operands that are left out or swapped.
//!
//! Arguments are in AT&T's order here, sources first.

use backlit_mca_format::{Register, RegisterKind};

use super::conditions;
use super::instruction::{Mode, Number};
use super::syntax::{Argument, Memory};

/// Other names for mnemonics, which keep their size suffix. One is tried only where the mnemonic as written does not fit.
const SYNONYMS: &[(&str, &str)] = &[
    ("sal", "shl"),
    ("repe", "rep"),
    ("repz", "rep"),
    ("repnz", "repne"),
    ("loopz", "loope"),
    ("loopnz", "loopne"),
    ("mov", "movabs"),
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
    ("call", "lcall"),
    ("xstore", "xstorerng"),
    ("pushf", "pushfq"),
    ("popf", "popfq"),
    ("iret", "iretd"),
];
const CARRYLESS_HALVES: [(&str, i64); 4] = [("lqlqdq", 0), ("hqlqdq", 1), ("lqhqdq", 16), ("hqhqdq", 17)];
const ST: Argument = Argument::Register(Register::new(RegisterKind::X87, 0));
const ST1: Argument = Argument::Register(Register::new(RegisterKind::X87, 1));

pub(super) fn synonyms(mnemonic: &str) -> Vec<String> {
    let fitting = SYNONYMS.iter().filter(|(name, _)| is(mnemonic, name));
    fitting.map(|(name, synonym)| format!("{synonym}{}", &mnemonic[name.len()..])).collect()
}

/// Whether a suffix that stands for a family of registers can follow a mnemonic that is printed without one.
pub(super) fn takes_unprinted_suffix(mnemonic: &str, family: RegisterKind) -> bool {
    match family {
        RegisterKind::Gpr8 => mnemonic.starts_with("set"),
        RegisterKind::Gpr16 => {
            matches!(mnemonic, "fldcw" | "fnstcw" | "fnstsw" | "verr" | "verw" | "sldt" | "smsw" | "str")
        }
        _ => {
            matches!(mnemonic, "leave" | "enter" | "jmp")
                || mnemonic.contains("cvt")
                || mnemonic.starts_with("vfpclass")
        }
    }
}

fn immediate(number: i64) -> Argument {
    Argument::Immediate(Number::Known(number))
}

/// Whether a mnemonic is `stem`, with or without a size suffix.
fn is(mnemonic: &str, stem: &str) -> bool {
    matches!(mnemonic.strip_prefix(stem), Some("" | "b" | "w" | "l" | "q"))
}

/// The instruction that the assembler emits in place of one that could be read as it is written.
pub(super) fn preferred(
    mnemonic: &str,
    arguments: &[Argument],
    mode: Mode,
) -> Option<(String, Vec<Argument>)> {
    let is_accumulator = |register: &Register| {
        register.number == 0 && (RegisterKind::Gpr16..=RegisterKind::Gpr64).contains(&register.kind)
    };
    let is_far_off = |argument: &Argument| {
        matches!(argument, Argument::Memory(Memory { address, .. }) if !address.has_registers()
            && matches!(address.displacement, Number::Known(offset) if i32::try_from(offset).is_err()))
    };
    match arguments {
        [Argument::Immediate(Number::Known(3))] if mnemonic == "int" => Some(("int3".into(), Vec::new())),
        [Argument::Register(first), Argument::Register(second)]
            if is(mnemonic, "xchg") && is_accumulator(first) =>
        {
            let is_nop = first == second && first.kind == RegisterKind::Gpr64;
            let swapped = vec![arguments[1].clone(), arguments[0].clone()];
            Some(if is_nop { ("nop".into(), Vec::new()) } else { (mnemonic.into(), swapped) })
        }
        _ if mode == Mode::Bits64 && is(mnemonic, "mov") && arguments.iter().any(is_far_off) => {
            Some((mnemonic.replace("mov", "movabs"), arguments.to_vec()))
        }
        [_] if ["xsave", "xrstor", "fxsave", "fxrstor"].iter().any(|stem| mnemonic.starts_with(stem)) => {
            Some((format!("{}64", mnemonic.strip_suffix('q')?), arguments.to_vec()))
        }
        _ => None,
    }
}

/// The full spelling of an instruction that is written in short, or with its operands the other way round.
pub(super) fn completed(mnemonic: &str, arguments: &[Argument]) -> Option<(String, Vec<Argument>)> {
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
        [
            Argument::Register(word),
            segment @ Argument::Register(Register { kind: RegisterKind::Segment, .. }),
        ] if is(mnemonic, "mov") && word.kind == RegisterKind::Gpr16 => {
            let long = Argument::Register(Register::new(RegisterKind::Gpr32, word.number));
            return Some(("mov".into(), vec![long, segment.clone()]));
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

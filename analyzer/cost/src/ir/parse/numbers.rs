//! Reads integer and floating-point literals.

use backlit_cost_format::Element;
use num_bigint::BigInt;

use super::{Parser, Result};
use crate::ir::{Constant, ConstantId, Type, TypeId};

impl Parser<'_> {
    pub(super) fn literal(&mut self, ty: TypeId, text: &str) -> Result<ConstantId> {
        let constants = &mut self.module.constants;
        let constant = match *self.module.types.get(ty) {
            Type::Int(bits) => match text.parse() {
                Ok(number) => Some(constants.int(ty, bits, number)),
                Err(_) => big_integer(text).map(|number| constants.big(ty, bits, number)),
            },
            Type::Float(format) => {
                float(format, text).map(|digits| constants.intern(ty, Constant::Float(digits)))
            }
            _ => None,
        };
        let constant = constant
            .ok_or_else(|| self.error_here(format_args!("this is no value of type '{}'", self.text(ty))))?;
        Ok(self.taking(constant))
    }
}

fn big_integer(text: &str) -> Option<BigInt> {
    let Some((sign @ ("u" | "s"), digits)) = text.split_once("0x") else { return text.parse().ok() };
    let number = BigInt::parse_bytes(digits.as_bytes(), 16)?;
    // LLVM takes the highest set bit of a signed literal as its sign.
    Some(if sign == "s" && number.bits() > 0 { &number - (BigInt::from(1) << number.bits()) } else { number })
}

/// The digits of [`Constant::Float`], if the format holds the number exactly.
fn float(format: Element, text: &str) -> Option<u128> {
    let own_letter = match format {
        Element::F16 => "0xH",
        Element::Bf16 => "0xR",
        Element::F80 => "0xK",
        Element::F128 => "0xL",
        Element::PpcF128 => "0xM",
        _ => "none",
    };
    if let Some(digits) = text.strip_prefix(own_letter) {
        return u128::from_str_radix(digits, 16).ok();
    }
    let double = match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok()?,
        None => text.parse::<f64>().ok().filter(|_| text.contains('.'))?.to_bits(),
    };
    match format {
        Element::F64 => Some(double.into()),
        Element::F32 => narrow(double, 8, 23).map(|_| double.into()),
        Element::F16 => narrow(double, 5, 10).map(u128::from),
        Element::Bf16 => narrow(double, 8, 7).map(u128::from),
        _ => None,
    }
}

/// A double's bits in a smaller IEEE format, if nothing is lost.
fn narrow(double: u64, exponent_bits: u32, fraction_bits: u32) -> Option<u64> {
    let (exponent, fraction) = ((double >> 52 & 0x7ff) as i64, double & ((1 << 52) - 1));
    let (greatest, dropped) = ((1 << exponent_bits) - 1, i64::from(52 - fraction_bits));
    let (exponent, fraction, dropped) = match exponent - 1023 + greatest / 2 {
        _ if exponent == 0x7ff => (greatest, fraction, dropped),
        _ if (exponent, fraction) == (0, 0) => (0, 0, 0),
        subnormal @ ..=0 => (0, fraction | 1 << 52, (dropped + 1 - subnormal).min(63)),
        normal if normal < greatest => (normal, fraction, dropped),
        _ => return None,
    };
    let sign = double >> 63 << (exponent_bits + fraction_bits);
    (fraction >> dropped << dropped == fraction)
        .then_some(sign | (exponent as u64) << fraction_bits | fraction >> dropped)
}

//! The bits of floating-point constants.

use backlit_cost_format::Element;

/// The digits of [`Constant::Float`](super::Constant::Float), if the format holds the number exactly.
pub(super) fn digits_of(format: Element, text: &str) -> Option<u128> {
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
        Element::F32 => double_to_single(double).map(|_| double.into()),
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

/// A `double`'s bits as a `float`'s, if nothing is lost.
pub(super) fn double_to_single(bits: u64) -> Option<u32> {
    narrow(bits, 8, 23).map(|bits| bits as u32)
}

/// The reverse. The hardware's conversion would quieten a signalling NaN.
pub(super) fn single_to_double(bits: u32) -> u64 {
    match f32::from_bits(bits) {
        nan if nan.is_nan() => u64::from(bits >> 31) << 63 | 0x7ff << 52 | u64::from(bits & 0x7f_ffff) << 29,
        number => f64::from(number).to_bits(),
    }
}

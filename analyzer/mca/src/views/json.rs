//! JSON as LLVM prints it: keys in order, and numbers with 17 significant digits.

use std::collections::BTreeMap;
use std::fmt::Write;

pub(crate) enum Json {
    /// Printed already.
    Scalar(String),
    List(Vec<Json>),
    Object(BTreeMap<String, Json>),
}

/// An object, from pairs of a key and anything that converts to [`Json`].
macro_rules! object {
    ($($key:expr => $value:expr),* $(,)?) => {
        $crate::views::Json::Object([$(($key.to_string(), $value.into())),*].into())
    };
}
pub(crate) use object;

impl Json {
    pub(crate) fn insert(&mut self, key: &str, value: impl Into<Self>) {
        if let Self::Object(fields) = self {
            fields.insert(key.to_owned(), value.into());
        }
    }

    pub(crate) fn print(&self, out: &mut String, depth: usize) {
        let (brackets, entries): (_, Vec<_>) = match self {
            Self::Scalar(text) => return out.push_str(text),
            Self::List(items) => (['[', ']'], items.iter().map(|item| (None, item)).collect()),
            Self::Object(fields) => {
                (['{', '}'], fields.iter().map(|(key, value)| (Some(key), value)).collect())
            }
        };
        out.push(brackets[0]);
        for (place, (key, value)) in entries.iter().enumerate() {
            let _ =
                write!(out, "{}\n{:indent$}", if place > 0 { "," } else { "" }, "", indent = 2 * depth + 2);
            if let Some(key) = key {
                let _ = write!(out, "\"{key}\": ");
            }
            value.print(out, depth + 1);
        }
        if !entries.is_empty() {
            let _ = write!(out, "\n{:indent$}", "", indent = 2 * depth);
        }
        out.push(brackets[1]);
    }
}

impl<T: Into<Json>> FromIterator<T> for Json {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Self {
        Self::Scalar(serde_json::Value::from(text).to_string())
    }
}

/// As C's `%.17g`.
impl From<f64> for Json {
    fn from(number: f64) -> Self {
        let scientific = format!("{number:.16e}");
        let (digits, exponent) = scientific.split_once('e').unwrap_or_default();
        let exponent: i32 = exponent.parse().unwrap_or(0);
        let trimmed = |text: &str| text.trim_end_matches('0').trim_end_matches('.').to_owned();
        Self::Scalar(match exponent {
            -4..16 => trimmed(&format!("{number:.*}", (16 - exponent) as usize)),
            _ => format!("{}e{exponent:+03}", trimmed(digits)),
        })
    }
}

macro_rules! printed_as_is {
    ($($kind:ty),*) => {$(
        impl From<$kind> for Json {
            fn from(value: $kind) -> Self {
                Self::Scalar(value.to_string())
            }
        }
    )*};
}
printed_as_is!(bool, u32, u64, usize);

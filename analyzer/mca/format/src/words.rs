//! Enumerations that the data files spell as words, and sets of them.

use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// An enumeration whose values have one word each.
pub trait Word: Copy + PartialEq + 'static {
    /// Every value with its word, in the order of their declaration.
    const ALL: &'static [(Self, &'static str)];

    /// The value's place in [`Self::ALL`].
    fn index(self) -> usize;

    /// The value's word.
    fn word(self) -> &'static str {
        Self::ALL[self.index()].1
    }

    /// The value that `word` names.
    fn named(word: &str) -> Option<Self> {
        Self::ALL.iter().find(|(_, known)| *known == word).map(|(value, _)| *value)
    }
}

/// Declares an enumeration that implements [`Word`].
macro_rules! words {
    ($(#[$about:meta])* $name:ident { $($(#[$doc:meta])* $value:ident = $word:literal,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $(#[doc = concat!("`", $word, "`.")] $(#[$doc])* #[serde(rename = $word)] $value,)*
        }

        impl $crate::Word for $name {
            const ALL: &'static [(Self, &'static str)] = &[$((Self::$value, $word),)*];

            fn index(self) -> usize {
                self as usize
            }
        }
    };
}
pub(crate) use words;

/// A set of up to 32 values, spelt as their words with spaces between.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Set<T>(u32, PhantomData<T>);

impl<T: Word> Set<T> {
    /// Whether `value` is a member.
    pub fn has(self, value: T) -> bool {
        self.0 >> value.index() & 1 != 0
    }

    /// Adds or removes `value`.
    pub fn set(&mut self, value: T, is_member: bool) {
        self.0 = self.0 & !(1 << value.index()) | u32::from(is_member) << value.index();
    }

    /// Whether every member of `other` is a member.
    pub fn includes(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Whether there is no member.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The members, in the order of their declaration.
    pub fn members(self) -> impl Iterator<Item = T> {
        T::ALL.iter().map(|(value, _)| *value).filter(move |value| self.has(*value))
    }
}

impl<T> Default for Set<T> {
    fn default() -> Self {
        Self(0, PhantomData)
    }
}

impl<T: Word> FromIterator<T> for Set<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Self(values.into_iter().fold(0, |bits, value| bits | 1 << value.index()), PhantomData)
    }
}

impl<T: Word> FromStr for Set<T> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.split_whitespace().map(|word| T::named(word).ok_or(format!("unknown word '{word}'"))).collect()
    }
}

impl<T: Word> fmt::Display for Set<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.members().map(T::word).collect::<Vec<_>>().join(" "))
    }
}

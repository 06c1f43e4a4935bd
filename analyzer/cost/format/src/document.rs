//! A TOML file of the model, walked in the order it was written, with the place of every mistake.

use std::ops::Range;

use backlit_tool::{Error, Source};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// The version of the file format.
pub(crate) const FORMAT: i64 = 1;

/// What is wrong with a file, and where.
#[derive(Debug)]
pub struct Mistake {
    /// The bytes at fault.
    pub span: Range<usize>,
    /// The cause.
    pub message: String,
}

/// A parsed file of the right format version.
pub struct Document<'a>(Spanned<DeValue<'a>>);

/// A value with the key that it stands under.
#[derive(Clone)]
pub struct Value<'a> {
    /// The key.
    pub name: &'a str,
    pub(crate) name_span: Range<usize>,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Document<'a> {
    /// Runs a reader on a file's text, and points at its mistake in the file.
    pub fn read<T>(source: &Source, reader: impl FnOnce(&str) -> Result<T, Mistake>) -> Result<T, Error> {
        reader(source.toml_text()?).map_err(|Mistake { span, message }| source.error(span, message))
    }

    /// Parses a file and checks its version.
    pub fn parse(text: &'a str) -> Result<Self, Mistake> {
        let table = DeTable::parse(text).map_err(|cause| Mistake {
            span: cause.span().unwrap_or(0..0),
            message: cause.message().into(),
        })?;
        let document = Self(Spanned::new(0..0, DeValue::Table(table.into_inner())));
        let root = document.root();
        let format =
            root.member("format").map_err(|_| root.mistake("the file must start with 'format = 1'"))?;
        if format.integer()? != FORMAT {
            return Err(format.mistake(format!("this backlit reads format {FORMAT} only")));
        }
        Ok(document)
    }

    /// The top-level table.
    pub fn root(&self) -> Value<'_> {
        Value { name: "", name_span: 0..0, value: &self.0 }
    }
}

impl<'a> Value<'a> {
    /// A table's members.
    pub fn members(&self) -> Result<Vec<Self>, Mistake> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.mistake("expected a table"))?;
        let members =
            table.iter().map(|(name, value)| Self { name: name.get_ref(), name_span: name.span(), value });
        let mut members: Vec<_> = members.collect();
        members.sort_by_key(|member| member.name_span.start);
        Ok(members)
    }

    /// The member that a table must have.
    pub fn member(&self, name: &str) -> Result<Self, Mistake> {
        let found = self.members()?.into_iter().find(|member| member.name == name);
        found.ok_or_else(|| self.mistake(format!("'{name}' is missing")))
    }

    /// An array's items.
    pub fn items(&self) -> Result<Vec<Self>, Mistake> {
        let array = self.value.get_ref().as_array().ok_or_else(|| self.mistake("expected an array"))?;
        Ok(array.iter().map(|value| Self { value, ..self.clone() }).collect())
    }

    /// The value as a string.
    pub fn string(&self) -> Result<&'a str, Mistake> {
        self.value.get_ref().as_str().ok_or_else(|| self.mistake("expected a string"))
    }

    /// The value as a whole number.
    pub fn integer(&self) -> Result<i64, Mistake> {
        let digits = self.value.get_ref().as_integer();
        let number = digits.and_then(|digits| i64::from_str_radix(digits.as_str(), digits.radix()).ok());
        number.ok_or_else(|| self.mistake("expected a whole number"))
    }

    pub(crate) fn boolean(&self) -> Result<bool, Mistake> {
        self.value.get_ref().as_bool().ok_or_else(|| self.mistake("expected true or false"))
    }

    pub(crate) fn mistake(&self, message: impl Into<String>) -> Mistake {
        Mistake { span: self.value.span(), message: message.into() }
    }

    pub(crate) fn misnamed(&self, message: impl Into<String>) -> Mistake {
        Mistake { span: self.name_span.clone(), message: message.into() }
    }
}

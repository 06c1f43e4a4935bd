//! What can be wrong with a check file or a definition.

/// A complaint, in LLVM's words.
#[derive(Clone, Debug)]
pub(crate) struct Problem<'a> {
    /// A slice of one of the texts that checks are read from.
    pub(crate) place: Option<&'a [u8]>,
    pub(crate) message: Vec<u8>,
    /// LLVM prints an empty line after its complaints about names and numbers.
    pub(crate) is_spaced: bool,
}

impl<'a> Problem<'a> {
    pub(crate) fn at(place: &'a [u8], message: impl Into<Vec<u8>>) -> Self {
        Self { place: Some(place), message: message.into(), is_spaced: false }
    }

    /// `message` with its `{}` replaced by `quoted`, which need not be UTF-8.
    pub(crate) fn quoting(place: &'a [u8], message: &str, quoted: &[u8]) -> Self {
        let parts: Vec<_> = message.split("{}").map(str::as_bytes).collect();
        Self::at(place, parts.join(quoted))
    }

    pub(crate) fn without_place(message: impl Into<Vec<u8>>) -> Self {
        Self { place: None, message: message.into(), is_spaced: false }
    }

    pub(crate) fn spaced(self) -> Self {
        Self { is_spaced: true, ..self }
    }
}

/// Why the checks cannot be run at all.
#[derive(Debug)]
pub(crate) struct Refusal<'a> {
    pub(crate) problems: Vec<Problem<'a>>,
    pub(crate) status: u8,
}

impl Refusal<'_> {
    pub(crate) fn spaced(self) -> Self {
        Self { problems: self.problems.into_iter().map(Problem::spaced).collect(), ..self }
    }
}

impl<'a> From<Vec<Problem<'a>>> for Refusal<'a> {
    fn from(problems: Vec<Problem<'a>>) -> Self {
        Self { problems, status: 2 }
    }
}

impl<'a> From<Problem<'a>> for Refusal<'a> {
    fn from(problem: Problem<'a>) -> Self {
        vec![problem].into()
    }
}

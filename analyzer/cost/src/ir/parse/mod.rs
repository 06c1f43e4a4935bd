//! Reads a module. This file has the parser's state and its steps over single tokens.

mod attribute_sets;
mod attributes;
mod calls;
mod functions;
mod globals;
mod instructions;
mod intrinsics;
mod memory;
mod metadata;
mod numbers;
mod renumber;
mod types;
mod values;
mod x86;

use std::fmt::Display;
use std::ops::Range;
use std::str::FromStr;

use backlit_tool::{Cancel, Error, Source};
use rustc_hash::FxHashMap;

use self::attribute_sets::WrittenSets;
use self::renumber::TypeNumbers;
use super::lexer::{Lexer, Token, quote, unquote};
use super::{Flags, Function, Layout, MOST_NESTING, Module, Name, TypeId, Types};

type Result<T> = std::result::Result<T, Error>;

/// Where a module's target triple comes from.
#[derive(Clone, Copy)]
pub(crate) enum Triple<'a> {
    /// The file.
    Own,
    /// The file, or else this.
    OwnOr(&'a str),
    /// This, whatever the file says.
    Instead(&'a str),
}

/// Reads IR.
pub(crate) fn parse<'a>(source: &'a Source, triple: Triple<'_>, cancel: &'a Cancel) -> Result<Module<'a>> {
    if [b"BC\xc0\xde", b"\xde\xc0\x17\x0b"].iter().any(|magic| source.text.starts_with(*magic)) {
        return Err(Error::new(format!(
            "'{}' is bitcode; turn it into text with llvm-dis first",
            source.name
        )));
    }
    if [b"\xff\xfe", b"\xfe\xff"].iter().any(|mark| source.text.starts_with(*mark)) {
        return Err(Error::new(format!("'{}' is UTF-16; save it as UTF-8", source.name)));
    }
    // Types are spelt as they are read, so a file whose numbers change is read twice.
    let first = read(source, triple, cancel, TypeNumbers::default())?;
    match first.type_numbers() {
        numbers if numbers.is_empty() => Ok(first.module),
        numbers => Ok(read(source, triple, cancel, numbers)?.module),
    }
}

fn read<'a>(
    source: &'a Source,
    triple: Triple<'_>,
    cancel: &'a Cancel,
    printed_types: TypeNumbers,
) -> Result<Parser<'a>> {
    let mut lexer = Lexer::new(&source.text);
    let (token, span) = lexer.next();
    let module = Module {
        triple: None,
        layout: Layout::default(),
        types: Types::new(),
        constants: Default::default(),
        metadata: Default::default(),
        globals: Vec::new(),
        functions: Vec::new(),
        attribute_sets: Vec::new(),
        outdated_calls: Default::default(),
    };
    let mut parser = Parser {
        source,
        cancel,
        lexer,
        token,
        span,
        previous_end: 0,
        depth: 0,
        module,
        function: Function::default(),
        next_number: 0,
        locals: Scope::default(),
        globals: Scope::default(),
        named_types: Scope::default(),
        nodes: Scope::default(),
        attribute_sets: WrittenSets::default(),
        printed_types,
        used_types: None,
        mask_elements: 0,
        constant_elements: 0,
    };
    parser.whole_module(triple)?;
    Ok(parser)
}

struct Parser<'a> {
    source: &'a Source,
    cancel: &'a Cancel,
    lexer: Lexer<'a>,
    token: Token<'a>,
    span: Range<usize>,
    previous_end: usize,
    depth: u32,
    module: Module<'a>,
    /// The function being read.
    function: Function<'a>,
    /// What its next unnamed value prints as.
    next_number: u32,
    locals: Scope<'a, u32>,
    globals: Scope<'a, usize>,
    named_types: Scope<'a, TypeId>,
    nodes: Scope<'a, usize>,
    attribute_sets: WrittenSets,
    printed_types: TypeNumbers,
    /// The types that values have, from the first numbered structure on.
    used_types: Option<Vec<TypeId>>,
    /// The length of all the shuffle masks so far.
    mask_elements: usize,
    /// The number of elements that all the operands so far print with.
    constant_elements: u64,
}

/// Names that may be used before they are defined. Until then, each has the place of its first use.
struct Scope<'a, T>(FxHashMap<Name<'a>, (T, Option<Range<usize>>)>);

impl<T> Default for Scope<'_, T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<'a, T: Copy> Scope<'a, T> {
    fn refer(&mut self, name: Name<'a>, span: Range<usize>, create: impl FnOnce(&Name<'a>) -> T) -> T {
        self.0.entry(name).or_insert_with_key(|name| (create(name), Some(span))).0
    }

    /// `None` if the name is defined already.
    fn define(&mut self, name: Name<'a>, create: impl FnOnce(&Name<'a>) -> T) -> Option<T> {
        let (item, first_use) = self.0.entry(name).or_insert_with_key(|name| (create(name), Some(0..0)));
        first_use.take().map(|_| *item)
    }

    fn check_defined(&self, source: &Source, what: &str) -> Result<()> {
        let undefined =
            self.0.values().filter_map(|(_, first_use)| first_use.clone()).min_by_key(|span| span.start);
        undefined.map_or(Ok(()), |span| {
            let name = String::from_utf8_lossy(&source.text[span.clone()]);
            Err(source.error(span, format_args!("use of undefined {what} '{name}'")))
        })
    }
}

impl<'a> Parser<'a> {
    fn advance(&mut self) -> Token<'a> {
        let (token, span) = self.lexer.next();
        self.previous_end = std::mem::replace(&mut self.span, span).end;
        std::mem::replace(&mut self.token, token)
    }

    /// The token after the current one.
    fn peek(&self) -> Token<'a> {
        self.lexer.clone().next().0
    }

    /// Steps over the token that stands for `item`.
    fn taking<T>(&mut self, item: T) -> T {
        self.advance();
        item
    }

    fn at(&self, byte: u8) -> bool {
        matches!(self.token, Token::Punctuation(found) if found == byte)
    }

    fn eat(&mut self, byte: u8) -> bool {
        self.at(byte) && {
            self.advance();
            true
        }
    }

    fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected(format_args!("'{}'", char::from(byte)))) }
    }

    /// Takes the current token if it is a word that passes the test.
    fn eat_word_if(&mut self, test: impl FnOnce(&str) -> bool) -> Option<&'a str> {
        let Token::Word(word) = self.token else { return None };
        test(word).then(|| {
            self.advance();
            word
        })
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.eat_word_if(|found| found == word).is_some()
    }

    fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(format_args!("'{word}'"))) }
    }

    /// Takes one of the words that `choices` lists between spaces.
    fn eat_any(&mut self, choices: &str) -> Option<&'a str> {
        self.eat_word_if(|word| choices.split(' ').any(|choice| choice == word))
    }

    fn expect_any(&mut self, choices: &str, what: &str) -> Result<&'a str> {
        self.eat_any(choices).ok_or_else(|| self.expected(what))
    }

    /// Takes a comma, unless it leads to the metadata at the end of an instruction.
    fn eat_inner_comma(&mut self) -> bool {
        self.at(b',') && !matches!(self.peek(), Token::Metadata(_)) && self.eat(b',')
    }

    fn flags(&mut self) -> Flags {
        let mut flags = Flags::default();
        while let Token::Word(word) = self.token
            && let Some(flag) = Flags::named(word)
        {
            flags.0 |= flag.0;
            self.advance();
        }
        flags
    }

    fn number<T: FromStr>(&mut self) -> Result<T> {
        let number = if let Token::Number(digits) = self.token { digits.parse().ok() } else { None };
        let number = number.ok_or_else(|| self.expected("a whole number in range"))?;
        self.advance();
        Ok(number)
    }

    fn string(&mut self) -> Result<Vec<u8>> {
        let Token::String(text) = self.token else { return Err(self.expected("a string")) };
        self.advance();
        Ok(unquote(text).into_owned())
    }

    /// A string, as it prints.
    fn quoted(&mut self) -> Result<String> {
        Ok(quote(&self.string()?))
    }

    /// Items between commas, up to and with the closing bracket.
    fn list<T>(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(b',') {
                return Err(self.expected(format_args!("',' or '{}'", char::from(close))));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn parenthesized<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(b'(')?;
        let item = inside(self)?;
        self.expect(b')').map(|()| item)
    }

    /// From an opening parenthesis to its partner, spaced as LLVM prints such things.
    fn respelt_parentheses(&mut self) -> Result<String> {
        let (mut text, mut depth) = (String::new(), 0);
        loop {
            match self.token {
                Token::Punctuation(b'(') => depth += 1,
                Token::Punctuation(b')') if depth > 0 => depth -= 1,
                Token::End | Token::UnclosedQuote => return Err(self.expected("')'")),
                _ if depth == 0 => return Err(self.expected("'('")),
                _ => {}
            }
            if !(text.is_empty() || text.ends_with('(') || self.at(b')') || self.at(b',')) {
                text.push(' ');
            }
            text += &String::from_utf8_lossy(&self.source.text[self.span.clone()]);
            self.advance();
            if depth == 0 {
                return Ok(text);
            }
        }
    }

    fn nested<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MOST_NESTING {
            return Err(self.error_here(format_args!("this nests more than {MOST_NESTING} levels deep")));
        }
        self.depth += 1;
        let item = inside(self);
        self.depth -= 1;
        item
    }

    fn expected(&self, what: impl Display) -> Error {
        match self.token {
            Token::UnclosedQuote => self.error_here("this quotation mark is never closed"),
            Token::End => self.error_here(format_args!("expected {what}, but the file ends")),
            Token::Punctuation(128..) => self.error_here("outside quotes and comments, IR is plain ASCII"),
            _ => self.error_here(format_args!("expected {what}")),
        }
    }

    fn error_here(&self, message: impl Display) -> Error {
        self.source.error(self.span.clone(), message)
    }

    /// An error about the tokens from `start` to the last one taken.
    fn error_since(&self, start: usize, message: impl Display) -> Error {
        self.source.error(start..self.previous_end, message)
    }

    fn text(&self, ty: TypeId) -> &str {
        self.module.types.text(ty)
    }
}

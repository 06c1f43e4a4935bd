//! Reads a file, statement by statement, into instructions, labels and comments.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use backlit_mca_format::Syntax;
use backlit_tool::{Cancel, Error};

use super::directives::Conditional;
use super::instruction::{Instruction, Mode};
use super::macros::{Expansion, Macro};
use super::statements::{Part, Parts};
use super::syntax::{Cursor, Parser, Symbols};
use super::{Mistake, Result, aliases};

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
/// The hundredth message tells nobody more, and each takes time linear in the file.
pub(crate) const MOST_MESSAGES: usize = 100;
/// A text with more is no assembly, and to find that nothing fits takes a while.
const MOST_SKIPPED: usize = 100_000;

/// How a file starts out, and how it is read.
#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub(crate) syntax: Syntax,
    pub(crate) mode: Mode,
    /// Whether to read on past the mistakes that there are messages for.
    pub(crate) skips_mistakes: bool,
}

impl Settings {
    pub(crate) fn new(syntax: Syntax, mode: Mode) -> Self {
        Self { syntax, mode, skips_mistakes: false }
    }
}

/// What a file holds, in order. What a macro produces has the place of its use.
pub(crate) struct Program {
    pub(crate) items: Vec<(Item, Range<usize>)>,
    /// The statements that could not be read.
    pub(crate) mistakes: Vec<Mistake>,
    /// Whether the last mistake is a limit that was passed, after which nothing was read.
    pub(crate) is_cut_short: bool,
    /// The symbols that are declared to be functions, or to be global.
    pub(crate) declared: HashSet<String>,
    /// Where macros are used, and where `.irp` blocks start.
    pub(super) macro_uses: HashSet<Range<usize>>,
    /// The syntax at the end of the file.
    pub(crate) syntax: Syntax,
}

impl Program {
    /// The instructions among some items, each with its index and its place.
    pub(crate) fn instructions(
        &self,
        items: Range<usize>,
    ) -> impl Iterator<Item = (usize, &Instruction, &Range<usize>)> {
        items.filter_map(|at| match &self.items[at] {
            (Item::Instruction(instruction), place) => Some((at, instruction, place)),
            _ => None,
        })
    }

    pub(crate) fn has_code(&self, items: &Range<usize>) -> bool {
        self.instructions(items.clone()).next().is_some()
    }

    /// Whether the items with this place come from a macro, so that the text there is not theirs.
    pub(crate) fn is_macro_use(&self, place: &Range<usize>) -> bool {
        self.macro_uses.contains(place)
    }
}

pub(crate) enum Item {
    Instruction(Instruction),
    Label(String),
    Comment {
        text: String,
        /// Whether it is a line comment and not a block.
        ends_line: bool,
    },
}

pub(super) struct Reader<'a> {
    pub(super) program: Program,
    pub(super) mode: Mode,
    pub(super) symbols: Symbols,
    pub(super) macros: HashMap<String, Rc<Macro>>,
    pub(super) conditionals: Vec<Conditional>,
    pub(super) expansion: Expansion,
    /// Set by `.end`, and when a limit is passed.
    pub(super) is_finished: bool,
    /// How many more mistakes end the reading. One that a repeat makes again counts again.
    mistakes_left: usize,
    cancel: &'a Cancel,
}

pub(crate) fn read(text: &[u8], settings: Settings, cancel: &Cancel) -> std::result::Result<Program, Error> {
    let mut reader = Reader {
        program: Program {
            items: Vec::new(),
            mistakes: Vec::new(),
            is_cut_short: false,
            declared: HashSet::new(),
            macro_uses: HashSet::new(),
            syntax: settings.syntax,
        },
        mode: settings.mode,
        symbols: Symbols::default(),
        macros: HashMap::new(),
        conditionals: Vec::new(),
        expansion: Expansion::default(),
        is_finished: false,
        mistakes_left: if settings.skips_mistakes { MOST_SKIPPED } else { MOST_MESSAGES - 1 },
        cancel,
    };
    if let Some(at) = memchr::memchr(0, text) {
        reader.complain(Mistake::new(
            at..at,
            "a NUL byte: the file is binary or UTF-16, and assembly must be UTF-8",
        ));
    } else {
        reader.read(text, if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 });
    }
    if let Some(open) = reader.conditionals.pop().filter(|_| !reader.is_finished) {
        reader.complain(Mistake::new(open.span, "this conditional has no .endif"));
    }
    cancel.check()?;
    Ok(reader.program)
}

/// For a text that does not say its mode: it is 32-bit code if only that reads it without a mistake.
pub(crate) fn read_in_either_mode(
    text: &[u8],
    syntax: Syntax,
    cancel: &Cancel,
) -> std::result::Result<Program, Error> {
    let wide = read(text, Settings::new(syntax, Mode::Bits64), cancel)?;
    if wide.mistakes.is_empty() {
        return Ok(wide);
    }
    let narrow = read(text, Settings::new(syntax, Mode::Bits32), cancel)?;
    Ok(if narrow.mistakes.is_empty() { narrow } else { wide })
}

impl Reader<'_> {
    /// Reads `text` from `start` to its end.
    pub(super) fn read(&mut self, text: &[u8], start: usize) {
        let mut parts = Parts::new(text, start);
        while let Some(part) = parts.next().filter(|_| self.goes_on()) {
            match part {
                Part::Statement(span) => {
                    if let Err(mistake) = self.statement(text, span, &mut parts) {
                        self.complain(mistake);
                    }
                }
                Part::Comment { span, ends_line } if self.is_assembling() => {
                    let text = String::from_utf8_lossy(&text[span.clone()]).into_owned();
                    self.emit(Item::Comment { text, ends_line }, span);
                }
                Part::Comment { .. } => {}
            }
        }
    }

    pub(super) fn goes_on(&self) -> bool {
        !self.is_finished && !self.expansion.is_exiting && self.cancel.check().is_ok()
    }

    pub(super) fn parser<'t, 'c>(&'c mut self, cursor: &'c mut Cursor<'t>) -> Parser<'t, 'c> {
        Parser { cursor, symbols: &mut self.symbols, syntax: self.program.syntax, mode: self.mode }
    }

    /// A span of the text that is being read, as a span of the file.
    pub(super) fn place(&self, span: Range<usize>) -> Range<usize> {
        self.expansion.use_site.clone().unwrap_or(span)
    }

    fn emit(&mut self, item: Item, span: Range<usize>) {
        self.count_item(&span);
        self.program.items.push((item, self.place(span)));
    }

    fn complain(&mut self, mistake: Mistake) {
        if self.program.is_cut_short {
            return;
        }
        let span = self.place(mistake.span);
        if self.program.mistakes.last().is_none_or(|last| last.span != span) {
            self.program.mistakes.push(Mistake { span: span.clone(), ..mistake });
        }
        self.mistakes_left -= 1;
        if self.mistakes_left == 0 {
            self.give_up(span, "too many errors: the rest of the file is not read".into());
        }
    }

    /// Ends the reading at a limit.
    pub(super) fn give_up(&mut self, span: Range<usize>, message: String) {
        self.program.mistakes.push(Mistake::new(self.place(span), message));
        (self.program.is_cut_short, self.is_finished) = (true, true);
    }

    /// `parts` is what follows, for the directives that take a block.
    fn statement(&mut self, text: &[u8], span: Range<usize>, parts: &mut Parts<'_>) -> Result<()> {
        let mut cursor = Cursor::new(text, span.clone());
        while !cursor.is_done() && !self.is_finished {
            let start = cursor.position();
            let name = cursor.name();
            let name_span = cursor.since(start);
            match name {
                Some(name) if cursor.eat(":") => {
                    if self.is_assembling() {
                        self.symbols.define_label(name);
                        self.emit(Item::Label(name.to_owned()), name_span);
                    }
                }
                Some(name) if self.conditional(name, name_span.clone(), &mut cursor)? => break,
                _ if !self.is_assembling() => break,
                Some(name) if cursor.eat("=") => return self.assign(name, &mut cursor),
                Some(name) if let Some(found) = self.macros.get(name).cloned() => {
                    return self.expand(&found, &cursor, start..span.end);
                }
                Some(name) if name.starts_with('.') => {
                    return self.directive(name, name_span, &mut cursor, text, parts);
                }
                _ => {
                    cursor.rewind(start);
                    self.instruction(&mut cursor)?;
                }
            }
        }
        Ok(())
    }

    fn instruction(&mut self, cursor: &mut Cursor<'_>) -> Result<()> {
        let start = cursor.position();
        let written = self.parser(cursor).instruction()?;
        let (wait, instruction) = aliases::assemble(written, self.program.syntax, self.mode)?;
        for instruction in wait.into_iter().chain([instruction]) {
            self.emit(Item::Instruction(instruction), cursor.since(start));
        }
        Ok(())
    }
}

//! Blocks that are read more than once: `.rept`, `.irp`, `.irpc` and macros.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use super::reader::Reader;
use super::statements::{Part, Parts, string_length};
use super::syntax::{Cursor, is_in_word};
use super::{Mistake, Result};

const DEEPEST: usize = 20;
const MOST_BYTES: usize = 16 << 20;
/// Instructions, labels and comments. A short one takes far more memory than its text.
const MOST_ITEMS: usize = 2_000_000;
/// Each use of a macro takes time for each.
const MOST_PARAMETERS: usize = 256;
const REPEATS: [&str; 4] = [".rept", ".rep", ".irp", ".irpc"];

pub(super) struct Macro {
    parameters: Vec<Parameter>,
    body: Vec<u8>,
    /// What `\+` stands for.
    uses: Cell<usize>,
}

struct Parameter {
    name: Vec<u8>,
    default: Vec<u8>,
    is_required: bool,
    takes_rest: bool,
}

/// How far the reader is into repeated text.
#[derive(Default)]
pub(super) struct Expansion {
    /// Where the outermost macro is used. The text that is being read is then not the file's.
    pub(super) use_site: Option<Range<usize>>,
    /// Set by `.exitm` until the macro is left.
    pub(super) is_exiting: bool,
    depth: usize,
    bytes: usize,
    items: usize,
    /// What `\@` stands for.
    macros_used: usize,
}

impl Reader<'_> {
    pub(super) fn repeat(
        &mut self,
        span: Range<usize>,
        cursor: &mut Cursor<'_>,
        text: &[u8],
        parts: &mut Parts<'_>,
    ) -> Result<()> {
        let body = block(text, parts, &REPEATS, ".endr", &span)?;
        let count = usize::try_from(self.constant(cursor)?)
            .or(Err(Mistake::new(span.clone(), "the count is negative")))?;
        if memchr::memmem::find(&text[body.clone()], b"\\+").is_some() {
            for turn in 0..count {
                self.read_with(&text[body.clone()], &[(b"+", turn.to_string().as_bytes())], span.clone());
                if !self.goes_on() {
                    break;
                }
            }
        } else {
            self.nested(count.saturating_mul(body.len() + 1), span, |reader| {
                (0..count).for_each(|_| reader.read(&text[..body.end], body.start));
            });
        }
        Ok(())
    }

    pub(super) fn repeat_over(
        &mut self,
        by_character: bool,
        span: Range<usize>,
        cursor: &mut Cursor<'_>,
        text: &[u8],
        parts: &mut Parts<'_>,
    ) -> Result<()> {
        let body = &text[block(text, parts, &REPEATS, ".endr", &span)?];
        let (name, _) = cursor.word().ok_or_else(|| cursor.expected("a name"))?;
        cursor.eat(",");
        let values = match by_character {
            true => unquoted(cursor.rest()).chunks(1).collect(),
            false => split_arguments(cursor.rest())
                .into_iter()
                .map(|value| unquoted(&cursor.rest()[value]))
                .collect::<Vec<_>>(),
        };
        for (turn, value) in values.into_iter().enumerate() {
            self.read_with(
                body,
                &[(name.as_bytes(), value), (b"+", turn.to_string().as_bytes())],
                span.clone(),
            );
        }
        Ok(())
    }

    pub(super) fn define_macro(
        &mut self,
        span: Range<usize>,
        cursor: &mut Cursor<'_>,
        text: &[u8],
        parts: &mut Parts<'_>,
    ) -> Result<()> {
        let body = text[block(text, parts, &[".macro"], ".endm", &span)?].to_vec();
        let (name, _) = cursor.word().ok_or_else(|| cursor.expected("a name"))?;
        cursor.eat(",");
        let parameters = split_arguments(cursor.rest()).into_iter().map(|written| {
            let (declared, default) = split_at_byte(&cursor.rest()[written], b'=');
            let (name, qualifier) = split_at_byte(declared, b':');
            Parameter {
                name: name.to_vec(),
                default: unquoted(default).to_vec(),
                is_required: qualifier == b"req",
                takes_rest: qualifier == b"vararg",
            }
        });
        if parameters.len() > MOST_PARAMETERS {
            return Err(Mistake::new(span, format!("a macro can have {MOST_PARAMETERS} parameters at most")));
        }
        self.macros.insert(
            name.to_owned(),
            Rc::new(Macro { parameters: parameters.collect(), body, uses: Cell::new(0) }),
        );
        Ok(())
    }

    pub(super) fn expand(
        &mut self,
        Macro { parameters, body, uses }: &Macro,
        cursor: &Cursor<'_>,
        span: Range<usize>,
    ) -> Result<()> {
        let mut values: Vec<(&[u8], &[u8])> =
            parameters.iter().map(|parameter| (&*parameter.name, &*parameter.default)).collect();
        for (place, written) in split_arguments(cursor.rest()).into_iter().enumerate() {
            let argument = &cursor.rest()[written.clone()];
            let (name, named_value) = split_at_byte(argument, b'=');
            match values.iter().position(|(known, _)| *known == name && name.len() < argument.len()) {
                Some(named) => values[named].1 = unquoted(named_value),
                None if place >= values.len() => {
                    return Err(Mistake::new(span, "too many arguments for this macro"));
                }
                None if parameters[place].takes_rest => {
                    values[place].1 = &cursor.rest()[written.start..];
                    break;
                }
                None if argument.is_empty() => {}
                None => values[place].1 = unquoted(argument),
            }
        }
        if let Some((_, (name, _))) = parameters
            .iter()
            .zip(&values)
            .find(|(parameter, (_, value))| parameter.is_required && value.is_empty())
        {
            return Err(Mistake::new(
                span,
                format!("this macro needs a value for '{}'", String::from_utf8_lossy(name)),
            ));
        }
        let counts =
            [self.expansion.macros_used, uses.replace(uses.get() + 1)].map(|count| count.to_string());
        self.expansion.macros_used += 1;
        values.extend([(&b"@"[..], counts[0].as_bytes()), (b"+", counts[1].as_bytes())]);
        let open = self.conditionals.len();
        self.read_with(body, &values, span);
        if std::mem::take(&mut self.expansion.is_exiting) {
            self.conditionals.truncate(open);
        }
        Ok(())
    }

    /// Reads a body with values in place of its parameters.
    fn read_with(&mut self, body: &[u8], values: &[(&[u8], &[u8])], span: Range<usize>) {
        if !self.goes_on() {
            return;
        }
        let text = substitute(body, values);
        let place = self.place(span.clone());
        self.program.macro_uses.insert(place.clone());
        // A body that comes to nothing has still been read.
        self.nested(text.len().max(body.len()) + values.len(), span, |reader| {
            let outer = reader.expansion.use_site.replace(place);
            reader.read(&text, 0);
            reader.expansion.use_site = outer;
        });
    }

    fn nested(&mut self, bytes: usize, span: Range<usize>, read: impl FnOnce(&mut Self)) {
        self.expansion.bytes = self.expansion.bytes.saturating_add(bytes);
        if self.expansion.depth == DEEPEST {
            self.give_up(
                span,
                format!("macros and repeats cannot be nested more than {DEEPEST} levels deep"),
            );
        } else if self.expansion.bytes > MOST_BYTES {
            self.give_up(
                span,
                format!("macros and repeats cannot expand to more than {} MiB", MOST_BYTES >> 20),
            );
        } else {
            self.expansion.depth += 1;
            read(self);
            self.expansion.depth -= 1;
        }
    }

    /// Counts an item of the program against the limit, if it comes from repeated text.
    pub(super) fn count_item(&mut self, span: &Range<usize>) {
        self.expansion.items += usize::from(self.expansion.depth > 0);
        if self.expansion.items > MOST_ITEMS && !self.is_finished {
            let message = format!("macros and repeats cannot expand to more than {MOST_ITEMS} statements");
            self.give_up(span.clone(), message);
        }
    }
}

/// Passes a block and the directive that closes it, and gives the place of its body.
fn block(
    text: &[u8],
    parts: &mut Parts<'_>,
    openers: &[&str],
    closer: &str,
    span: &Range<usize>,
) -> Result<Range<usize>> {
    let (start, mut depth) = (parts.position, 1);
    for part in parts {
        let Part::Statement(statement) = part else { continue };
        let word = Cursor::new(text, statement.clone())
            .word()
            .map_or(String::new(), |(word, _)| word.to_ascii_lowercase());
        if openers.contains(&&*word) {
            depth += 1;
        } else if word.replace(".endmacro", ".endm") == closer {
            depth -= 1;
            if depth == 0 {
                return Ok(start..statement.start);
            }
        }
    }
    Err(Mistake::new(span.clone(), format!("this block has no {closer}")))
}

/// Commas part arguments, and so do blanks that are not next to an operator.
fn split_arguments(text: &[u8]) -> Vec<Range<usize>> {
    let is_operator = |byte: Option<&u8>| byte.is_some_and(|byte| b"+-*/|&^<>=".contains(byte));
    let (mut found, mut start, mut at, mut depth) = (Vec::new(), 0, 0, 0);
    while at < text.len() {
        let after_blanks = text.len() - text[at..].trim_ascii_start().len();
        let is_comma = text.get(after_blanks) == Some(&b',');
        let is_gap =
            after_blanks > at && !is_operator(text[..at].last()) && !is_operator(text.get(after_blanks));
        if depth == 0 && (is_comma || is_gap) {
            found.push(start..at);
            start = text.len() - text[after_blanks + usize::from(is_comma)..].trim_ascii_start().len();
            at = start;
            continue;
        }
        depth += i32::from(b"([".contains(&text[at])) - i32::from(b")]".contains(&text[at]));
        at = if text[at] == b'"' { at + string_length(&text[at..]) } else { after_blanks.max(at + 1) };
    }
    found.extend((start < text.len()).then_some(start..text.len()));
    found
}

fn split_at_byte(text: &[u8], separator: u8) -> (&[u8], &[u8]) {
    memchr::memchr(separator, text)
        .map_or((text, b""), |at| (text[..at].trim_ascii(), text[at + 1..].trim_ascii()))
}

fn unquoted(text: &[u8]) -> &[u8] {
    text.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\"")).unwrap_or(text)
}

/// Stops early once the text is past the limit, which the caller then reports.
fn substitute(mut body: &[u8], values: &[(&[u8], &[u8])]) -> Vec<u8> {
    let mut text = Vec::with_capacity(body.len());
    while let Some(at) = memchr::memchr(b'\\', body).filter(|_| text.len() <= MOST_BYTES) {
        text.extend(&body[..at]);
        body = &body[at + 1..];
        let length = match body {
            [b'@' | b'+', ..] => 1,
            _ => body.iter().take_while(|&&byte| is_in_word(byte) && byte != b'@').count(),
        };
        if let Some(rest) = body.strip_prefix(b"()") {
            body = rest;
        } else if let Some((_, value)) = values.iter().find(|(name, _)| *name == &body[..length]) {
            text.extend(*value);
            body = &body[length..];
        } else {
            text.push(b'\\');
        }
    }
    text.extend(body);
    text
}

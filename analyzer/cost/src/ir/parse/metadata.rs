//! Reads metadata and debug records, and treats debug information as opt does.

use super::{Parser, Result};
use crate::ir::lexer::Token;
use crate::ir::metadata::Node;
use crate::ir::{Attachment, Metadata, TypeId, is_number};

/// opt drops debug information of any other version.
const DEBUG_INFO_VERSION: i128 = 3;

impl<'a> Parser<'a> {
    /// `!0 = ...` or `!name = !{...}`, from the equals sign.
    pub(super) fn metadata_definition(&mut self, name: &'a str, span: std::ops::Range<usize>) -> Result<()> {
        if !is_number(name) {
            self.expect(b'!')?;
            self.expect(b'{')?;
            let nodes = self.list(b'}', Self::node)?;
            self.module.metadata.named.push((name, nodes));
            return Ok(());
        }
        let node = self.node_body()?;
        let graph = &mut self.module.metadata;
        let id = self.nodes.define(name.into(), |_| graph.add(Node::default()));
        graph.nodes[id.ok_or_else(|| self.source.error(span, "this metadata is defined already"))?] = node;
        Ok(())
    }

    pub(super) fn metadata(&mut self) -> Result<Metadata> {
        self.nested(|parser| match parser.token {
            Token::Punctuation(b'!') if matches!(parser.peek(), Token::String(_)) => {
                parser.advance();
                Ok(Metadata::Text(format!("!{}", parser.quoted()?)))
            }
            Token::Punctuation(b'!') | Token::Metadata(_) | Token::Word("distinct") => {
                parser.node().map(Metadata::Node)
            }
            Token::Word("null") => Ok(parser.taking(Metadata::Text("null".into()))),
            _ => parser.operand().map(Metadata::Value),
        })
    }

    fn node(&mut self) -> Result<usize> {
        if let Token::Metadata(name) = self.token
            && is_number(name)
        {
            let id = self
                .nodes
                .refer(name.into(), self.span.clone(), |_| self.module.metadata.add(Node::default()));
            return Ok(self.taking(id));
        }
        let node = self.node_body()?;
        Ok(self.module.metadata.add(node))
    }

    fn node_body(&mut self) -> Result<Node<'a>> {
        let distinct = self.eat_word("distinct");
        let token = self.token;
        let mut node = match token {
            Token::Metadata(kind) if !is_number(kind) => {
                self.advance();
                self.expect(b'(')?;
                Node { kind, distinct, fields: self.list(b')', Self::field)? }
            }
            _ if self.eat(b'!') && self.eat(b'{') => Node {
                kind: "",
                distinct,
                fields: self.list(b'}', |parser| Ok((&b""[..], parser.metadata()?)))?,
            },
            _ => return Err(self.expected("a metadata node")),
        };
        node.settle_fields();
        Ok(node)
    }

    /// A field of a specialised node. Anything but a reference to another node stays text.
    fn field(&mut self) -> Result<(&'a [u8], Metadata)> {
        let label = if let Token::Label(label) = self.token { self.taking(label) } else { b"" };
        let is_plain = |token| match token {
            Token::Word(word) => word != "distinct",
            other => matches!(other, Token::Number(_) | Token::String(_)),
        };
        if !is_plain(self.token) || !matches!(self.peek(), Token::Punctuation(b',' | b')' | b'|')) {
            return Ok((label, self.metadata()?));
        }
        let start = self.span.start;
        while is_plain(self.token) || self.at(b'|') {
            self.advance();
        }
        Ok((
            label,
            Metadata::Text(String::from_utf8_lossy(&self.source.text[start..self.previous_end]).into_owned()),
        ))
    }

    /// Adds `!kind !node`, if that is what follows.
    pub(super) fn attachment(&mut self, all: &mut Vec<Attachment>) -> Result<bool> {
        let Token::Metadata(name) = self.token else { return Ok(false) };
        if self.peek() == Token::Punctuation(b'=') {
            return Ok(false);
        }
        self.advance();
        let (kind, node) = (self.module.metadata.kind(name), self.node()?);
        all.push(Attachment { kind, node });
        Ok(true)
    }

    /// The operands of `#dbg_value(...)` and its like, from the parenthesis.
    pub(super) fn debug_record(&mut self) -> Result<Vec<Metadata>> {
        self.expect(b'(')?;
        self.list(b')', Self::metadata)
    }

    pub(super) fn finish_metadata(&mut self) -> Result<()> {
        self.nodes.check_defined(self.source, "metadata")?;
        self.upgrade_alias_tags();
        if self.debug_info_version() != Some(DEBUG_INFO_VERSION) {
            self.strip_debug_info();
        }
        self.module.metadata.merge_equal_nodes();
        Ok(())
    }

    /// An older `!tbaa` names a type alone, and LLVM wraps it in an access tag.
    fn upgrade_alias_tags(&mut self) {
        let tbaa = self.module.metadata.kind("tbaa");
        let zero = Metadata::Value(self.int_operand(TypeId::I32, 0));
        let graph = &mut self.module.metadata;
        let instructions = self.module.functions.iter_mut().flat_map(|function| &mut function.instructions);
        for tag in instructions.flat_map(|it| &mut it.attachments).filter(|it| it.kind == tbaa) {
            if !matches!(graph.nodes[tag.node].fields[..], [(_, Metadata::Node(_)), _, _, ..]) {
                let fields = [Metadata::Node(tag.node), Metadata::Node(tag.node), zero.clone()];
                tag.node = graph
                    .add(Node { fields: fields.map(|field| (&b""[..], field)).into(), ..Node::default() });
            }
        }
    }

    fn debug_info_version(&self) -> Option<i128> {
        let graph = &self.module.metadata;
        let mut flags =
            graph.named.iter().filter(|(name, _)| *name == "llvm.module.flags").flat_map(|(_, nodes)| nodes);
        flags.find_map(|flag| match &graph.nodes[*flag].fields[..] {
            [_, (_, Metadata::Text(name)), (_, Metadata::Value(version))]
                if name == "!\"Debug Info Version\"" =>
            {
                self.module.number(*version)
            }
            _ => None,
        })
    }

    fn strip_debug_info(&mut self) {
        let assignment = self.module.metadata.kind("DIAssignID");
        let strip = |all: &mut Vec<Attachment>| {
            all.retain(|it| ![Attachment::DEBUG_LOCATION, assignment].contains(&it.kind))
        };
        self.module.metadata.named.retain(|(name, _)| !name.starts_with("llvm.dbg.") && *name != "llvm.gcov");
        strip(&mut self.module.metadata.of_variables);
        for function in &mut self.module.functions {
            strip(&mut function.attachments);
            for instruction in &mut function.instructions {
                strip(&mut instruction.attachments);
                instruction.records.clear();
            }
        }
    }
}

//! The graph of metadata. Costs ignore it, but an instruction prints the numbers of its nodes.

use rustc_hash::FxHashMap;

use super::{Operand, vocabulary};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Metadata {
    Node(usize),
    Value(Operand),
    /// A string, `null`, a number or a flag, as it prints.
    Text(String),
}

/// Such as `!tbaa !3`.
#[derive(Clone, Copy)]
pub(crate) struct Attachment {
    /// LLVM's number for the kind, which decides the order that attachments print in.
    pub(super) kind: u32,
    pub(super) node: usize,
}

impl Attachment {
    pub(super) const DEBUG_LOCATION: u32 = 0;

    /// Puts attachments in the order that they print in.
    pub(super) fn sort(all: &mut [Self]) {
        all.sort_by_key(|attachment| attachment.kind);
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Node<'a> {
    /// Such as `DILocation`, or empty for a tuple.
    pub(super) kind: &'a str,
    pub(super) distinct: bool,
    /// With their labels, in the order that LLVM stores them.
    pub(super) fields: Vec<(&'a [u8], Metadata)>,
}

#[derive(Default)]
pub(crate) struct MetadataGraph<'a> {
    pub(super) nodes: Vec<Node<'a>>,
    /// For each node, the first that is equal to it.
    pub(super) originals: Vec<usize>,
    /// The attachments of global variables.
    pub(super) of_variables: Vec<Attachment>,
    /// Such as `!llvm.ident = !{!0}`.
    pub(super) named: Vec<(&'a str, Vec<usize>)>,
    kinds: FxHashMap<&'a str, u32>,
    pub(super) kind_names: FxHashMap<u32, &'a str>,
}

/// Equal nodes can only make their users equal, which is rare beyond a few levels.
const MOST_MERGING_ROUNDS: usize = 8;

const FILE_FIRST: &str = "file scope inlinedAt type unit declaration retainedNodes containingType size offset baseType \
    elements extraData vtableHolder templateParams thrownTypes discriminator dataLocation associated allocated rank \
    annotations specification enums retainedTypes globals imports macros var expr count lowerBound upperBound stride";
const SCOPE_FIRST: &str = "scope entity file type declaration templateParams annotations elements";

impl Node<'_> {
    /// Gives equal nodes equal fields, in the order that LLVM numbers them in.
    pub(super) fn settle_fields(&mut self) {
        let order = match self.kind {
            "" | "DIExpression" | "DIArgList" => return,
            "DILocalVariable" | "DIGlobalVariable" | "DILabel" | "DIImportedEntity" | "DICommonBlock" => {
                SCOPE_FIRST
            }
            _ => FILE_FIRST,
        };
        self.fields.retain(|(label, field)| !is_default(label, field));
        self.fields.sort_by_cached_key(|(label, _)| {
            (order.split(' ').position(|known| known.as_bytes() == *label).unwrap_or(usize::MAX), *label)
        });
    }

    /// Whether it prints in place, without a number.
    pub(super) fn is_inline(&self) -> bool {
        matches!(self.kind, "DIExpression" | "DIArgList")
    }
}

/// Whether a field says what leaving it out would.
fn is_default(label: &[u8], field: &Metadata) -> bool {
    let Metadata::Text(text) = field else { return false };
    matches!(
        (label, text.as_str()),
        (_, "null" | "\"\"")
            | (b"line" | b"column" | b"size" | b"align" | b"offset" | b"flags", "0")
            | (b"isImplicitCode", "false")
            | (b"tag", "DW_TAG_base_type")
    )
}

impl<'a> MetadataGraph<'a> {
    pub(super) fn add(&mut self, node: Node<'a>) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    pub(super) fn kind(&mut self, name: &'a str) -> u32 {
        let next = 1000 + self.kinds.len() as u32;
        let kind = *self.kinds.entry(name).or_insert_with(|| vocabulary::metadata_kind(name).unwrap_or(next));
        self.kind_names.insert(kind, name);
        kind
    }

    /// LLVM keeps one of each set of equal nodes that are not `distinct`.
    pub(super) fn merge_equal_nodes(&mut self) {
        self.originals = (0..self.nodes.len()).collect();
        for _ in 0..MOST_MERGING_ROUNDS {
            let (mut seen, mut merged) = (FxHashMap::default(), false);
            for (at, node) in self.nodes.iter().enumerate().filter(|(_, node)| !node.distinct) {
                let original = *seen.entry(node).or_insert(at);
                merged |= std::mem::replace(&mut self.originals[at], original) != original;
            }
            if !merged {
                break;
            }
            for (_, field) in self.nodes.iter_mut().flat_map(|node| &mut node.fields) {
                if let Metadata::Node(node) = field {
                    *node = self.originals[*node];
                }
            }
        }
    }
}

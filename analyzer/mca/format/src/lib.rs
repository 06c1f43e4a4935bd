//! The formats of backlit's x86 data: the TOML files, and the tables that they are compiled into.
//!
//! The importer, the build script and the analyzer share this crate. It is internal to backlit, and its
//! interface may change in any release. `docs/scheduling-models.md` describes the files.

mod encoding;
mod form;
mod model;
mod model_file;
mod register;
mod table;
mod words;

pub use encoding::{Detail, Encoding, Field, ModRm, Scheme};
pub use form::{Dialect, Form, FormId, Operand, OperandKind, Piece, Syntax, Trait};
pub use model::{Case, Fact, Idiom, Machine, RegisterFile, Renaming, Resource, Schedule, Usage};
pub use model_file::{
    Entries, Figures, Latency, Located, ModelFile, RegisterFileEntry, ResourceEntry, inline_table,
};
pub use register::{Register, RegisterKind};
pub use table::Table;
pub use words::{Set, Word};

/// The version that every data file states.
pub const FORMAT: u32 = 1;

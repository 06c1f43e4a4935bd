//! The cost model's data: its types, its keys, and the one reader of its files.
//!
//! The build script, the overlay loader and the importer all go through this crate. It is internal
//! to backlit, and its interface may change in any release. The file format does not.

mod document;
mod key;
mod operation;
mod processors;
mod read;
mod table;
mod types;
mod write;

use document::FORMAT;
pub use document::{Document, Mistake};
pub use key::{Key, Variant};
pub use operation::{Family, Op};
pub use processors::{Cpu, Feature, Features, Name, Processors};
pub use read::{Author, TableReader};
pub use table::{Condition, Entry, Figure, Kind, Lowering, Table};
pub use types::{Element, Type};
pub use write::file_text;

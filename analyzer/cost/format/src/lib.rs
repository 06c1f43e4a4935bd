//! The file format of backlit's cost tables.

//! The file format of backlit's scheduling models.

//! The file format of a piece: reading it, migrating older formats, and writing it.

mod literal;
mod migrate;
mod paths;
mod read;
mod read_events;
mod read_guides;
mod read_layers;
mod read_looks;
mod read_traits;
mod reader;
mod write;

pub(crate) use read_traits::parse_trait;

mod bench;
mod input;

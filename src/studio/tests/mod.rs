mod bench;
mod input;
mod keys;

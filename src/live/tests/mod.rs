mod bench;
mod engine;
mod session;

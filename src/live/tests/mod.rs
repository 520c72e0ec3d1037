mod bench;
mod engine;
mod recode;
mod session;

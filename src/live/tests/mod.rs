mod bench;
mod dropped;
mod engine;
mod recode;
mod session;

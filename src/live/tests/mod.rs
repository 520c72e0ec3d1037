mod bench;
mod control;
mod dropped;
mod engine;
mod export;
mod recode;
mod session;
mod timeline;

//! Names that are put together while the program runs, such as `sky.scale`. They last as long as the
//! program, as those in a sketch's code do. Each is kept once, however often a piece is read.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

pub(super) fn intern(name: &str) -> &'static str {
    static KNOWN: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let name = known.get(name).copied().unwrap_or_else(|| name.to_owned().leak());
    known.insert(name);
    name
}

pub(super) fn intern_list(names: Vec<&'static str>) -> &'static [&'static str] {
    static KNOWN: Mutex<BTreeSet<&'static [&'static str]>> = Mutex::new(BTreeSet::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let list = known.get(&names[..]).copied().unwrap_or_else(|| names.leak());
    known.insert(list);
    list
}

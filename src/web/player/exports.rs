//! The functions that the page's worker calls, after `main`. Text passes through this module's
//! own buffers, so nothing here follows a pointer.

// For the names of the exports, and nothing else.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::process::ExitCode;

use super::Host;
use crate::sketch::Catalog;

thread_local! {
    static HOST: RefCell<Host> = RefCell::default();
    /// Orders on their way in, or text on its way out. A panic leaves `HOST` borrowed, but not this.
    static TEXT: RefCell<Vec<u8>> = RefCell::default();
    static PANIC: RefCell<String> = RefCell::default();
}

/// What [`App::run`](crate::App::run) does in a browser.
pub(crate) fn start(catalog: Catalog) -> ExitCode {
    // Nothing unwinds here. The worker catches the trap, and then asks what was said.
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(|place| format!(" (at {place})")).unwrap_or_default();
        PANIC.set(format!("{}{place}", panic.payload_as_str().unwrap_or("no reason given")));
    }));
    HOST.with_borrow_mut(|host| host.catalog = catalog);
    ExitCode::SUCCESS
}

/// Where the text is, with a zero after it.
fn hand_out(text: &str) -> *const u8 {
    TEXT.set([text.as_bytes(), &[0]].concat());
    TEXT.with_borrow(|text| text.as_ptr())
}

/// Where to write this many bytes of orders.
#[unsafe(no_mangle)]
extern "C" fn flowfield_room(length: usize) -> *mut u8 {
    TEXT.set(vec![0; length]);
    TEXT.with_borrow_mut(|text| text.as_mut_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn flowfield_handle() {
    HOST.with_borrow_mut(|host| host.handle_all(&TEXT.take()));
}

#[unsafe(no_mangle)]
extern "C" fn flowfield_work() -> u32 {
    HOST.with_borrow_mut(Host::work)
}

#[unsafe(no_mangle)]
extern "C" fn flowfield_report() -> *const u8 {
    hand_out(&serde_json::to_string(&HOST.with_borrow_mut(Host::report)).unwrap_or_default())
}

/// It is empty after a trap that was no panic, as when memory or the stack runs out.
#[unsafe(no_mangle)]
extern "C" fn flowfield_panic() -> *const u8 {
    hand_out(&PANIC.take())
}

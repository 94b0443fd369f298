//! The exports of the WebAssembly module: one protocol session, driven by `npm/session.js`.
//!
//! There is one thread. [`work`] runs the queued lines, and its searches call the JavaScript host now and then. The
//! host may call [`announce`] from there, while the interpreter is borrowed, so the queue has a `RefCell` of its own.

#![allow(unsafe_code)]

mod setup;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::io;

use crate::base::text::LineReader;
use crate::protocol::{Announced, Announcer, Client, Interpreter, MAX_LINE};
use crate::system::host;

struct Dialogue {
    interpreter: RefCell<Interpreter>,
    announcer: Announcer,
    queue: RefCell<VecDeque<Announced>>,
    input_has_ended: Cell<bool>,
}

/// Sends replies to JavaScript.
struct HostClient;

impl Client for HostClient {
    fn send(&mut self, text: &str) -> io::Result<()> {
        host::send(text);
        Ok(())
    }
}

/// Allocates `length` bytes for the host to fill, and to give to [`start`] or [`announce`].
#[unsafe(no_mangle)]
extern "C" fn allocate(length: usize) -> *mut u8 {
    Box::into_raw(vec![0_u8; length].into_boxed_slice()).cast()
}

/// Takes back the ownership of a buffer.
///
/// # Safety
/// The bytes must come from [`allocate`] with this length, and not be used again.
unsafe fn take_buffer(start: *mut u8, length: usize) -> Box<[u8]> {
    // SAFETY: the caller passes a buffer from `allocate`, with its length, and does not use it again.
    unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(start, length)) }
}

/// Starts a session with `options`, a JSON object, and seeds the random generator with `entropy`. On failure it reports
/// the cause to the host and returns null.
///
/// # Safety
/// As for [`take_buffer`].
#[unsafe(no_mangle)]
unsafe extern "C" fn start(options: *mut u8, length: usize, entropy: u32) -> Option<&'static Dialogue> {
    std::panic::set_hook(Box::new(|panic| host::report_failure(&panic.to_string())));
    fastrand::seed(entropy.into());
    // SAFETY: the caller passes a buffer from `allocate`, with its length, and does not use it again.
    let options = unsafe { take_buffer(options, length) };
    let interpreter = setup::interpreter(&options).inspect_err(|cause| host::report_failure(cause)).ok()?;
    Some(Box::leak(Box::new(Dialogue {
        announcer: interpreter.announcer(),
        interpreter: interpreter.into(),
        queue: RefCell::default(),
        input_has_ended: false.into(),
    })))
}

/// Queues whole lines. A `stop` among them acts at once.
///
/// # Safety
/// As for [`take_buffer`].
#[unsafe(no_mangle)]
unsafe extern "C" fn announce(dialogue: &Dialogue, text: *mut u8, length: usize) {
    // SAFETY: the caller passes a buffer from `allocate`, with its length, and does not use it again.
    let text = unsafe { take_buffer(text, length) };
    let Ok(mut lines) = LineReader::new(&text[..], MAX_LINE) else { return };
    while let Ok(Some(line)) = lines.read() {
        let announced = dialogue.announcer.announce_lines([line]);
        if !announced.urgent_reply().is_empty() {
            host::send(announced.urgent_reply());
        }
        dialogue.queue.borrow_mut().push_back(announced);
    }
}

#[unsafe(no_mangle)]
extern "C" fn end_input(dialogue: &Dialogue) {
    dialogue.input_has_ended.set(true);
    dialogue.announcer.end_input();
}

/// Runs lines until none is queued, and tells whether the dialogue goes on.
#[unsafe(no_mangle)]
extern "C" fn work(dialogue: &Dialogue) -> bool {
    let mut interpreter = dialogue.interpreter.borrow_mut();
    let mut queued = std::iter::from_fn(|| dialogue.queue.borrow_mut().pop_front());
    let is_open = interpreter.serve_available(&mut queued, &mut HostClient).is_ok() && !interpreter.has_quit();
    if is_open && !dialogue.input_has_ended.get() {
        return true;
    }
    interpreter.serve([], &mut HostClient).ok();
    false
}

//! Runs long work without the GIL, so that other threads go on and Ctrl-C ends it.

use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::Duration;
use std::{panic, thread};

use flipsix::StopToken;
use pyo3::exceptions::PyStopIteration;
use pyo3::prelude::*;

use crate::errors::type_error;
use crate::python_code;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(20);
/// What a search needs on a platform where an engine has no stack of its own.
const STACK_BYTES: usize = 8 << 20;

/// Runs `work`, which must end soon once `stop` is stopped. Work that `is_brief` is not worth a thread, and Ctrl-C
/// waits for it.
pub fn run<T: Send>(py: Python<'_>, stop: &StopToken, is_brief: bool, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    if is_brief { Ok(py.detach(work)) } else { run_with_listener(py, stop, |_| work(), |_, ()| Ok(())) }
}

/// As [`run`], and passes what `work` sends to `listener`. Python runs signal handlers only on its main thread, and
/// checks the bounds of the stack that it runs on. So `work` gets a new thread, and Python's code stays on this one.
pub fn run_with_listener<T: Send, Message: Send>(
    py: Python<'_>,
    stop: &StopToken,
    work: impl FnOnce(SyncSender<Message>) -> T + Send,
    mut listener: impl FnMut(Python<'_>, Message) -> PyResult<()> + Send,
) -> PyResult<T> {
    py.detach(|| {
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::sync_channel(0);
            let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                // This sender keeps the channel open until the work ends, even if the work drops its own.
                let sender: SyncSender<Message> = sender;
                work(sender.clone())
            })?;
            let listen = move || loop {
                match receiver.recv_timeout(SIGNAL_INTERVAL) {
                    Ok(message) => Python::attach(|py| listener(py, message).and_then(|()| py.check_signals()))?,
                    Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())?,
                    Err(RecvTimeoutError::Disconnected) => return PyResult::Ok(()),
                }
            };
            // The receiver is dropped with the closure, which frees a worker that is waiting to send.
            let listened = { listen }().inspect_err(|_| stop.stop());
            let result = worker.join().unwrap_or_else(|panic| panic::resume_unwind(panic));
            listened.map(|()| result)
        })
    })
}

/// Calls `visit` on each of `items`, until Ctrl-C. It returns false for an item that is not what is `expected`.
pub fn for_each_item(
    items: &Bound<'_, PyAny>,
    expected: &str,
    mut visit: impl FnMut(&Bound<'_, PyAny>) -> PyResult<bool>,
) -> PyResult<()> {
    let py = items.py();
    let next = items.try_iter().map_err(|_| type_error(expected, items))?.getattr("__next__")?;
    loop {
        let item = match python_code::call(&next, (), None) {
            Err(error) if error.is_instance_of::<PyStopIteration>(py) => return Ok(()),
            item => item?,
        };
        if !visit(&item)? {
            return Err(type_error(expected, &item));
        }
        py.check_signals()?;
    }
}

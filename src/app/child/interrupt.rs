//! The signals that end a run early.

use crate::search::StopToken;

/// A token that is set by Ctrl-C, SIGTERM or SIGHUP, so that the caller can report its partial results.
pub fn stop_on_interrupt() -> StopToken {
    let stop = StopToken::default();
    let shared = stop.clone();
    on_interrupt(move || shared.stop());
    stop
}

/// Runs `handler` on a thread of its own at each Ctrl-C, SIGTERM or SIGHUP.
pub fn on_interrupt(handler: impl FnMut() + Send + 'static) {
    // Failing to set the handler is harmless: a signal then ends this process at once, and the engines with it.
    keeping_nohup(|| _ = ctrlc::set_handler(handler));
}

/// Runs `set_handler`, then ignores SIGHUP again if it was ignored before, as it is under `nohup`.
#[cfg(unix)]
#[allow(unsafe_code)]
fn keeping_nohup(set_handler: impl FnOnce()) {
    // SAFETY: ignoring a signal runs no code of ours.
    let ignore = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    let was_ignored = ignore() == libc::SIG_IGN;
    set_handler();
    if was_ignored {
        ignore();
    }
}

#[cfg(not(unix))]
fn keeping_nohup(set_handler: impl FnOnce()) {
    set_handler();
}

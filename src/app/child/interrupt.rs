//! The signals that end a run early.

use crate::search::StopToken;

/// A token that Ctrl-C, SIGTERM and a closed terminal stop, so that the caller can report what it has.
pub fn stop_on_interrupt() -> StopToken {
    let stop = StopToken::default();
    let shared = stop.clone();
    on_interrupt(move || shared.stop());
    stop
}

/// Runs `handler` on a thread of its own for each of those signals.
pub fn on_interrupt(handler: impl FnMut() + Send + 'static) {
    // Without the handler the signal ends this process at once, and the engines with it.
    keeping_nohup(|| _ = ctrlc::set_handler(handler));
}

/// `nohup` works by starting a program with SIGHUP ignored, which a handler would undo.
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

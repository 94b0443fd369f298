//! Where the replies go.

use std::io::{self, Write};

/// The receiver of an [`Interpreter`](super::Interpreter)'s output. Every [`Write`] is one.
///
/// A client may announce input itself, which is how a program with one thread ends a stream:
///
/// ```
/// use flipsix::protocol::{Announcer, Client, Dialect, Interpreter};
///
/// struct UntilDepth3(Announcer, String);
///
/// impl Client for UntilDepth3 {
///     fn send(&mut self, text: &str) -> std::io::Result<()> {
///         if text.contains(" depth=3 ") {
///             self.0.end_input();
///         }
///         self.1 += text;
///         Ok(())
///     }
/// }
///
/// let mut interpreter = Interpreter::speaking(Dialect::Native);
/// let mut client = UntilDepth3(interpreter.announcer(), String::new());
/// interpreter.run(client.0.announce("analyze_stream"), &mut client)?;
/// assert!(client.1.contains(" depth=2 "));
/// # Ok::<(), std::io::Error>(())
/// ```
pub trait Client {
    /// Takes a whole reply, or the next lines of a streamed one. The text ends with a newline, except for the prompt of
    /// Edax's console.
    ///
    /// # Errors
    /// When the text cannot be delivered. That ends the dialogue.
    fn send(&mut self, text: &str) -> io::Result<()>;

    /// Takes output that is not part of a reply, such as a warning. By default it is dropped.
    fn aside(&mut self, _aside: Aside<'_>) {}
}

impl<W: Write> Client for W {
    fn send(&mut self, text: &str) -> io::Result<()> {
        self.write_all(text.as_bytes())?;
        self.flush()
    }
}

/// Output that is no part of a reply. The `flipsix` program logs it or writes it to stderr.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Aside<'a> {
    /// Why a command was refused, in full. Some dialects tell the client less, or nothing.
    Refusal(&'a str),
    /// GoGui's graphics commands for the search in progress.
    Marks(&'a str),
    /// A line that Edax would write to stderr.
    Warning(&'a str),
}

//! Runs the lines of input in order, each through the handler of the current dialect.

use std::io;

use super::announcer::{Announced, Announcer};
use super::call::Call;
use super::client::Client;
use super::dialects::Dialect;
use super::dialects::detect::first_handler;
use super::dialects::handler::{DialectOptions, Handler};
use super::interrupts::Interrupts;
use super::level::EdaxLevel;
use super::library::GameLibrary;
use super::output::Output;
use super::parse::{self, Request};
use super::vertex::Flavour;
use crate::base::text::{InputLine, LineFault};
use crate::engine::Engine;
use crate::session::{Options, Session};

/// One dialogue with one client: a game, an engine and its options.
///
/// Commands run on the caller's thread, searches included.
pub struct Interpreter {
    handler: Box<dyn Handler>,
    state: SharedState,
    /// The stop tokens for [`Handler::start`], which may search. `None` once that has run.
    start_interrupts: Option<Interrupts>,
    /// Whether every line so far was blank.
    is_first_line: bool,
}

/// The state that outlasts a change of dialect. Each [`Call`] borrows it.
struct SharedState {
    session: Session,
    announcer: Announcer,
    library: GameLibrary,
    allows_files: bool,
    /// Whether a streamed reply still lacks its closing empty line.
    streaming: bool,
    quit: bool,
}

impl Interpreter {
    /// Speaks plain GTP on 8×8 Reversi, until a command shows that the client has another dialect.
    pub fn new() -> Interpreter {
        Interpreter::with_defaults(None)
    }

    /// Speaks `dialect` whatever the commands are, on the usual board of its game.
    ///
    /// ```
    /// use flipsix::protocol::{Dialect, Interpreter};
    ///
    /// let mut interpreter = Interpreter::speaking(Dialect::Connectmore);
    /// assert_eq!(interpreter.ask("new black"), "move JJJJ\n");
    /// ```
    pub fn speaking(dialect: Dialect) -> Interpreter {
        Interpreter::with_defaults(Some(dialect))
    }

    fn with_defaults(dialect: Option<Dialect>) -> Interpreter {
        let game = Dialect::first_game(dialect, None, None).expect("a dialect can play on its usual board");
        let options = Options::default();
        Interpreter::with_session(Session::new(game, Engine::new(options.settings), options), dialect)
    }

    pub(crate) fn with_session(session: Session, dialect: Option<Dialect>) -> Interpreter {
        Interpreter::with_handler(session, first_handler(dialect, DialectOptions::default()))
    }

    pub(crate) fn with_handler(session: Session, handler: Box<dyn Handler>) -> Interpreter {
        let (announcer, library) = (Announcer::new(handler.lookahead()), GameLibrary::default());
        let start_interrupts = Some(announcer.latest());
        let state = SharedState { session, announcer, library, allows_files: true, streaming: false, quit: false };
        Interpreter { handler, state, start_interrupts, is_first_line: true }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn with_library(mut self, library: GameLibrary) -> Interpreter {
        self.state.library = library;
        self
    }

    /// Refuses every command that would read or write a file, for a client that is not trusted.
    ///
    /// ```
    /// use flipsix::protocol::Interpreter;
    ///
    /// let mut interpreter = Interpreter::new().without_files();
    /// assert_eq!(interpreter.ask("save game.sgf"), "? not available\n\n");
    /// assert!(interpreter.ask("printsgf").starts_with("= (;"));
    /// ```
    #[must_use]
    pub fn without_files(mut self) -> Interpreter {
        self.state.allows_files = false;
        self
    }

    /// A handle that tells this interpreter of input as it arrives, so that a `stop` can end a running search.
    pub fn announcer(&self) -> Announcer {
        self.state.announcer.clone()
    }

    /// Runs one line or several, and returns the replies. It waits for no later input, so streaming
    /// analysis ends at once.
    pub fn ask(&mut self, text: &str) -> String {
        let input = self.state.announcer.announce(text);
        let mut replies = Vec::from(input.urgent_reply());
        self.state.announcer.end_input();
        self.run(input, &mut replies).expect("a vector takes every write");
        Output::new(&mut replies, std::mem::take(&mut self.state.streaming)).end_stream();
        String::from_utf8_lossy(&replies).into_owned()
    }

    /// Runs announced input, and sends each reply as soon as it is known. Nothing runs after `quit`.
    /// A streamed reply stays open until the next line is run.
    ///
    /// # Errors
    /// When the client fails to take a reply.
    pub fn run(&mut self, input: Announced, client: &mut dyn Client) -> io::Result<()> {
        self.start(client)?;
        input.lines.iter().try_for_each(|(line, interrupts)| self.run_line(line, interrupts, client))
    }

    /// Runs all the input until it ends or says `quit`, and ponders in between if that option is on.
    ///
    /// # Errors
    /// When the client fails to take a reply.
    pub fn serve(&mut self, input: impl IntoIterator<Item = Announced>, client: &mut dyn Client) -> io::Result<()> {
        self.serve_available(input, client)?;
        self.state.call(&parse::plain(""), &Interrupts::default(), client, |call| {
            call.output.end_stream();
            self.handler.finish(call);
        })
    }

    /// As [`Interpreter::serve`], but does not end the dialogue when `input` runs out, so it can be called again.
    pub(crate) fn serve_available(
        &mut self,
        input: impl IntoIterator<Item = Announced>,
        client: &mut dyn Client,
    ) -> io::Result<()> {
        self.start(client)?;
        let mut lines = input.into_iter().flat_map(|announced| announced.lines);
        while !self.state.quit
            && let Some((line, interrupts)) = lines.next()
        {
            self.run_line(&line, &interrupts, client)?;
            if !self.state.quit {
                self.state.session.ponder(&interrupts.next_line);
            }
            // Check here that the client is still there. A failed write is not enough to tell, since streaming analysis
            // can end without writing.
            if self.state.announcer.is_abandoned() {
                break;
            }
        }
        Ok(())
    }

    /// Whether the client has ended the dialogue.
    pub fn has_quit(&self) -> bool {
        self.state.quit
    }

    fn start(&mut self, client: &mut dyn Client) -> io::Result<()> {
        let Some(interrupts) = self.start_interrupts.take() else { return Ok(()) };
        self.state.call(&parse::plain(""), &interrupts, client, |call| self.handler.start(call))
    }

    fn run_line(&mut self, line: &InputLine, interrupts: &Interrupts, client: &mut dyn Client) -> io::Result<()> {
        if self.state.quit {
            return Ok(());
        }
        let mut successor =
            if line.fault.is_none() { self.handler.successor(&line.text, self.is_first_line) } else { None };
        self.is_first_line &= line.text.trim().is_empty();
        let parser = successor.as_ref().unwrap_or(&self.handler);
        let fault = line.fault.filter(|&fault| fault == LineFault::TooLong || !parser.accepts_any_encoding());
        let request = if fault.is_some() { Some(parse::faulty(&line.text)) } else { parser.parse(&line.text) };
        let has_succeeded =
            self.state.call(request.as_ref().unwrap_or(&parse::plain("")), interrupts, client, |call| {
                call.output.end_stream();
                self.handler.before_line(call.output);
                request.is_some() && respond(successor.as_mut().unwrap_or(&mut self.handler).as_mut(), call, fault)
            })?;
        if let Some(successor) = successor.filter(|_| has_succeeded) {
            self.state.announcer.set_lookahead(successor.lookahead());
            self.handler = successor;
        }
        Ok(())
    }
}

/// Runs the call's request, or refuses it for its `fault`. Tells whether it succeeded.
fn respond(handler: &mut dyn Handler, call: &mut Call<'_, '_>, fault: Option<LineFault>) -> bool {
    let result = fault.map_or_else(|| handler.answer(call), |fault| Err(fault.into()));
    if let Err(failure) = &result {
        call.output.log_failure(failure);
        handler.refuse(call, failure);
    }
    if !call.quit {
        handler.after_line(call);
    }
    result.is_ok()
}

impl SharedState {
    /// Lends the state to `work` as a [`Call`]. Fails if the client could not take what `work` wrote.
    fn call<T>(
        &mut self,
        request: &Request<'_>,
        interrupts: &Interrupts,
        client: &mut dyn Client,
        work: impl FnOnce(&mut Call<'_, '_>) -> T,
    ) -> io::Result<T> {
        let mut output = Output::new(client, self.streaming);
        let mut call = Call {
            session: &mut self.session,
            output: &mut output,
            request,
            interrupts,
            announcer: &self.announcer,
            library: &mut self.library,
            flavour: Flavour::Plain,
            level: EdaxLevel::default(),
            allows_files: self.allows_files,
            quit: self.quit,
        };
        let result = work(&mut call);
        (self.quit, self.streaming) = (call.quit, output.is_streaming());
        output.finish().map(|()| result)
    }
}

impl Default for Interpreter {
    fn default() -> Interpreter {
        Interpreter::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interpreter_can_move_to_another_thread() {
        let mut interpreter = Interpreter::speaking(Dialect::Cassio);
        let reply = std::thread::spawn(move || interpreter.ask("ENGINE-PROTOCOL init")).join().unwrap();
        assert_eq!(reply, "ready.\n");
    }

    #[test]
    fn a_refused_line_does_not_change_the_dialect() {
        let mut interpreter = Interpreter::new();
        assert!(interpreter.ask("newgame chess").starts_with("? unknown game: "));
        assert_eq!(interpreter.ask("undo"), "? cannot undo\n\n");
        assert_eq!(interpreter.ask("newgame reversi\nundo"), "= \n\n? cannot undo: no move has been played\n\n");
    }
}

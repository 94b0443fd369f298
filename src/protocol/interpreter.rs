//! Runs the lines of input in order, each in the dialect of the moment.

use std::io;

use super::call::Call;
use super::client::Client;
use super::commands::library::Library;
use super::dialect::Dialect;
use super::hosts::{self, Hosts};
use super::interrupts::{Announced, Announcer, Interrupts};
use super::output::Output;
use super::parse::{self, Parsed, Request};
use crate::base::GameKind;
use crate::base::text::{Line, LineFault};
use crate::engine::Engine;
use crate::game::Game;
use crate::session::{Options, Session};

/// One dialogue with one client: a game, an engine and its options.
///
/// Commands run on the caller's thread, searches included. The deepest searches on the largest
/// boards need up to 8 MiB of its stack.
pub struct Interpreter {
    session: Session,
    /// `None` until the caller or a telling command settles it. Plain GTP is spoken meanwhile.
    dialect: Option<Dialect>,
    announcer: Announcer,
    hosts: Hosts,
    library: Library,
    files: bool,
    /// Until the dialogue is opened: what can interrupt that.
    greeting: Option<Interrupts>,
    /// Whether every line so far was empty.
    is_fresh: bool,
    /// A streamed reply still lacks its closing empty line.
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
        let (kind, options) = (dialect.and_then(Dialect::game).unwrap_or(GameKind::Reversi), Options::default());
        let game = Game::new(kind, kind.default_size()).expect("a game is played on its usual board");
        Interpreter::with_session(Session::new(game, Engine::new(options.settings), options), dialect)
    }

    pub(crate) fn with_session(session: Session, dialect: Option<Dialect>) -> Interpreter {
        let announcer = Announcer::new(dialect);
        let (greeting, hosts) = (Some(announcer.latest()), Hosts::default());
        Interpreter {
            session,
            dialect,
            announcer,
            hosts,
            library: Library::default(),
            files: true,
            greeting,
            is_fresh: true,
            streaming: false,
            quit: false,
        }
    }

    pub(crate) fn with_hosts(self, hosts: Hosts) -> Interpreter {
        Interpreter { hosts, ..self }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn with_library(self, library: Library) -> Interpreter {
        Interpreter { library, ..self }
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
    pub fn without_files(self) -> Interpreter {
        Interpreter { files: false, ..self }
    }

    /// The handle through which input is announced.
    pub fn announcer(&self) -> Announcer {
        self.announcer.clone()
    }

    /// Runs one line or several, and returns the replies. It waits for no later input, so streaming
    /// analysis ends at once.
    pub fn ask(&mut self, text: &str) -> String {
        let input = self.announcer.announce(text);
        let mut replies = Vec::from(input.urgent_reply());
        self.announcer.end_input();
        self.run(input, &mut replies).expect("a vector takes every write");
        Output::new(&mut replies, std::mem::take(&mut self.streaming)).end_stream();
        String::from_utf8_lossy(&replies).into_owned()
    }

    /// Runs announced input, and sends each reply as soon as it is known. Nothing runs after `quit`.
    /// A streamed reply stays open until the next line is run.
    ///
    /// # Errors
    /// The client's, when it cannot take a reply.
    pub fn run(&mut self, input: Announced, client: &mut dyn Client) -> io::Result<()> {
        self.greet(client)?;
        input.lines.iter().try_for_each(|(line, interrupts)| self.run_line(line, interrupts, client))
    }

    /// Runs all the input until it ends or says `quit`, and ponders in between if that option is on.
    ///
    /// # Errors
    /// The client's, when it cannot take a reply.
    pub fn serve(&mut self, input: impl IntoIterator<Item = Announced>, client: &mut dyn Client) -> io::Result<()> {
        self.serve_for_now(input, client)?;
        self.call(self.dialect, &parse::plain(""), &Interrupts::default(), client, hosts::take_leave)
    }

    /// As [`Interpreter::serve`], for a caller that cannot wait for input and may bring more later.
    pub(crate) fn serve_for_now(
        &mut self,
        input: impl IntoIterator<Item = Announced>,
        client: &mut dyn Client,
    ) -> io::Result<()> {
        self.greet(client)?;
        let mut lines = input.into_iter().flat_map(|announced| announced.lines);
        while !self.quit
            && let Some((line, interrupts)) = lines.next()
        {
            self.run_line(&line, &interrupts, client)?;
            if !self.quit {
                self.session.ponder(&interrupts.next_line);
            }
            // A stream of analysis can end without a write, whose failure would tell of this.
            if self.announcer.is_abandoned() {
                break;
            }
        }
        Ok(())
    }

    /// Whether the client has ended the dialogue.
    pub fn has_quit(&self) -> bool {
        self.quit
    }

    fn greet(&mut self, client: &mut dyn Client) -> io::Result<()> {
        let Some(interrupts) = self.greeting.take() else { return Ok(()) };
        self.call(self.dialect, &parse::plain(""), &interrupts, client, hosts::greet)
    }

    fn run_line(&mut self, line: &Line, interrupts: &Interrupts, client: &mut dyn Client) -> io::Result<()> {
        if self.quit {
            return Ok(());
        }
        let at_console = self.dialect == Some(Dialect::Edax) && self.hosts.problems.is_none();
        let told = match self.dialect {
            _ if line.fault.is_some() => self.dialect,
            None => Dialect::told_by(&line.text, self.is_fresh),
            Some(_) if at_console => Dialect::told_to_edax(&line.text).or(self.dialect),
            Some(_) => self.dialect,
        };
        self.is_fresh &= line.text.trim().is_empty();
        let dialect = told.unwrap_or(Dialect::Gtp);
        let takes_any_text = dialect.has_foreign_text() || self.hosts.problems.is_some();
        let fault = line.fault.filter(|&fault| fault == LineFault::TooLong || !takes_any_text);
        let request = match fault {
            Some(_) => Some(parse::faulty(&line.text)),
            None if !dialect.has_gtp_grammar() => Some(parse::plain(&line.text)),
            None => match parse::line(&line.text) {
                Parsed::Request(request) => Some(request),
                Parsed::Blank | Parsed::Interrupt => None,
            },
        };
        let has_succeeded =
            self.call(told, request.as_ref().unwrap_or(&parse::plain("")), interrupts, client, |call| {
                call.output.end_stream();
                if at_console {
                    // The prompt's line ends here.
                    call.output.line("");
                }
                request.is_some() && hosts::answer(call, fault.map(Into::into))
            })?;
        if has_succeeded && told != self.dialect {
            self.dialect = told;
            self.announcer.set_dialect(told);
        }
        Ok(())
    }

    fn call<T>(
        &mut self,
        dialect: Option<Dialect>,
        request: &Request<'_>,
        interrupts: &Interrupts,
        client: &mut dyn Client,
        work: impl FnOnce(&mut Call<'_, '_>) -> T,
    ) -> io::Result<T> {
        let mut output = Output::new(client, self.streaming);
        let mut call = Call {
            session: &mut self.session,
            output: &mut output,
            dialect: dialect.unwrap_or(Dialect::Gtp),
            request,
            interrupts,
            announcer: &self.announcer,
            hosts: &mut self.hosts,
            library: &mut self.library,
            files: self.files,
            quit: self.quit,
        };
        let done = work(&mut call);
        (self.quit, self.streaming) = (call.quit, output.is_streaming());
        output.finish().map(|()| done)
    }
}

impl Default for Interpreter {
    fn default() -> Interpreter {
        Interpreter::new()
    }
}

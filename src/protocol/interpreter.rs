//! Runs the lines of input in order, each in the dialect of the moment.

use std::io;

use super::call::Call;
use super::client::Client;
use super::dialect::Dialect;
use super::failure::Failure;
use super::interrupts::{Announced, Announcer, Interrupts};
use super::line::RawLine;
use super::output::Output;
use super::parse::{self, Parsed, Request};
use super::{commands, connect6_guis, nboard};
use crate::base::GameKind;
use crate::engine::Engine;
use crate::game::Game;
use crate::session::{Options, Session};

const FILE_COMMANDS: [&str; 4] = ["load", "loadsgf", "save", "printsgf"];

/// One dialogue with one client: a game, an engine and its options.
///
/// Commands run on the caller's thread, searches included. The deepest searches on the largest
/// boards need up to 8 MiB of its stack.
pub struct Interpreter {
    session: Session,
    /// `None` until the caller or a telling command settles it. Plain GTP is spoken meanwhile.
    dialect: Option<Dialect>,
    announcer: Announcer,
    files: bool,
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
        Interpreter { session, dialect, announcer: Announcer::new(), files: true, streaming: false, quit: false }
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
        let (input, mut replies) = (self.announcer.announce(text), Vec::new());
        self.announcer.end_input();
        self.serve([input], &mut replies).expect("a vector takes every write");
        String::from_utf8_lossy(&replies).into_owned()
    }

    /// Runs announced input, and sends each reply as soon as it is known. Nothing runs after `quit`.
    /// A streamed reply stays open until the next line is run.
    ///
    /// # Errors
    /// The client's, when it cannot take a reply.
    pub fn run(&mut self, input: Announced, client: &mut dyn Client) -> io::Result<()> {
        input.0.iter().try_for_each(|(line, interrupts)| self.run_line(line, interrupts, client))
    }

    /// Runs all the input until it ends or says `quit`, and ponders in between if that option is on.
    ///
    /// # Errors
    /// The client's, when it cannot take a reply.
    pub fn serve(&mut self, input: impl IntoIterator<Item = Announced>, client: &mut dyn Client) -> io::Result<()> {
        for (line, interrupts) in input.into_iter().flat_map(|announced| announced.0) {
            self.run_line(&line, &interrupts, client)?;
            if self.quit {
                break;
            }
            self.session.ponder(&interrupts.next_line);
        }
        let mut output = Output::new(client, std::mem::take(&mut self.streaming));
        output.end_stream();
        output.finish()
    }

    /// Whether the client has ended the dialogue.
    pub fn has_quit(&self) -> bool {
        self.quit
    }

    fn run_line(&mut self, line: &RawLine, interrupts: &Interrupts, client: &mut dyn Client) -> io::Result<()> {
        if self.quit {
            return Ok(());
        }
        let mut output = Output::new(client, self.streaming);
        output.end_stream();
        if let Some(fault) = line.fault {
            refuse(&mut output, self.dialect.unwrap_or(Dialect::Gtp), parse::id(&line.text), &fault.into());
        } else if let Parsed::Request(request) = parse::line(&line.text) {
            self.answer(&request, interrupts, &mut output);
        }
        self.streaming = output.is_streaming();
        output.finish()
    }

    fn answer(&mut self, request: &Request<'_>, interrupts: &Interrupts, output: &mut Output<'_>) {
        let told = self.dialect.or_else(|| Dialect::told_by(request));
        let dialect = told.unwrap_or(Dialect::Gtp);
        let mut call = Call { session: &mut self.session, output, dialect, request, interrupts, quit: false };
        let result = match dialect {
            Dialect::Native | Dialect::Gtp | Dialect::Gogui if !self.files && names_file(request) => {
                Err(Failure::new("not available", "files are switched off"))
            }
            Dialect::Native | Dialect::Gtp | Dialect::Gogui => commands::answer(&mut call),
            Dialect::Nboard => nboard::answer(&mut call),
            Dialect::Sau => connect6_guis::sau::answer(&mut call),
            Dialect::Connectmore => connect6_guis::connectmore::answer(&mut call),
        };
        self.quit = call.quit;
        match result {
            Ok(()) => self.dialect = told,
            Err(failure) => refuse(output, dialect, request.id, &failure),
        }
    }
}

impl Default for Interpreter {
    fn default() -> Interpreter {
        Interpreter::new()
    }
}

pub(super) fn names_file(request: &Request<'_>) -> bool {
    let name = request.name.as_str();
    FILE_COMMANDS.contains(&name) && !request.words.is_empty()
}

fn refuse(output: &mut Output<'_>, dialect: Dialect, id: &str, failure: &Failure) {
    output.note(failure);
    match dialect {
        Dialect::Native => output.reply('?', id, &failure.to_string()),
        Dialect::Gtp | Dialect::Gogui => output.reply('?', id, failure.phrase),
        Dialect::Nboard => output.line(&format!("status {failure}")),
        Dialect::Sau => output.line(&connect6_guis::sau::error_line(failure)),
        Dialect::Connectmore => output.line(&format!("error {failure}")),
    }
}

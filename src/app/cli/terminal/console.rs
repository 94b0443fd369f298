//! Prompts and messages, on a terminal or through pipes.

use std::io::{self, IsTerminal, StdinLock, Write};

use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

use crate::base::printable;
use crate::base::text::Lines;
use crate::protocol::MAX_LINE;

/// Stands for a line that is too long or is not text: a slip, which must not cost the game.
const UNREADABLE: &str = "\u{fffd}";

/// Why a game cannot go on.
#[derive(Debug, thiserror::Error)]
pub enum ConsoleError {
    #[error("the input ended before the game did")]
    InputEnded,
    #[error("interrupted")]
    Interrupted,
}

pub struct Console {
    /// Present when a person is at a terminal.
    editor: Option<DefaultEditor>,
    /// Opened after the first prompt, since opening waits for input.
    piped: Option<Lines<StdinLock<'static>>>,
    /// A line that was read too soon.
    unread: Option<String>,
}

impl Console {
    pub fn open() -> Console {
        let on_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        let editor = || DefaultEditor::with_config(Config::builder().auto_add_history(true).build()).ok();
        Console { editor: on_terminal.then(editor).flatten(), piped: None, unread: None }
    }

    pub fn is_terminal(&self) -> bool {
        self.editor.is_some()
    }

    /// Prints a line, which may quote a file or its name.
    pub fn say(&self, text: &str) -> io::Result<()> {
        self.draw(&printable(text))
    }

    /// Prints our own text, less its colours where the terminal or `NO_COLOR` rules them out.
    pub fn draw(&self, text: &str) -> io::Result<()> {
        writeln!(anstream::stdout(), "{text}")
    }

    /// Makes `line` the answer to the next question.
    pub fn unread(&mut self, line: String) {
        self.unread = Some(line);
    }

    /// The next line of input, trimmed.
    pub fn ask(&mut self, prompt: &str) -> anyhow::Result<String> {
        if let Some(line) = self.unread.take() {
            return Ok(line);
        }
        let prompt = &printable(prompt);
        let line = match &mut self.editor {
            Some(editor) => edit_line(editor, prompt)?,
            None => self.read_piped_line(prompt)?,
        };
        Ok(line.trim().to_owned())
    }

    fn read_piped_line(&mut self, prompt: &str) -> anyhow::Result<String> {
        let mut output = io::stdout();
        write!(output, "{prompt}")?;
        output.flush()?;
        let lines = match &mut self.piped {
            Some(lines) => lines,
            unopened => unopened.insert(Lines::new(io::stdin().lock(), MAX_LINE)?),
        };
        let line = lines.read()?;
        // Nothing echoes the player's own newline here.
        writeln!(output)?;
        let line = line.ok_or(ConsoleError::InputEnded)?;
        Ok(if line.fault.is_some() { UNREADABLE.to_owned() } else { line.text })
    }
}

fn edit_line(editor: &mut DefaultEditor, prompt: &str) -> anyhow::Result<String> {
    match editor.readline(prompt) {
        Err(ReadlineError::Eof) => Err(ConsoleError::InputEnded.into()),
        Err(ReadlineError::Interrupted) => Err(ConsoleError::Interrupted.into()),
        Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => Ok(UNREADABLE.to_owned()),
        line => Ok(line?),
    }
}

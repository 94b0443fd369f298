//! Prompts and messages, on a terminal or through pipes.

use std::io::{self, IsTerminal, StdinLock, Write};

use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

use crate::base::printable;
use crate::base::text::LineReader;
use crate::protocol::MAX_LINE;

/// Replaces a line that is too long or is not text, so that it is refused as a bad move and the game goes on.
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
    /// The line editor, if stdin and stdout are both terminals.
    editor: Option<DefaultEditor>,
    /// The reader of stdin when there is no line editor. It is created only after the first prompt is shown, since
    /// creating it waits for input.
    piped: Option<LineReader<StdinLock<'static>>>,
    /// A line that was read ahead and pushed back.
    pushed_back: Option<String>,
}

impl Console {
    pub fn open() -> Console {
        let on_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        let editor = || DefaultEditor::with_config(Config::builder().auto_add_history(true).build()).ok();
        Console { editor: on_terminal.then(editor).flatten(), piped: None, pushed_back: None }
    }

    pub fn is_terminal(&self) -> bool {
        self.editor.is_some()
    }

    /// Prints a line with its control characters escaped, since it may quote a file or its name.
    pub fn print(&self, text: &str) -> io::Result<()> {
        self.print_styled(&printable(text))
    }

    /// Prints trusted text with ANSI colours, which are stripped if the terminal or `NO_COLOR` rules them out.
    pub fn print_styled(&self, text: &str) -> io::Result<()> {
        writeln!(anstream::stdout(), "{text}")
    }

    /// Makes `line` the next result of [`Console::read_line`].
    pub fn push_back(&mut self, line: String) {
        self.pushed_back = Some(line);
    }

    /// Shows `prompt`, and returns the next line of input, trimmed.
    pub fn read_line(&mut self, prompt: &str) -> anyhow::Result<String> {
        if let Some(line) = self.pushed_back.take() {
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
            unopened => unopened.insert(LineReader::new(io::stdin().lock(), MAX_LINE)?),
        };
        let line = lines.read()?;
        // A pipe does not echo the input's newline, so the prompt's line is ended here.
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

//! Prompts and messages, on a terminal or through pipes.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

/// The rest of a longer line is dropped. No move is that long, and few paths are.
const MAX_LINE_BYTES: u64 = 4096;

/// Why a game cannot go on.
#[derive(Debug, thiserror::Error)]
pub enum ConsoleError {
    #[error("the input ended before the game did")]
    InputEnded,
    #[error("interrupted")]
    Interrupted,
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub struct Console {
    /// Present when a person is at a terminal.
    editor: Option<DefaultEditor>,
}

impl Console {
    pub fn open() -> Console {
        let on_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        let editor = || DefaultEditor::with_config(Config::builder().auto_add_history(true).build()).ok();
        Console { editor: on_terminal.then(editor).flatten() }
    }

    pub fn is_terminal(&self) -> bool {
        self.editor.is_some()
    }

    /// Prints a line, less its colours where the terminal or `NO_COLOR` rules them out.
    pub fn say(&self, text: &str) -> io::Result<()> {
        writeln!(anstream::stdout(), "{text}")
    }

    /// The next line of input, trimmed.
    pub fn ask(&mut self, prompt: &str) -> Result<String, ConsoleError> {
        let line = match &mut self.editor {
            Some(editor) => edit_line(editor, prompt),
            None => read_piped_line(prompt),
        };
        Ok(line?.trim_start_matches('\u{feff}').trim().to_owned())
    }
}

fn edit_line(editor: &mut DefaultEditor, prompt: &str) -> Result<String, ConsoleError> {
    match editor.readline(prompt) {
        Ok(line) => Ok(line),
        Err(ReadlineError::Eof) => Err(ConsoleError::InputEnded),
        Err(ReadlineError::Interrupted) => Err(ConsoleError::Interrupted),
        // A key that sends something other than UTF-8 is a slip, which must not cost the game.
        Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
            Ok(char::REPLACEMENT_CHARACTER.to_string())
        }
        Err(error) => Err(io::Error::other(error).into()),
    }
}

fn read_piped_line(prompt: &str) -> Result<String, ConsoleError> {
    let (mut input, mut output) = (io::stdin().lock(), io::stdout());
    write!(output, "{prompt}")?;
    output.flush()?;
    let mut line = Vec::new();
    input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)?;
    if line.len() as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    // Nothing echoes the player's own newline here.
    writeln!(output)?;
    if line.is_empty() { Err(ConsoleError::InputEnded) } else { Ok(String::from_utf8_lossy(&line).into_owned()) }
}

//! An engine's command line.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::str::FromStr;

/// A program and its arguments, quoted as in a shell but never expanded.
#[derive(Clone, Debug)]
pub struct CommandLine {
    text: String,
    program: String,
    arguments: Vec<String>,
    pub directory: Option<PathBuf>,
}

impl CommandLine {
    /// The program's file name.
    pub fn name(&self) -> String {
        Path::new(&self.program).file_name().map_or(self.program.clone(), |name| name.to_string_lossy().into_owned())
    }

    pub fn with_arguments(&self, arguments: &[String]) -> CommandLine {
        CommandLine { arguments: [&self.arguments, arguments].concat(), ..self.clone() }
    }

    pub(super) fn command(&self) -> std::io::Result<Command> {
        // The user's relative path starts from our directory, not from the engine's.
        let program = Path::new(&self.program);
        let is_path = program.components().count() > 1;
        let mut command = Command::new(if is_path { std::path::absolute(program)? } else { program.to_owned() });
        command.args(&self.arguments);
        if let Some(directory) = &self.directory {
            command.current_dir(directory);
        }
        Ok(command)
    }
}

impl FromStr for CommandLine {
    type Err = String;

    fn from_str(text: &str) -> Result<CommandLine, String> {
        // The path of an existing file needs no quotes, whatever spaces or backslashes it holds.
        let words = if Path::new(text).is_file() {
            vec![text.to_owned()]
        } else {
            let escaped = if cfg!(windows) { text.replace('\\', "/") } else { text.to_owned() };
            shell_words::split(&escaped).map_err(|error| error.to_string())?
        };
        let (program, arguments) = words.split_first().ok_or("the engine's command is empty")?;
        Ok(CommandLine {
            text: text.to_owned(),
            program: program.clone(),
            arguments: arguments.to_vec(),
            directory: None,
        })
    }
}

impl fmt::Display for CommandLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

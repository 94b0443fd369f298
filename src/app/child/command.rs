//! An engine's command line.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::str::FromStr;
use std::{env, fmt, fs, io};

/// A program and its arguments, quoted as in a shell but never expanded.
#[derive(Clone, Debug)]
pub struct CommandLine {
    text: String,
    program: String,
    arguments: Vec<String>,
    /// The working directory to start the engine in.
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

    /// Whether the program is given as a path, and not as a bare name to look up on the `PATH`.
    fn is_path(&self) -> bool {
        Path::new(&self.program).components().count() > 1
    }

    /// The CRC-32 of the program's file, which tells one build from another. `None` if it cannot be found and read.
    pub fn checksum(&self) -> Option<u32> {
        let folders =
            if self.is_path() { vec![PathBuf::new()] } else { env::split_paths(&env::var_os("PATH")?).collect() };
        let names = [self.program.clone(), format!("{}{}", self.program, env::consts::EXE_SUFFIX)];
        let path =
            folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name))).find(|path| path.is_file())?;
        fs::read(path).ok().map(|bytes| crc32fast::hash(&bytes))
    }

    /// Turns "not found" into the advice to write `./NAME`, if the program is in the current directory.
    pub(super) fn explain(&self, error: io::Error) -> io::Error {
        if error.kind() == io::ErrorKind::NotFound && !self.is_path() && Path::new(&self.program).is_file() {
            return io::Error::other(format!("it is not on the PATH; write ./{} for the file here", self.program));
        }
        error
    }

    pub(super) fn command(&self) -> io::Result<Command> {
        // A relative path to the program starts from this process's working directory, not from `self.directory`.
        let program = Path::new(&self.program);
        let mut command = Command::new(if self.is_path() { std::path::absolute(program)? } else { program.to_owned() });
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
        let words = super::split::split_command(text)?;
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

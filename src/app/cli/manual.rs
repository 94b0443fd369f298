//! Shell completions and man pages, made from the definition of the command line.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::{Args, Command};
use clap_complete::Shell;

#[derive(Args)]
#[command(after_help = "\
Examples:
  flipsix completions bash > ~/.local/share/bash-completion/completions/flipsix
  flipsix completions fish > ~/.config/fish/completions/flipsix.fish")]
pub struct CompletionArguments {
    /// The shell
    shell: Shell,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  flipsix man | man -l -
  flipsix man --dir ~/.local/share/man/man1")]
pub struct ManArguments {
    /// Write the main page, and one for each subcommand, into this folder
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
}

pub fn completions(arguments: &CompletionArguments, mut program: Command) -> anyhow::Result<ExitCode> {
    // Generate into a buffer, since `clap_complete` panics if a write fails, as it would on a closed pipe.
    let mut script = Vec::new();
    let name = program.get_name().to_owned();
    clap_complete::generate(arguments.shell, &mut program, name, &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}

pub fn man(arguments: &ManArguments, program: Command) -> anyhow::Result<ExitCode> {
    let program = program.disable_help_subcommand(true);
    match &arguments.dir {
        Some(dir) => fs::create_dir_all(dir)
            .and_then(|()| clap_mangen::generate_to(program, dir))
            .with_context(|| format!("cannot write to {}", dir.display()))?,
        None => clap_mangen::Man::new(program).render(&mut io::stdout())?,
    }
    Ok(ExitCode::SUCCESS)
}

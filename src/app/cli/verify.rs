//! `flipsix verify`: checks Connect6 proof files.

use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;

use crate::app::batch::messages::warn;
use crate::app::flags::CoordinatesFlag;
use crate::base::{Colour, Move, Point, printable};
use crate::notation::Coordinates;
use crate::system::files;
use crate::{Verified, VerifyError, verify_proof};

#[derive(Args)]
#[command(
    after_help = "Prints what each file proves. The exit status is 1 unless every file is a whole and correct proof."
)]
pub struct Arguments {
    /// Files that `flipsix prove` or `flipsix solve --proofs` wrote
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    coordinates: CoordinatesFlag,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let (coordinates, mut status) = (arguments.coordinates.get(), ExitCode::SUCCESS);
    for path in &arguments.files {
        let name = path.display().to_string();
        match check(path) {
            Ok(verified) => writeln!(io::stdout(), "{} file={}", summary(&verified, coordinates), printable(&name))?,
            Err(error) => {
                warn(format_args!("{name}: {error}"));
                status = ExitCode::FAILURE;
            }
        }
    }
    Ok(status)
}

fn check(path: &Path) -> Result<Verified, VerifyError> {
    verify_proof(BufReader::new(files::open(path).map_err(crate::DataError::Io)?))
}

/// The claim, with the whole position, so that a reader can see what has been proved.
pub fn summary(&Verified { position, winner, turns, steps, defences }: &Verified, coordinates: Coordinates) -> String {
    let [black, white] = Colour::BOTH.map(|side| {
        let stones = Point::all(position.size()).filter(|&point| position.cell(point) == Some(side));
        coordinates.on(&position).format_all(&stones.map(Move::Place).collect::<Vec<_>>(), ",")
    });
    let (size, side, left) = (position.size(), position.side(), position.moves_left_in_turn());
    format!(
        "result=proved winner={winner} turns={turns} size={size} black={black} white={white} turn={side} stones_left={left} \
         steps={steps} defences={defences}"
    )
}

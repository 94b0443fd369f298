//! `flipsix diagram`: a position as SVG or PNG, or a sheet of problems.

mod problem;
mod sheet;

use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context as _, ensure};
use clap::{Arg, Args, ValueEnum};

use crate::app::batch::messages::warn;
use crate::app::batch::{InputFlags, OutputFlags, Truncation};
use crate::app::flags::hidden;
use crate::render::png;
use crate::render::svg::{self, DiagramStyle};
use sheet::SheetFlags;

const EXAMPLES: &str = "Examples:
  flipsix diagram game.sgf --move 30 --numbers 4 -o position.png
  echo f5d6c3 | flipsix diagram -
  flipsix diagram club.pgn --sheet --empties 10 -o problems.html --answers answers.html
  flipsix diagram connect6.sgf --sheet --wins --movetime 200 -o problems.html";

#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("level", hidden), mut_arg("book", hidden))]
#[command(mut_args(|flag| if is_for_solving(&flag) { flag.requires("sheet") } else { flag }))]
pub struct Arguments {
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    truncation: Truncation,
    /// Number the last N moves, all of them, or none
    #[arg(long, value_name = "N|all|none", default_value = "all", value_parser = parse_numbers)]
    numbers: usize,
    /// Show each Reversi disc in the colour that played it, as on a score sheet
    #[arg(long)]
    as_played: bool,
    /// The text under the board, or a sheet's title; "" for none [default: the players and the state of the game]
    #[arg(long, value_name = "TEXT")]
    caption: Option<String>,
    /// The kind of picture [default: svg, or the one that --output's extension names]
    #[arg(long, value_name = "FORM", ignore_case = true)]
    to: Option<ImageFormat>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    problems: SheetFlags,
}

fn is_for_solving(flag: &Arg) -> bool {
    flag.get_help_heading() == Some("Engine") || matches!(flag.get_long(), Some("jobs" | "shard"))
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum ImageFormat {
    Svg,
    Png,
}

/// The format that `path`'s extension names. HTML, XML and text files get SVG. Any other extension, such as `.jpg`, is
/// an error, since the file would not be what its name says.
fn format_of(path: &Path) -> anyhow::Result<ImageFormat> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let holds_svg = ["", "htm", "html", "xml", "txt", "tmp", "out"].contains(&extension.as_str());
    let format = ImageFormat::from_str(&extension, false).ok().or(holds_svg.then_some(ImageFormat::Svg));
    format.with_context(|| {
        format!("{}: the extension names no kind of diagram; use .svg or .png, or --to", path.display())
    })
}

fn parse_numbers(text: &str) -> Result<usize, &'static str> {
    match text {
        "all" => Ok(usize::MAX),
        "none" => Ok(0),
        _ => text.parse().map_err(|_| "expected a number, all or none"),
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    if arguments.problems.sheet {
        let title = arguments.caption.as_deref().unwrap_or("Problems");
        return arguments.problems.run(&arguments.input, arguments.truncation, title, &arguments.output);
    }
    let path = arguments.output.path();
    let format = arguments.to.map_or_else(|| path.map_or(Ok(ImageFormat::Svg), format_of), Ok)?;
    let is_for_terminal = path.is_none() && io::stdout().is_terminal();
    ensure!(format == ImageFormat::Svg || !is_for_terminal, "a PNG is not for a terminal; name a file with --output");
    let record = arguments.truncation.apply(arguments.input.one_game()?.1);
    let caption = arguments.caption.as_ref().map_or_else(
        || record.info.players().into_iter().chain([record.status_text()]).collect(),
        |text| text.lines().map(str::to_owned).collect(),
    );
    let (numbered, as_played, coordinates) = (arguments.numbers, arguments.as_played, arguments.input.coordinates());
    let style = DiagramStyle { numbered, as_played, caption, rings: Vec::new(), coordinates };
    let mut output = arguments.output.open([arguments.input.file_id()])?;
    match format {
        ImageFormat::Svg => output.write(&svg::diagram(&record.game, &style))?,
        ImageFormat::Png => {
            let picture = png::diagram(&record.game, &style)?;
            if picture.lacks_letters {
                warn("the PNG's font lacks some letters of the caption, which became ?; SVG keeps them");
            }
            output.write_bytes(&picture.bytes)?;
        }
    }
    output.finish()
}

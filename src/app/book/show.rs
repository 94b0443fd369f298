//! `flipsix book show`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context as _;
use serde::Serialize;

use super::flags::{BoardFlags, line_from};
use crate::analysis::{Book, BookFile, Evaluation};
use crate::app::batch::columns::align;
use crate::base::Move;
use crate::book::Books;
use crate::search::Line;

#[derive(clap::Args)]
pub struct Arguments {
    /// A book of flipsix, Edax or Egaroucid [default: the built-in one]
    #[arg(id = "BOOK")]
    path: Option<PathBuf>,
    /// The position: moves, a board or an opening's name [default: the start]
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    from: Option<String>,
    /// Read the whole file first, to find any damage
    #[arg(long)]
    check: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    board: BoardFlags,
}

#[derive(Serialize)]
struct Shown {
    game: String,
    /// `None` for a Connect6 book of all large sizes.
    size: Option<usize>,
    positions: usize,
    moves: Vec<ShownMove>,
}

#[derive(Serialize)]
struct ShownMove {
    #[serde(rename = "move")]
    turn: String,
    score: f64,
    exact: bool,
    depth: u32,
    pv: String,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let mut books = Books::default();
    match &arguments.path {
        Some(path) if arguments.check => books.push(BookFile::open_existing(path)?.1, None),
        Some(path) => books.open(path, None)?,
        None => {}
    }
    let own = books.top(None).map(|top| (top.scope, top.positions));
    let record = line_from(arguments.from.as_deref(), arguments.board.hint(own.map(|(scope, _)| scope))?)?;
    let position = record.game.position().after_forced_pass();
    let built_in = || Book::built_in(&position).map(|book| (book.scope, book.len()));
    let (scope, positions) = own.or_else(built_in).context("there is no built-in book for this board")?;
    scope.check_fits(&position)?;
    let lines = books.principal_variations(&position, own.is_none())?;
    let spell = |moves: &[Move], between| arguments.board.coordinates.get().on(&position).format_all(moves, between);
    let text = if arguments.json {
        let shown = |line: &Line| {
            let (evaluation, turn, pv) = (Evaluation::of(line), spell(line.turn(), ","), spell(&line.moves, " "));
            let score = crate::base::round_to_hundredths(evaluation.number());
            ShownMove { turn, score, exact: evaluation.is_exact, depth: line.depth, pv }
        };
        serde_json::to_string(&Shown {
            game: scope.kind.to_string(),
            size: scope.size,
            positions,
            moves: lines.iter().map(shown).collect(),
        })?
    } else if lines.is_empty() {
        format!("{scope}: {positions} positions, and not this one")
    } else {
        let row = |line: &Line| {
            let depth = if Evaluation::of(line).is_exact { "exact".to_owned() } else { line.depth.to_string() };
            vec![spell(line.turn(), " "), line.score.to_string(), depth, spell(&line.moves[line.turn().len()..], " ")]
        };
        let header = ["Move", "Score", "Depth", "Then"].map(str::to_owned).to_vec();
        let table = align(&[header].into_iter().chain(lines.iter().map(row)).collect::<Vec<_>>(), 3);
        let rows: Vec<_> = table.lines().map(str::trim_end).collect();
        format!("{scope}: {positions} positions. {} to move.\n{}", position.side().title(), rows.join("\n"))
    };
    Ok(writeln!(io::stdout(), "{text}")?)
}

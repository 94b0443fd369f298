//! `flipsix report`: one player's results, openings and recurring mistakes over many games.

mod html;
mod json;
mod line_tables;
mod lines;
mod player;
mod statistics;
mod tables;
mod text;
mod theory;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::{Args, ValueEnum};

use crate::analysis::{Effort, Reviewer, Turn};
use crate::app::batch::form;
use crate::app::batch::messages::{NotePrinter, progress_bar, warn};
use crate::app::batch::{FileId, FilterFlags, Output, OutputFlags, WorkerFlags};
use crate::app::flags::{CoordinatesFlag, EngineFlags};
use crate::app::review::effort::EffortFlags;
use crate::base::{GameKind, printable};
use crate::engine::Engine;
use crate::record::{Hint, Omissions, Reader};
use crate::search::StopToken;
use crate::search::pool::{self, Order};
use crate::system::memory::MemoryMeter;
use player::{GameSource, PlayerFinder, PlayerGame};
use statistics::PlayerReport;
use theory::BookExit;

const DEFAULT_TIME: Duration = Duration::from_secs(2);
/// The default of `--exact`, in empty cells.
const DEFAULT_EXACT: usize = 16;
/// Reviews are collected in the order of the games. The workers may get at most this many games ahead of a slow one.
const MAX_GAMES_AHEAD: usize = 256;

const EXAMPLES: &str = "By default each game gets 2 seconds on one core, and --exact is 16.

Examples:
  flipsix report club/*.sgf --player Ann
  flipsix report WTH_2020.wtb --player 'Kashiwabara Takuji' --time 10 -o season.html
  flipsix report WTH_*.wtb --player 'Imre Leader' --colour white --year 2010-";

const PLAYER_HELP: &str = "The name in any letter case and word order, or a part of it that fits nobody else";

#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("player", |flag| flag.required(true).help(PLAYER_HELP)))]
pub struct Arguments {
    /// Records or collections in any format; - is stdin
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The game, for records that do not name it
    #[arg(long, value_name = "reversi|connect6", value_parser = GameKind::parse)]
    game: Option<GameKind>,
    /// The board size, for records that do not give it
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(4..=26))]
    size: Option<u8>,
    #[command(flatten)]
    coordinates: CoordinatesFlag,
    /// The form of the report [default: text, or the one that --output's extension names]
    #[arg(long, visible_alias = "format", value_name = "FORM", ignore_case = true)]
    to: Option<ReportForm>,
    /// The same as --to json
    #[arg(long, conflicts_with = "to")]
    json: bool,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    workers: WorkerFlags,
    #[command(flatten)]
    filter: FilterFlags,
    #[command(flatten)]
    effort: EffortFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum ReportForm {
    /// Tables, and a board for each mistake that recurs
    #[value(alias = "table")]
    Text,
    /// One object
    #[value(alias = "jsonl")]
    Json,
    /// One page that needs no other file
    #[value(alias = "htm")]
    Html,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let form = match arguments.to.or(arguments.json.then_some(ReportForm::Json)) {
        Some(form) => form,
        None => form::of_extension(arguments.output.path())?.unwrap_or(ReportForm::Text),
    };
    let effort = arguments.effort.effort(Effort {
        game_time: Some(DEFAULT_TIME),
        exact_empties: DEFAULT_EXACT,
        ..Effort::default()
    })?;
    let files = arguments.distinct_files();
    let mut output = arguments.output.open(files.iter().map(|path| FileId::of_input(path)))?;
    let (name, games) = arguments.find_games(&files, &mut output)?;
    if arguments.effort.exact.is_some() && games.iter().all(|game| game.record.game.kind() == GameKind::Connect6) {
        warn("all of these games are Connect6, where --exact does not apply");
    }
    warn_of_omissions(&games);
    let report = arguments.review(name, &games, effort)?;
    output.write_and_flush(&match form {
        ReportForm::Text => text::report(&report),
        ReportForm::Json => form::json_line(&json::ReportJson::new(&report))?,
        ReportForm::Html => html::page(&report),
    })?;
    output.finish()
}

/// Warns of what was guessed in reading the records, and of the variations and unknown results that are left out.
fn warn_of_omissions(games: &[PlayerGame]) {
    let (mut notes, mut omissions) = (NotePrinter::default(), Omissions::default());
    for PlayerGame { record, source: GameSource { file, number }, .. } in games {
        notes.print(file, *number, record);
        omissions.add(file, *number, Ok(record));
    }
    omissions.variations().into_iter().for_each(warn);
    let unknown = games.iter().filter(|game| game.record.verdict().is_none()).count();
    if unknown > 0 {
        warn(format_args!("the scores leave out the games with no known result: {unknown} of {}", games.len()));
    }
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

impl Arguments {
    /// The files without repeats. If a file were read twice, each of its mistakes would count as recurring.
    fn distinct_files(&self) -> Vec<&Path> {
        let (mut files, mut seen) = (Vec::new(), Vec::new());
        for path in &self.files {
            let identity = FileId::of_input(path);
            if !files.contains(&path.as_path()) && (identity.is_none() || !seen.contains(&identity)) {
                files.push(path.as_path());
                seen.push(identity);
            }
        }
        files
    }

    fn find_games(&self, files: &[&Path], output: &mut Output) -> anyhow::Result<(String, Vec<PlayerGame>)> {
        let hint = Hint { kind: self.game, size: self.size.map(usize::from), coordinates: self.coordinates.get() };
        hint.kind.zip(hint.size).map_or(Ok(()), |(kind, size)| kind.check_size(size))?;
        let mut finder = PlayerFinder::new(self.filter.player.as_deref().unwrap_or_default(), self.filter.filter()?);
        for path in files {
            let file = if is_stdin(path) { "stdin".into() } else { printable(&path.to_string_lossy()).into_owned() };
            for (number, record) in (1..).zip(Reader::open(path, hint)?) {
                match record {
                    Ok(record) => finder.consider(record, || GameSource { file: file.clone(), number })?,
                    Err(error) => output.report_failure(error),
                }
            }
        }
        finder.finish()
    }

    fn review<'a>(&'a self, name: String, games: &'a [PlayerGame], effort: Effort) -> anyhow::Result<PlayerReport<'a>> {
        let flags = &self.effort.engine;
        let flags = EngineFlags { threads: flags.threads.or((!effort.is_timed()).then_some(1)), ..flags.clone() };
        let engines = self.workers.engines(&flags, Some(games.len()))?;
        let (bar, stop) = (progress_bar(Some(games.len()), "games"), &StopToken::default());
        let work = |engine: &mut Engine, game: &'a PlayerGame| {
            // Clear the transposition table, or the scores would depend on which games this worker reviewed before.
            engine.clear();
            let prescribed = self.effort.prescribed(&game.record);
            let turns = Reviewer { engine, effort, stop }.game(&game.record.game, prescribed, &mut |_| {});
            let named = |turn: Turn| turn.in_coordinates(self.coordinates.get());
            let turns = turns.map(|turns| turns.into_iter().map(named).collect::<Vec<_>>());
            turns.map(|turns| (game, BookExit::of(engine, &turns), turns))
        };
        let filters = self.filter.given().filter(|&(key, _)| key != "player").collect();
        let (mut report, mut meter) = (PlayerReport::new(name, filters), MemoryMeter::default());
        let done =
            pool::run(engines, games.iter(), Order::Submitted { ahead: MAX_GAMES_AHEAD }, stop, work, |reviewed| {
                let (game, exit, turns) = reviewed?;
                meter.add(size_of_val(&turns[..]))?;
                report.add(game, turns, exit);
                bar.inc(1);
                Ok(())
            });
        bar.finish_and_clear();
        done.map(|()| report)
    }
}

//! The results file of a match or a tournament: a line of JSON for the setup, then one for each game.

use serde::{Deserialize, Serialize};

use super::Ending;
use super::error::{ParseError, quote};
use super::{Field, Record, Verdict};
use crate::base::{Colour, GameKind};
use crate::game::{Game, Position};
use crate::notation::{parse_board, parse_move};

/// Version 1 holds a match, and version 2 a tournament.
const NEWEST_VERSION: u64 = 2;
pub const MAX_ENTRANTS: usize = 64;

/// The first line of a results file.
#[derive(Debug, Serialize, Deserialize)]
pub struct ResultsHeader {
    #[serde(rename = "flipsix_match")]
    pub version: u64,
    pub setup: MatchSetup,
    /// Checksums of the engines' executables. They are kept out of `setup`, so that machines with different builds can
    /// each play a part of one match.
    #[serde(default)]
    pub programs: Vec<Option<u32>>,
}

/// Everything that determines a match's games. The number of games and the shard (the part that one machine plays) are
/// left out, so that a match can be extended and the shards' files merged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchSetup {
    pub game: String,
    pub size: usize,
    pub seed: u64,
    pub openings: String,
    /// The target of `--cpu-ratio`: the first engine's CPU time divided by the second's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cpu_ratio: Option<f64>,
    #[serde(flatten)]
    pub lineup: Lineup,
}

/// The engines that take part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "its setup names no engines")]
pub enum Lineup {
    Match { first: Box<EngineSettings>, second: Box<EngineSettings> },
    Tournament { entrants: Vec<EngineSettings>, gauntlet: bool },
}

/// One engine's name, and every setting that affects its play.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct EngineSettings {
    pub name: String,
    pub protocol: String,
    pub command: String,
    pub dir: Option<String>,
    pub movetime: Option<u32>,
    pub clock: Option<String>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub options: Vec<String>,
    pub send: Vec<String>,
    pub restart: bool,
}

/// A finished game. Its arrays hold the first engine's value, then the second's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchGame {
    /// The game's number, from 1. Games 1 and 2 are a pair with the same opening, and so on.
    pub number: usize,
    /// In a tournament, the positions of the two engines in the setup's list, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entrants: Option<[usize; 2]>,
    pub black: Seat,
    pub winner: Winner,
    /// The first engine's lead in discs, in a Reversi game that was played out.
    pub margin: Option<i64>,
    pub forfeit: Option<Forfeit>,
    /// CPU time in seconds, where it could be measured.
    #[serde(default)]
    pub cpu: [Option<f64>; 2],
    /// Total thinking time in seconds.
    pub thinking: [f64; 2],
    /// The seconds that the longest turn took.
    #[serde(default)]
    pub longest: [Option<f64>; 2],
    /// How many turns took longer than `movetime`.
    #[serde(default)]
    pub late: [u32; 2],
    /// Under `--cpu-ratio`, the first engine's milliseconds per move in this game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub movetime: Option<u32>,
    /// The position before the opening moves, in the notation of `setboard`. `None` for the usual start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<String>,
    pub opening: String,
    pub moves: String,
}

/// One of the two engines of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Seat {
    First,
    Second,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Winner {
    First,
    Second,
    Draw,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forfeit {
    pub kind: String,
    pub reason: String,
}

/// Whether the text in `line` starts with the header of a results file. Only its first line is examined.
pub fn is_header(line: &[u8]) -> bool {
    const KEY: &[u8] = b"\"flipsix_match\"";
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii_start();
    let first_line = line.split(|&byte| byte == b'\n').next().unwrap_or_default();
    line.starts_with(b"{") && first_line.windows(KEY.len()).any(|window| window == KEY)
}

/// Parses a line of JSON as `T`. `what` names a `T` in the error, which leaves out serde's line and column.
pub fn parse_line<'a, T: Deserialize<'a>>(line: &'a str, what: &str) -> Result<T, String> {
    serde_json::from_str(line.trim_start_matches('\u{feff}')).map_err(|error| {
        let cause = error.to_string().replace(char::is_control, " ");
        let cause: String = cause.rsplit_once(" at line").map_or(&*cause, |parts| parts.0).chars().take(200).collect();
        if error.is_data() { format!("it is not {what}: {cause}") } else { "it is not JSON".to_owned() }
    })
}

impl ResultsHeader {
    pub fn parse(line: &str) -> Result<ResultsHeader, String> {
        /// Only the header's version, which is parsed first since a later version may have changed every other member.
        #[derive(Deserialize)]
        struct Version {
            flipsix_match: u64,
        }
        let version = parse_line::<Version>(line, "a header")?.flipsix_match;
        if !(1..=NEWEST_VERSION).contains(&version) {
            return Err(format!("its format is version {version}, and this program reads up to {NEWEST_VERSION}"));
        }
        let header: ResultsHeader = parse_line(line, "a header")?;
        header.setup.start()?;
        if version != header.setup.version() {
            Err(format!("its setup is not that of version {version}"))
        } else if !(2..=MAX_ENTRANTS).contains(&header.setup.entries().len()) {
            Err(format!("a tournament has 2 to {MAX_ENTRANTS} engines"))
        } else {
            Ok(header)
        }
    }
}

impl MatchSetup {
    pub fn version(&self) -> u64 {
        if matches!(self.lineup, Lineup::Match { .. }) { 1 } else { 2 }
    }

    pub fn entries(&self) -> Vec<&EngineSettings> {
        match &self.lineup {
            Lineup::Match { first, second } => vec![first, second],
            Lineup::Tournament { entrants, .. } => entrants.iter().collect(),
        }
    }

    fn start(&self) -> Result<Position, String> {
        let kind = GameKind::from_name(&self.game).ok_or_else(|| format!("there is no game {}", quote(&self.game)))?;
        Position::new(kind, self.size).map_err(|error| format!("the size is {}, but {error}", self.size))
    }
}

impl Winner {
    /// The winner's index: 0 for the first engine, 1 for the second, and `None` for a draw.
    pub fn side(self) -> Option<usize> {
        (self != Winner::Draw).then_some(self as usize)
    }
}

impl MatchGame {
    /// The game after its opening moves, from which the engines played on.
    pub fn opening(&self, setup: &MatchSetup) -> Result<Game, String> {
        let mut start = setup.start()?;
        if let Some(board) = &self.start {
            let (cells, side) = board.split_once(' ').unwrap_or((board, ""));
            start = parse_board(start.kind(), cells, side).map_err(|error| format!("its start is bad: {error}"))?;
        }
        if start.size() != setup.size {
            return Err("its start is of another size than the match".to_owned());
        }
        play_moves(Game::from_position(start), &self.opening)
    }

    fn record(&self, setup: &MatchSetup) -> Result<Record, String> {
        let opening = self.opening(setup)?;
        let opening_plies = opening.history().len();
        let prescribed = opening.placed().count();
        let mut record = Record { prescribed, ..Record::new(play_moves(opening, &self.moves)?) };
        let (entries, entrants) = (setup.entries(), self.entrants.unwrap_or([1, 2]));
        for colour in Colour::BOTH {
            let entrant = entrants[colour.index() ^ self.black as usize];
            let entry = entries.get(entrant.wrapping_sub(1)).ok_or_else(|| format!("there is no entrant {entrant}"))?;
            record.info.set(Field::player(colour), &entry.name);
        }
        record.info.set(Field::Round, &self.number.to_string());
        if opening_plies > 0 {
            record.add_comment(opening_plies, "The engines play from here.");
        }
        if let Some((forfeit, winner)) = self.forfeit.as_ref().zip(self.winner.side()) {
            let loser = Colour::BOTH[winner ^ self.black as usize].opponent();
            let ending = match forfeit.kind.as_str() {
                "resignation" => Ending::Resignation,
                "time" => Ending::Time,
                _ => Ending::Forfeit,
            };
            record.info.verdict = Some(Verdict::lost_by(loser, ending));
            record.add_comment(record.game.history().len(), &format!("{} {}", loser.title(), forfeit.reason));
        }
        Ok(record)
    }
}

fn play_moves(mut game: Game, moves: &str) -> Result<Game, String> {
    for word in moves.split_whitespace() {
        let number = game.history().len() + 1;
        let describe = |why: &dyn std::fmt::Display| format!("move {number}, {}, {why}", quote(word));
        let played = parse_move(game.kind(), game.size(), word).map_err(|error| describe(&error))?;
        game.play(played).map_err(|error| describe(&error))?;
    }
    Ok(game)
}

/// Turns the lines of a results file into records. Files that were concatenated have several headers.
#[derive(Default)]
pub(super) struct ResultsReader {
    setup: Option<MatchSetup>,
}

impl ResultsReader {
    /// Reads the next line. Returns `None` for a valid header or an empty line.
    pub(super) fn add(&mut self, line: &str) -> Option<Result<Record, ParseError>> {
        let found = if is_header(line.as_bytes()) {
            self.setup = None;
            Err(ResultsHeader::parse(line).map(|header| self.setup = Some(header.setup)).err()?)
        } else if line.trim().is_empty() {
            return None;
        } else {
            let setup = self.setup.as_ref().ok_or_else(|| "no sound header comes before it".to_owned());
            setup.and_then(|setup| parse_line::<MatchGame>(line, "a game of a match")?.record(setup))
        };
        Some(found.map_err(|cause| ParseError::new(0, cause)))
    }
}

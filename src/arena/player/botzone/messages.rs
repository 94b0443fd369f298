//! What a Botzone bot is sent and what it answers, in JSON and in the simple form.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::arena::player::turns;
use crate::base::{Colour, GameKind, Move, Point};
use crate::game::{Game, Ply};

/// The column and row of a pass, or of a stone that is not placed.
const NOWHERE: [i64; 2] = [-1, -1];

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Turn {
    Reversi { x: i64, y: i64 },
    Connect6 { x0: i64, y0: i64, x1: i64, y1: i64 },
}

impl Turn {
    pub fn new(kind: GameKind, plies: &[Ply]) -> Turn {
        let cell = |at: usize| plies.get(at)?.played.point().map(|point| [point.column, point.row].map(i64::from));
        let [[x0, y0], [x1, y1]] = [0, 1].map(|at| cell(at).unwrap_or(NOWHERE));
        if kind == GameKind::Reversi { Turn::Reversi { x: x0, y: y0 } } else { Turn::Connect6 { x0, y0, x1, y1 } }
    }
}

/// The simple form.
impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Turn::Reversi { x, y } => write!(f, "{x} {y}"),
            Turn::Connect6 { x0, y0, x1, y1 } => write!(f, "{x0} {y0} {x1} {y1}"),
        }
    }
}

/// What a bot has asked to be sent again.
#[derive(Default, Serialize)]
pub struct Memory {
    /// In the next turn.
    pub data: String,
    /// In later games too.
    globaldata: String,
}

impl Memory {
    pub fn update(&mut self, data: Option<String>, globaldata: Option<String>) {
        self.data = data.unwrap_or_default();
        self.globaldata = globaldata.unwrap_or(std::mem::take(&mut self.globaldata));
    }
}

/// The whole game, as the side to move has seen it.
#[derive(Serialize)]
pub struct Request<'a> {
    requests: Vec<Turn>,
    responses: Vec<Turn>,
    #[serde(flatten)]
    memory: &'a Memory,
    /// Seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    time_limit: Option<f64>,
}

impl<'a> Request<'a> {
    pub fn new(game: &Game, memory: &'a Memory, movetime: Option<u32>) -> Request<'a> {
        let (kind, mover) = (game.kind(), game.position().side());
        let by = |colour: Colour| turns(game).filter(move |it| it[0].colour == colour).map(|it| Turn::new(kind, it));
        let opening = (mover == Colour::Black).then(|| Turn::new(kind, &[]));
        Request {
            requests: opening.into_iter().chain(by(mover.opponent())).collect(),
            responses: by(mover).collect(),
            memory,
            time_limit: movetime.filter(|&time| time > 0).map(|time| f64::from(time) / 1000.0),
        }
    }
}

/// The simple form.
impl fmt::Display for Request<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.requests.len())?;
        for (index, request) in self.requests.iter().enumerate() {
            std::iter::once(request).chain(self.responses.get(index)).try_for_each(|turn| write!(f, "\n{turn}"))?;
        }
        // Empty lines would be read as a request by a bot that keeps running.
        let Memory { data, globaldata } = self.memory;
        if data.is_empty() && globaldata.is_empty() { Ok(()) } else { write!(f, "\n{data}\n{globaldata}") }
    }
}

pub fn to_json(message: &impl Serialize) -> String {
    serde_json::to_string(message).expect("numbers and strings always serialise")
}

#[derive(Deserialize)]
pub struct Reply {
    pub response: Turn,
    #[serde(default, deserialize_with = "as_text")]
    pub data: Option<String>,
    #[serde(default, deserialize_with = "as_text")]
    pub globaldata: Option<String>,
}

/// Whatever a bot stores comes back to it as a string.
fn as_text<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(Option::<Value>::deserialize(deserializer)?.map(|it| it.as_str().map_or_else(|| it.to_string(), str::to_owned)))
}

impl Reply {
    pub fn from_json(text: &str) -> Option<Reply> {
        serde_json::from_str(text).ok()
    }

    pub fn from_simple(line: &str, kind: GameKind) -> Option<Reply> {
        let numbers: Vec<i64> = line.split_whitespace().map(|word| word.parse().ok()).collect::<Option<_>>()?;
        let response = match (kind, &numbers[..]) {
            (GameKind::Reversi, &[x, y]) => Turn::Reversi { x, y },
            (GameKind::Connect6, &[x0, y0, x1, y1]) => Turn::Connect6 { x0, y0, x1, y1 },
            _ => return None,
        };
        Some(Reply { response, data: None, globaldata: None })
    }

    /// `None` unless it is a turn on this board.
    pub fn moves(&self, game: &Game) -> Option<Vec<Move>> {
        let place = |[x, y]: [i64; 2]| {
            let point = Point::new(x.try_into().ok()?, y.try_into().ok()?);
            point.is_on_board(game.size()).then_some(Move::Place(point))
        };
        match (game.kind(), self.response) {
            (GameKind::Reversi, Turn::Reversi { x: -1, y: -1 }) => Some(vec![Move::Pass]),
            (GameKind::Reversi, Turn::Reversi { x, y }) => Some(vec![place([x, y])?]),
            (GameKind::Connect6, Turn::Connect6 { x0, y0, x1: -1, y1: -1 }) => Some(vec![place([x0, y0])?]),
            (GameKind::Connect6, Turn::Connect6 { x0, y0, x1, y1 }) => Some(vec![place([x0, y0])?, place([x1, y1])?]),
            _ => None,
        }
    }
}

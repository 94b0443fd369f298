//! What a Botzone bot is sent and what it answers, in JSON and in Botzone's "simple" plain-text form.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::app::arena::player::common::{moves_of, turns};
use crate::base::{Colour, GameKind, Move};
use crate::game::{Game, Ply};
use crate::protocol::dialects::codecs::botzone::BotzoneTurn;

pub fn turn_of(kind: GameKind, plies: &[Ply]) -> BotzoneTurn {
    BotzoneTurn::new(kind, &moves_of(plies))
}

/// The strings that a bot has asked Botzone's judge, here the referee, to store and send back to it.
#[derive(Default, Serialize)]
pub struct StoredData {
    /// Sent back in the next turn.
    pub data: String,
    /// Sent back in every later turn, in later games too.
    globaldata: String,
}

impl StoredData {
    pub fn update(&mut self, data: Option<String>, globaldata: Option<String>) {
        self.data = data.unwrap_or_default();
        self.globaldata = globaldata.unwrap_or(std::mem::take(&mut self.globaldata));
    }
}

/// The whole game, for the bot that is to move: `requests` are the opponent's turns, and `responses` are its own.
/// Black's first request is an empty turn.
#[derive(Serialize)]
pub struct BotRequest<'a> {
    requests: Vec<BotzoneTurn>,
    responses: Vec<BotzoneTurn>,
    #[serde(flatten)]
    stored: &'a StoredData,
    /// In seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    time_limit: Option<f64>,
}

impl<'a> BotRequest<'a> {
    pub fn new(game: &Game, stored: &'a StoredData, movetime: Option<u32>) -> BotRequest<'a> {
        let (kind, mover) = (game.kind(), game.position().side());
        let by = |colour: Colour| turns(game).filter(move |it| it[0].colour == colour).map(|it| turn_of(kind, it));
        let opening = (mover == Colour::Black).then(|| BotzoneTurn::new(kind, &[]));
        BotRequest {
            requests: opening.into_iter().chain(by(mover.opponent())).collect(),
            responses: by(mover).collect(),
            stored,
            time_limit: movetime.filter(|&time| time > 0).map(|time| f64::from(time) / 1000.0),
        }
    }
}

/// Writes the request in the simple form.
impl fmt::Display for BotRequest<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.requests.len())?;
        for (index, request) in self.requests.iter().enumerate() {
            std::iter::once(request)
                .chain(self.responses.get(index))
                .try_for_each(|turn| write!(f, "\n{}", turn.words()))?;
        }
        // Omit the stored data if there is none: a bot that keeps running would read the empty lines as a request.
        let StoredData { data, globaldata } = self.stored;
        if data.is_empty() && globaldata.is_empty() { Ok(()) } else { write!(f, "\n{data}\n{globaldata}") }
    }
}

pub fn to_json(message: &impl Serialize) -> String {
    serde_json::to_string(message).expect("numbers and strings always serialise")
}

#[derive(Deserialize)]
pub struct BotReply {
    pub response: BotzoneTurn,
    #[serde(default, deserialize_with = "as_text")]
    pub data: Option<String>,
    #[serde(default, deserialize_with = "as_text")]
    pub globaldata: Option<String>,
}

/// Reads any JSON value but null as a string, since whatever a bot stores is sent back to it as a string.
fn as_text<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(Option::<Value>::deserialize(deserializer)?.map(|it| it.as_str().map_or_else(|| it.to_string(), str::to_owned)))
}

impl BotReply {
    fn bare(response: BotzoneTurn) -> BotReply {
        BotReply { response, data: None, globaldata: None }
    }

    /// Parses a reply object, or a bare move, which a bot with no data to store may send instead.
    pub fn from_json(text: &str) -> Option<BotReply> {
        serde_json::from_str(text).or_else(|_| serde_json::from_str(text).map(BotReply::bare)).ok()
    }

    pub fn from_simple(line: &str, kind: GameKind) -> Option<BotReply> {
        let words: Vec<&str> = line.split_whitespace().collect();
        BotzoneTurn::from_words(&words).filter(|turn| turn.kind() == kind).map(BotReply::bare)
    }

    /// `None` unless the response is a turn on the board of `game`.
    pub fn moves(&self, game: &Game) -> Option<Vec<Move>> {
        self.response.moves(game)
    }
}

//! Botzone's protocol, for Reversi and ConnectSix: the game so far comes in, and one turn goes out.
//!
//! The site has two forms of message: JSON, and a "simple" one of bare numbers.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::codecs::botzone::{BotzoneTurn, KEEP_RUNNING};
use super::handler::{DialectOptions, DialectSpec, Handler};
use crate::base::{GameKind, Move};
use crate::game::Game;
use crate::protocol::call::Call;
use crate::protocol::failure::{Failure, echo};
use crate::protocol::parse::{self, Request};
use crate::search::Report;
use crate::session::Options;

pub const SPEC: DialectSpec = DialectSpec {
    detect: |request, is_first| is_first && request.line.trim_start().starts_with('{'),
    ..DialectSpec::new("botzone", |options| Box::new(Botzone { options: options.clone(), ..Botzone::default() }))
};

/// The site's board for ConnectSix.
const CONNECT6_SIZE: usize = 15;
/// The time for a turn when the request gives none.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(1);
/// Subtracted from a turn's time limit, to allow for the process starting and exiting on Botzone's busy server.
const TIME_RESERVE: Duration = Duration::from_millis(150);
/// The largest count of turns that the simple form may announce. No game has as many.
const MAX_TURNS: usize = 1000;

#[derive(Default)]
struct Botzone {
    options: DialectOptions,
    /// Whether a game is in progress. A bot that keeps running is then sent only the opponent's latest turn.
    in_game: bool,
    /// Whether the judge uses the simple form, rather than JSON.
    is_simple: bool,
    /// The `time_limit` of the last full request. Later requests with only one turn do not repeat it.
    time_limit: Option<Duration>,
    /// Whether lines of the bot's stored data may still follow a request in the simple form. They are ignored.
    awaits_data: bool,
    /// In the simple form, how many turns the request being read has in all. 0 between requests.
    expected_turns: usize,
    /// In the simple form, the turns of that request so far.
    turns: Vec<BotzoneTurn>,
}

/// A full JSON request. `requests` has the opponent's turns so far, and `responses` the bot's own between them.
#[derive(Deserialize)]
struct History {
    requests: Vec<BotzoneTurn>,
    #[serde(default)]
    responses: Vec<BotzoneTurn>,
    #[serde(default)]
    time_limit: Value,
}

#[derive(Serialize)]
struct BotzoneResponse {
    response: Option<BotzoneTurn>,
    debug: String,
}

impl Handler for Botzone {
    fn accepts_any_encoding(&self) -> bool {
        true
    }

    fn parse<'a>(&self, line: &'a str) -> Option<Request<'a>> {
        Some(parse::plain(line))
    }

    fn answer(&mut self, call: &mut Call<'_, '_>) -> Result<(), Failure> {
        match call.request.line.trim() {
            "" => Ok(()),
            // A turn may also come as a JSON string that holds the object. In the simple form, though, a line that
            // starts with a quote is the bot's stored data.
            line if line.starts_with('{') || (line.starts_with('"') && !self.is_simple) => self.answer_json(call, line),
            line => self.answer_simple(call, line),
        }
    }

    fn refuse(&mut self, call: &mut Call<'_, '_>, failure: &Failure) {
        self.expected_turns = 0;
        self.turns.clear();
        self.send(call, BotzoneResponse { response: None, debug: failure.to_string() });
    }

    fn finish(&mut self, call: &mut Call<'_, '_>) {
        if self.expected_turns > 0 {
            let cause = format!("the input ended after {} of {} moves", self.turns.len(), self.expected_turns);
            self.refuse(call, &Failure::syntax(cause));
        }
    }
}

impl Botzone {
    fn answer_json(&mut self, call: &mut Call<'_, '_>, line: &str) -> Result<(), Failure> {
        self.is_simple = false;
        if let Ok(turn) = serde_json::from_str(line) {
            return self.continue_game(call, turn);
        }
        if line.starts_with('"') {
            return Err(Failure::syntax(format!("{} does not hold a move", echo(line))));
        }
        let History { requests, responses, time_limit } = serde_json::from_str(line).map_err(Failure::syntax)?;
        let Some((&last, earlier)) = requests.split_last().filter(|(_, earlier)| earlier.len() == responses.len())
        else {
            return Err(Failure::syntax("there must be one request more than there are responses"));
        };
        let turns: Vec<BotzoneTurn> =
            earlier.iter().zip(responses).flat_map(|(&theirs, ours)| [theirs, ours]).collect();
        let game = self.replay(&[&turns[..], &[last]].concat())?;
        self.reply(call, game, parse_time_limit(&time_limit))
    }

    fn answer_simple(&mut self, call: &mut Call<'_, '_>, line: &str) -> Result<(), Failure> {
        let words: Vec<&str> = line.split_whitespace().collect();
        match (BotzoneTurn::from_words(&words), line.parse()) {
            (Some(turn), _) if self.expected_turns > 0 => self.turns.push(turn),
            (Some(turn), _) if self.in_game => return self.continue_game(call, turn),
            _ if self.awaits_data => return Ok(()),
            (_, Ok(requests @ 1..=MAX_TURNS)) if self.expected_turns == 0 => {
                (self.is_simple, self.expected_turns) = (true, 2 * requests - 1)
            }
            _ => {
                let expected =
                    if self.expected_turns > 0 || self.in_game { "a move" } else { "JSON or a number of turns" };
                return Err(Failure::syntax(format!("{} is not {expected}", echo(line))));
            }
        }
        if self.turns.len() < self.expected_turns {
            return Ok(());
        }
        self.expected_turns = 0;
        let turns = std::mem::take(&mut self.turns);
        let game = self.replay(&turns)?;
        self.awaits_data = true;
        self.reply(call, game, None)
    }

    /// The game after `turns`, which must not be empty. If the bot is Black, the first turn is a placeholder of -1s,
    /// and is skipped.
    fn replay(&self, turns: &[BotzoneTurn]) -> Result<Game, Failure> {
        let kind = turns[0].kind();
        if let Some(asked) = self.options.game.filter(|&asked| asked != kind) {
            return Err(Failure::new(
                "unknown game",
                format!("these are moves of {kind}, and the game is set to {asked}"),
            ));
        }
        let size =
            self.options.size.unwrap_or(if kind == GameKind::Connect6 { CONNECT6_SIZE } else { kind.default_size() });
        let mut game = Game::new(kind, size).map_err(|error| Failure::new("unacceptable size", error))?;
        turns[usize::from(turns[0].is_empty())..].iter().try_for_each(|&turn| play_turn(&mut game, turn))?;
        Ok(game)
    }

    fn continue_game(&mut self, call: &mut Call<'_, '_>, turn: BotzoneTurn) -> Result<(), Failure> {
        if !self.in_game {
            return Err(Failure::syntax("a game starts with requests and responses, not with a bare move"));
        }
        self.awaits_data = false;
        let mut game = call.session.game().clone();
        play_turn(&mut game, turn)?;
        self.reply(call, game, self.time_limit)
    }

    fn reply(&mut self, call: &mut Call<'_, '_>, game: Game, limit: Option<Duration>) -> Result<(), Failure> {
        let (kind, is_over, before) = (game.kind(), game.outcome().is_some(), call.session.game().clone());
        call.session.set_game(game);
        let chosen = if is_over {
            Ok((Vec::new(), "the game is over".to_owned()))
        } else {
            choose(call, limit.unwrap_or(DEFAULT_TIME_LIMIT))
        };
        let (moves, debug) = chosen.inspect_err(|_| call.session.set_game(before))?;
        (self.in_game, self.time_limit) = (true, limit);
        self.send(call, BotzoneResponse { response: Some(BotzoneTurn::new(kind, &moves)), debug });
        Ok(())
    }

    /// Sends the response, then quits or asks to keep running. The judge waits for one or the other.
    fn send(&self, call: &mut Call<'_, '_>, answer: BotzoneResponse) {
        let mut text = match answer.response {
            _ if !self.is_simple => serde_json::to_string(&answer).unwrap_or_default(),
            Some(turn) => turn.words(),
            None => format!("error {}", answer.debug),
        };
        if self.options.keep_running {
            text.extend(["\n", KEEP_RUNNING]);
        }
        call.output.line(&text);
        call.quit = !self.options.keep_running;
    }
}

/// Reads a request's `time_limit`. The site's manual gives no unit, so a number under 100 is read as seconds, and any
/// other as milliseconds.
fn parse_time_limit(value: &Value) -> Option<Duration> {
    let number = value.as_f64().or_else(|| value.as_str()?.parse().ok()).filter(|&number| number > 0.0)?;
    Duration::try_from_secs_f64(if number < 100.0 { number } else { number / 1000.0 }).ok()
}

/// Searches within the time `limit`, and plays the best turn. Gives its moves, and the text for `debug`.
fn choose(call: &mut Call<'_, '_>, limit: Duration) -> Result<(Vec<Move>, String), Failure> {
    let (options, due) = (call.session.options(), call.session.position().moves_left_in_turn());
    let movetime = options.movetime.or(Some(limit.saturating_sub(TIME_RESERVE).max(limit / 2)));
    let choose = |call: &mut Call<'_, '_>| call.think(|session, hooks| session.choose(None, hooks));
    let Report { lines, nodes, elapsed, .. } = call.with_options(Options { movetime, ..options }, choose)?;
    let (best, legal) = (&lines[0], call.session.game().legal_moves());
    call.session.play(None, best.turn()).map_err(|refused| Failure::new("internal error", refused.reason))?;
    // Botzone wants both stones even if the first wins, so fill the turn up with any other legal move.
    let spare = legal.into_iter().filter(|spare| !best.turn().contains(spare));
    let moves = best.turn().iter().copied().chain(spare).take(due).collect();
    Ok((moves, format!("score={} depth={} nodes={nodes} time={:.3}", best.score, best.depth, elapsed.as_secs_f64())))
}

/// Plays the whole turn. A failure may leave half of it on the board.
fn play_turn(game: &mut Game, turn: BotzoneTurn) -> Result<(), Failure> {
    let refuse = |reason: &dyn std::fmt::Display| Failure::illegal_move(&turn.words(), reason);
    if turn.kind() != game.kind() {
        return Err(refuse(&format!("is not a turn of {}", game.kind().title())));
    }
    if turn.is_empty() && turn.kind() == GameKind::Reversi {
        force_pass(game);
        return Ok(());
    }
    let (mover, due, points) = (game.position().side(), game.position().moves_left_in_turn(), turn.points());
    for &point in &points {
        game.play_as(Some(mover), Move::Place(point)).map_err(|reason| refuse(&reason))?;
        if game.outcome().is_some() {
            return Ok(());
        }
    }
    if points.len() == due { Ok(()) } else { Err(refuse(&"is not a whole turn")) }
}

/// Passes even if a move is legal. Such a pass loses on the site, but the offline referee botzone-local allows it.
fn force_pass(game: &mut Game) {
    if game.play(Move::Pass).is_err()
        && game.outcome().is_none()
        && let Ok(passed) = game.position().with_side(game.position().side().opponent())
    {
        *game = Game::from_position(passed);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::engine::Engine;
    use crate::protocol::Interpreter;
    use crate::session::Session;
    use crate::system::Clock;

    #[test]
    fn a_running_bot_keeps_the_time_limit_of_its_game() {
        let mut engine = Engine::default();
        engine.clock = Clock::stepping(Duration::from_millis(2));
        // A node limit beside the time limit keeps the search from answering an obvious move early.
        let mut options = Options { nodes: u64::MAX, ..Options::default() };
        options.settings.book = false;
        engine.configure(options.settings).unwrap();
        let session = Session::new(Game::new(GameKind::Reversi, 8).unwrap(), engine, options);
        let handler = (SPEC.handler)(&DialectOptions { keep_running: true, ..DialectOptions::default() });
        let mut bot = Interpreter::with_handler(session, handler);
        let mut tenths = |line: &str| {
            let reply = bot.ask(line);
            reply.split_once("time=0.").unwrap_or_else(|| panic!("{reply}")).1[..1].to_owned()
        };
        assert_eq!(tenths(r#"{"requests":[{"x":3,"y":2}],"responses":[],"time_limit":250}"#), "1");
        assert_eq!(tenths(r#"{"x":-1,"y":-1}"#), "1");
        assert_eq!(tenths(r#"{"requests":[{"x":3,"y":2}],"responses":[]}"#), "8");
    }

    #[test]
    fn a_time_limit_may_be_in_seconds_or_milliseconds() {
        for value in [json!(2), json!("2"), json!(2000), json!(2.0)] {
            assert_eq!(parse_time_limit(&value), Some(Duration::from_secs(2)));
        }
        for value in [json!(null), json!(""), json!(0), json!(-1), json!(1e300)] {
            assert_eq!(parse_time_limit(&value), None);
        }
    }
}

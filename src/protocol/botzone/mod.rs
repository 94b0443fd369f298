//! Botzone's protocol, for Reversi and ConnectSix: the game so far comes in, and one turn goes out.

mod turn;

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::call::Call;
use super::failure::{Failure, echo};
use crate::base::{GameKind, Move};
use crate::game::Game;
use crate::search::Report;
use crate::session::Options;
pub use turn::Turn;

pub const KEEP_RUNNING: &str = ">>>BOTZONE_REQUEST_KEEP_RUNNING<<<";
const CONNECT6_SIZE: usize = 15;
const TURN_LIMIT: Duration = Duration::from_secs(1);
/// What a turn keeps back from its limit, for the start and the end of a process on a busy judge.
const RESERVE: Duration = Duration::from_millis(150);
/// More than any game has.
const MAX_TURNS: usize = 1000;

#[derive(Debug, Default)]
pub struct Bot {
    pub keep_running: bool,
    /// The game that the command line named. Otherwise the moves tell.
    pub kind: Option<GameKind>,
    pub size: Option<usize>,
    /// Whether the session holds a game that a bare turn can continue.
    in_game: bool,
    is_simple: bool,
    /// The game's `time_limit`, which a bare turn does not repeat.
    limit: Option<Duration>,
    /// Whether the simple form's lines of stored data may still come.
    awaits_data: bool,
    /// In the simple form: how many turns are announced, and those that have come.
    due: usize,
    turns: Vec<Turn>,
}

#[derive(Deserialize)]
struct History {
    requests: Vec<Turn>,
    #[serde(default)]
    responses: Vec<Turn>,
    #[serde(default)]
    time_limit: Value,
}

#[derive(Serialize)]
struct Answer {
    response: Option<Turn>,
    debug: String,
}

pub fn answer(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    match call.request.line.trim() {
        "" => Ok(()),
        // In the simple form, stored data may be a string too.
        line if line.starts_with('{') || (line.starts_with('"') && !call.hosts.botzone.is_simple) => {
            answer_json(call, line)
        }
        line => answer_simple(call, line),
    }
}

fn answer_json(call: &mut Call<'_, '_>, line: &str) -> Result<(), Failure> {
    call.hosts.botzone.is_simple = false;
    if let Ok(turn) = serde_json::from_str(line) {
        return continue_game(call, turn);
    }
    if line.starts_with('"') {
        return Err(Failure::syntax(format!("{} does not hold a move", echo(line))));
    }
    let History { requests, responses, time_limit } = serde_json::from_str(line).map_err(Failure::syntax)?;
    let Some((&last, earlier)) = requests.split_last().filter(|(_, earlier)| earlier.len() == responses.len()) else {
        return Err(Failure::syntax("there must be one request more than there are responses"));
    };
    let turns: Vec<Turn> = earlier.iter().zip(responses).flat_map(|(&theirs, ours)| [theirs, ours]).collect();
    let game = replay(&call.hosts.botzone, &[&turns[..], &[last]].concat())?;
    reply(call, game, limit(&time_limit))
}

/// The site's manual gives no unit. No turn has 100 seconds, or under 100 milliseconds.
fn limit(told: &Value) -> Option<Duration> {
    let number = told.as_f64().or_else(|| told.as_str()?.parse().ok()).filter(|&number| number > 0.0)?;
    Duration::try_from_secs_f64(if number < 100.0 { number } else { number / 1000.0 }).ok()
}

fn answer_simple(call: &mut Call<'_, '_>, line: &str) -> Result<(), Failure> {
    let words: Vec<&str> = line.split_whitespace().collect();
    let bot = &mut call.hosts.botzone;
    match (Turn::from_words(&words), line.parse()) {
        (Some(turn), _) if bot.due > 0 => bot.turns.push(turn),
        (Some(turn), _) if bot.in_game => return continue_game(call, turn),
        _ if bot.awaits_data => return Ok(()),
        (_, Ok(requests @ 1..=MAX_TURNS)) if bot.due == 0 => (bot.is_simple, bot.due) = (true, 2 * requests - 1),
        _ => {
            let expected = if bot.due > 0 || bot.in_game { "a move" } else { "JSON or a number of turns" };
            return Err(Failure::syntax(format!("{} is not {expected}", echo(line))));
        }
    }
    if bot.turns.len() < bot.due {
        return Ok(());
    }
    bot.due = 0;
    let turns = std::mem::take(&mut bot.turns);
    let game = replay(bot, &turns)?;
    bot.awaits_data = true;
    reply(call, game, None)
}

/// `turns` is not empty. Black's first request stands for no turn at all.
fn replay(bot: &Bot, turns: &[Turn]) -> Result<Game, Failure> {
    let kind = turns[0].kind();
    if let Some(asked) = bot.kind.filter(|&asked| asked != kind) {
        return Err(Failure::new("unknown game", format!("these are moves of {kind}, and the game is set to {asked}")));
    }
    let size = bot.size.unwrap_or(if kind == GameKind::Connect6 { CONNECT6_SIZE } else { kind.default_size() });
    let mut game = Game::new(kind, size).map_err(|error| Failure::new("unacceptable size", error))?;
    turns[usize::from(turns[0].is_empty())..].iter().try_for_each(|turn| turn.play(&mut game))?;
    Ok(game)
}

fn continue_game(call: &mut Call<'_, '_>, turn: Turn) -> Result<(), Failure> {
    if !call.hosts.botzone.in_game {
        return Err(Failure::syntax("a game starts with requests and responses, not with a bare move"));
    }
    call.hosts.botzone.awaits_data = false;
    let mut game = call.session.game().clone();
    turn.play(&mut game)?;
    reply(call, game, call.hosts.botzone.limit)
}

fn reply(call: &mut Call<'_, '_>, game: Game, limit: Option<Duration>) -> Result<(), Failure> {
    let (kind, is_over, before) = (game.kind(), game.outcome().is_some(), call.session.game().clone());
    call.session.set_game(game);
    let chosen = if is_over {
        Ok((Vec::new(), "the game is over".to_owned()))
    } else {
        choose(call, limit.unwrap_or(TURN_LIMIT))
    };
    let (moves, debug) = chosen.inspect_err(|_| call.session.set_game(before))?;
    (call.hosts.botzone.in_game, call.hosts.botzone.limit) = (true, limit);
    send(call, Answer { response: Some(Turn::new(kind, &moves)), debug });
    Ok(())
}

/// Plays a turn, and describes the search.
fn choose(call: &mut Call<'_, '_>, limit: Duration) -> Result<(Vec<Move>, String), Failure> {
    let (options, due) = (call.session.options(), call.session.position().moves_left_in_turn());
    let movetime = options.movetime.or(Some(limit.saturating_sub(RESERVE).max(limit / 2)));
    let choose = |call: &mut Call<'_, '_>| call.think(|session, control| session.choose(None, control));
    let Report { lines, nodes, elapsed, .. } = call.with_options(Options { movetime, ..options }, choose)?;
    let (best, legal) = (&lines[0], call.session.game().legal_moves());
    call.session.play(None, best.turn()).map_err(|refused| Failure::new("internal error", refused.reason))?;
    // The judge wants both stones even if the first has won.
    let spare = legal.into_iter().filter(|spare| !best.turn().contains(spare));
    let moves = best.turn().iter().copied().chain(spare).take(due).collect();
    Ok((moves, format!("score={} depth={} nodes={nodes} time={:.3}", best.score, best.depth, elapsed.as_secs_f64())))
}

pub fn end_input(call: &mut Call<'_, '_>) {
    let Bot { due, turns, .. } = &call.hosts.botzone;
    if *due > 0 {
        refuse(call, &Failure::syntax(format!("the input ended after {} of {due} moves", turns.len())));
    }
}

pub fn refuse(call: &mut Call<'_, '_>, failure: &Failure) {
    call.hosts.botzone.due = 0;
    call.hosts.botzone.turns.clear();
    send(call, Answer { response: None, debug: failure.to_string() });
}

/// The judge waits for the process to end, or else for the line that asks to keep it.
fn send(call: &mut Call<'_, '_>, answer: Answer) {
    let bot = &call.hosts.botzone;
    let mut text = match answer.response {
        _ if !bot.is_simple => serde_json::to_string(&answer).unwrap_or_default(),
        Some(turn) => turn.words(),
        None => format!("error {}", answer.debug),
    };
    if bot.keep_running {
        text.extend(["\n", KEEP_RUNNING]);
    }
    call.output.line(&text);
    call.quit = !bot.keep_running;
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::engine::Engine;
    use crate::protocol::hosts::Hosts;
    use crate::protocol::{Dialect, Interpreter};
    use crate::session::Session;
    use crate::system::Clock;

    #[test]
    fn a_running_bot_keeps_the_time_limit_of_its_game() {
        let (mut engine, mut hosts) = (Engine::default(), Hosts::default());
        engine.clock = Clock::stepping(Duration::from_millis(2));
        hosts.botzone.keep_running = true;
        // With a second limit, an obvious move takes its time too.
        let mut options = Options { nodes: u64::MAX, ..Options::default() };
        options.settings.book = false;
        engine.configure(options.settings).unwrap();
        let session = Session::new(Game::new(GameKind::Reversi, 8).unwrap(), engine, options);
        let mut bot = Interpreter::with_session(session, Some(Dialect::Botzone)).with_hosts(hosts);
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
        for told in [json!(2), json!("2"), json!(2000), json!(2.0)] {
            assert_eq!(limit(&told), Some(Duration::from_secs(2)));
        }
        for told in [json!(null), json!(""), json!(0), json!(-1), json!(1e300)] {
            assert_eq!(limit(&told), None);
        }
    }
}

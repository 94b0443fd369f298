//! The test oracle: what the rules allow an engine to answer to each [`Query`].
//!
//! Replies are compared by meaning. The expectation that a mismatch carries is loose enough to pass once the bug is
//! fixed, however the engine lays out its reply.

use super::mismatch::Mismatch;
use super::profile::EngineProfile;
use super::query::Query;
use crate::app::conform::suite::TextMatcher;
use crate::base::{Colour, GameKind, Move, Outcome};
use crate::game::Game;
use crate::notation::format_board;

impl Query {
    /// Whether the query has a single right answer in this state of the game. While a pass is forced, a GTP engine may
    /// or may not have taken it already, so it is not asked for its status or moves.
    pub fn is_allowed(self, profile: &EngineProfile, game: &Game) -> bool {
        match self {
            Query::Board | Query::Cells => true,
            Query::Score => game.outcome().is_some(),
            Query::Status | Query::Moves | Query::GoguiMoves => profile.is_native() || !game.position().must_pass(),
        }
    }

    /// `None` if `reply` is right.
    pub fn judge(self, profile: &EngineProfile, game: &Game, reply: &str) -> Option<Mismatch> {
        match self {
            Query::Board => profile.layout?.judge(reply, game.position(), profile.move_format(game.position())),
            Query::Cells => check_cells(game, reply),
            Query::Status => check_status(game, reply),
            Query::Moves | Query::GoguiMoves => check_moves(self.command(), profile, game, reply),
            Query::Score => check_score(profile, game, reply),
        }
    }
}

fn check_cells(game: &Game, reply: &str) -> Option<Mismatch> {
    let board = format_board(game.position());
    // The side to move is not compared after the end, or where the engine may have taken a forced pass.
    let has_side = game.outcome().is_none() && !game.position().must_pass();
    let expected = TextMatcher::Literal(if has_side { board } else { format!("{}…", &board[..board.len() - 1]) });
    (!expected.matches(reply)).then(|| Mismatch { expected, summary: "getboard gives another position".to_owned() })
}

/// Checks the `key=value` pairs of a `status` reply. A key that the reply lacks is not an error.
fn check_status(game: &Game, reply: &str) -> Option<Mismatch> {
    let position = game.position();
    let result = game.outcome().map_or("ongoing".to_owned(), |outcome| match outcome {
        Outcome::Win(winner) => winner.to_string(),
        Outcome::Draw => "draw".to_owned(),
    });
    let stones_left = (game.kind() == GameKind::Connect6 && game.outcome().is_none())
        .then(|| ("stones_left", position.moves_left_in_turn().to_string()))
        // With one empty cell left, an engine may report one stone or two.
        .filter(|_| position.empties() > 1);
    let fields = [
        ("result", result),
        ("turn", game.turn().map_or("none".to_owned(), |mover| mover.to_string())),
        ("black", position.count(Colour::Black).to_string()),
        ("white", position.count(Colour::White).to_string()),
        ("size", game.size().to_string()),
    ];
    fields.into_iter().chain(stones_left).find_map(|(key, value)| {
        let reported = reply.split_whitespace().find_map(|word| word.strip_prefix(key)?.strip_prefix('='))?;
        let summary = format!("status should have {key}={value}");
        (reported != value).then(|| Mismatch::pattern(format!(r"(.*\s)?{key}={value}(\s.*)?"), summary))
    })
}

/// Compares a list of legal moves, in any order.
fn check_moves(command: &str, profile: &EngineProfile, game: &Game, reply: &str) -> Option<Mismatch> {
    let (move_format, legal) = (profile.move_format(game.position()), game.legal_moves());
    let mut listed: Vec<_> =
        reply.split_whitespace().map(|word| move_format.parse(word).ok().map(Move::point)).collect();
    listed.sort_unstable();
    listed.dedup();
    if listed.iter().copied().eq(legal.iter().map(|played| Some(played.point()))) {
        return None;
    }
    if let Some(&missing) = legal.iter().find(|played| !listed.contains(&Some(played.point()))) {
        let name = move_format.format(missing);
        return Some(Mismatch::pattern(format!(r"(?i)(.*\s)?{name}(\s.*)?"), format!("{command} leaves out {name}")));
    }
    let extra = reply.split_whitespace().find(|word| !move_format.parse(word).is_ok_and(|it| legal.contains(&it)))?;
    let summary = format!("{command} has {}, which is not legal", crate::base::quoted(extra, 20));
    Some(match move_format.format_all(&legal, "|") {
        names if names.is_empty() => Mismatch { expected: TextMatcher::Literal(names), summary },
        names => Mismatch::pattern(format!(r"(?i)(\s*({names})\b)*"), summary),
    })
}

/// Checks a `final_score` reply. In the native protocol the empty cells count for the winner. A GTP engine may count
/// them or not, and may write `B+4` as `b4` or `B+4.0`.
fn check_score(profile: &EngineProfile, game: &Game, reply: &str) -> Option<Mismatch> {
    let position = game.position();
    let (source, summary) = match game.outcome()? {
        Outcome::Draw => (r"(?i)0(\.0)?|draw|jigo".to_owned(), "final_score should be 0, a draw".to_owned()),
        Outcome::Win(winner) => {
            let (letter, lead) = (winner.letter(), position.disc_lead(winner));
            let on_board = position.count(winner).abs_diff(position.count(winner.opponent()));
            let source = match lead {
                None => format!("(?i){letter}.*"),
                Some(lead) if profile.is_native() => format!(r"{letter}\+{lead}"),
                Some(lead) => format!(r"(?i){letter}\+?({lead}|{on_board})(\.0)?"),
            };
            (source, format!("final_score should be {letter}+{}", lead.map_or(String::new(), |it| it.to_string())))
        }
    };
    Some(Mismatch::pattern(source, summary)).filter(|wrong| !wrong.expected.matches(reply))
}

//! The commands that show the engine's view of a game, and what the rules allow them to say.
//!
//! Replies are compared by their meaning. What a suite then expects holds once the rule is mended,
//! however the engine lays its reply out.

use super::profile::Profile;
use crate::app::conform::suite::Text;
use crate::base::{Colour, GameKind, Move, Outcome};
use crate::game::Game;
use crate::notation::format_board;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    Board,
    Cells,
    Status,
    Moves,
    GoguiMoves,
    Score,
}

/// A reply that is wrong.
pub struct Wrong {
    pub expected: Text,
    pub summary: String,
}

impl Wrong {
    pub fn pattern(source: String, summary: String) -> Wrong {
        Wrong { expected: Text::Pattern { source, negated: false }, summary }
    }
}

impl Look {
    pub const ALL: [Look; 6] = [Look::Board, Look::Cells, Look::Status, Look::Moves, Look::GoguiMoves, Look::Score];

    pub const fn command(self) -> &'static str {
        match self {
            Look::Board => "showboard",
            Look::Cells => "getboard",
            Look::Status => "status",
            Look::Moves => "legal_moves",
            Look::GoguiMoves => "gogui-rules_legal_moves",
            Look::Score => "final_score",
        }
    }

    pub fn fits(self, profile: &Profile, game: &Game) -> bool {
        match self {
            Look::Board | Look::Cells => true,
            Look::Score => game.outcome().is_some(),
            Look::Status | Look::Moves | Look::GoguiMoves => profile.is_native() || !game.position().must_pass(),
        }
    }

    pub fn judge(self, profile: &Profile, game: &Game, reply: &str) -> Option<Wrong> {
        match self {
            Look::Board => profile.layout?.judge(reply, game.position(), profile.spelling(game.position())),
            Look::Cells => cells(game, reply),
            Look::Status => status(game, reply),
            Look::Moves | Look::GoguiMoves => moves(self.command(), profile, game, reply),
            Look::Score => score(profile, game, reply),
        }
    }
}

fn cells(game: &Game, reply: &str) -> Option<Wrong> {
    let board = format_board(game.position());
    // Nobody is to move after the end, and a forced pass may have been taken.
    let has_side = game.outcome().is_none() && !game.position().must_pass();
    let expected = Text::Literal(if has_side { board } else { format!("{}…", &board[..board.len() - 1]) });
    (!expected.matches(reply)).then(|| Wrong { expected, summary: "getboard gives another position".to_owned() })
}

/// Only the keys that the reply has are compared.
fn status(game: &Game, reply: &str) -> Option<Wrong> {
    let position = game.position();
    let result = game.outcome().map_or("ongoing".to_owned(), |outcome| match outcome {
        Outcome::Win(winner) => winner.to_string(),
        Outcome::Draw => "draw".to_owned(),
    });
    let stones_left = (game.kind() == GameKind::Connect6 && game.outcome().is_none())
        .then(|| ("stones_left", position.moves_left_in_turn().to_string()))
        // With one cell left, a turn of two has one stone or two.
        .filter(|_| position.empties() > 1);
    let fields = [
        ("result", result),
        ("turn", game.turn().map_or("none".to_owned(), |mover| mover.to_string())),
        ("black", position.count(Colour::Black).to_string()),
        ("white", position.count(Colour::White).to_string()),
        ("size", game.size().to_string()),
    ];
    fields.into_iter().chain(stones_left).find_map(|(key, value)| {
        let said = reply.split_whitespace().find_map(|word| word.strip_prefix(key)?.strip_prefix('='))?;
        let summary = format!("status should have {key}={value}");
        (said != value).then(|| Wrong::pattern(format!(r"(.*\s)?{key}={value}(\s.*)?"), summary))
    })
}

/// In any order.
fn moves(command: &str, profile: &Profile, game: &Game, reply: &str) -> Option<Wrong> {
    let (spelling, legal) = (profile.spelling(game.position()), game.legal_moves());
    let mut listed: Vec<_> = reply.split_whitespace().map(|word| spelling.parse(word).ok().map(Move::point)).collect();
    listed.sort_unstable();
    listed.dedup();
    if listed.iter().copied().eq(legal.iter().map(|played| Some(played.point()))) {
        return None;
    }
    if let Some(&missing) = legal.iter().find(|played| !listed.contains(&Some(played.point()))) {
        let name = spelling.format(missing);
        return Some(Wrong::pattern(format!(r"(?i)(.*\s)?{name}(\s.*)?"), format!("{command} leaves out {name}")));
    }
    let extra = reply.split_whitespace().find(|word| !spelling.parse(word).is_ok_and(|it| legal.contains(&it)))?;
    let summary = format!("{command} has {}, which is not legal", crate::base::quoted(extra, 20));
    Some(match spelling.format_all(&legal, "|") {
        names if names.is_empty() => Wrong { expected: Text::Literal(names), summary },
        names => Wrong::pattern(format!(r"(?i)(\s*({names})\b)*"), summary),
    })
}

/// The native protocol gives the empty cells to the winner. GTP engines differ in that, and in the spelling.
fn score(profile: &Profile, game: &Game, reply: &str) -> Option<Wrong> {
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
    Some(Wrong::pattern(source, summary)).filter(|wrong| !wrong.expected.matches(reply))
}

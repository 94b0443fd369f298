//! A proved result, and a line of output as text or JSON.

use std::fmt::Write as _;

use anyhow::Result;
use serde::Serialize;

use crate::app::batch::form::json_line;
use crate::base::{Move, Outcome};
use crate::game::Position;
use crate::notation::Notation;
use crate::search::{Line, Score};

/// The proved result for the side to move. A solved Reversi position is `Exact`, with the final disc difference.
#[derive(Serialize)]
#[serde(tag = "result", rename_all = "lowercase")]
pub enum SolveResult {
    Over {
        winner: Option<String>,
    },
    Win {
        turns: u32,
        r#move: Option<String>,
    },
    /// A forced loss. `move` is the defence with which the principal variation starts.
    Loss {
        loses_in: u32,
        r#move: Option<String>,
    },
    Draw {
        r#move: Option<String>,
    },
    Unknown,
    #[serde(untagged)]
    Exact {
        score: i32,
        r#move: Option<String>,
        empties: usize,
        pv: Option<String>,
    },
}

impl SolveResult {
    pub fn new(
        position: &Position,
        proved_score: Option<Score>,
        best: Option<&Line>,
        notation: Notation,
    ) -> SolveResult {
        let r#move = best.and_then(|line| cell_list(notation, line.turn()));
        match (proved_score, position.outcome()) {
            (Some(Score::Centidiscs(score)), _) => {
                let pv = best.and_then(|line| cell_list(notation, &line.moves));
                SolveResult::Exact { score: score / 100, r#move, empties: position.empties(), pv }
            }
            (_, Some(Outcome::Win(winner))) => SolveResult::Over { winner: Some(winner.to_string()) },
            (_, Some(Outcome::Draw)) => SolveResult::Over { winner: None },
            (Some(Score::WinIn(turns)), _) => SolveResult::Win { turns, r#move },
            (Some(Score::LossIn(turns)), _) => SolveResult::Loss { loses_in: turns, r#move },
            (Some(Score::Points(_)), _) => SolveResult::Draw { r#move },
            (None, None) => SolveResult::Unknown,
        }
    }
}

/// The moves with commas between them, unless there are none.
pub fn cell_list(notation: Notation, moves: &[Move]) -> Option<String> {
    (!moves.is_empty()).then(|| notation.names(moves, ","))
}

/// A line of JSON, or of the same fields as `key=value` words.
pub fn output_line(fields: &impl Serialize, as_json: bool) -> Result<String> {
    if as_json {
        return json_line(fields);
    }
    let mut line = String::new();
    for (key, value) in serde_json::to_value(fields)?.as_object().into_iter().flatten() {
        line.extend((!line.is_empty()).then_some(' '));
        match (key.as_str(), value.as_f64(), value.as_str()) {
            ("score", Some(score), _) => write!(line, "score={score:+}"),
            ("time", Some(time), _) => write!(line, "time={time:.3}"),
            (_, _, Some(text)) => write!(line, "{key}={text}"),
            _ if value.is_null() => write!(line, "{key}=none"),
            _ => write!(line, "{key}={value}"),
        }?;
    }
    Ok(line + "\n")
}

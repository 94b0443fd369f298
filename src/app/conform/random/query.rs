//! The commands that show the engine's view of a game without changing it.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    Board,
    Cells,
    Status,
    Moves,
    GoguiMoves,
    Score,
}

impl Query {
    pub const ALL: [Query; 6] =
        [Query::Board, Query::Cells, Query::Status, Query::Moves, Query::GoguiMoves, Query::Score];

    pub const fn command(self) -> &'static str {
        match self {
            Query::Board => "showboard",
            Query::Cells => "getboard",
            Query::Status => "status",
            Query::Moves => "legal_moves",
            Query::GoguiMoves => "gogui-rules_legal_moves",
            Query::Score => "final_score",
        }
    }
}

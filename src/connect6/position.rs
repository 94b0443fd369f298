//! The rules of Connect6.

use crate::base::{Colour, GameKind, Move, Outcome, Point, RuleError};

pub const MAX_SIZE: usize = 26;

/// Right, down, down-right and down-left, as steps in column and row.
const DIRECTIONS: [(i8, i8); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];

/// A Connect6 position on any size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    size: u8,
    side: Colour,
    stones_left: u8,
    /// For each colour and row, a bit for each column.
    rows: [[u32; MAX_SIZE]; 2],
    counts: [u16; 2],
    outcome: Option<Outcome>,
}

impl Position {
    /// The empty board.
    pub fn new(size: usize) -> Result<Position, RuleError> {
        GameKind::Connect6.check_size(size)?;
        Ok(Position {
            size: size as u8,
            side: Colour::Black,
            stones_left: 1,
            rows: [[0; MAX_SIZE]; 2],
            counts: [0; 2],
            outcome: None,
        })
    }

    /// Sets up a position from its cells in reading order. If both sides have the same number of stones, `side` has one
    /// stone left to place, as it would in a real game; otherwise it has two.
    pub fn from_cells(size: usize, cells: &[Option<Colour>], side: Colour) -> Result<Position, RuleError> {
        let mut position = Position::new(size)?;
        if cells.len() != size * size {
            return Err(RuleError::BadPosition("the number of cells does not fit the size"));
        }
        let mut has_six = [false; 2];
        for (point, cell) in Point::all(size).zip(cells) {
            if let Some(colour) = *cell {
                position.place(point, colour);
                has_six[colour.index()] |= position.six_through(point, colour).is_some();
            }
        }
        position.side = side;
        position.stones_left = position.usual_stones_allowed();
        position.outcome = match has_six {
            [true, true] => return Err(RuleError::BadPosition("both sides have six in a line")),
            [true, false] => Some(Outcome::Win(Colour::Black)),
            [false, true] => Some(Outcome::Win(Colour::White)),
            [false, false] => (position.empties() == 0).then_some(Outcome::Draw),
        };
        Ok(position)
    }

    pub fn size(&self) -> usize {
        usize::from(self.size)
    }

    /// Whose turn it is, or would be if the game went on.
    pub fn side(&self) -> Colour {
        self.side
    }

    /// How many stones the mover has yet to place in this turn; 0 once the game is over.
    pub fn stones_left(&self) -> usize {
        if self.outcome.is_some() { 0 } else { usize::from(self.stones_left).min(self.empties()) }
    }

    /// The stones left in this turn, 1 or 2. Unlike `stones_left`, it ignores a finished game and a lack of empty
    /// cells.
    pub fn stones_allowed(&self) -> u8 {
        self.stones_left
    }

    /// What [`Position::stones_allowed`] is in a real game with these numbers of stones.
    pub fn usual_stones_allowed(&self) -> u8 {
        if self.counts[0] == self.counts[1] { 1 } else { 2 }
    }

    /// Sets [`Position::stones_allowed`], which must be 1 or 2.
    pub fn with_stones_allowed(self, stones_left: u8) -> Position {
        Position { stones_left, ..self }
    }

    /// A bit for each column of `row` that holds a stone of `colour`.
    pub fn row(&self, colour: Colour, row: usize) -> u32 {
        self.rows[colour.index()][row]
    }

    /// A bit for each column of `row` in which the mover may play.
    pub fn legal_row(&self, row: usize) -> u32 {
        if self.outcome.is_some() { 0 } else { !(self.rows[0][row] | self.rows[1][row]) & ((1 << self.size) - 1) }
    }

    pub fn cell(&self, point: Point) -> Option<Colour> {
        Colour::BOTH.into_iter().find(|&colour| self.has(point, colour))
    }

    pub fn count(&self, colour: Colour) -> usize {
        usize::from(self.counts[colour.index()])
    }

    pub fn empties(&self) -> usize {
        self.size() * self.size() - usize::from(self.counts[0] + self.counts[1])
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Every empty cell in reading order; none once the game is over.
    pub fn legal_moves(&self) -> Vec<Move> {
        Point::all(self.size())
            .filter(|&point| self.outcome.is_none() && self.cell(point).is_none())
            .map(Move::Place)
            .collect()
    }

    /// The stones of the line that won, from one end to the other.
    pub fn winning_line(&self) -> Option<Vec<Point>> {
        let Some(Outcome::Win(winner)) = self.outcome else { return None };
        let (end, step) = Point::all(self.size())
            .filter(|&point| self.has(point, winner))
            .find_map(|point| Some((point, self.six_through(point, winner)?)))?;
        Some(std::iter::once(end).chain(self.run(end, step, winner)).collect())
    }

    /// A bit for each symmetry but the identity that leaves the position as it is. See [`Point::transformed`].
    pub fn symmetries(&self) -> u8 {
        let is_kept = |symmetry| {
            Point::all(self.size()).all(|point| self.cell(point) == self.cell(point.transformed(symmetry, self.size())))
        };
        (1..8).fold(0, |bits, symmetry| bits | u8::from(is_kept(symmetry)) << symmetry)
    }

    /// The cell of a legal move, or why the move is illegal.
    #[inline]
    pub fn check(&self, played: Move) -> Result<Point, RuleError> {
        match played {
            _ if self.outcome.is_some() => Err(RuleError::GameOver),
            Move::Pass => Err(RuleError::NeedlessPass),
            Move::Place(point) if !point.is_on_board(self.size()) => Err(RuleError::OffBoard),
            Move::Place(point) if self.legal_row(point.row.into()) >> point.column & 1 == 0 => Err(RuleError::Occupied),
            Move::Place(point) => Ok(point),
        }
    }

    /// Places a stone, or refuses it and changes nothing.
    pub fn play(&mut self, played: Move) -> Result<(), RuleError> {
        let point = self.check(played)?;
        self.place(point, self.side);
        if self.six_through(point, self.side).is_some() {
            self.outcome = Some(Outcome::Win(self.side));
        } else if self.empties() == 0 {
            self.outcome = Some(Outcome::Draw);
        }
        self.stones_left -= 1;
        if self.stones_left == 0 {
            self.side = self.side.opponent();
            self.stones_left = 2;
        }
        Ok(())
    }

    fn has(&self, point: Point, colour: Colour) -> bool {
        point.is_on_board(self.size()) && self.rows[colour.index()][usize::from(point.row)] >> point.column & 1 != 0
    }

    fn place(&mut self, point: Point, colour: Colour) {
        self.rows[colour.index()][usize::from(point.row)] |= 1 << point.column;
        self.counts[colour.index()] += 1;
    }

    /// The unbroken run of stones of `colour` that starts next to `from` and goes in one direction.
    fn run(&self, from: Point, (across, down): (i8, i8), colour: Colour) -> impl Iterator<Item = Point> {
        let next = move |point: &Point| {
            Some(Point::new(point.column.wrapping_add_signed(across), point.row.wrapping_add_signed(down)))
        };
        std::iter::successors(next(&from), next).take_while(move |&point| self.has(point, colour))
    }

    /// The direction of a run of six or more stones of `colour` through `point`, if there is one.
    fn six_through(&self, point: Point, colour: Colour) -> Option<(i8, i8)> {
        DIRECTIONS.into_iter().find(|&(across, down)| {
            self.run(point, (across, down), colour).count() + self.run(point, (-across, -down), colour).count() >= 5
        })
    }
}

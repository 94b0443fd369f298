//! Lists the turns that make threats, the most promising first.

use arrayvec::ArrayVec;

use crate::base::Colour;
use crate::connect6::board::{Board, Line, LineId, covering};
use crate::connect6::cell::{Cell, CellSet, Pair, bits};
use crate::connect6::shortlist::{MAX_WIDTH, Shortlist};
use crate::connect6::threats::{Blocks, line_threat_count};

/// The score of a turn that seems to make more threats than can be blocked.
pub const DECISIVE: i32 = 1000;

/// A cell on which one stone makes a threat.
#[derive(Clone, Copy)]
struct Maker {
    cell: Cell,
    threats: u8,
    promise: i32,
}

/// Finds the turns of `side` that make at least `least` threats. The counts are sums over lines,
/// so they are too high where one stone blocks two lines; the proof finds that out.
pub struct Forcing {
    side: Colour,
    least: u8,
    /// The cells on which a turn builds on the one before it.
    focus: CellSet,
    may_jump: bool,
    pub turns: Shortlist<Pair>,
}

impl Forcing {
    /// Unless it `may_jump`, each turn must build on the last.
    #[inline(always)]
    pub fn new(side: Colour, least: u8, width: usize, may_jump: bool) -> Forcing {
        Forcing { side, least, focus: CellSet::default(), may_jump, turns: Shortlist::new(width) }
    }

    /// Whether `turn` starts something new.
    #[inline(always)]
    pub fn is_jump(&self, turn: Pair) -> bool {
        !turn.ends().iter().any(|&cell| self.focus.contains(cell))
    }

    /// Lists the turns of so many `stones` that also block the other side's threats. `side` must
    /// not be able to make six.
    #[inline(always)]
    pub fn generate(&mut self, board: &mut Board, stones: usize, last: Option<Pair>) {
        if board.has_threat(self.side.opponent()) {
            self.focus = CellSet::ALL;
        } else if let Some(last) = last {
            for cell in last.ends() {
                board.add_gaps_round(cell, self.side, 2, &mut self.focus);
            }
        }
        match (board.blocks(self.side.opponent()), stones) {
            _ if !self.may_jump && self.focus.is_empty() => {}
            (None, 1) => self.last_stones(board, None),
            (None, _) => self.free_pairs(board),
            (Some(blocks), _) => self.blocking_turns(board, &blocks, stones),
        }
    }

    #[inline(always)]
    fn offer(&mut self, turn: Pair, threats: u8, promise: i32) {
        const BUILDS_ON_THE_LAST: i32 = 8;
        let is_jump = self.is_jump(turn);
        if threats >= 3 {
            self.turns.offer(promise + DECISIVE, turn);
        } else if threats >= self.least && (self.may_jump || !is_jump) {
            self.turns.offer(promise + if is_jump { 0 } else { BUILDS_ON_THE_LAST }, turn);
        }
    }

    fn blocking_turns(&mut self, board: &mut Board, blocks: &Blocks, stones: usize) {
        for &block in &blocks.singles {
            board.place(block, self.side);
            if stones == 1 {
                self.offer(Pair::single(block), board.threat_count(self.side) as u8, 0);
            } else {
                self.last_stones(board, Some(block));
            }
            board.undo();
        }
        for &pair in blocks.pairs.iter().filter(|_| stones == 2) {
            board.place_turn(pair, self.side);
            self.offer(pair, board.threat_count(self.side) as u8, 0);
            board.undo_turn(pair);
        }
    }

    /// The ways to end a turn whose `first` stone, if it has one, is on the board.
    fn last_stones(&mut self, board: &Board, first: Option<Cell>) {
        let turn = |cell| Pair::new(first.unwrap_or(cell), cell);
        let made = board.threat_count(self.side) as u8;
        let (makers, cells) = self.makers(board);
        for maker in &makers {
            self.offer(turn(maker.cell), made + maker.threats, maker.promise);
        }
        if made >= self.least {
            for &(promise, cell) in &self.builders(board, &cells).items {
                self.offer(turn(cell), made, promise);
            }
        }
    }

    #[inline(always)]
    fn free_pairs(&mut self, board: &Board) {
        let (makers, cells) = self.makers(board);
        for (id, line) in board.lines_with(self.side, 2) {
            self.pairs_in_line(board, id, line, &makers);
        }
        for (index, one) in makers.iter().enumerate() {
            for other in &makers[..index] {
                let threats = one.threats + other.threats;
                if threats >= self.least && !self.share_a_two(board, one.cell, other.cell) {
                    self.offer(Pair::new(one.cell, other.cell), threats, one.promise + other.promise);
                }
            }
        }
        if self.least >= 3 || makers.iter().all(|maker| maker.threats < self.least) {
            return;
        }
        let builders = self.builders(board, &cells);
        for maker in &makers {
            for &(promise, cell) in &builders.items {
                if maker.threats >= self.least && !self.share_a_two(board, maker.cell, cell) {
                    self.offer(Pair::new(maker.cell, cell), maker.threats, maker.promise + promise);
                }
            }
        }
    }

    /// The pairs that share a window of `line` which already holds two stones.
    #[inline(always)]
    fn pairs_in_line(&mut self, board: &Board, id: LineId, line: &Line, makers: &[Maker]) {
        let &[_, _, twos, threes, ..] = line.windows(self.side);
        let gaps = line.gaps(twos);
        // The threats that a stone on each place makes on other lines.
        let mut elsewhere = [0; 32];
        let mut crossed = 0_u32;
        for maker in makers {
            let (through, place) = LineId::through(maker.cell, id.direction());
            if through == id {
                let here = line_threat_count(threes & covering(place), line.empty ^ 1 << place);
                elsewhere[place] = maker.threats - here;
                crossed |= u32::from(maker.threats > here) << place;
            }
        }
        // From twos alone a line yields two threats only if it has room on both sides, and no more.
        let most = if threes != 0 { 3 } else { 1 + u8::from(twos & (twos >> 2 | twos >> 3 | twos >> 4) != 0) };
        let is_wanted = || self.may_jump || bits(gaps).any(|place| self.focus.contains(id.cell(place)));
        if (most < self.least && crossed & gaps == 0) || !is_wanted() {
            return;
        }
        let mut promises = [None; 32];
        for low in bits(gaps) {
            let partners = line.gaps(twos & covering(low)) & !1 << low;
            let is_enough_alone = most >= self.least || crossed >> low & 1 != 0;
            for high in bits(if is_enough_alone { partners } else { partners & crossed }) {
                let fours = twos & covering(low) & covering(high) | threes & (covering(low) | covering(high));
                let threats =
                    line_threat_count(fours, line.empty ^ 1 << low ^ 1 << high) + elsewhere[low] + elsewhere[high];
                if threats >= self.least {
                    let promise = [low, high].map(|place| {
                        *promises[place].get_or_insert_with(|| {
                            promise(board, id.cell(place), self.side) - line_promise(line, place, self.side)
                        })
                    });
                    self.offer(Pair::new(id.cell(low), id.cell(high)), threats, promise[0] + promise[1]);
                }
            }
        }
    }

    #[inline(always)]
    fn share_a_two(&self, board: &Board, one: Cell, other: Cell) -> bool {
        one.direction_to(other).is_some_and(|direction| {
            let ((id, place), (_, other_place)) = (LineId::through(one, direction), LineId::through(other, direction));
            board.line(id).windows(self.side)[2] & covering(place) & covering(other_place) != 0
        })
    }

    /// The cells on which one stone adds a threat, as a list and as a set.
    #[inline(always)]
    fn makers(&self, board: &Board) -> (ArrayVec<Maker, MAX_WIDTH>, CellSet) {
        let (mut makers, mut cells) = (ArrayVec::<Maker, MAX_WIDTH>::new(), CellSet::default());
        for (id, line) in board.lines_with(self.side, 3) {
            let &[_, _, _, threes, fours, _] = line.windows(self.side);
            let before = line_threat_count(fours, line.empty);
            for place in bits(line.gaps(threes)) {
                let cell = id.cell(place);
                let after = line_threat_count(fours | threes & covering(place), line.empty ^ 1 << place);
                let threats = after - before;
                if !cells.contains(cell) {
                    if !makers.is_full() {
                        cells.insert(cell);
                        makers.push(Maker { cell, threats, promise: promise(board, cell, self.side) });
                    }
                } else if let Some(maker) = makers.iter_mut().find(|maker| maker.cell == cell) {
                    maker.threats += threats;
                }
            }
        }
        (makers, cells)
    }

    /// The best cells, apart from `makers`, for a stone that need not make a threat itself.
    fn builders(&self, board: &Board, makers: &CellSet) -> Shortlist<Cell> {
        const WIDTH_THAT_LOOKS_FURTHER: usize = 12;
        let mut cells = CellSet::default();
        board.add_gaps(self.side, if self.turns.width < WIDTH_THAT_LOOKS_FURTHER { 2 } else { 1 }, &mut cells);
        let mut builders = Shortlist::new(self.turns.width / 2);
        for cell in cells.iter().filter(|&cell| !makers.contains(cell)) {
            builders.offer(promise(board, cell, self.side), cell);
        }
        if builders.items.is_empty() {
            builders.items.extend(board.empty().iter().find(|&cell| !makers.contains(cell)).map(|cell| (0, cell)));
        }
        builders
    }
}

/// How much a stone of `side` on `cell` adds to the stock from which later threats are made.
#[inline(always)]
pub fn promise(board: &Board, cell: Cell, side: Colour) -> i32 {
    let mut sum = 0;
    for direction in 0..4 {
        let (id, place) = LineId::through(cell, direction);
        sum += line_promise(board.line(id), place, side);
    }
    sum
}

#[inline(always)]
fn line_promise(line: &Line, place: usize, side: Colour) -> i32 {
    /// By the six windows round a cell: three or more of them leave room on both sides.
    const fn table(by_count: [u8; 7]) -> [u8; 64] {
        let (mut table, mut windows) = ([0; 64], 0_usize);
        while windows < 64 {
            table[windows] = by_count[windows.count_ones() as usize];
            windows += 1;
        }
        table
    }
    const NEW_TWO: [u8; 64] = table([0, 1, 2, 6, 7, 7, 7]);
    const NEW_THREE: [u8; 64] = table([0, 7, 8, 16, 17, 17, 17]);
    let round = |stones: usize| (line.windows(side)[stones] << 5 >> place & 63) as usize;
    i32::from(NEW_TWO[round(1)].max(NEW_THREE[round(2)])) * i32::from(round(3) == 0)
}

//! The network's input features. They are updated lazily: a stone that is placed and taken back between two evaluations
//! costs nothing.

use super::pattern::{Code, LANE_FACTORS, PatternTable, SPAN, SPAN_LANES, codes_from};
use crate::base::{Colour, list_bits};
use crate::connect6::board::{Board, LineId};
use crate::connect6::cell::{CELLS, Cell, CellSet, STEPS};
use crate::simd::Simd;

/// A row of a weight table: `2 * n` if the pattern is the mover's and `2 * n + 1` if it is the opponent's, where `n` is
/// the pattern's number or its family, depending on the table.
pub type Row = u16;

/// One pattern of `cell` was replaced, so its accumulator subtracts row `before` and adds row `after`.
#[derive(Clone, Copy)]
pub struct PatternChange {
    pub cell: Cell,
    pub before: Row,
    pub after: Row,
}

/// The length of the arrays that are indexed by cell. A power of two lets a cheap modulo replace the bounds check.
pub const SLOTS: usize = CELLS.next_power_of_two();

/// Where a pattern is: its line, its side and its cell's offset, in that order from the top bit.
#[derive(Clone, Copy, Default)]
struct Site(u16);

impl Site {
    const COUNT: usize = LineId::COUNT << 6;

    #[inline(always)]
    fn new(id: LineId, side: usize, offset: usize) -> Site {
        Site((id.index() << 6 | side << 5 | offset) as u16)
    }

    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self.0) % Site::COUNT
    }

    #[inline(always)]
    fn parts(self) -> (LineId, usize, usize) {
        (LineId((self.0 >> 6) as u8), self.index() >> 5 & 1, self.index() % 32)
    }
}

/// For each direction, how far each lane's cell is from the first.
static LANE_STEPS: [[u16; SPAN_LANES]; 4] = {
    let (mut table, mut entry) = ([[0; SPAN_LANES]; 4], 0);
    while entry < 4 * SPAN_LANES {
        table[entry % 4][entry / 4] = (entry / 4 * STEPS[entry % 4]) as u16;
        entry += 1;
    }
    table
};

/// The patterns of one side on one line near a stone that has come or gone.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Span {
    /// Each with `SLOTS` added if the patterns are the opponent's.
    cells: [u16; SPAN_LANES],
    before: [Code; SPAN_LANES],
    after: [Code; SPAN_LANES],
}

#[derive(Clone)]
pub struct PatternInputs {
    pattern_table: &'static PatternTable,
    /// The stones on the board at the last update.
    stones: Vec<(Cell, Colour)>,
    /// The pattern of each site.
    codes: Box<[Code; Site::COUNT]>,
    /// For each cell, how many of its patterns are not 0.
    counts: [u8; SLOTS],
    /// What the last update has looked at.
    spans: Vec<Span>,
    /// The lanes of all `spans` whose patterns have changed are `changed[..change_count]`.
    changed: Vec<u32>,
    change_count: usize,
    /// Scratch space. Sites are listed first and then handled in one loop, which keeps the branches predictable.
    sites: Vec<Site>,
}

impl Default for PatternInputs {
    fn default() -> PatternInputs {
        let (stones, spans, changed, change_count) = Default::default();
        let (codes, sites) = (Box::new([0; Site::COUNT]), vec![Site::default(); 8 * CELLS]);
        let pattern_table = PatternTable::get();
        PatternInputs { pattern_table, stones, codes, counts: [0; SLOTS], spans, changed, change_count, sites }
    }
}

impl PatternInputs {
    /// Brings the features up to date with `board`.
    #[inline(always)]
    pub fn update(&mut self, simd: impl Simd, board: &Board, mover: Colour) {
        let spans = self.read_spans(board, mover);
        self.changed.resize(self.changed.len().max(spans * SPAN_LANES), 0);
        let (spans, changed, mut count) = (&self.spans[..spans], &mut self.changed[..], 0);
        for (span, first) in spans.iter().zip((0..).step_by(SPAN_LANES)) {
            // Without `black_box`, the compiler stores the mask and reads it back wider, which stalls.
            let lanes = std::hint::black_box(u64::from(simd.differing_lanes(&span.before, &span.after)));
            count = list_bits::<_, 2>(lanes, 0, |lane| first + u32::from(lane), changed, count);
        }
        self.change_count = count;
        for &lane in &changed[..count] {
            let (span, lane) = (&spans[lane as usize / SPAN_LANES], lane as usize % SPAN_LANES);
            let count = &mut self.counts[usize::from(span.cells[lane]) % SLOTS];
            *count = *count + u8::from(span.after[lane] != 0) - u8::from(span.before[lane] != 0);
        }
    }

    /// Recomputes the patterns around each stone that has come or gone. Returns the number of spans.
    #[inline(always)]
    fn read_spans(&mut self, board: &Board, mover: Colour) -> usize {
        let shared = self.stones.iter().zip(board.stones()).take_while(|(old, new)| old == new).count();
        let (old, new) = (&self.stones[shared..], &board.stones()[shared..]);
        self.spans.resize(self.spans.len().max(8 * (old.len() + new.len())), Span::default());
        let (spans, all_codes, mut count) = (self.spans.as_chunks_mut::<8>().0, &mut *self.codes, 0);
        // If the compiler knew these, it would treat the lanes one by one.
        let (factors, steps) = std::hint::black_box((&LANE_FACTORS, &LANE_STEPS));
        for (stones, others) in [(old, new), (new, old)] {
            for &(stone, _) in stones.iter().filter(|stone| !others.contains(stone)) {
                for direction in 0..4 {
                    let (id, centre) = LineId::through(stone, direction);
                    let start = centre.saturating_sub(SPAN / 2);
                    for (owner, side) in [(0, mover), (1, mover.opponent())] {
                        let codes = all_codes[Site::new(id, side.index(), start).index()..].first_chunk_mut();
                        let (codes, first) = (codes.expect("the last line has room"), id.cell(start).0 % SLOTS as u16);
                        let span = &mut spans[count][2 * direction + owner];
                        let (before, after) = (*codes, codes_from(board.line(id), side, start, factors, codes));
                        let mut cells = steps[direction];
                        for cell in &mut cells {
                            *cell = (*cell + first) % SLOTS as u16 + (owner * SLOTS) as u16;
                        }
                        (*codes, *span) = (after, Span { cells, before, after });
                    }
                }
                count += 1;
            }
        }
        self.stones.truncate(shared);
        self.stones.extend_from_slice(new);
        8 * count
    }

    /// The changes of the last update, in batches of at most `length`.
    #[inline(always)]
    pub fn changes(&self, length: usize) -> impl Iterator<Item = impl Iterator<Item = PatternChange>> {
        let (spans, pattern_table) = (&self.spans[..], self.pattern_table);
        self.changed[..self.change_count].chunks(length).map(move |lanes| {
            lanes.iter().map(move |&lane| {
                let (span, lane) = (&spans[lane as usize / SPAN_LANES], lane as usize % SPAN_LANES);
                let (owner, cell) = (span.cells[lane] / SLOTS as u16, Cell(span.cells[lane] % SLOTS as u16));
                let row = |code| 2 * pattern_table.number(code) + owner;
                PatternChange { cell, before: row(span.before[lane]), after: row(span.after[lane]) }
            })
        })
    }

    /// The cells that have a non-zero pattern number: the empty cells that share a live window with a stone.
    #[inline(always)]
    pub fn active_cells(&self) -> CellSet {
        CellSet::where_not_zero(self.counts.first_chunk().expect("there is room for every cell"))
    }

    #[cfg(feature = "cli")]
    pub fn count(&self, cell: Cell) -> usize {
        self.counts[cell.index()].into()
    }

    /// The weight rows of a cell's eight patterns. Rows 0 and 1 stand for no pattern.
    #[cfg(feature = "cli")]
    pub fn rows(&self, cell: Cell, mover: Colour) -> [Row; 8] {
        std::array::from_fn(|slot| {
            let ((id, offset), side) = (LineId::through(cell, slot / 2), slot % 2);
            2 * self.pattern_table.number(self.codes[Site::new(id, side, offset).index()])
                + (side ^ mover.index()) as Row
        })
    }

    /// Fills `lines` with the inputs of the line layer: for each line, the gaps of its live windows with at least two
    /// stones.
    #[inline(always)]
    pub fn strong_lines(&mut self, board: &Board, mover: Colour, lines: &mut StrongLines) {
        let (sites, mut count) = (&mut self.sites[..], 0);
        lines.strengths.clear();
        for side in [mover, mover.opponent()] {
            lines.own = lines.strengths.len();
            for (id, line) in board.lines_with(side, 2) {
                let &[_, _, twos, threes, fours, _] = line.windows(side);
                lines.strengths.push(u8::from(threes != 0) + u8::from(fours != 0));
                count = list_bits::<_, 4>(line.gaps(twos).into(), Site::new(id, side.index(), 0).0, Site, sites, count);
            }
        }
        lines.members.resize(count, LineCell::default());
        let (mut line, mut previous) = (0, sites[0]);
        for (member, &site) in lines.members.iter_mut().zip(&*sites) {
            let (id, side, offset) = site.parts();
            let family = self.pattern_table.family(self.pattern_table.number(self.codes[site.index()]));
            line += u16::from(site.0 >> 5 != std::mem::replace(&mut previous, site).0 >> 5);
            *member = LineCell { cell: id.cell(offset), family: (2 * family + (side ^ mover.index())) as Row, line };
        }
    }
}

/// An input of the line layer: an empty cell, and the weight row for the family of its pattern along that line.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub struct LineCell {
    pub cell: Cell,
    pub family: Row,
    /// The index of its line among the [`StrongLines`].
    pub line: u16,
}

/// The lines on which a side has a live window with at least two stones. The mover's come first.
#[derive(Clone, Default)]
pub struct StrongLines {
    /// The gaps of each line in turn. Every line has one, since the board never holds a six.
    pub members: Vec<LineCell>,
    /// For each line: 0 for a two, 1 for a three, 2 for a threat.
    pub strengths: Vec<u8>,
    /// The number of the mover's lines.
    pub own: usize,
}

//! The proof file: any number of frames of steps, and then one frame with the claim.
//!
//! A frame's payload starts with a byte for its kind (0 for steps, 1 for the claim) and one for the board's size.
//! Counts and distances are LEB128, and a name is a little-endian `u64`. A cell is a row byte and a column byte, and a
//! set of cells is a count and its cells.
//!
//! - Steps: their count, each step, the count of names, and for each name a step's index and the name.
//! - A step: the attacker's stones and the defender's, each as the set of cells that differ from the previous step's;
//!   the set of the turn's cells; and its branches.
//! - Branches: their count, and for each the set of its fixed stones and a link. A link is how many steps back its step
//!   is, or 0 and the name of a step of an earlier frame.
//! - The claim: a byte each for the winner and the side to move (0 is Black) and for the stones left in the turn; the
//!   sets of Black's and White's stones; and branches.

use std::io::Read;

use arrayvec::ArrayVec;

use crate::base::datafile::{ByteReader, DataError, DataFormat, Frame, try_push, write_count};
use crate::base::{Colour, Point};
use crate::connect6::cell::{Cell, CellSet, Pair};
use crate::connect6::position::Position;

pub const PROOF: DataFormat = DataFormat { name: "connect6-proof", version: 1 };
/// The most steps in a frame, which bounds the memory that reading a file takes.
pub const MAX_STEPS: usize = 1 << 17;

/// Where a branch's step is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// At this index of the same frame.
    Local(usize),
    Named(u64),
}

/// Answers defences that include the `fixed` stones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredBranch {
    pub fixed: ArrayVec<Cell, 2>,
    pub link: Link,
}

/// In this position the attacker wins with `turn`, since `branches` answer every defence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub attacker: CellSet,
    pub defender: CellSet,
    pub turn: ArrayVec<Cell, 2>,
    pub branches: Vec<StoredBranch>,
}

impl Step {
    /// The indices of the steps of the same frame that this one links to.
    pub fn local_links(&self) -> impl Iterator<Item = usize> {
        self.branches.iter().filter_map(|branch| if let Link::Local(index) = branch.link { Some(index) } else { None })
    }
}

/// The steps of one frame. Each links only to steps before it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Steps {
    pub size: usize,
    pub steps: Vec<Step>,
    /// The steps that later frames may link to, by index and name.
    pub names: Vec<(usize, u64)>,
}

/// What the file proves. If the winner is to move, the one branch leads to its first step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    pub position: Position,
    pub winner: Colour,
    pub branches: Vec<StoredBranch>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Section {
    Steps(Steps),
    Claim(Box<Claim>),
}

/// The stones of one side.
pub fn stones_of(position: &Position, side: Colour) -> CellSet {
    Point::all(position.size()).filter(|&point| position.cell(point) == Some(side)).map(Cell::from).collect()
}

pub fn write_cells(bytes: &mut Vec<u8>, cells: impl Iterator<Item = Cell>) {
    let cells: Vec<Cell> = cells.collect();
    write_count(bytes, cells.len());
    bytes.extend(cells.iter().flat_map(|cell| [cell.row() as u8, cell.column() as u8]));
}

pub fn read_cells(fields: &mut ByteReader<'_>, size: usize) -> Result<CellSet, DataError> {
    let cell = |fields: &mut ByteReader<'_>| {
        let [row, column] = fields.array()?;
        let point = Some(Point::new(column, row)).filter(|point| point.is_on_board(size));
        point.map(Cell::from).ok_or(DataError::Damaged("a stone is off the board"))
    };
    (0..fields.count()?).map(|_| cell(fields)).collect()
}

fn read_turn(fields: &mut ByteReader<'_>, size: usize) -> Result<ArrayVec<Cell, 2>, DataError> {
    let cells = Some(read_cells(fields, size)?).filter(|cells| cells.len() <= 2);
    cells.map(|cells| cells.iter().collect()).ok_or(DataError::Damaged("a turn has more than two stones"))
}

/// Reads the set of a turn's cells. `None` if it is empty.
pub fn read_pair(fields: &mut ByteReader<'_>, size: usize) -> Result<Option<Pair>, DataError> {
    read_turn(fields, size).map(|cells| Some(Pair::new(*cells.first()?, *cells.last()?)))
}

/// `index` is that of the step that has the branches.
fn write_branches(bytes: &mut Vec<u8>, branches: &[StoredBranch], index: usize) {
    write_count(bytes, branches.len());
    for branch in branches {
        write_cells(bytes, branch.fixed.iter().copied());
        match branch.link {
            Link::Local(step) => write_count(bytes, index - step),
            Link::Named(name) => bytes.extend([0].into_iter().chain(name.to_le_bytes())),
        }
    }
}

fn read_branches(fields: &mut ByteReader<'_>, size: usize, index: usize) -> Result<Vec<StoredBranch>, DataError> {
    let count = fields.count()?;
    let mut branches = Vec::new();
    // A branch takes at least two bytes, so a false count cannot allocate much more than the file holds.
    branches.try_reserve_exact(count.min(fields.len() / 2)).map_err(|_| DataError::OutOfMemory)?;
    for _ in 0..count {
        let fixed = read_turn(fields, size)?;
        let link = match fields.count()? {
            0 => Link::Named(fields.u64()?),
            distance => Link::Local(index.checked_sub(distance).ok_or(NO_SUCH_STEP)?),
        };
        branches.push(StoredBranch { fixed, link });
    }
    Ok(branches)
}

pub const NO_SUCH_STEP: DataError = DataError::Damaged("it links to a step that it lacks");

pub fn write_position(bytes: &mut Vec<u8>, position: &Position) {
    bytes.extend([position.side().index() as u8, position.stones_allowed()]);
    Colour::BOTH.into_iter().for_each(|side| write_cells(bytes, stones_of(position, side).iter()));
}

fn read_colour(fields: &mut ByteReader<'_>) -> Result<Colour, DataError> {
    Colour::BOTH.get(usize::from(fields.u8()?)).copied().ok_or(DataError::Damaged("it names a third side"))
}

/// Reads a position of an unfinished game.
pub fn read_position(fields: &mut ByteReader<'_>, size: usize) -> Result<Position, DataError> {
    let (side, left) = (read_colour(fields)?, fields.u8()?);
    let stones = [read_cells(fields, size)?, read_cells(fields, size)?];
    let owner = |point: Point| Colour::BOTH.into_iter().find(|side| stones[side.index()].contains(point.into()));
    let position = Position::from_cells(size, &Point::all(size).map(owner).collect::<Vec<_>>(), side).ok();
    let position = position.filter(|position| position.outcome().is_none() && (1..=2).contains(&left));
    position.map(|position| position.with_stones_allowed(left)).ok_or(DataError::Damaged("its position is impossible"))
}

pub fn read_size(fields: &mut ByteReader<'_>) -> Result<usize, DataError> {
    Position::new(fields.u8()?.into())
        .map(|empty| empty.size())
        .map_err(|_| DataError::Damaged("its size is impossible"))
}

impl Section {
    pub fn encode(&self) -> Result<Vec<u8>, DataError> {
        let bytes = &mut Vec::new();
        match self {
            Section::Steps(Steps { size, steps, names }) => {
                bytes.extend([0, *size as u8]);
                write_count(bytes, steps.len());
                let mut before = [CellSet::default(); 2];
                for (index, step) in steps.iter().enumerate() {
                    for (before, now) in before.iter_mut().zip([step.attacker, step.defender]) {
                        write_cells(bytes, (std::mem::replace(before, now) ^ now).iter());
                    }
                    write_cells(bytes, step.turn.iter().copied());
                    write_branches(bytes, &step.branches, index);
                }
                write_count(bytes, names.len());
                for &(index, name) in names {
                    write_count(bytes, index);
                    bytes.extend(name.to_le_bytes());
                }
            }
            Section::Claim(claim) => {
                bytes.extend([1, claim.position.size() as u8, claim.winner.index() as u8]);
                write_position(bytes, &claim.position);
                write_branches(bytes, &claim.branches, 0);
            }
        }
        PROOF.encode(bytes)
    }

    /// Reads the next frame, or `None` at the end of the file.
    pub fn read(file: &mut impl Read) -> Result<Option<Section>, DataError> {
        Frame::read(file)?.map(|frame| Section::decode(&frame.into_payload(PROOF)?)).transpose()
    }

    pub fn decode(payload: &[u8]) -> Result<Section, DataError> {
        let mut fields = ByteReader::new(payload);
        let section = match (fields.u8()?, read_size(&mut fields)?) {
            (0, size) => Section::Steps(Steps::read(&mut fields, size)?),
            (1, size) => {
                let (winner, position) = (read_colour(&mut fields)?, read_position(&mut fields, size)?);
                Section::Claim(Box::new(Claim { position, winner, branches: read_branches(&mut fields, size, 0)? }))
            }
            _ => return Err(DataError::Damaged("a frame is of an unknown kind")),
        };
        fields.finish().map(|()| section)
    }
}

impl Steps {
    fn read(fields: &mut ByteReader<'_>, size: usize) -> Result<Steps, DataError> {
        let count = Some(fields.count()?).filter(|&count| count <= MAX_STEPS);
        let (mut steps, mut names, mut stones) = (Vec::new(), Vec::new(), [CellSet::default(); 2]);
        for index in 0..count.ok_or(DataError::Damaged("a frame has too many steps"))? {
            stones = [stones[0] ^ read_cells(fields, size)?, stones[1] ^ read_cells(fields, size)?];
            let (turn, branches) = (read_turn(fields, size)?, read_branches(fields, size, index)?);
            try_push(&mut steps, Step { attacker: stones[0], defender: stones[1], turn, branches })?;
        }
        for _ in 0..fields.count()? {
            let index = Some(fields.count()?).filter(|&index| index < steps.len()).ok_or(NO_SUCH_STEP)?;
            try_push(&mut names, (index, fields.u64()?))?;
        }
        Ok(Steps { size, steps, names })
    }
}

//! Writes a proof out in full, for a person to check.

use super::searcher::Searcher;
use super::task::SearchTask;
use crate::base::Colour;
use crate::connect6::board::Board;
use crate::connect6::cell::{Cell, Pair};
use crate::connect6::position::Position;
use crate::search::SearchContext;

/// The most stones in a written proof: about 5 MB of SGF.
const MAX_STONES: usize = 400_000;

/// One stone of a proof tree. The tree is a flat list in which `parent` is the index of an earlier element. Element 0
/// stands for the start position, and has no stone.
pub struct ProofStone {
    pub parent: usize,
    pub stone: Cell,
    pub comment: String,
}

/// Why the proof tree of a proved win cannot be given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProofError {
    /// The tree has more than 400,000 stones.
    #[error("the proof has more than {MAX_STONES} stones")]
    TooLarge,
    /// Some positions of the proof were dropped from the search's memory to make room.
    #[error("part of the proof has been forgotten; a larger hash keeps more")]
    Forgotten,
    /// The search's [`StopToken`](crate::StopToken) was stopped.
    #[error("it was stopped")]
    Stopped,
}

struct ProofWriter<'a> {
    searcher: Searcher<'a>,
    attacker: Colour,
    tree: Vec<ProofStone>,
}

/// The proof that `winner` wins within `turns` turns. The last search must have found it.
pub fn proof_tree(
    position: &Position,
    (winner, turns): (Colour, u8),
    task: SearchTask<'_>,
    context: &SearchContext<'_>,
) -> Result<Vec<ProofStone>, ProofError> {
    let searcher = task.searcher(Board::new(position), context.time_manager, context.settings.cpu);
    let root = ProofStone { parent: 0, stone: Cell::default(), comment: String::new() };
    let (mut writer, stones) = (ProofWriter { searcher, attacker: winner, tree: vec![root] }, position.stones_left());
    if winner == position.side() { writer.attack(0, stones, turns, None) } else { writer.defend(0, stones, turns) }?;
    Ok(writer.tree)
}

impl ProofWriter<'_> {
    fn add(&mut self, parent: usize, stones: impl Iterator<Item = Cell>) -> usize {
        stones.fold(parent, |parent, stone| {
            self.tree.push(ProofStone { parent, stone, comment: String::new() });
            self.tree.len() - 1
        })
    }

    fn attack(&mut self, parent: usize, stones: usize, max_turns: u8, block: Option<Pair>) -> Result<(), ProofError> {
        if let Some(six) = self.searcher.board.winning_turn(self.attacker, stones) {
            self.add(parent, six.cells());
            return Ok(());
        }
        self.searcher.counter.poll();
        let win = match self.searcher.known_win(self.attacker, stones, max_turns, block) {
            _ if self.searcher.counter.is_stopped() => return Err(ProofError::Stopped),
            _ if self.tree.len() > MAX_STONES => return Err(ProofError::TooLarge),
            win => win.ok_or(ProofError::Forgotten)?,
        };
        let last = self.add(parent, win.turn.cells());
        self.searcher.board.place_turn(win.turn, self.attacker);
        self.defend(last, self.searcher.board.turn_length(), win.turns - 1)?;
        self.searcher.board.undo_turn(win.turn);
        Ok(())
    }

    fn defend(&mut self, parent: usize, stones: usize, max_turns: u8) -> Result<(), ProofError> {
        let (defender, blocks) = (self.attacker.opponent(), self.searcher.board.blocks(self.attacker));
        let mut defences = self.searcher.defences(defender, stones, max_turns).ok_or(ProofError::Forgotten)?;
        let threats = blocks.as_ref().map_or(0, |blocks| blocks.stones_needed());
        self.tree[parent].comment = match threats {
            _ if threats > stones => "The threats cannot be blocked.".to_owned(),
            _ if threats == stones => format!("Six within {max_turns} more turns. These are all the blocks."),
            _ => format!("Six within {max_turns} more turns. Any defence not shown loses to an attack that is."),
        };
        if defences.is_empty() {
            defences.push(self.searcher.any_turn(defender, stones));
        }
        for defence in defences {
            // Put the blocking stone first, so that the defences which share it are grouped under it in the tree.
            let mut cells: Vec<Cell> = defence.cells().collect();
            cells.sort_by_key(|cell| !blocks.as_ref().is_some_and(|blocks| blocks.singles.contains(cell)));
            let last = self.add(parent, cells.into_iter());
            self.searcher.board.place_turn(defence, defender);
            self.attack(last, self.searcher.board.turn_length(), max_turns, Some(defence))?;
            self.searcher.board.undo_turn(defence);
        }
        Ok(())
    }
}

//! `go` and `hint`.

use super::{EdaxConsole, GAME_OVER};
use crate::base::Move;
use crate::protocol::call::Call;
use crate::protocol::dialects::edax_common::notation;
use crate::protocol::dialects::edax_common::table::{HEADER, RULE, SearchTable};
use crate::protocol::failure::Failure;
use crate::search::{Line, Report};

impl EdaxConsole {
    pub fn go(&mut self, call: &mut Call<'_, '_>) -> Result<(), Failure> {
        if call.session.game().outcome().is_some() {
            call.output.line(GAME_OVER);
            return Ok(());
        }
        let played = self.forced_move(call).map_or_else(|| self.choose(call), Ok)?;
        self.advance(call, &[played])?;
        call.output.line(&format!("\nEdax plays {}", notation::move_name(played).to_uppercase()));
        Ok(())
    }

    fn choose(&mut self, call: &mut Call<'_, '_>) -> Result<Move, Failure> {
        let mover = call.session.position().side();
        if let Some(time) = self.settings.game_time {
            call.session.set_time_left(mover, time.saturating_sub(self.spent[mover.index()]), 0);
        }
        let report = self.framed(call, |call, table| {
            let report = table.search(call, |session, hooks| session.choose(None, hooks))?;
            if table.settings.verbosity > 0 {
                table.print(call.output, &report);
            }
            Ok::<_, Failure>(report)
        })?;
        self.spent[mover.index()] += report.elapsed;
        Ok(report.lines[0].moves[0])
    }

    /// Lists `count` moves: those of the book first, then the best of the rest by a search.
    pub fn hint(&self, call: &mut Call<'_, '_>, count: usize) -> Result<(), Failure> {
        let count = count.min(call.session.game().legal_moves().len());
        if count == 0 {
            return Ok(());
        }
        let booked = Report { lines: book_lines(call, count)?, ..Report::default() };
        self.framed(call, |call, table| {
            table.print(call.output, &booked);
            if booked.lines.len() < count {
                let mut report = table.analyze(call, count)?;
                report.lines.retain(|line| booked.lines.iter().all(|booked| booked.moves[0] != line.moves[0]));
                report.lines.truncate(count - booked.lines.len());
                table.print(call.output, &report);
            }
            Ok(())
        })
    }

    /// Prints the search table's header and horizontal lines around the rows that `fill` prints, unless the verbosity
    /// is 0.
    fn framed<T>(&self, call: &mut Call<'_, '_>, fill: impl FnOnce(&mut Call<'_, '_>, &SearchTable) -> T) -> T {
        let table = SearchTable::new(&self.settings, *call.session.position());
        if table.settings.verbosity == 0 {
            return fill(call, &table);
        }
        call.output.line(&format!("{HEADER}\n{RULE}-"));
        let filled = fill(call, &table);
        call.output.line(&format!("{RULE}-"));
        filled
    }
}

/// The best `count` book moves, each followed by the book's best continuation. Only a book of the user's own gives
/// any, since a script that brings no book expects the rows of a search.
fn book_lines(call: &mut Call<'_, '_>, count: usize) -> Result<Vec<Line>, Failure> {
    let mut lines = call.session.book_hints(false)?;
    lines.truncate(count);
    Ok(lines)
}

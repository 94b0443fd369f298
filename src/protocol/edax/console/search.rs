//! `go` and `hint`.

use super::moves::{advance, forced_move};
use crate::base::Move;
use crate::protocol::call::Call;
use crate::protocol::edax::table::{HEADER, RULE, Table};
use crate::protocol::edax::{SIZE, text};
use crate::protocol::failure::Failure;
use crate::search::{Line, Report};

/// The header and the rules round the rows that `fill` prints, unless Edax is quiet.
fn framed<T>(call: &mut Call<'_, '_>, fill: impl FnOnce(&mut Call<'_, '_>, &Table) -> T) -> T {
    let table = Table::new(call, *call.session.position());
    if table.settings.verbosity == 0 {
        return fill(call, &table);
    }
    call.output.line(&format!("{HEADER}\n{RULE}-"));
    let filled = fill(call, &table);
    call.output.line(&format!("{RULE}-"));
    filled
}

pub fn go(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    let played = forced_move(call).map_or_else(|| choose(call), Ok)?;
    advance(call, &[played])?;
    call.output.line(&format!("\nEdax plays {}", text::move_name(played).to_uppercase()));
    Ok(())
}

fn choose(call: &mut Call<'_, '_>) -> Result<Move, Failure> {
    let mover = call.session.position().side();
    if let Some(time) = call.hosts.edax.game_time {
        call.session.set_time_left(mover, time.saturating_sub(call.hosts.console.spent[mover.index()]), 0);
    }
    let report = framed(call, |call, table| {
        let report = table.search(call, |session, control| session.choose(None, control))?;
        if table.settings.verbosity > 0 {
            table.print(call.output, &report);
        }
        Ok::<_, Failure>(report)
    })?;
    call.hosts.console.spent[mover.index()] += report.elapsed;
    Ok(report.lines[0].moves[0])
}

/// The book's moves come first, then the best of the others.
pub fn hint(call: &mut Call<'_, '_>, count: usize) -> Result<(), Failure> {
    let count = count.min(call.session.game().legal_moves().len());
    if count == 0 {
        return Ok(());
    }
    let booked = Report { lines: book_lines(call, count), ..Report::default() };
    framed(call, |call, table| {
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

/// Each goes on with the book's best moves. The built-in book gives none, since a script that brings
/// no book expects the rows of a search.
fn book_lines(call: &mut Call<'_, '_>, count: usize) -> Vec<Line> {
    let (position, engine) = (*call.session.position(), call.session.engine_mut());
    if !(engine.settings().book && engine.has_loaded_book(SIZE)) {
        return Vec::new();
    }
    let follow = |mut line: Line| {
        while let Some(best) = position.after(&line.moves).and_then(|later| engine.book(&later).into_iter().next()) {
            line.moves.extend(best.moves);
        }
        line
    };
    engine.book(&position).into_iter().take(count).map(follow).collect()
}

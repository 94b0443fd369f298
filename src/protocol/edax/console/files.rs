//! The console's commands that take a file.

use std::path::Path;

use super::Console;
use crate::base::GameKind;
use crate::protocol::call::Call;
use crate::protocol::edax::problems::Problems;
use crate::protocol::edax::{SIZE, warn};
use crate::protocol::failure::{Failure, echo};
use crate::record;
use crate::system::files;

pub fn file<'a>(call: &Call<'_, '_>, path: &'a str) -> Result<&'a Path, Failure> {
    call.require_files()?;
    if path.is_empty() { Err(Failure::syntax("expected the name of a file")) } else { Ok(Path::new(path)) }
}

pub fn load(call: &mut Call<'_, '_>, path: &Path) -> Result<(), Failure> {
    let record = record::load(path, 1).map_err(|error| Failure::new("cannot load file", error))?;
    if (record.game.kind(), record.game.size()) != (GameKind::Reversi, SIZE) {
        return Err(Failure::new("cannot load file", "Edax plays only 8x8 Reversi"));
    }
    call.hosts.console = Console::default();
    call.session.open(record, usize::MAX);
    Ok(())
}

pub fn save(call: &mut Call<'_, '_>, path: &Path) -> Result<(), Failure> {
    let losses = record::save(path, &call.session.record()).map_err(|error| Failure::new("cannot save file", error))?;
    if !losses.is_empty() {
        warn(call, &losses.to_string());
    }
    Ok(())
}

pub fn solve(call: &mut Call<'_, '_>, path: &Path) -> Result<(), Failure> {
    let name = path.display().to_string();
    let failed = |cause: &dyn std::fmt::Display| Failure::new("cannot load file", format!("{}: {cause}", echo(&name)));
    // A pipe could block for ever.
    if path.exists() && !path.is_file() {
        return Err(failed(&"this is not a regular file"));
    }
    let (text, mut problems) = (files::read_text(path).map_err(|error| failed(&error))?, Problems::new(&name));
    problems.open(call);
    for line in text.lines() {
        if call.interrupts.stop.is_stopped() {
            break;
        }
        problems.take(call, Ok(line));
    }
    problems.close(call);
    Ok(())
}

//! The console's commands that take a file.

use std::path::Path;

use crate::base::GameKind;
use crate::protocol::call::Call;
use crate::protocol::dialects::edax_common::notation::SIZE;
use crate::protocol::dialects::edax_common::settings::EdaxSettings;
use crate::protocol::dialects::edax_problems::Problems;
use crate::protocol::dialects::handler::Handler;
use crate::protocol::failure::{Failure, echo};
use crate::record;
use crate::system::files;

pub fn checked_path<'a>(call: &Call<'_, '_>, path: &'a str) -> Result<&'a Path, Failure> {
    call.require_files()?;
    if path.is_empty() { Err(Failure::syntax("expected the name of a file")) } else { Ok(Path::new(path)) }
}

pub fn load(call: &mut Call<'_, '_>, path: &str) -> Result<(), Failure> {
    let path = checked_path(call, path)?;
    let record = record::load(path, 1).map_err(Failure::cannot_load)?;
    if (record.game.kind(), record.game.size()) != (GameKind::Reversi, SIZE) {
        return Err(Failure::cannot_load("Edax plays only 8x8 Reversi"));
    }
    call.session.open(record, usize::MAX);
    Ok(())
}

pub fn save(call: &mut Call<'_, '_>, path: &str) -> Result<(), Failure> {
    let path = checked_path(call, path)?;
    let losses = record::save(path, &call.session.record()).map_err(|error| Failure::new("cannot save file", error))?;
    if !losses.is_empty() {
        call.output.warn(&losses.to_string());
    }
    Ok(())
}

pub fn solve(call: &mut Call<'_, '_>, settings: &EdaxSettings, path: &str) -> Result<(), Failure> {
    let path = checked_path(call, path)?;
    let name = path.display().to_string();
    let failed = |cause: &dyn std::fmt::Display| Failure::cannot_load(format!("{}: {cause}", echo(&name)));
    // Refuse anything but a regular file, since reading a pipe could block for ever.
    if path.exists() && !path.is_file() {
        return Err(failed(&"this is not a regular file"));
    }
    let (text, mut problems) =
        (files::read_text(path).map_err(|error| failed(&error))?, Problems::new(&name, settings.clone()));
    problems.start(call);
    for line in text.lines() {
        if call.interrupts.stop.is_stopped() {
            break;
        }
        problems.read_line(call, line);
    }
    problems.finish(call);
    Ok(())
}

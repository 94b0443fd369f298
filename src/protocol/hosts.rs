//! What the dialects keep between lines, beside the session, and which of them gets a line.

use super::call::Call;
use super::connect6_guis::{connectmore, sau};
use super::dialect::Dialect;
use super::edax::problems::Problems;
use super::edax::{self, cassio, console, xboard};
use super::failure::Failure;
use super::parse::Request;
use super::{botzone, commands, nboard};

#[derive(Debug, Default)]
pub struct Hosts {
    pub botzone: botzone::Bot,
    /// They hold in every dialect that Edax speaks.
    pub edax: edax::Settings,
    /// If there are any, the input in Edax's dialect is a file of problems, not commands.
    pub problems: Option<Problems>,
    pub(super) console: console::Console,
    pub(super) xboard: xboard::Xboard,
    pub(super) nboard: nboard::Board,
}

/// What comes before the first line of input.
pub fn greet(call: &mut Call<'_, '_>) {
    if let Some(problems) = call.hosts.problems.take() {
        problems.open(call);
        call.hosts.problems = Some(problems);
    } else if call.dialect == Dialect::Edax {
        console::prompt(call);
    }
}

/// Runs the call's line, or refuses it for its `fault`. Tells whether it succeeded.
pub fn answer(call: &mut Call<'_, '_>, fault: Option<Failure>) -> bool {
    if let Some(mut problems) = call.hosts.problems.take() {
        problems.take(call, fault.map_or(Ok(call.request.line), Err));
        call.hosts.problems = Some(problems);
        return true;
    }
    let result = fault.map_or_else(|| run(call), Err);
    if let Err(failure) = &result {
        refuse(call, failure);
    }
    match call.dialect {
        Dialect::Edax if !call.quit => console::prompt(call),
        Dialect::Xboard if !call.quit => xboard::follow_up(call),
        _ => {}
    }
    result.is_ok()
}

/// What comes after the last line of input.
pub fn take_leave(call: &mut Call<'_, '_>) {
    call.output.end_stream();
    botzone::end_input(call);
    if let Some(problems) = call.hosts.problems.take() {
        problems.close(call);
    }
}

fn run(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    match call.dialect {
        Dialect::Native | Dialect::Gtp | Dialect::Gogui => {
            if names_file(call.request) {
                call.require_files()?;
            }
            commands::answer(call).map(|()| edax::follow_gtp(call))
        }
        Dialect::Nboard => nboard::answer(call),
        Dialect::Sau => sau::answer(call),
        Dialect::Connectmore => connectmore::answer(call),
        Dialect::Botzone => botzone::answer(call),
        Dialect::Edax => console::answer(call),
        Dialect::Xboard => xboard::answer(call),
        Dialect::Cassio => cassio::answer(call),
    }
}

fn refuse(call: &mut Call<'_, '_>, failure: &Failure) {
    call.output.note(failure);
    match call.dialect {
        Dialect::Native => call.output.reply('?', call.request.id, &failure.to_string()),
        Dialect::Gtp | Dialect::Gogui => call.output.reply('?', call.request.id, failure.phrase),
        Dialect::Nboard => call.output.line(&format!("status {failure}")),
        Dialect::Sau => call.output.line(&sau::error_line(failure)),
        Dialect::Connectmore => call.output.line(&format!("error {failure}")),
        Dialect::Botzone => botzone::refuse(call, failure),
        Dialect::Edax => console::refuse(call, failure),
        Dialect::Xboard => xboard::refuse(call.output, failure, call.request.line),
        Dialect::Cassio => cassio::refuse(call.output, failure),
    }
}

pub fn names_file(request: &Request<'_>) -> bool {
    commands::takes_file(&request.name) && !request.words.is_empty()
}

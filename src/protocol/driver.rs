//! Runs the lines of input in order, each in the dialect of the moment.

use std::io;

use super::call::Call;
use super::dialect::Dialect;
use super::failure::Failure;
use super::interrupts::Interrupts;
use super::output::Output;
use super::parse::{self, Parsed, Request};
use super::reader::Incoming;
use super::{commands, connect6_guis, nboard};
use crate::session::Session;

pub struct Driver<'a> {
    session: Session,
    output: Output<'a>,
    /// `None` until a flag or a telling command settles it. Plain GTP is spoken meanwhile.
    dialect: Option<Dialect>,
    quit: bool,
}

impl<'a> Driver<'a> {
    pub fn new(session: Session, output: Output<'a>, dialect: Option<Dialect>) -> Driver<'a> {
        Driver { session, output, dialect, quit: false }
    }

    pub fn run(mut self, lines: impl Iterator<Item = Incoming>) -> io::Result<()> {
        for Incoming { line, interrupts } in lines {
            self.output.end_stream();
            if let Some(fault) = line.fault {
                self.refuse(self.dialect.unwrap_or(Dialect::Gtp), parse::id(&line.text), &fault.into());
            } else if let Parsed::Request(request) = parse::line(&line.text) {
                self.answer(&request, &interrupts);
            }
            if self.quit || self.output.is_broken() {
                break;
            }
            self.session.ponder(&interrupts.next_line);
        }
        self.output.finish()
    }

    fn answer(&mut self, request: &Request<'_>, interrupts: &Interrupts) {
        let told = self.dialect.or_else(|| Dialect::told_by(request));
        let dialect = told.unwrap_or(Dialect::Gtp);
        let Driver { session, output, .. } = self;
        let mut call = Call { session, output, dialect, request, interrupts, quit: false };
        let result = match dialect {
            Dialect::Native | Dialect::Gtp | Dialect::Gogui => commands::answer(&mut call),
            Dialect::Nboard => nboard::answer(&mut call),
            Dialect::Sau => connect6_guis::sau::answer(&mut call),
            Dialect::Connectmore => connect6_guis::connectmore::answer(&mut call),
        };
        self.quit = call.quit;
        match result {
            Ok(()) => self.dialect = told,
            Err(failure) => self.refuse(dialect, request.id, &failure),
        }
    }

    fn refuse(&mut self, dialect: Dialect, id: &str, failure: &Failure) {
        self.output.note(failure);
        match dialect {
            Dialect::Native => self.output.reply('?', id, &failure.to_string()),
            Dialect::Gtp | Dialect::Gogui => self.output.reply('?', id, failure.phrase),
            Dialect::Nboard => self.output.line(&format!("status {failure}")),
            Dialect::Sau => self.output.line(&connect6_guis::sau::error_line(failure)),
            Dialect::Connectmore => self.output.line(&format!("error {failure}")),
        }
    }
}

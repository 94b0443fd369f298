//! Chooses the handler that a client starts with, and detects the client's dialect if none was named.

use super::Dialect;
use super::gtp::Gtp;
use super::handler::{DialectOptions, Handler};
use crate::protocol::call::Call;
use crate::protocol::failure::Failure;
use crate::protocol::vertex::Flavour;

/// The handler of `dialect`. Without one, the client's commands select the dialect.
pub fn first_handler(dialect: Option<Dialect>, options: DialectOptions) -> Box<dyn Handler> {
    match dialect {
        Some(dialect) => (dialect.spec().handler)(&options),
        None => Box::new(Detector { gtp: Gtp::new(Flavour::Plain, &options.edax), options }),
    }
}

/// Speaks plain GTP until a line identifies another dialect, as `DialectSpec::detect` decides.
struct Detector {
    gtp: Gtp,
    options: DialectOptions,
}

impl Handler for Detector {
    fn successor(&self, line: &str, is_first: bool) -> Option<Box<dyn Handler>> {
        let request = self.parse(line)?;
        let spec = Dialect::ALL.iter().map(|dialect| dialect.spec()).find(|spec| (spec.detect)(&request, is_first))?;
        Some((spec.handler)(&self.options))
    }

    fn answer(&mut self, call: &mut Call<'_, '_>) -> Result<(), Failure> {
        self.gtp.answer(call)
    }

    fn refuse(&mut self, call: &mut Call<'_, '_>, failure: &Failure) {
        self.gtp.refuse(call, failure);
    }
}

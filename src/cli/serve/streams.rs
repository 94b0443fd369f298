//! The client on the other end of stdout and stderr.

use std::io;

use super::journal::Journal;
use super::marks::Marks;
use crate::protocol::{Aside, Client};

pub struct Streams {
    journal: Journal,
    marks: Marks,
}

impl Streams {
    pub fn new(journal: Journal) -> Streams {
        Streams { journal, marks: Marks::default() }
    }
}

impl Client for Streams {
    fn send(&mut self, text: &str) -> io::Result<()> {
        self.marks.settle();
        self.journal.sent(text);
        io::stdout().lock().send(text)
    }

    fn aside(&mut self, aside: Aside<'_>) {
        match aside {
            Aside::Refusal(cause) => self.journal.remark(cause),
            Aside::Marks(graphics) => self.marks.show(graphics),
        }
    }
}

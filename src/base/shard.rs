//! `--shard I/N`: one of several parts of a numbered list of jobs.

use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 1 to `parts`.
    part: u64,
    parts: u64,
}

impl Shard {
    /// Whether job number `job`, counting from 0, belongs to the shard.
    pub fn contains(self, job: u64) -> bool {
        job % self.parts == self.part - 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, Self::Err> {
        let numbers = text.split_once('/').and_then(|(part, parts)| Some((part.parse().ok()?, parts.parse().ok()?)));
        match numbers {
            Some((part, parts)) if (1..=parts).contains(&part) => Ok(Shard { part, parts }),
            _ => Err("a shard is I/N with I from 1 to N, such as 2/4"),
        }
    }
}

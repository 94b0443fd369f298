//! The flags that pick games by player, colour, result, opponent, year and opening.

use anyhow::Context as _;
use clap::Args;

use crate::analysis::{GameFilter, NameWords};

#[derive(Args)]
pub struct FilterFlags {
    /// Only this player's games; the name may be partial, and in any letter case and word order
    #[arg(long, value_name = "NAME", help_heading = "Filters")]
    pub player: Option<String>,
    /// The player's colour
    #[arg(long, visible_alias = "color", value_name = "black|white", help_heading = "Filters")]
    colour: Option<String>,
    /// The player's result, or the winner
    #[arg(long, value_name = "win|draw|loss|black|white", help_heading = "Filters")]
    result: Option<String>,
    /// Only games against this player
    #[arg(long, value_name = "NAME", help_heading = "Filters")]
    opponent: Option<String>,
    /// A year or a range: 1997, 1990-1999, 2010- or -1989
    #[arg(long, value_name = "YEARS", allow_hyphen_values = true, help_heading = "Filters")]
    year: Option<String>,
    /// An opening's name, which takes in its variations, or its moves
    #[arg(long, value_name = "NAME|MOVES", help_heading = "Filters")]
    opening: Option<String>,
}

impl FilterFlags {
    /// The flags that were given, each as its name and value.
    pub fn given(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let flags = [
            ("player", &self.player),
            ("colour", &self.colour),
            ("result", &self.result),
            ("opponent", &self.opponent),
            ("year", &self.year),
            ("opening", &self.opening),
        ];
        flags.into_iter().filter_map(|(key, value)| Some((key, value.as_deref()?)))
    }

    pub fn filter(&self) -> anyhow::Result<GameFilter> {
        let mut filter = GameFilter::default();
        for (key, value) in self.given() {
            // An empty value would pass every game, and is most likely a script's unset variable.
            anyhow::ensure!(!NameWords::of(value).is_empty(), "--{key} needs a value");
            filter.set(key, value).with_context(|| format!("--{key}"))?;
        }
        filter.check().context("--result")?;
        Ok(filter)
    }
}

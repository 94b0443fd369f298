//! The flags that limit a review's searches, and the check for engine flags that an analysis cannot honour.

use std::time::Duration;

use anyhow::ensure;
use clap::Args;

use crate::analysis::{Effort, prescribed_moves};
use crate::app::batch::seconds::parse_seconds;
use crate::app::flags::EngineFlags;
use crate::record::Record;
use crate::search::{Level, Limits};

// Shared by `review` and `report`, whose defaults differ and are in each command's `EXAMPLES`.
// A doc comment here would appear in `--help`.
#[derive(Args)]
pub struct EffortFlags {
    /// Seconds for each game, unless --movetime, --depth or --nodes limits each search
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, conflicts_with = "movetime")]
    time: Option<Duration>,
    /// Solve Reversi positions with up to N empty cells, however long that takes
    #[arg(long, value_name = "N")]
    pub exact: Option<usize>,
    /// The first N discs or stones were drawn for the players, so blame nobody for them [default: as the record says]
    #[arg(long, value_name = "N")]
    prescribed: Option<usize>,
    #[command(flatten)]
    pub engine: EngineFlags,
}

impl EffortFlags {
    /// The effort that the flags ask for. `default` has the defaults of `--time` and `--exact`.
    pub fn effort(&self, default: Effort) -> anyhow::Result<Effort> {
        check_full_strength(&self.engine)?;
        let limits = self.engine.given_limits();
        let game_time = self.time.or(default.game_time.filter(|_| limits == Limits::default()));
        Ok(Effort { limits, game_time, exact_empties: self.exact.unwrap_or(default.exact_empties) })
    }

    pub fn prescribed(&self, record: &Record) -> usize {
        self.prescribed.unwrap_or_else(|| prescribed_moves(record))
    }
}

pub fn check_full_strength(flags: &EngineFlags) -> anyhow::Result<()> {
    ensure!(
        flags.level.is_none_or(|level| level == Level::Max),
        "--level is for playing; an analysis is at full strength, within --movetime, --depth or --nodes"
    );
    ensure!(flags.variety.is_none(), "--variety is for playing; an analysis gives nothing away");
    Ok(())
}

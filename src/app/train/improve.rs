//! The reinforcement-learning loop: self-play, a fit, calibration, and a gating match against the best weights.
//!
//! All state is in the files of `--folder`. Generation N writes `N.games`, `N.weights`, and last `N.json` with the
//! result of the gating match. Each stage resumes from the files that an interrupted run left.

use std::fs;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context as _, ensure};
use serde::{Deserialize, Serialize};

use super::batches::BatchArguments;
use super::{duel, files, fit};
use crate::app::arena::openings::Openings;
use crate::app::arena::stats::Pentanomial;
use crate::app::batch::cores;
use crate::base::Shard;
use crate::base::datafile::DataFormat;
use crate::game::Game;
use crate::record::{FileKind, OutputFile};
use crate::search::StopToken;
use crate::search::pool::{self, Order};

/// The stages of the loop that differ between Reversi and Connect6.
pub trait Pipeline {
    const WEIGHTS: DataFormat;

    /// A new game for each board size on which the gating match is played.
    fn boards(&self) -> anyhow::Result<Vec<Game>>;
    /// The bytes of the weights file `from`, or of the built-in weights. Fails if the weights cannot play the sizes of
    /// `boards`.
    fn weights_file(&self, from: Option<&Path>) -> anyhow::Result<Vec<u8>>;
    fn selfplay(&self, batches: &BatchArguments, weights: &Path) -> anyhow::Result<()>;
    fn fit(&self, arguments: &fit::Arguments) -> anyhow::Result<()>;
    fn calibrate(&self, _games: &Path, _weights: &Path, _threads: usize) -> anyhow::Result<()> {
        Ok(())
    }
}

#[derive(clap::Args)]
#[group(id = "improve")]
pub struct Arguments {
    /// More files of games for every fit, such as the shards of other machines.
    #[arg(value_name = "GAMES")]
    extra_games: Vec<PathBuf>,
    /// Where the generations are kept. The best weights so far are best.weights there.
    #[arg(long, value_name = "FOLDER")]
    folder: PathBuf,
    /// Replace best.weights even if it holds games, or data of another kind.
    #[arg(long)]
    force: bool,
    /// Start no new generation after this many minutes.
    #[arg(long, value_name = "N")]
    minutes: u32,
    /// The weights that a new folder starts from [default: the built-in ones].
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Batches of self-play in a generation.
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..))]
    batches: u32,
    /// The replay window: a fit uses the games of this many of the latest generations.
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..))]
    window: u32,
    #[command(flatten)]
    descent: fit::DescentOptions,
    /// Pairs of games in the gating match. New weights are kept if they score over half.
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..))]
    gate_pairs: u32,
    /// Nodes for each turn in the gating match.
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u64).range(1..))]
    gate_nodes: u64,
    /// Runs with different seeds play different games.
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// The cores to use [default: all].
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

/// The result of a generation's gating match, as `N.json` stores it.
#[derive(Serialize, Deserialize)]
struct GateResult {
    version: u32,
    games: u64,
    /// The new weights' score against the previous best, from 0 to 1.
    score: f64,
    accepted: bool,
}

impl GateResult {
    const VERSION: u32 = 1;

    fn read(path: &Path) -> anyhow::Result<GateResult> {
        let result: GateResult = serde_json::from_slice(&fs::read(path)?)?;
        ensure!(
            result.version == GateResult::VERSION,
            "has version {}, which this flipsix does not read",
            result.version
        );
        Ok(result)
    }
}

impl Arguments {
    pub fn run<P: Pipeline>(&self, pipeline: &P) -> anyhow::Result<()> {
        let (started, boards) = (Instant::now(), pipeline.boards()?);
        let weights = |path: &Path| files::target(path, P::WEIGHTS, self.force);
        let (first, best_copy) =
            (pipeline.weights_file(self.from.as_deref())?, weights(&self.folder.join("best.weights")));
        fs::create_dir_all(&self.folder).with_context(|| self.folder.display().to_string())?;
        files::check_output(&best_copy, self.extra_games.iter().chain(&self.from))?;
        let mut best = self.file(0, "weights");
        if !best.exists() {
            files::write(&weights(&best), Ok(first))?;
        }
        let mut has_run = false;
        for generation in 1.. {
            let path = self.file(generation, "json");
            if !path.exists() {
                files::write(&best_copy, Ok(pipeline.weights_file(Some(&best))?))?;
                if has_run && started.elapsed().as_secs() >= 60 * u64::from(self.minutes) {
                    break;
                }
                let result = self.generation(generation, &best, pipeline, &boards)?;
                files::write(&OutputFile::new(&path, FileKind::Other), Ok(serde_json::to_vec(&result)?))?;
                let GateResult { games, score, accepted, .. } = result;
                writeln!(
                    io::stdout(),
                    "generation={generation} games={games} score={:.1}% accepted={accepted}",
                    100.0 * score
                )?;
                has_run = true;
            }
            if GateResult::read(&path).with_context(|| path.display().to_string())?.accepted {
                best = self.file(generation, "weights");
            }
        }
        Ok(())
    }

    fn file(&self, generation: u32, extension: &str) -> PathBuf {
        self.folder.join(format!("{generation}.{extension}"))
    }

    fn generation(
        &self,
        generation: u32,
        best: &Path,
        pipeline: &impl Pipeline,
        boards: &[Game],
    ) -> anyhow::Result<GateResult> {
        let (games, weights) = (self.file(generation, "games"), self.file(generation, "weights"));
        let (seed, threads) = (u64::from(self.seed) << 32 | u64::from(generation), self.threads);
        if !weights.exists() {
            let shard = "1/1".parse::<Shard>().map_err(anyhow::Error::msg)?;
            pipeline.selfplay(
                &BatchArguments { out: games.clone(), force: false, batches: self.batches, seed, shard, threads },
                best,
            )?;
            let window = (1..=generation).rev().take(self.window as usize).map(|earlier| self.file(earlier, "games"));
            let games = window.filter(|games| games.exists()).chain(self.extra_games.iter().cloned()).collect();
            let (out, from) = (weights.clone(), Some(best.to_owned()));
            pipeline.fit(&fit::Arguments { games, out, force: false, from, descent: self.descent, seed, threads })?;
        }
        let threads = threads.map_or_else(cores, NonZeroUsize::get);
        pipeline.calibrate(&games, &weights, threads)?;
        let pairs = self.gate([&weights, best], boards, seed, threads)?;
        let score = pairs.score().map_or(0.0, |score| score.value);
        Ok(GateResult { version: GateResult::VERSION, games: 2 * pairs.count(), score, accepted: score > 0.5 })
    }

    /// Plays the gating match, and returns the results of the `new` weights.
    fn gate(&self, [new, old]: [&Path; 2], boards: &[Game], seed: u64, threads: usize) -> anyhow::Result<Pentanomial> {
        let openings =
            boards.iter().map(|board| Openings::generate(board, None, seed)).collect::<Result<Vec<_>, _>>()?;
        let engine_pairs =
            |_| Ok([files::engine(duel::HASH_MIB, Some(new))?, files::engine(duel::HASH_MIB, Some(old))?]);
        let engine_pairs = (0..threads).map(engine_pairs).collect::<anyhow::Result<Vec<_>>>()?;
        let play = |engines: &mut _, pair: usize| {
            let opening = openings[pair % boards.len()].for_round(pair / boards.len());
            duel::play_pair(engines, opening.position(), self.gate_nodes)
        };
        let mut pairs = Pentanomial::default();
        pool::run(engine_pairs, 0..self.gate_pairs as usize, Order::Completed, &StopToken::default(), play, |pair| {
            pair.map(|pair| pairs.add(pair.half_points))
        })?;
        Ok(pairs)
    }
}

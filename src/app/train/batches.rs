//! Runs self-play in numbered batches of games. A run is reproducible from its seed, can resume after an interruption,
//! and can be split into shards for several machines.
//!
//! A training file is a series of `Frame`s, one for each batch. A frame's payload is the run's seed and the batch's
//! number, as little-endian `u64`s, and then the games. So files can be merged by concatenation, and a batch that
//! occurs twice is read once.

use std::collections::{BTreeMap, HashSet};
use std::fs::{File, OpenOptions};
use std::io::{BufReader, Seek, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::files;
use crate::app::batch::cores;
use crate::app::batch::messages::progress_bar;
use crate::base::Shard;
use crate::base::datafile::{ByteReader, DataError, DataFormat, Frame};
use crate::search::StopToken;
use crate::search::pool::{self, Order};

/// The seed of a run, and the number of a batch in it.
type BatchId = (u64, u64);

#[derive(clap::Args)]
pub struct BatchArguments {
    /// The training file. Batches that it already holds are not played again.
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Replace that file even if it holds games, or data of another kind.
    #[arg(long)]
    pub force: bool,
    /// How many batches the whole run has.
    #[arg(long, value_name = "N")]
    pub batches: u32,
    /// Runs with different seeds play different games.
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// Play only this part of the run.
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    pub shard: Shard,
    /// Batches played in parallel [default: all cores].
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
}

impl BatchArguments {
    /// Plays each of this shard's batches that `--out` lacks, and appends it when it is finished. `play` returns one
    /// batch's encoded games, given its number. It must use no randomness but the generator that it is given, so that a
    /// batch is the same on any thread or machine.
    pub fn generate(
        &self,
        format: DataFormat,
        play: impl Fn(u64, &mut fastrand::Rng) -> anyhow::Result<Vec<u8>> + Sync,
    ) -> anyhow::Result<()> {
        let name = || self.out.display().to_string();
        files::target(&self.out, format, self.force).prepare_to_resume().with_context(name)?;
        let (mut file, done) = resume(&self.out, format).with_context(name)?;
        let missing = (0..u64::from(self.batches))
            .filter(|&number| self.shard.contains(number) && !done.contains(&(self.seed, number)));
        let progress = progress_bar(Some(missing.clone().count()), "batches");
        let workers = vec![(); self.threads.map_or_else(cores, NonZeroUsize::get)];
        let work = |(): &mut (), number: u64| {
            let mut random = fastrand::Rng::with_seed(fastrand::Rng::with_seed(self.seed).u64(..) ^ number).fork();
            let id = [self.seed.to_le_bytes(), number.to_le_bytes()].concat();
            anyhow::Ok(format.encode(&[id, play(number, &mut random)?].concat()).with_context(name)?)
        };
        pool::run(workers, missing, Order::Completed, &StopToken::default(), work, |frame| {
            progress.inc(1);
            file.write_all(&frame?).with_context(name)
        })?;
        progress.finish_and_clear();
        Ok(())
    }
}

/// Reads the games of all files. A batch that occurs twice counts once, and the order does not depend on the order of
/// `paths`. `read` parses one game, given the file's format version.
pub fn read_games<G: Send>(
    paths: &[PathBuf],
    format: DataFormat,
    threads: usize,
    read: impl Fn(&mut ByteReader<'_>, u32) -> Result<G, DataError> + Sync,
) -> anyhow::Result<Vec<G>> {
    let mut batches = BTreeMap::new();
    for path in paths {
        let mut keep = |id, version, games: &[u8]| {
            batches.entry(id).or_insert_with(|| (path, version, games.to_vec()));
        };
        let mut read = || scan(&File::open(path)?, format, &mut keep);
        read().with_context(|| path.display().to_string())?;
    }
    // Parsing runs in parallel because `read` replays each game to validate it, which is slow.
    let work = |(): &mut (), (path, version, bytes): (&PathBuf, u32, Vec<u8>)| {
        let mut fields = ByteReader::new(&bytes);
        let games = std::iter::from_fn(|| (!fields.is_empty()).then(|| read(&mut fields, version)));
        games.collect::<Result<Vec<G>, _>>().with_context(|| path.display().to_string())
    };
    let (mut games, order) = (Vec::new(), Order::Submitted { ahead: 4 * threads });
    pool::run(vec![(); threads], batches.into_values(), order, &StopToken::default(), work, |batch| {
        batch.map(|batch| games.extend(batch))
    })?;
    Ok(games)
}

/// Opens a training file for appending, and returns it with the ids of the batches that it holds. Cuts off the
/// half-written batch that a killed run may have left.
fn resume(path: &Path, format: DataFormat) -> Result<(File, HashSet<BatchId>), DataError> {
    let file = OpenOptions::new().read(true).append(true).create(true).open(path)?;
    let mut done = HashSet::new();
    let complete_length = scan(&file, format, |id, _, _| {
        done.insert(id);
    })?;
    file.set_len(complete_length)?;
    Ok((file, done))
}

/// Calls `each` with the id, format version and games of every complete batch. Returns the byte offset at which the
/// last complete batch ends.
fn scan(file: &File, format: DataFormat, mut each: impl FnMut(BatchId, u32, &[u8])) -> Result<u64, DataError> {
    let mut reader = BufReader::new(file);
    while let Some(frame) = Frame::read_appended(&mut reader)? {
        let (version, payload) = (frame.version(), frame.into_payload(format)?);
        let mut fields = ByteReader::new(&payload);
        each((fields.u64()?, fields.u64()?), version, fields.rest());
    }
    Ok(reader.stream_position()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: DataFormat = DataFormat { name: "sample", version: 1 };

    fn generate(out: &Path, shard: &str) -> anyhow::Result<()> {
        let arguments = BatchArguments {
            out: out.to_owned(),
            force: false,
            batches: 6,
            seed: 5,
            shard: shard.parse().unwrap(),
            threads: None,
        };
        arguments.generate(SAMPLE, |_, random| Ok(random.u64(..).to_le_bytes().to_vec()))
    }

    fn contents(paths: &[PathBuf]) -> Vec<u64> {
        read_games(paths, SAMPLE, 2, |fields, _| fields.u64()).unwrap()
    }

    #[test]
    fn shards_and_resumed_runs_give_the_batches_of_one_run() {
        let folder = tempfile::tempdir().unwrap();
        let [whole, first, second] = ["whole", "first", "second"].map(|name| folder.path().join(name));
        generate(&whole, "1/1").unwrap();
        generate(&first, "1/2").unwrap();
        generate(&second, "2/2").unwrap();
        let expected = contents(std::slice::from_ref(&whole));
        assert_eq!(expected.iter().collect::<HashSet<_>>().len(), 6);
        assert_eq!(contents(&[first.clone(), second, first]), expected);

        let bytes = std::fs::read(&whole).unwrap();
        std::fs::write(&whole, &bytes[..bytes.len() / 2 + 9]).unwrap();
        generate(&whole, "1/1").unwrap();
        assert_eq!(std::fs::read(&whole).unwrap().len(), bytes.len());
        assert_eq!(contents(&[whole]), expected);
    }

    #[test]
    fn a_foreign_or_damaged_file_is_refused_and_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("notes.txt");
        generate(&path, "1/1").unwrap();
        let mut wrong_length = std::fs::read(&path).unwrap();
        (wrong_length[37], wrong_length[41]) = (0x7f, 0x7f);
        for bytes in [b"my notes".to_vec(), wrong_length] {
            std::fs::write(&path, &bytes).unwrap();
            assert!(format!("{:#}", generate(&path, "1/1").unwrap_err()).contains("notes.txt: "));
            assert_eq!(std::fs::read(&path).unwrap(), bytes);
        }
    }
}

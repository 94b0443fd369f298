//! Self-play in numbered batches: seeded, resumable, on all cores, in shards that merge.
//!
//! A training file is a series of frames, one for each batch. A payload starts with the run's seed
//! and the batch's number, as little-endian `u64`s. So files merge by being joined, and a batch
//! that occurs twice counts once.

use std::collections::HashSet;
use std::fs::{File, OpenOptions};
use std::io::{BufReader, Seek, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

use anyhow::Context;

use crate::base::datafile::{DataError, Fields, Format, Frame};
use crate::batch::messages::progress_bar;
use crate::batch::shard::Shard;
use crate::system::threads::STACK_BYTES;

/// The seed of a run, and the number of a batch in it.
type BatchId = (u64, u64);

#[derive(clap::Args)]
pub struct BatchArguments {
    /// The training file. Batches that it already holds are not played again.
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// How many batches the whole run has.
    #[arg(long, value_name = "N")]
    pub batches: u32,
    /// Runs with different seeds play different games.
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// Play only this part of the run.
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    pub shard: Shard,
    /// Batches played side by side [default: all cores].
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
}

impl BatchArguments {
    /// Appends each missing batch to the file as it ends. `play` must draw on nothing but the
    /// generator that it is given, so that a batch is the same whoever plays it.
    pub fn generate(
        &self,
        format: Format,
        play: impl Fn(&mut fastrand::Rng) -> anyhow::Result<Vec<u8>> + Sync,
    ) -> anyhow::Result<()> {
        let name = || self.out.display().to_string();
        let (mut file, done) = resume(&self.out, format).with_context(name)?;
        let missing = (0..u64::from(self.batches))
            .filter(|&number| self.shard.contains(number) && !done.contains(&(self.seed, number)));
        let progress = progress_bar(Some(missing.clone().count()), "batches");
        let queue = Mutex::new(missing);
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let threads = self.threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        thread::scope(|scope| {
            let (sender, finished) = mpsc::channel();
            for _ in 0..threads {
                let (sender, next, play) = (sender.clone(), &next, &play);
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                    while let Some(number) = next() {
                        let mut random =
                            fastrand::Rng::with_seed(fastrand::Rng::with_seed(self.seed).u64(..) ^ number).fork();
                        let id = [self.seed.to_le_bytes(), number.to_le_bytes()].concat();
                        if sender.send(play(&mut random).map(|games| format.encode(&[id, games].concat()))).is_err() {
                            break;
                        }
                    }
                })?;
            }
            drop(sender);
            for frame in finished {
                file.write_all(&frame?).with_context(name)?;
                progress.inc(1);
            }
            progress.finish_and_clear();
            Ok(())
        })
    }
}

/// Hands every batch of the files to `each`, once.
pub fn read_batches(
    paths: &[PathBuf],
    format: Format,
    mut each: impl FnMut(&[u8]) -> Result<(), DataError>,
) -> anyhow::Result<()> {
    let mut seen = HashSet::new();
    for path in paths {
        let read = File::open(path)
            .map_err(DataError::Io)
            .and_then(|file| scan(&file, format, |id, games| if seen.insert(id) { each(games) } else { Ok(()) }));
        read.with_context(|| path.display().to_string())?;
    }
    Ok(())
}

/// Opens a file for appending, without the half-written batch that a killed run may have left.
fn resume(path: &Path, format: Format) -> Result<(File, HashSet<BatchId>), DataError> {
    let file = OpenOptions::new().read(true).append(true).create(true).open(path)?;
    let mut done = HashSet::new();
    let whole_length = scan(&file, format, |id, _| {
        done.insert(id);
        Ok(())
    })?;
    file.set_len(whole_length)?;
    Ok((file, done))
}

/// Visits the whole batches, and returns where the last of them ends.
fn scan(
    file: &File,
    format: Format,
    mut each: impl FnMut(BatchId, &[u8]) -> Result<(), DataError>,
) -> Result<u64, DataError> {
    let mut reader = BufReader::new(file);
    loop {
        let start = reader.stream_position()?;
        let payload = match Frame::read(&mut reader) {
            Ok(Some(frame)) => frame.into_payload(format)?,
            Ok(None) => return Ok(start),
            Err(DataError::Truncated) if Frame::is_torn_tail(&mut reader, start)? => return Ok(start),
            Err(error) => return Err(error),
        };
        let mut fields = Fields::new(&payload);
        each((fields.u64()?, fields.u64()?), fields.rest())?;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: Format = Format { name: "sample", version: 1 };

    fn generate(out: &Path, shard: &str) -> anyhow::Result<()> {
        let arguments =
            BatchArguments { out: out.to_owned(), batches: 6, seed: 5, shard: shard.parse().unwrap(), threads: None };
        arguments.generate(SAMPLE, |random| Ok(random.u64(..).to_le_bytes().to_vec()))
    }

    fn contents(paths: &[PathBuf]) -> Vec<Vec<u8>> {
        let mut batches = Vec::new();
        read_batches(paths, SAMPLE, |games| {
            batches.push(games.to_vec());
            Ok(())
        })
        .unwrap();
        batches.sort();
        batches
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

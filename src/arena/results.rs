//! The results file: a line of JSON for the setup, then one for each game as it ends.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use serde_json::{Value, json};

const VERSION: u64 = 1;
const FORMAT_KEY: &str = "flipsix_match";
/// How far into a file its format is looked for.
const START_BYTES: u64 = 64 << 10;
pub const SIDES: [&str; 2] = ["first", "second"];

#[derive(Clone, Debug, PartialEq)]
pub struct Forfeit {
    pub kind: String,
    pub reason: String,
}

/// A finished game. Sides are 0 for the first engine and 1 for the second.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Played {
    /// From 0. Games `2n` and `2n + 1` are pair `n`.
    pub index: usize,
    pub opening: String,
    pub moves: String,
    pub winner: Option<usize>,
    /// The first engine's lead in discs, in a Reversi game that was played out.
    pub margin: Option<i64>,
    pub forfeit: Option<Forfeit>,
    /// Seconds.
    pub cpu: [Option<f64>; 2],
    pub thinking: [f64; 2],
}

impl Played {
    /// The first engine's score in half points.
    fn half_points(&self) -> usize {
        self.winner.map_or(1, |side| 2 - 2 * side)
    }

    fn to_json(&self) -> Value {
        json!({
            "number": self.index + 1,
            "black": SIDES[self.index % 2],
            "winner": self.winner.map_or("draw", |side| SIDES[side]),
            "margin": self.margin,
            "forfeit": self.forfeit.as_ref().map(|forfeit| json!({"kind": forfeit.kind, "reason": forfeit.reason})),
            "cpu": self.cpu,
            "thinking": self.thinking,
            "opening": self.opening,
            "moves": self.moves,
        })
    }

    fn from_json(line: &Value) -> Option<Played> {
        let text = |value: &Value| value.as_str().map(str::to_owned);
        Some(Played {
            index: usize::try_from(line["number"].as_u64()?).ok()?.checked_sub(1)?,
            opening: text(&line["opening"])?,
            moves: text(&line["moves"])?,
            winner: match line["winner"].as_str()? {
                "draw" => None,
                winner => Some(SIDES.iter().position(|&side| side == winner)?),
            },
            margin: line["margin"].as_i64(),
            forfeit: match &line["forfeit"] {
                Value::Null => None,
                forfeit => Some(Forfeit { kind: text(&forfeit["kind"])?, reason: text(&forfeit["reason"])? }),
            },
            cpu: [0, 1].map(|side| line["cpu"][side].as_f64()),
            thinking: [line["thinking"][0].as_f64()?, line["thinking"][1].as_f64()?],
        })
    }
}

/// The first engine's half points from a pair.
pub fn half_points(pair: [&Played; 2]) -> usize {
    pair[0].half_points() + pair[1].half_points()
}

/// A match as far as it has been played.
#[derive(Default)]
pub struct Results {
    /// All that decides the games. Null until one is read.
    pub setup: Value,
    pub games: BTreeMap<usize, Played>,
    /// Checksums of the engines' programs, as the file has them. They are no part of the setup,
    /// since each machine may play its shard with a build of its own.
    pub programs: [Option<u32>; 2],
}

impl Results {
    pub fn new(setup: Value) -> Results {
        Results { setup, ..Results::default() }
    }

    /// The games of several files, which must belong to one match.
    pub fn merge(paths: &[PathBuf]) -> anyhow::Result<Results> {
        let mut results = Results::default();
        for path in paths {
            let absorbed =
                File::open(path).map_err(anyhow::Error::from).and_then(|mut file| results.absorb(&read(&mut file)?));
            absorbed.with_context(|| format!("cannot read {}", path.display()))?;
        }
        Ok(results)
    }

    pub fn pair(&self, pair: usize) -> Option<[&Played; 2]> {
        Some([self.games.get(&(2 * pair))?, self.games.get(&(2 * pair + 1))?])
    }

    /// The pairs whose two games are both finished, in order.
    pub fn pairs(&self) -> impl Iterator<Item = [&Played; 2]> {
        self.games.keys().filter(|&index| index % 2 == 0).filter_map(|index| self.pair(index / 2))
    }

    /// Reads a file's lines, and returns their length without a last one that a kill cut short.
    fn absorb(&mut self, bytes: &[u8]) -> anyhow::Result<usize> {
        ensure!(!bytes.is_empty(), "it is empty");
        let mut length = 0;
        for (index, line) in bytes.split_inclusive(|&byte| byte == b'\n').enumerate() {
            match serde_json::from_slice::<Value>(line) {
                Ok(header) if header.get(FORMAT_KEY).is_some() => self.absorb_header(&header),
                _ if index == 0 => bail!("it is not a results file"),
                Ok(game) => {
                    Played::from_json(&game).context("it is not a game").and_then(|game| self.absorb_game(game))
                }
                Err(_) if !line.ends_with(b"\n") => break,
                Err(_) if line.trim_ascii().is_empty() => Ok(()),
                Err(_) => bail!("line {}: it is not JSON", index + 1),
            }
            .with_context(|| format!("line {}", index + 1))?;
            length += line.len();
        }
        Ok(length)
    }

    fn absorb_header(&mut self, header: &Value) -> anyhow::Result<()> {
        let version = &header[FORMAT_KEY];
        ensure!(version == VERSION, "its format is version {version}, and this program reads version {VERSION}");
        ensure!(header["setup"].is_object(), "it has no setup");
        self.programs = [0, 1].map(|side| header["programs"][side].as_u64()?.try_into().ok());
        if self.setup.is_null() {
            self.setup = header["setup"].clone();
        }
        match difference("setup", &header["setup"], &self.setup) {
            Some(difference) => bail!("it belongs to another match: {difference}"),
            None => Ok(()),
        }
    }

    fn absorb_game(&mut self, game: Played) -> anyhow::Result<()> {
        let (index, number) = (game.index, game.index + 1);
        let differs = |known: &Played| (&known.moves, known.winner) != (&game.moves, game.winner);
        ensure!(!self.games.get(&index).is_some_and(differs), "game {number} was read before, with other moves");
        let same_opening = self.games.get(&(index ^ 1)).is_none_or(|twin| twin.opening == game.opening);
        ensure!(same_opening, "game {number} has another opening than the other game of its pair");
        self.games.insert(index, game);
        Ok(())
    }
}

/// A results file of any length. Another kind of file is refused before it can fill the memory.
fn read(file: &mut File) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    Read::take(&mut *file, START_BYTES).read_to_end(&mut bytes)?;
    let has_header = bytes.windows(FORMAT_KEY.len()).any(|window| window == FORMAT_KEY.as_bytes());
    ensure!(has_header || (bytes.len() as u64) < START_BYTES, "it is not a results file");
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The first setting in which two setups differ.
fn difference(name: &str, found: &Value, wanted: &Value) -> Option<String> {
    match (found, wanted) {
        (Value::Object(_), Value::Object(fields)) => {
            let inner = |key: &String| if name == "setup" { key.clone() } else { format!("{name}.{key}") };
            fields.iter().find_map(|(key, value)| difference(&inner(key), &found[key], value))
        }
        _ => (found != wanted).then(|| format!("its {name} is {found}, not {wanted}")),
    }
}

/// A results file that is locked against other matches and open for more games.
pub struct Journal {
    file: File,
    path: PathBuf,
}

impl Journal {
    /// Starts the file, or adds to `results` the games that it holds.
    pub fn open(path: &Path, results: &mut Results) -> anyhow::Result<Journal> {
        let file = Journal::resume(path, results).with_context(|| format!("cannot use {}", path.display()))?;
        Ok(Journal { file, path: path.to_owned() })
    }

    fn resume(path: &Path, results: &mut Results) -> anyhow::Result<File> {
        ensure!(path.is_file() || !path.exists(), "it is not a regular file");
        let mut file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        // A file system without locks is no reason to refuse.
        ensure!(!matches!(file.try_lock(), Err(TryLockError::WouldBlock)), "another match is writing to it");
        let bytes = read(&mut file)?;
        let header =
            format!("{}\n", json!({FORMAT_KEY: VERSION, "setup": results.setup, "programs": results.programs}));
        if let Some(missing) = header.as_bytes().strip_prefix(bytes.as_slice()) {
            file.write_all(missing)?;
            return Ok(file);
        }
        let length = results.absorb(&bytes)?;
        // A file without games starts afresh, so that it names the programs that will play them.
        let length = if results.games.is_empty() { 0 } else { length };
        file.set_len(length as u64)?;
        file.seek(SeekFrom::End(0))?;
        if length == 0 {
            file.write_all(header.as_bytes())?;
        } else if !bytes[..length].ends_with(b"\n") {
            file.write_all(b"\n")?;
        }
        Ok(file)
    }

    /// One unbuffered write, so that a kill cannot lose the game.
    pub fn append(&mut self, game: &Played) -> anyhow::Result<()> {
        let line = format!("{}\n", game.to_json());
        self.file.write_all(line.as_bytes()).with_context(|| format!("cannot write to {}", self.path.display()))
    }
}

//! Parses Edax's flags and option files. An Edax flag has any number of dashes, even none, so clap cannot parse them.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, anyhow, bail};

use crate::base::{GameKind, quoted};
use crate::engine::Engine;
use crate::game::Game;
use crate::protocol::Dialect;
use crate::protocol::dialects::edax_common::notation::SIZE;
use crate::protocol::dialects::edax_common::settings::{self, EdaxSettings, SetOutcome};
use crate::session::{Options, Session};
use crate::system::files;

const DEFAULT_LEVEL: u32 = 21;
const DEFAULT_BOOK: &str = "data/book.dat";
/// The most option files that are read. This ends the recursion if one includes itself.
const MAX_OPTION_FILES: usize = 16;
/// The flags that limit the search. They have no effect with `-cassio`, as that GUI sends a depth with each search.
const LEVEL_FLAGS: [&str; 7] = ["l", "level", "d", "depth", "selectivity", "t", "game-time"];

/// What the flags ask for.
pub struct EdaxConfig {
    pub session: Session,
    pub settings: EdaxSettings,
    pub dialect: Dialect,
    pub problems: Option<PathBuf>,
    pub log: Option<PathBuf>,
    pub warnings: Vec<String>,
    pub wants_version: bool,
    pub wants_help: bool,
    book: Option<PathBuf>,
    /// The last of the `LEVEL_FLAGS` that was given.
    level_flag: Option<String>,
    /// How many option files have been read.
    option_files: usize,
}

impl EdaxConfig {
    pub fn new(threads: usize) -> anyhow::Result<EdaxConfig> {
        let mut options = Options::default();
        (options.settings.threads, options.settings.variety) = (threads, 0);
        Ok(EdaxConfig {
            session: Session::new(Game::new(GameKind::Reversi, SIZE)?, Engine::new(options.settings), options),
            settings: EdaxSettings::default(),
            dialect: Dialect::Edax,
            problems: None,
            log: None,
            warnings: Vec::new(),
            wants_version: false,
            wants_help: false,
            book: None,
            level_flag: None,
            option_files: 0,
        })
    }

    pub fn read_flags(&mut self, arguments: &[OsString]) -> anyhow::Result<()> {
        let mut arguments = arguments.iter().peekable();
        while let Some(argument) = arguments.next() {
            let argument = argument.to_string_lossy();
            let flag = argument.trim_start_matches('-');
            if let Some((name, value)) = flag.split_once('=') {
                self.set(name, Some(value.as_ref()))?;
            } else if self.set(flag, arguments.peek().map(|value| value.as_os_str()))? {
                arguments.next();
            }
        }
        Ok(())
    }

    /// Applies an option file such as `edax.ini`. An error is only a warning, as the file may be meant for Edax itself.
    pub fn read_option_file(&mut self, path: &Path) {
        self.option_files += 1;
        let text = match files::read_text(path) {
            Ok(text) if self.option_files <= MAX_OPTION_FILES => text,
            Ok(_) => return self.warnings.push(format!("{}: too many option files", path.display())),
            Err(error) => return self.warnings.push(format!("cannot read {}: {error}", path.display())),
        };
        for (line, number) in text.lines().zip(1..) {
            let (name, value) = settings::split(settings::without_comment(line));
            let value = Some(OsStr::new(value)).filter(|value| !value.is_empty());
            if !name.is_empty()
                && let Err(error) = self.set(name.trim_start_matches('-'), value)
            {
                self.warnings.push(format!("{}:{number}: {error}", path.display()));
            }
        }
    }

    /// Applies one flag, and tells whether it has taken `next` as its value.
    fn set(&mut self, name: &str, next: Option<&OsStr>) -> anyhow::Result<bool> {
        match name {
            "edax" | "gtp" | "nboard" | "xboard" | "cassio" => {
                self.dialect = Dialect::from_name(name).unwrap_or(self.dialect)
            }
            "v" | "version" => self.wants_version = true,
            "?" | "help" => self.wants_help = true,
            "q" => self.set_option("verbose", "0").map(drop)?,
            "vv" => self.set_option("verbose", "2").map(drop)?,
            "info" | "debug-cassio" | "follow-cassio" | "cpu" => self.warnings.push(settings::no_effect(name)),
            // Edax's other modes are errors. After a mere warning the console would open and wait for input, which
            // would hang the calling script.
            "ggs" | "wtest" | "bench" | "count" | "test" => bail!("flipsix cannot do the work of Edax's -{name}"),
            _ => return self.set_with_value(name, next),
        }
        Ok(false)
    }

    fn set_with_value(&mut self, name: &str, next: Option<&OsStr>) -> anyhow::Result<bool> {
        let path = || next.map(PathBuf::from).with_context(|| format!("-{name} needs a file"));
        match name {
            "solve" => self.problems = Some(path()?),
            "ui-log-file" => self.log = Some(path()?),
            "o" | "option-file" => self.read_option_file(&path()?),
            "book-file" => self.book = Some(path()?),
            _ if self.set_option(name, &next.unwrap_or_default().to_string_lossy())? => {}
            // An unknown flag is only a warning, as forks of Edax have more flags. The next word is skipped as its
            // value, unless that word starts with a dash.
            _ => {
                self.warnings.push(format!("{} is not a flag that flipsix knows", quoted(name, 40)));
                return Ok(next.is_some_and(|next| !next.as_encoded_bytes().starts_with(b"-")));
            }
        }
        Ok(true)
    }

    /// Sets an option, and tells whether there is one of that name.
    fn set_option(&mut self, name: &str, value: &str) -> anyhow::Result<bool> {
        match self.settings.set(&mut self.session, name, value).map_err(|failure| anyhow!("{failure}"))? {
            SetOutcome::Taken => {}
            SetOutcome::Warning(warning) => self.warnings.push(warning),
            SetOutcome::Unknown => return Ok(false),
        }
        if LEVEL_FLAGS.contains(&name) {
            self.level_flag = Some(name.to_owned());
        }
        Ok(true)
    }

    /// A book that cannot be loaded is only a warning, as in Edax.
    fn load_book(&mut self, path: &Path) {
        if let Err(error) = self.session.engine_mut().load_file(path) {
            self.warnings.push(format!("cannot load {error}; using the built-in book"));
        }
    }

    /// Loads the book, fills in the default level, and warns of flags that have no effect in this mode.
    pub fn finish(&mut self) -> anyhow::Result<()> {
        let plays_games = self.problems.is_none() && self.dialect != Dialect::Cassio;
        let usual_book = || Some(PathBuf::from(DEFAULT_BOOK)).filter(|path| plays_games && path.is_file());
        self.session.default_book = Some(self.book.clone().unwrap_or(DEFAULT_BOOK.into()));
        if let Some(path) = self.book.take().or_else(usual_book) {
            self.load_book(&path);
        }
        match (self.dialect, &self.problems, &self.level_flag) {
            (Dialect::Edax, ..) => {}
            (dialect, Some(_), _) => self.warnings.push(format!("-{} has no effect with -solve", dialect.name())),
            (Dialect::Cassio, _, Some(flag)) => self.warnings.push(format!("-{flag} has no effect with -cassio")),
            _ => {}
        }
        // XBoard mode gets no default level: the GUI sets a time limit, and a level would end searches early.
        let is_timed = self.dialect == Dialect::Xboard && self.problems.is_none();
        if self.settings.level.number.is_none() && !is_timed {
            let options = self.session.options();
            self.settings.level.number = Some(DEFAULT_LEVEL);
            self.session.set_options(Options { movetime: Some(options.movetime.unwrap_or_default()), ..options })?;
        }
        Ok(())
    }
}

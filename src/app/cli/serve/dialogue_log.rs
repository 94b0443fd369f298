//! A log of every line received and sent, for debugging under GUIs that hide stderr.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Context as _;

use crate::base::printable;
use crate::record::{FileKind, OutputFile};

/// Appends each line to a file, if it has one, and also passes it to the `log` crate.
#[derive(Clone, Default)]
pub struct DialogueLog {
    /// The file, and when it was opened.
    file: Option<(Arc<File>, Instant)>,
}

impl DialogueLog {
    /// Opens `path`, or else the file that `FLIPSIX_LOG` names, if any. The file is appended to, since a GUI may run
    /// several engines with the same command line.
    pub fn open(path: Option<PathBuf>) -> anyhow::Result<DialogueLog> {
        let from_environment = || std::env::var_os("FLIPSIX_LOG").filter(|path| !path.is_empty()).map(PathBuf::from);
        let Some(path) = path.or_else(from_environment) else { return Ok(DialogueLog::default()) };
        let checked = OutputFile::new(&path, FileKind::Log).check_kind();
        let file = checked.and_then(|()| File::options().create(true).append(true).open(&path));
        let file = file.with_context(|| format!("cannot open the log {}", path.display()))?;
        Ok(DialogueLog { file: Some((Arc::new(file), Instant::now())) })
    }

    pub fn received(&self, text: &str) {
        self.write(log::Level::Debug, '<', text);
    }

    pub fn sent(&self, text: &str) {
        self.write(log::Level::Debug, '>', text.trim_end());
    }

    /// Logs why a command was refused.
    pub fn refusal(&self, text: &str) {
        self.write(log::Level::Warn, '#', text);
    }

    fn write(&self, level: log::Level, mark: char, text: &str) {
        log::log!(level, "{mark} {}", printable(text));
        let Some((file, opened)) = &self.file else { return };
        let stamp = format!("{} {:.3} {mark}", std::process::id(), opened.elapsed().as_secs_f64());
        let entry: String = printable(text).split('\n').map(|line| format!("{stamp} {line}\n")).collect();
        // A single write keeps the entry from mixing with those of other threads and processes. A failure is only
        // logged, since a full disk must not end the game.
        if let Err(error) = (&**file).write_all(entry.as_bytes()) {
            log::error!("cannot write the dialogue log: {error}");
        }
    }
}

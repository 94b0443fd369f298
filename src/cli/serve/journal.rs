//! The dialogue log, for GUIs that hide stderr.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

/// Also passes everything on to `log`. The default has no file.
#[derive(Clone, Default)]
pub struct Journal {
    file: Option<(Arc<File>, Instant)>,
}

impl Journal {
    /// Appends, since a GUI may run several engines with the same command line.
    pub fn open(path: &Path) -> io::Result<Journal> {
        let file = File::options().create(true).append(true).open(path)?;
        Ok(Journal { file: Some((Arc::new(file), Instant::now())) })
    }

    pub fn received(&self, text: &str) {
        self.write(log::Level::Debug, '<', text);
    }

    pub fn sent(&self, text: &str) {
        self.write(log::Level::Debug, '>', text.trim_end());
    }

    /// Why a command was refused.
    pub fn remark(&self, text: &str) {
        self.write(log::Level::Warn, '#', text);
    }

    fn write(&self, level: log::Level, mark: char, text: &str) {
        log::log!(level, "{mark} {text}");
        let Some((file, opened)) = &self.file else { return };
        let stamp = format!("{} {:.3} {mark}", std::process::id(), opened.elapsed().as_secs_f64());
        let entry: String = text.split('\n').map(|line| format!("{stamp} {line}\n")).collect();
        // One write keeps the entry whole among those of other threads and processes. A full disk
        // must not end the game.
        if let Err(error) = (&**file).write_all(entry.as_bytes()) {
            log::error!("cannot write the dialogue log: {error}");
        }
    }
}

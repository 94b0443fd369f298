//! An engine for each thread, to share out many small searches.

use super::ArrayError;
use crate::engine::Engine;
use crate::search::{Settings, StopToken, pool};

/// Engines that work through arrays, each on a thread of its own. The default uses all cores. No result depends on the
/// number of threads, or on earlier calls.
///
/// The threads last for one call, so a process that has used a pool can fork.
#[derive(Default)]
pub struct EnginePool {
    threads: Option<usize>,
    engines: Vec<Engine>,
}

impl EnginePool {
    /// A pool of at most this many threads, or with `None` of all cores.
    pub fn new(threads: Option<usize>) -> EnginePool {
        EnginePool { threads, engines: Vec::new() }
    }

    /// Gives each job to an engine that has these settings and has forgotten its earlier searches.
    pub(super) fn run<J>(
        &mut self,
        settings: Settings,
        jobs: impl ExactSizeIterator<Item = J> + Send,
        stop: &StopToken,
        work: impl Fn(&mut Engine, J) -> Result<(), ArrayError> + Sync,
    ) -> Result<(), ArrayError> {
        let threads = if jobs.len() > 1 { *self.threads.get_or_insert_with(pool::cores) } else { 1 };
        let threads = threads.min(jobs.len()).clamp(1, Settings::MAX_THREADS);
        self.engines.retain(|engine| engine.settings() == settings);
        self.engines.resize_with(threads.max(self.engines.len()), || Engine::new(settings));
        pool::try_for_each(&mut self.engines[..threads], jobs, |engine, job| {
            engine.forget();
            work(engine, job).and_then(|()| check_stop(stop))
        })
    }
}

pub fn check_stop(stop: &StopToken) -> Result<(), ArrayError> {
    if stop.is_stopped() { Err(ArrayError::Stopped) } else { Ok(()) }
}

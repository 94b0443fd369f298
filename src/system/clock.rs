//! The time, from the machine or from a test.

#[cfg(test)]
use std::sync::{Arc, Mutex};
use std::time::Duration;
#[cfg(not(target_family = "wasm"))]
pub use std::time::Instant;

#[cfg(all(target_family = "wasm", not(feature = "npm")))]
pub use web_time::Instant;

#[cfg(all(target_family = "wasm", feature = "npm"))]
pub use super::host::Instant;

#[derive(Clone, Debug, Default)]
pub enum Clock {
    #[default]
    Machine,
    /// A fake clock that advances by `step` each time that it is read. A search reads it at fixed node counts, so
    /// a test sees the same times on any machine, however busy.
    #[cfg(test)]
    Stepping { now: Arc<Mutex<Instant>>, step: Duration },
}

impl Clock {
    #[cfg(test)]
    pub fn stepping(step: Duration) -> Clock {
        Clock::Stepping { now: Arc::new(Mutex::new(Instant::now())), step }
    }

    pub fn start(&self) -> Stopwatch {
        Stopwatch { clock: self.clone(), started: self.now() }
    }

    fn now(&self) -> Instant {
        match self {
            Clock::Machine => Instant::now(),
            #[cfg(test)]
            Clock::Stepping { now, step } => {
                let mut now = now.lock().unwrap();
                *now += *step;
                *now
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Stopwatch {
    clock: Clock,
    started: Instant,
}

impl Stopwatch {
    pub fn elapsed(&self) -> Duration {
        self.clock.now() - self.started
    }
}

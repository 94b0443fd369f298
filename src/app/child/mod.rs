//! An engine as a child process that is not trusted to answer, to stop talking or to exit.

mod command;
#[cfg(unix)]
mod cpu_time;
mod interrupt;
#[cfg(windows)]
mod job_object;
mod pipes;
mod process;
#[cfg(unix)]
mod process_group;
mod split;

pub use command::CommandLine;
pub use interrupt::{on_interrupt, stop_on_interrupt};
pub use process::{Process, ProcessError, excerpt};

//! Process queries on Windows.

#![allow(unsafe_code)]

use std::time::Duration;

use windows_sys::Win32::Foundation::FILETIME;
use windows_sys::Win32::System::Threading::{GetCurrentProcess, GetProcessTimes};

/// The CPU time of this process, where the system tells it.
pub fn cpu_time() -> Option<Duration> {
    const TICK_NANOSECONDS: u64 = 100;
    let [mut created, mut exited, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the handle is always valid, and so are the pointers for the call.
    let succeeded = unsafe {
        GetProcessTimes(GetCurrentProcess(), &raw mut created, &raw mut exited, &raw mut kernel, &raw mut user)
    };
    let ticks = |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    (succeeded != 0).then(|| Duration::from_nanos((ticks(kernel) + ticks(user)) * TICK_NANOSECONDS))
}

/// Blocks until stdout's reader has gone, and returns true. Returns false if that cannot be detected.
///
/// Windows has no event for this, so the pipe's state is polled. An empty write would detect it too, but many readers
/// take an empty write for the end of the stream.
#[cfg(feature = "cli")]
pub fn wait_for_closed_stdout() -> bool {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Wdk::Storage::FileSystem::{
        FILE_PIPE_CLOSING_STATE, FILE_PIPE_LOCAL_INFORMATION, FilePipeLocalInformation, NtQueryInformationFile,
    };
    use windows_sys::Win32::Foundation::{STATUS_PIPE_DISCONNECTED, STATUS_SUCCESS};
    use windows_sys::Win32::System::IO::IO_STATUS_BLOCK;

    const INTERVAL: Duration = Duration::from_millis(100);
    let stdout = std::io::stdout().as_raw_handle();
    let (mut block, mut pipe) = (IO_STATUS_BLOCK::default(), FILE_PIPE_LOCAL_INFORMATION::default());
    let (class, bytes) = (FilePipeLocalInformation, size_of_val(&pipe) as u32);
    loop {
        // SAFETY: `pipe` is the structure that `class` calls for, and `bytes` is its size. The call is synchronous, so
        // it does not use the pointers after it returns. It fails cleanly if the handle is not a pipe.
        match unsafe { NtQueryInformationFile(stdout, &raw mut block, (&raw mut pipe).cast(), bytes, class) } {
            STATUS_SUCCESS if pipe.NamedPipeState != FILE_PIPE_CLOSING_STATE => std::thread::sleep(INTERVAL),
            status => return matches!(status, STATUS_SUCCESS | STATUS_PIPE_DISCONNECTED),
        }
    }
}

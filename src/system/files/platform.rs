//! The system calls that saving a file needs beyond the standard library, with fallbacks for systems that lack them.

#![cfg_attr(unix, allow(unsafe_code))]

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;

/// Creates an unnamed file in the folder (`O_TMPFILE`), to which [`link`] can later give a name. Linux only.
pub fn linkable_file(_folder: &Path) -> io::Result<File> {
    #[cfg(target_os = "linux")]
    return std::os::unix::fs::OpenOptionsExt::custom_flags(File::options().read(true).write(true), libc::O_TMPFILE)
        .open(_folder);
    #[cfg(not(target_os = "linux"))]
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(target_os = "linux")]
pub fn link(file: &File, name: &Path) -> io::Result<()> {
    use std::ffi::CString;
    use std::os::fd::AsRawFd;

    let from = CString::new(format!("/proc/self/fd/{}", file.as_raw_fd()))?;
    let to = CString::new(name.as_os_str().as_encoded_bytes())?;
    // SAFETY: both pointers are to strings that end in a NUL and outlive the call.
    let status =
        unsafe { libc::linkat(libc::AT_FDCWD, from.as_ptr(), libc::AT_FDCWD, to.as_ptr(), libc::AT_SYMLINK_FOLLOW) };
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

#[cfg(not(target_os = "linux"))]
pub fn link(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub use system::{copy_owner, hold_signals, open_stream};

#[cfg(unix)]
mod system {
    use std::os::fd::AsFd;
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};

    use super::*;

    pub fn copy_owner(old: &Metadata, file: &File) -> io::Result<()> {
        let new = file.metadata()?;
        if (new.uid(), new.gid()) == (old.uid(), old.gid()) {
            Ok(())
        } else {
            fchown(file, Some(old.uid()), Some(old.gid()))
        }
    }

    /// Opens a device or a pipe. Stdout and stderr are duplicated, not reopened, so that they keep their file offset.
    pub fn open_stream(path: &Path, descriptor: Option<u32>, may_wait: bool) -> io::Result<File> {
        match descriptor {
            Some(1) => io::stdout().as_fd().try_clone_to_owned().map(File::from),
            Some(2) => io::stderr().as_fd().try_clone_to_owned().map(File::from),
            _ => File::options().append(true).custom_flags(if may_wait { 0 } else { libc::O_NONBLOCK }).open(path),
        }
    }

    /// The thread's previous signal mask, which is restored on drop.
    pub struct HeldSignals(libc::sigset_t);

    /// Blocks signals on this thread until the result is dropped, so that Ctrl-C cannot leave a temporary file behind.
    pub fn hold_signals() -> HeldSignals {
        // SAFETY: a `sigset_t` is plain integers, and the pointers are valid for the calls.
        unsafe {
            let (mut all, mut old) = (std::mem::zeroed(), std::mem::zeroed());
            libc::sigfillset(&raw mut all);
            libc::pthread_sigmask(libc::SIG_BLOCK, &raw const all, &raw mut old);
            HeldSignals(old)
        }
    }

    impl Drop for HeldSignals {
        fn drop(&mut self) {
            // SAFETY: the pointer is to the valid mask that `hold_signals` saved.
            unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &raw const self.0, std::ptr::null_mut()) };
        }
    }
}

#[cfg(not(unix))]
mod system {
    use super::*;

    pub fn copy_owner(_: &Metadata, _: &File) -> io::Result<()> {
        Ok(())
    }

    pub fn open_stream(path: &Path, _descriptor: Option<u32>, _may_wait: bool) -> io::Result<File> {
        File::options().write(true).open(path)
    }

    pub struct HeldSignals;

    pub fn hold_signals() -> HeldSignals {
        HeldSignals
    }
}

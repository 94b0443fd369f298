//! Tells whether two names, or a name and a standard stream, lead to the same regular file.

use std::path::Path;

pub use platform::Identity;

impl Identity {
    /// That of a file to read, where `-` is stdin.
    pub fn of_input(path: &Path) -> Option<Identity> {
        if path == Path::new("-") { Identity::of_stdin() } else { Identity::of(path) }
    }
}

#[cfg(unix)]
mod platform {
    use std::fs::{File, Metadata};
    use std::io;
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;
    use std::path::Path;

    #[derive(PartialEq, Eq)]
    pub struct Identity(u64, u64);

    impl Identity {
        pub fn of(path: &Path) -> Option<Identity> {
            Identity::from(&path.metadata().ok()?)
        }

        pub fn of_stdin() -> Option<Identity> {
            Identity::of_stream(io::stdin())
        }

        pub fn of_stdout() -> Option<Identity> {
            Identity::of_stream(io::stdout())
        }

        fn of_stream(stream: impl AsFd) -> Option<Identity> {
            Identity::from(&File::from(stream.as_fd().try_clone_to_owned().ok()?).metadata().ok()?)
        }

        fn from(file: &Metadata) -> Option<Identity> {
            file.is_file().then(|| Identity(file.dev(), file.ino()))
        }
    }
}

#[cfg(not(unix))]
mod platform {
    use std::path::{Path, PathBuf};

    #[derive(PartialEq, Eq)]
    pub struct Identity(PathBuf);

    impl Identity {
        pub fn of(path: &Path) -> Option<Identity> {
            path.canonicalize().ok().filter(|path| path.is_file()).map(Identity)
        }

        pub fn of_stdin() -> Option<Identity> {
            None
        }

        pub fn of_stdout() -> Option<Identity> {
            None
        }
    }
}

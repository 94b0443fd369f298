//! A launcher: runs `flipsix` and has it act under this program's name, such as `flipsix-edax`. Nothing here may use
//! the flipsix library, or each launcher binary would contain another copy of the engine and its weights.

use std::io::{self, Write};
use std::process::{Command, ExitCode};
use std::{env, fs};

const NAME: &str = env!("CARGO_BIN_NAME");
/// The first argument to `flipsix`, which then acts under the name that follows. `app::cli::alias` reads it.
const RUN_AS: &str = "--run-as";

pub fn run() -> ExitCode {
    start().unwrap_or_else(|error| {
        writeln!(
            io::stderr(),
            "{NAME}: cannot start flipsix, which must be in the same folder or on the PATH: {error}"
        )
        .ok();
        ExitCode::FAILURE
    })
}

fn start() -> io::Result<ExitCode> {
    // A launcher gets `--run-as` only if it was copied over `flipsix`. Stop, or it would start itself for ever.
    if env::args_os().nth(1).is_some_and(|first| first == RUN_AS) {
        return Err(io::Error::other("the program of that name is a copy of this launcher"));
    }
    let engine = format!("flipsix{}", env::consts::EXE_SUFFIX);
    let beside = env::current_exe().and_then(fs::canonicalize).map(|launcher| launcher.with_file_name(&engine));
    let mut command = Command::new(beside.ok().filter(|path| path.is_file()).unwrap_or(engine.into()));
    exec_engine(command.args([RUN_AS, NAME]).args(env::args_os().skip(1)))
}

#[cfg(unix)]
fn exec_engine(command: &mut Command) -> io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(command))
}

/// Windows has no `exec`, so the engine runs as a child, in a job object that kills it when this process ends.
#[cfg(windows)]
fn exec_engine(command: &mut Command) -> io::Result<ExitCode> {
    use std::ptr::null;

    use windows_sys::Win32::System::JobObjects::{
        AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
        JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation, SetInformationJobObject,
    };
    use windows_sys::Win32::System::Threading::GetCurrentProcess;

    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    // SAFETY: the pointer and size are those of `limits`, and if creating the job fails, the later calls reject
    // its null handle. Without a job the engine still exits when its input closes.
    unsafe {
        let job = CreateJobObjectW(null(), null());
        let size = size_of_val(&limits) as u32;
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, (&raw const limits).cast(), size);
        AssignProcessToJobObject(job, GetCurrentProcess());
    }
    std::process::exit(command.status()?.code().unwrap_or(1))
}

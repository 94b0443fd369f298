//! On Windows, ends an engine together with whatever it started, and counts their CPU time.

#![allow(unsafe_code)]

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectBasicAccountingInformation, JobObjectExtendedLimitInformation, QueryInformationJobObject,
    SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, OpenThread, ResumeThread, THREAD_SUSPEND_RESUME,
};

/// The unit in which Windows reports a job object's CPU times.
const TICK_NANOSECONDS: u64 = 100;

/// A job object that kills its processes when its one handle closes, which the system does even if we are killed.
pub struct ProcessTree(OwnedHandle);

impl ProcessTree {
    /// Starts `command` in a job of its own, where Ctrl-C does not reach it.
    pub fn spawn(command: &mut Command) -> io::Result<(Child, ProcessTree)> {
        let tree = ProcessTree::new()?;
        // The child stays suspended until it is in the job, so that it can start no process outside the job.
        let mut child = command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP).spawn()?;
        // SAFETY: both handles are open.
        let assigned = check(unsafe { AssignProcessToJobObject(tree.0.as_raw_handle(), child.as_raw_handle()) });
        assigned.and_then(|()| resume(child.id())).inspect_err(|_| _ = child.kill())?;
        Ok((child, tree))
    }

    fn new() -> io::Result<ProcessTree> {
        // SAFETY: both arguments may be null, and the handle is new.
        let job = unsafe { own(CreateJobObjectW(null(), null())) }?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // A crash must end the engine, not open a dialog that looks like a hang.
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let (class, bytes) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: the pointer and the size are those of the structure that `class` selects.
        check(unsafe { SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), bytes) })?;
        Ok(ProcessTree(job))
    }

    /// The user and system time of the job's processes so far, including those that have ended.
    pub fn cpu_time(&mut self) -> Option<Duration> {
        let mut totals = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        let (job, class, bytes) = (self.0.as_raw_handle(), JobObjectBasicAccountingInformation, size_of_val(&totals));
        // SAFETY: the pointer and the size are those of the structure that `class` selects.
        // The last argument may be null.
        check(unsafe { QueryInformationJobObject(job, class, (&raw mut totals).cast(), bytes as u32, null_mut()) })
            .ok()?;
        let ticks = u64::try_from(totals.TotalUserTime + totals.TotalKernelTime).ok()?;
        Some(Duration::from_nanos(ticks * TICK_NANOSECONDS))
    }
}

/// Resumes a process that was created suspended. The standard library gives no handle to the process's main thread,
/// so it is looked up in a snapshot of all threads.
fn resume(process: u32) -> io::Result<()> {
    // SAFETY: the call takes no pointer, and the handle is new.
    let snapshot = unsafe { own(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0)) }?;
    let mut entry = THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..THREADENTRY32::default() };
    // SAFETY: the snapshot is open, and the entry holds its own size.
    check(unsafe { Thread32First(snapshot.as_raw_handle(), &raw mut entry) })?;
    let mut resumed = Err(io::Error::other("its thread was not found"));
    loop {
        if entry.th32OwnerProcessID == process {
            // SAFETY: the call takes no pointer, and the handle is new.
            let thread = unsafe { own(OpenThread(THREAD_SUSPEND_RESUME, 0, entry.th32ThreadID)) }?;
            // SAFETY: the handle is open.
            resumed = check((unsafe { ResumeThread(thread.as_raw_handle()) } != u32::MAX).into());
        }
        // SAFETY: the snapshot is open, and the entry holds its own size.
        if unsafe { Thread32Next(snapshot.as_raw_handle(), &raw mut entry) } == 0 {
            return resumed;
        }
    }
}

/// Turns a Win32 `BOOL` into a result.
fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// # Safety
/// `handle` must be what a call has just returned: a failure, or a handle that nothing else owns.
unsafe fn own(handle: HANDLE) -> io::Result<OwnedHandle> {
    check((!handle.is_null() && handle != INVALID_HANDLE_VALUE).into())?;
    // SAFETY: the handle is valid, and the caller guarantees that nothing else owns it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

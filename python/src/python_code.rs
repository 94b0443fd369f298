//! Calls Python's functions that may give up the GIL, safely on a daemon thread.
//!
//! When the interpreter exits, Python before 3.14 ends a daemon thread by unwinding its stack, which aborts the process
//! in Rust's frames. So such a thread is parked here instead, as 3.14 does by itself.

use std::{mem, ptr, thread};

use pyo3::ffi::{self, PyObject};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

struct ParkOnUnwind;

impl Drop for ParkOnUnwind {
    fn drop(&mut self) {
        loop {
            thread::park();
        }
    }
}

/// `function(*arguments, **keywords)`.
pub fn call<'py>(
    function: &Bound<'py, PyAny>,
    arguments: impl IntoPyObject<'py, Output = Bound<'py, PyTuple>, Error: Into<PyErr>>,
    keywords: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    type Declared = unsafe extern "C" fn(*mut PyObject, *mut PyObject, *mut PyObject) -> *mut PyObject;
    type Unwinding = unsafe extern "C-unwind" fn(*mut PyObject, *mut PyObject, *mut PyObject) -> *mut PyObject;
    let arguments = arguments.into_pyobject(function.py()).map_err(Into::into)?;
    let guard = ParkOnUnwind;
    // SAFETY: the two ABIs differ only in whether the callee may unwind, and this one does. The thread is attached, the
    // arguments are a tuple and a dictionary or null, and the result is a new reference or null.
    unsafe {
        let call = std::hint::black_box(mem::transmute::<Declared, Unwinding>(ffi::PyObject_Call));
        let result = call(function.as_ptr(), arguments.as_ptr(), keywords.map_or(ptr::null_mut(), Bound::as_ptr));
        mem::forget(guard);
        Bound::from_owned_ptr_or_err(function.py(), result)
    }
}

/// `module.name(*arguments)`.
pub fn call_in<'py>(
    py: Python<'py>,
    module: &str,
    name: &str,
    arguments: impl IntoPyObject<'py, Output = Bound<'py, PyTuple>, Error: Into<PyErr>>,
) -> PyResult<Bound<'py, PyAny>> {
    call(&py.import(module)?.getattr(name)?, arguments, None)
}

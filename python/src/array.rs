//! NumPy's arrays in and out.

use flipsix::GameKind;
use flipsix::arrays::Boards;
use numpy::{Element, PyArrayDyn, PyArrayMethods, PyReadonlyArrayDyn, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::arguments;
use crate::batch::Batch;
use crate::errors::{array_error, memory_error, value_error};

pub type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;

/// From this many values on, an allocation may well fail, and work on an array is worth releasing the GIL for.
pub const LARGE: usize = 1 << 20;

/// A new array of zeros, after `fill` has written to it.
#[inline]
pub fn filled<'py, T: Element>(
    py: Python<'py>,
    shape: &[usize],
    fill: impl FnOnce(&mut [T]) -> PyResult<()>,
) -> PyResult<Array<'py, T>> {
    let length = shape.iter().product();
    if length >= LARGE {
        // `zeros` would panic.
        Vec::<T>::new()
            .try_reserve_exact(length)
            .map_err(|_| memory_error(format_args!("no room for {length} values")))?;
    }
    let array = PyArrayDyn::<T>::zeros(py, shape, false);
    // SAFETY: nothing else refers to the new array. NumPy's checked borrow would double the cost of a small call.
    fill(unsafe { array.as_slice_mut() }?)?;
    Ok(array)
}

/// `values` as a C-contiguous array of `T`. It is copied only if it is not one, and then no value may change.
pub fn exact<'py, T: Element>(name: &str, values: &Bound<'py, PyAny>) -> PyResult<PyReadonlyArrayDyn<'py, T>> {
    if let Ok(array) = values.cast::<PyArrayDyn<T>>()
        && array.is_c_contiguous()
        && array.is_aligned()
    {
        return Ok(array.try_readonly()?);
    }
    let (numpy, dtype) = (values.py().import("numpy")?, numpy::dtype::<T>(values.py()));
    let given = numpy.call_method1("asarray", (values,))?;
    let given_type = given.getattr("dtype")?;
    if !"biuf".contains(given_type.getattr("kind")?.extract::<char>()?) {
        return Err(PyTypeError::new_err(format!("{name} must be an array of numbers, not of {given_type}")));
    }
    // Casting a NaN would print a warning before the error.
    let converted = numpy.call_method1("asarray", (numpy.call_method1("nan_to_num", (&given,))?, &dtype, "C"))?;
    let changed = given.get_item(numpy.call_method1("not_equal", (&converted, &given))?)?;
    if changed.len()? > 0 {
        return Err(value_error(format_args!("{name} has the value {}, which is no {dtype}", changed.get_item(0)?)));
    }
    Ok(converted.cast_into::<PyArrayDyn<T>>()?.try_readonly()?)
}

/// As [`exact`], for an array with a value for each of `count` games.
pub fn per_game<'py, T: Element>(
    name: &str,
    values: &Bound<'py, PyAny>,
    count: usize,
) -> PyResult<PyReadonlyArrayDyn<'py, T>> {
    let array = exact(name, values)?;
    if array.shape() == [count] {
        return Ok(array);
    }
    Err(value_error(format_args!("{name} must have the shape ({count},), not {}", array.getattr("shape")?)))
}

/// An argument that holds boards: a `Batch`, or an array whose last two axes are rows and columns.
pub struct Cells<'py> {
    array: PyReadonlyArrayDyn<'py, i8>,
    kind: GameKind,
}

impl<'py> Cells<'py> {
    /// `name` is the game of an array. A batch knows its own.
    pub fn read(cells: &Bound<'py, PyAny>, name: &str) -> PyResult<Cells<'py>> {
        let kind = arguments::kind(name)?;
        if let Ok(batch) = cells.cast::<Batch>() {
            let batch = batch.try_borrow()?;
            return Ok(Cells { array: batch.cells(cells.py())?.try_readonly()?, kind: batch.0.start().kind() });
        }
        let array = exact("cells", cells)?;
        if matches!(array.shape(), [.., rows, columns] if rows == columns) {
            return Ok(Cells { array, kind });
        }
        Err(value_error(format_args!("cells must have the shape (..., size, size), not {}", array.getattr("shape")?)))
    }

    pub fn boards(&self) -> PyResult<Boards<'_>> {
        Boards::new(self.kind, self.array.shape()[self.array.ndim() - 1], self.array.as_slice()?).map_err(array_error)
    }

    /// The axes before the rows and columns.
    pub fn leading_axes(&self) -> &[usize] {
        &self.array.shape()[..self.array.ndim() - 2]
    }
}

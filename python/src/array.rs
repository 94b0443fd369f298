//! NumPy's arrays in and out.

use flipsix::GameKind;
use flipsix::arrays::Boards;
use numpy::{Element, PyArrayDyn, PyArrayMethods, PyReadonlyArrayDyn, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::batch::Batch;
use crate::errors::{array_error, memory_error, value_error};
use crate::game::Game;
use crate::position::Position;
use crate::queries::Board;
use crate::{arguments, python_code};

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

/// As [`filled`], but writes to the caller's `out` if there is one.
#[inline]
pub fn filled_into<'py, T: Element>(
    py: Python<'py>,
    out: Option<&Bound<'py, PyAny>>,
    shape: &[usize],
    fill: impl FnOnce(&mut [T]) -> PyResult<()>,
) -> PyResult<Array<'py, T>> {
    let Some(out) = out else { return filled(py, shape, fill) };
    let array = out.cast::<PyArrayDyn<T>>().ok().filter(|array| array.shape() == shape && array.is_c_contiguous());
    let Some((array, mut values)) = array.and_then(|array| Some((array, array.try_readwrite().ok()?))) else {
        let (dtype, shape) = (numpy::dtype::<T>(py), PyTuple::new(py, shape)?);
        return Err(value_error(format_args!("out must be a writable, C-contiguous {dtype} array of shape {shape}")));
    };
    fill(values.as_slice_mut()?).map(|()| array.clone())
}

/// `values` as a C-contiguous array of `T`. It is copied only if it is not one, and then no value may change.
pub fn exact<'py, T: Element>(name: &str, values: &Bound<'py, PyAny>) -> PyResult<PyReadonlyArrayDyn<'py, T>> {
    if let Ok(array) = values.cast::<PyArrayDyn<T>>()
        && array.is_c_contiguous()
        && array.is_aligned()
    {
        return Ok(array.try_readonly()?);
    }
    let arguments = (name, values, numpy::dtype::<T>(values.py()));
    let converted = python_code::call_in(values.py(), "flipsix._arrays", "converted", arguments)?;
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

/// An argument that holds boards.
pub enum Cells<'py> {
    /// Its last two axes are rows and columns.
    Array(PyReadonlyArrayDyn<'py, i8>, GameKind),
    Batch(PyRef<'py, Batch>),
    Single(Box<flipsix::Position>),
}

impl<'py> Cells<'py> {
    /// `name` is the game of an array. A `Batch`, `Game` or `Position` knows its own.
    pub fn read(cells: &Bound<'py, PyAny>, name: &str) -> PyResult<Cells<'py>> {
        let kind = arguments::kind(name)?;
        if let Ok(batch) = cells.cast::<Batch>() {
            return Ok(Cells::Batch(batch.try_borrow()?));
        } else if cells.is_instance_of::<Game>() || cells.is_instance_of::<Position>() {
            return Ok(Cells::Single(cells.extract::<Board>()?.0.into()));
        }
        let array = exact("cells", cells)?;
        if matches!(array.shape(), [.., rows, columns] if rows == columns) {
            return Ok(Cells::Array(array, kind));
        }
        Err(value_error(format_args!("cells must have the shape (..., size, size), not {}", array.getattr("shape")?)))
    }

    pub fn boards(&self) -> PyResult<Boards<'_>> {
        match self {
            Cells::Array(array, kind) => {
                Boards::new(*kind, array.shape()[array.ndim() - 1], array.as_slice()?).map_err(array_error)
            }
            Cells::Batch(batch) => Ok(Boards::from(&batch.0)),
            Cells::Single(position) => Ok(Boards::from(&**position)),
        }
    }

    /// The axes before the rows and columns.
    pub fn leading_axes(&self) -> Vec<usize> {
        match self {
            Cells::Array(array, _) => array.shape()[..array.ndim() - 2].to_vec(),
            Cells::Batch(batch) => vec![batch.0.positions().len()],
            Cells::Single(_) => Vec::new(),
        }
    }
}

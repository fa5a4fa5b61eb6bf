//! NumPy arrays with a row for each of many things.

use numpy::{AllowTypeChange, Element, PyArray1, PyArray2, PyArrayLikeDyn, PyArrayMethods};
use pyo3::prelude::*;

use crate::convert::{Result, refuse};

pub type Table<'py> = PyArrayLikeDyn<'py, f32, AllowTypeChange>;

/// The rows of an array that must have so many columns of finite numbers.
pub fn rows<const N: usize>(table: &Table, what: &str) -> Result<Vec<[f32; N]>> {
    let table = table.as_array();
    if table.shape() == [0] {
        // This is what NumPy makes of an empty list.
        return Ok(Vec::new());
    } else if table.ndim() != 2 || table.shape()[1] != N {
        return refuse(format!("{what} must have the shape (n, {N}), not {:?}", table.shape()));
    }
    let rows: Vec<[f32; N]> = table.rows().into_iter().map(|row| std::array::from_fn(|column| row[column])).collect();
    match rows.iter().position(|row| !row.iter().all(|number| number.is_finite())) {
        Some(index) => refuse(format!("row {index} of {what} is not finite: {:?}", rows[index])),
        None => Ok(rows),
    }
}

/// An array of (n, 2).
pub fn pairs<T: Element>(py: Python<'_>, pairs: impl Iterator<Item = [T; 2]>) -> PyResult<Bound<'_, PyArray2<T>>> {
    let pairs: Vec<[T; 2]> = pairs.collect();
    let shape = [pairs.len(), 2];
    PyArray1::from_vec(py, pairs.into_flattened()).reshape(shape)
}

//! Games as NumPy sees them.

use bytemuck::NoUninit;
use numpy::ndarray::ArrayD;
use numpy::{Element, IntoPyArray, PyArrayDyn, PyArrayMethods};
use parlour::Encode;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// A game whose observations NumPy can hold.
pub(crate) trait Observable: Encode<Number: Element + NoUninit> {
    /// The count of numbers in one observation.
    fn size(&self) -> usize {
        self.shape().iter().product()
    }
}

impl<G: Encode<Number: Element + NoUninit>> Observable for G {}

/// Hands `numbers` over, without a copy, as an array with so many `rows` of this `shape`.
pub(crate) fn stacked<'py, T: Element>(
    py: Python<'py>,
    numbers: Vec<T>,
    rows: usize,
    shape: &[usize],
) -> PyResult<Bound<'py, PyArrayDyn<T>>> {
    let array = ArrayD::from_shape_vec([&[rows], shape].concat(), numbers);
    Ok(array.map_err(|it| PyValueError::new_err(it.to_string()))?.into_pyarray(py))
}

/// A new array of this `shape` with a copy of `numbers`. For small arrays it beats [`stacked`].
pub(crate) fn copied<'py, T: Element + Copy>(
    py: Python<'py>,
    numbers: &[T],
    shape: &[usize],
) -> Bound<'py, PyArrayDyn<T>> {
    let array = PyArrayDyn::zeros(py, shape, false);
    // SAFETY: nothing else has seen the new array. A checked borrow would double the cost.
    #[allow(unsafe_code)]
    let cells = unsafe { array.as_slice_mut() };
    cells.expect("a new array is contiguous").copy_from_slice(numbers);
    array
}

//! The library's errors as Python's exceptions.

use parlour::Error;
use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

/// Maps an error to `KeyboardInterrupt`, `ValueError` (a usage error) or `RuntimeError`.
pub(crate) fn exception(error: Error) -> PyErr {
    if error.is_interrupted() {
        return PyKeyboardInterrupt::new_err(());
    }
    let reworded = Python::attach(|py| -> PyResult<String> {
        let wording = py.import("parlour._wording")?;
        wording.call_method1("in_python_terms", (error.to_string(),))?.extract()
    });
    match reworded {
        Ok(message) if error.is_usage() => PyValueError::new_err(message),
        Ok(message) => PyRuntimeError::new_err(message),
        Err(failure) => failure,
    }
}

/// Makes `error` a usage error, so that a missing file, say, raises `ValueError`.
pub(crate) fn blame_arguments(error: Error) -> Error {
    if error.is_interrupted() { error } else { Error::usage(error) }
}

//! The little linear algebra that ratings need, in a fixed order so that every CPU agrees.

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// A symmetric, positive definite matrix, as its Cholesky factor.
pub(super) struct Factored(Vec<Vec<f64>>);

impl Factored {
    pub(super) fn new(matrix: &[Vec<f64>]) -> Factored {
        let mut lower: Vec<Vec<f64>> = Vec::with_capacity(matrix.len());
        for (index, entries) in matrix.iter().enumerate() {
            let mut row = forward(&lower, entries);
            row.push((entries[index] - dot(&row, &row)).max(f64::EPSILON).sqrt());
            lower.push(row);
        }
        Factored(lower)
    }

    /// The vector that the matrix maps to `image`.
    pub(super) fn solve(&self, image: &[f64]) -> Vec<f64> {
        let mut solution = forward(&self.0, image);
        for (index, row) in self.0.iter().enumerate().rev() {
            let value = solution[index] / row[index];
            solution[index] = value;
            solution[..index].iter_mut().zip(row).for_each(|(rest, entry)| *rest -= entry * value);
        }
        solution
    }
}

/// Solves a lower triangular system.
fn forward(lower: &[Vec<f64>], image: &[f64]) -> Vec<f64> {
    let mut solution = Vec::with_capacity(image.len());
    for (index, row) in lower.iter().enumerate() {
        solution.push((image[index] - dot(row, &solution)) / row[index]);
    }
    solution
}

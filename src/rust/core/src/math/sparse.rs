//! Symmetric matrices that may be too large to hold in full.

use nalgebra::{DMatrix, DMatrixViewMut, DVector};

use crate::{Control, Result};

/// Up to this size a system is solved through its Cholesky factor, and beyond by conjugate gradients.
const MOST_FACTORED: usize = 100;
const PANEL: usize = 96;

pub struct Symmetric {
    pub diagonal: DVector<f64>,
    /// Entries off the diagonal, each standing also for its mirror image. Those in one place add up.
    runs: Vec<Vec<(u32, u32, f64)>>,
    /// Sparse vectors whose outer products are subtracted.
    less: Vec<Vec<(usize, f64)>>,
}

impl Symmetric {
    pub fn zeros(size: usize) -> Self {
        Self { diagonal: DVector::zeros(size), runs: vec![Vec::new()], less: Vec::new() }
    }

    /// Adds to one entry, and to its mirror image if it has one.
    #[inline]
    pub fn add(&mut self, row: usize, column: usize, value: f64) {
        if row == column {
            self.diagonal[row] += value;
            return;
        }
        let (size, run) = (self.diagonal.len(), &mut self.runs[0]);
        run.push((row.max(column) as u32, row.min(column) as u32, value));
        if run.len() > (size * size).max(1024) {
            let mut sums = DMatrix::<f64>::zeros(size, size);
            run.drain(..).for_each(|(row, column, value)| sums[(row as usize, column as usize)] += value);
            let filled = sums.iter().enumerate().filter(|(_, value)| **value != 0.0);
            run.extend(filled.map(|(at, &value)| ((at % size) as u32, (at / size) as u32, value)));
        }
    }

    pub fn absorb(&mut self, other: Self) {
        self.diagonal += other.diagonal;
        self.runs.extend(other.runs);
        self.less.extend(other.less);
    }

    pub fn subtract_square(&mut self, vector: Vec<(usize, f64)>) {
        self.less.push(vector);
    }

    /// What scales the rows and columns to a diagonal of about 1.
    pub fn units(&self) -> DVector<f64> {
        self.diagonal.map(|entry| if entry.abs() > 1e-200 { entry.abs().sqrt().recip() } else { 1.0 })
    }

    /// In those units, with `damping` added to the diagonal.
    pub fn dense(&self, damping: f64) -> DMatrix<f64> {
        let (units, mut full) = (self.units(), DMatrix::from_diagonal(&self.diagonal));
        for &(row, column, value) in self.runs.iter().flatten() {
            full[(row as usize, column as usize)] += value;
            full[(column as usize, row as usize)] += value;
        }
        for vector in &self.less {
            for &(column, other) in vector {
                vector.iter().for_each(|&(row, one)| full[(row, column)] -= one * other);
            }
        }
        for (index, mut column) in full.column_iter_mut().enumerate() {
            column.zip_apply(&units, |entry, unit| *entry *= unit * units[index]);
            column[index] += damping;
        }
        full
    }

    fn times(&self, x: &DVector<f64>) -> DVector<f64> {
        let mut product = self.diagonal.component_mul(x);
        let (x, out) = (x.as_slice(), product.as_mut_slice());
        for run in &self.runs {
            for &(row, column, value) in run {
                out[row as usize] += value * x[column as usize];
                out[column as usize] += value * x[row as usize];
            }
        }
        for vector in &self.less {
            let along: f64 = vector.iter().map(|&(at, value)| value * x[at]).sum();
            vector.iter().for_each(|&(at, value)| out[at] -= along * value);
        }
        product
    }

    /// Solves with `damping` as in `dense`, to a relative `tolerance`. `None` if the matrix is not positive.
    pub fn solve(
        &self,
        right: &DVector<f64>,
        damping: f64,
        tolerance: f64,
        control: &Control,
    ) -> Result<Option<DVector<f64>>> {
        let units = self.units();
        let mut residual = right.component_mul(&units);
        if units.len() <= MOST_FACTORED {
            return Ok(self
                .dense(damping)
                .cholesky()
                .map(|root| root.solve(&residual).component_mul(&units)));
        }
        let (mut x, mut direction) = (DVector::zeros(units.len()), residual.clone());
        let mut square = residual.norm_squared();
        let goal = square * tolerance * tolerance;
        for _ in 0..10 * units.len() {
            control.check()?;
            if square <= goal {
                break;
            }
            let image =
                self.times(&direction.component_mul(&units)).component_mul(&units) + damping * &direction;
            let length = square / direction.dot(&image);
            if !(length > 0.0 && length.is_finite()) {
                return Ok(None);
            }
            x.axpy(length, &direction, 1.0);
            residual.axpy(-length, &image, 1.0);
            let before = std::mem::replace(&mut square, residual.norm_squared());
            direction.axpy(1.0, &residual, square / before);
        }
        Ok(Some(x.component_mul(&units)))
    }
}

/// The inverse, if every pivot is above `least`. Sweeping a panel at a time needs no second matrix,
/// puts the work into matrix products, and can be shared and interrupted.
pub fn invert(mut matrix: DMatrix<f64>, least: f64, control: &Control) -> Result<Option<DMatrix<f64>>> {
    let size = matrix.nrows();
    for first in (0..size).step_by(PANEL) {
        let width = PANEL.min(size - first);
        let root =
            matrix.view((first, first), (width, width)).into_owned().cholesky().map(|root| root.unpack());
        let Some(root) = root.filter(|root| root.diagonal().min().powi(2) > least) else {
            return Ok(None);
        };
        let whitener = root.solve_lower_triangular_unchecked(&DMatrix::identity(width, width));
        let whitened = matrix.columns(first, width) * whitener.transpose();
        let transposed = whitened.transpose();
        control.map(matrix.as_mut_slice().chunks_mut(PANEL * size).enumerate(), |(panel, values)| {
            let columns = values.len() / size;
            let right = transposed.columns(panel * PANEL, columns);
            DMatrixViewMut::from_slice(values, size, columns).gemm(-1.0, &whitened, &right, 1.0);
            Ok(())
        })?;
        let swept = whitened * &whitener;
        matrix.columns_mut(first, width).copy_from(&swept);
        matrix.rows_mut(first, width).tr_copy_from(&swept);
        matrix.view_mut((first, first), (width, width)).copy_from(&-(whitener.transpose() * &whitener));
    }
    matrix.neg_mut();
    Ok(Some(matrix))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::math::random::stream;

    /// A random graph's Laplacian, plus a ridge around the mean, with one node tied down.
    fn example(size: usize) -> (Symmetric, DMatrix<f64>) {
        let (mut rng, mut sparse) = (stream(size as u64, 0), Symmetric::zeros(size));
        let mut full = DMatrix::identity(size, size).add_scalar(-1.0 / size as f64);
        sparse.diagonal.fill(1.0);
        sparse.subtract_square((0..size).map(|at| (at, (size as f64).sqrt().recip())).collect());
        sparse.add(0, 0, 2.0);
        full[(0, 0)] += 2.0;
        for _ in 0..3000 {
            let (i, weight) = (rng.random_range(0..size), rng.random::<f64>());
            let j = (i + rng.random_range(1..size)) % size;
            for (row, column, value) in [(i, i, weight), (j, j, weight), (i, j, -weight)] {
                sparse.add(row, column, value);
                full[(row, column)] += value;
            }
            full[(j, i)] -= weight;
        }
        (sparse, full)
    }

    #[test]
    fn solutions_and_inverses_undo_the_matrix() {
        let control = Control::default();
        for size in [2, 20, 97, 250] {
            let (sparse, full) = example(size);
            let right = DVector::from_fn(size, |at, _| (at as f64).cos());
            let solution = sparse.solve(&right, 0.0, 1e-12, &control).unwrap().unwrap();
            assert!((&full * solution - right).amax() < 1e-9, "size {size}");
            let units = DMatrix::from_diagonal(&sparse.units());
            let inverse = &units * invert(sparse.dense(0.0), 0.0, &control).unwrap().unwrap() * &units;
            assert!((full * inverse - DMatrix::identity(size, size)).amax() < 1e-9, "size {size}");
        }
    }

    #[test]
    fn a_singular_matrix_has_no_inverse() {
        assert!(invert(DMatrix::from_element(3, 3, 1.0), 1e-12, &Control::default()).unwrap().is_none());
    }
}

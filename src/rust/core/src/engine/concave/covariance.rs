//! The inverse of the Hessian, in full or a column at a time.

use nalgebra::{DMatrix, DVector};

use super::newton::DAMPING;
use crate::math::sparse::{Symmetric, invert};
use crate::{Control, Result};

/// A pivot of a unit-diagonal Hessian that is zero but for the error of its differences.
const SINGULAR: f64 = 1e-8;
/// A coefficient's share of a flat direction at which it counts as part of it.
const LOADING: f64 = 1e-3;

pub struct Inverse {
    /// The columns that were asked for.
    pub columns: DMatrix<f64>,
    /// For each of those, whether its coefficient is part of a flat direction.
    pub is_flat: Vec<bool>,
    /// How many flat directions there are. From only some columns, one for each that is flat.
    pub flat_directions: usize,
}

pub fn whole(hessian: &Symmetric, control: &Control) -> Result<Inverse> {
    let units = hessian.units();
    let size = units.len();
    let (mut is_flat, mut flat_directions) = (vec![false; size], 0);
    let mut columns = match invert(hessian.dense(0.0), SINGULAR, control)? {
        Some(inverse) => inverse,
        None => {
            // Damping times the damped inverse projects on the flat directions.
            let damped = invert(hessian.dense(SINGULAR), 0.0, control)?;
            let damped = damped.unwrap_or_else(|| DMatrix::identity(size, size) / SINGULAR);
            is_flat = damped.column_iter().map(|column| SINGULAR * column.norm() > LOADING).collect();
            flat_directions = (SINGULAR * damped.trace()).round() as usize;
            damped
        }
    };
    for (mut column, unit) in columns.column_iter_mut().zip(&units) {
        column.zip_apply(&units, |entry, other| *entry *= unit * other);
    }
    Ok(Inverse { columns, is_flat, flat_directions })
}

pub fn some(hessian: &Symmetric, wanted: &[usize], control: &Control) -> Result<Inverse> {
    let units = hessian.units();
    let solved = control.map(wanted, |&at| {
        let right = DVector::from_fn(units.len(), |row, _| f64::from(row == at));
        let column = hessian.solve(&right, DAMPING, 1e-9, control)?;
        Ok(column.unwrap_or_else(|| right.add_scalar(f64::INFINITY)))
    })?;
    let loading =
        |column: &DVector<f64>, at: usize| DAMPING * column.component_div(&units).norm() / units[at];
    let is_flat: Vec<bool> =
        solved.iter().zip(wanted).map(|(column, &at)| loading(column, at) > LOADING).collect();
    Ok(Inverse {
        columns: DMatrix::from_fn(units.len(), wanted.len(), |row, column| solved[column][row]),
        flat_directions: is_flat.iter().filter(|&&is_flat| is_flat).count(),
        is_flat,
    })
}

//! What the data say about the estimates: their covariance, and which are not identified.

use nalgebra::{DMatrix, DVector};

use super::Study;
use super::loss::Criterion;
use super::optimise::{Minimum, Optimiser};
use super::starts::Starts;
use crate::params::Region;
use crate::{Control, Result};

/// An eigenvalue of a unit-diagonal information matrix that is zero but for rounding.
const SINGULAR: f64 = 1e-11;
/// Information, per yardstick squared, below which a coefficient has no effect worth the name.
const NO_EFFECT: f64 = 1e-4;
/// A coefficient's share of a flat direction at which it counts as part of it.
const LOADING: f64 = 1e-3;
/// The gain in log-likelihood that a Newton step may still promise at a minimum.
const REMAINING_GAIN: f64 = 1e-3;

pub struct Precision {
    /// The inverse observed information, given the bounds and orders that hold as equalities. NaN
    /// for coefficients that are fixed, on a bound or not identified.
    pub covariance: DMatrix<f64>,
    /// On a bound, or part of an order that holds as an equality.
    pub on_bound: Vec<bool>,
    pub unidentified: Vec<bool>,
    /// How many coefficients too many there are for data of this design.
    pub redundant: usize,
    pub is_minimum: bool,
}

impl Precision {
    pub(super) fn unknown(count: usize, is_minimum: bool) -> Self {
        let (covariance, flags) = (DMatrix::from_element(count, count, f64::NAN), vec![false; count]);
        Self { covariance, on_bound: flags.clone(), unidentified: flags, redundant: 0, is_minimum }
    }

    pub(super) fn set_unidentified(&mut self, coefficient: usize) {
        self.unidentified[coefficient] = true;
        self.covariance.row_mut(coefficient).fill(f64::NAN);
        self.covariance.column_mut(coefficient).fill(f64::NAN);
    }
}

pub fn precision(optimiser: Optimiser, point: &Minimum, criterion: Criterion) -> Result<Precision> {
    let (region, at) = (optimiser.region, &point.coefficients[..]);
    let (free, mut out) = (region.free(), Precision::unknown(at.len(), point.loss.is_finite()));
    if free.is_empty() || !out.is_minimum {
        return Ok(out);
    }
    let mut orders = region.active_constraints(at);
    // A probability held at 0 by free coefficients alone is a wall; others follow from the bounds.
    let is_wall = |(p, slopes): &(f64, Vec<f64>)| {
        *p < 1e-9 && free.iter().any(|&j| slopes[j].abs() > 1e-3 && !region.is_on_bound(at, j))
    };
    orders.extend(optimiser.objective.walls(at)?.into_iter().filter(is_wall).map(|wall| wall.1));
    for &j in &free {
        out.on_bound[j] = region.is_on_bound(at, j) || orders.iter().any(|slopes| slopes[j] != 0.0);
    }
    orders.extend(sum_of_shares(region));

    // On a bound the information can be singular though the model is identified, so look inside.
    let inside = step_inside(optimiser, at, &free);
    if inside != at && optimiser.objective.loss(&inside)?.0.is_finite() {
        Frame::new(optimiser, &inside, &free)?.flag_flat(region, &mut out.unidentified);
    }

    let frame = Frame::new(optimiser, at, &free)?;
    let movable = frame.without(frame.axes(|j| !region.is_on_bound(at, j)), &orders);
    let expected = frame.split(&frame.information, &movable);
    let (gradient, hessian) = frame.derivatives(optimiser, at, &expected.curved)?;
    // Least squares takes the Gauss-Newton matrix for its covariance, as is usual.
    let curvature = if criterion == Criterion::LeastSquares { &frame.information } else { &hessian };
    let observed = frame.split(curvature, &expected.curved);
    frame.flag(&expected.flat, &mut out.unidentified);
    frame.flag(&observed.flat, &mut out.unidentified);

    let inverse = &observed.curved
        * DMatrix::from_diagonal(&observed.curvatures.map(f64::recip))
        * observed.curved.transpose();
    let newton = &inverse * &gradient;
    // On a kink the gradient promises a gain that no step delivers.
    let is_futile = |share: f64| {
        let mut moved = at.to_vec();
        free.iter().enumerate().for_each(|(i, &j)| moved[j] -= share * newton[i] * frame.unit[i]);
        region.clamp(&mut moved);
        optimiser.objective.loss(&moved).is_ok_and(|loss| loss.0 > point.loss - REMAINING_GAIN)
    };
    out.is_minimum = 0.5 * gradient.dot(&newton) < REMAINING_GAIN
        || (optimiser.objective.has_kinks() && [1.0, 0.3, 0.1].into_iter().all(is_futile));
    let estimable: Vec<usize> =
        (0..free.len()).filter(|&i| !region.is_on_bound(at, free[i]) && !out.unidentified[free[i]]).collect();
    for &row in &estimable {
        for &column in &estimable {
            out.covariance[(free[row], free[column])] =
                inverse[(row, column)] * frame.unit[row] * frame.unit[column];
        }
    }
    Ok(out)
}

/// Which coefficients of the first group cannot be estimated from data of this design, whatever
/// the responses: those in a flat direction at each of three random points that are possible.
pub fn unidentified(study: &Study, control: &Control) -> Result<Vec<bool>> {
    let (region, objective) = (study.region(0), study.objective(0, Criterion::Likelihood, control)?);
    let starts = Starts::new(study, 0, &region);
    let optimiser = Optimiser {
        objective: &*objective,
        region: &region,
        yardsticks: &starts.yardsticks(),
        iterations: 0,
    };
    Ok(flatness(optimiser, &starts)?.0)
}

/// Those coefficients, and the fewest flat directions at any of the points.
pub(super) fn flatness(optimiser: Optimiser, starts: &Starts) -> Result<(Vec<bool>, usize)> {
    let (region, free) = (optimiser.region, optimiser.region.free());
    let (mut always, mut fewest): (Option<Vec<bool>>, _) = (None, None);
    let is_possible =
        |point: &&Vec<f64>| optimiser.objective.loss(point).is_ok_and(|loss| loss.0.is_finite());
    for point in starts.spread(12, 0)[1..].iter().filter(is_possible).take(3) {
        let mut flags = vec![false; point.len()];
        let directions = Frame::new(optimiser, point, &free)?.flag_flat(region, &mut flags);
        fewest = Some(directions.min(fewest.unwrap_or(directions)));
        flags.iter_mut().zip(always.iter().flatten()).for_each(|(flag, before)| *flag &= before);
        if !always.insert(flags).contains(&true) {
            break;
        }
    }
    Ok((always.unwrap_or_else(|| vec![false; region.lower.len()]), fewest.unwrap_or(0)))
}

/// The derivatives of the sum that shares must keep, if there are any.
fn sum_of_shares(region: &Region) -> Option<Vec<f64>> {
    let mut slopes = vec![0.0; region.lower.len()];
    region.free_shares().for_each(|j| slopes[j] = 1.0);
    slopes.contains(&1.0).then_some(slopes)
}

/// Moves each coefficient that is on a bound as far inside, up to a limit, as the orders allow.
fn step_inside(optimiser: Optimiser, at: &[f64], free: &[usize]) -> Vec<f64> {
    let (mut inside, region) = (at.to_vec(), optimiser.region);
    for &j in free.iter().filter(|&&j| region.is_on_bound(at, j)) {
        let step = optimiser.yardsticks[j].at(at[j]).min(region.upper[j] - region.lower[j]);
        for share in [0.3, 0.1, 0.03, 0.01, 0.001] {
            inside[j] = at[j] + share * if at[j] <= region.lower[j] { step } else { -step };
            if region.check_orders(&inside).is_ok() {
                break;
            }
        }
    }
    inside
}

/// The free coefficients, in units that give the information matrix a unit diagonal.
struct Frame<'a> {
    free: &'a [usize],
    unit: DVector<f64>,
    information: DMatrix<f64>,
}

/// Orthonormal directions, as columns.
struct Split {
    flat: DMatrix<f64>,
    curved: DMatrix<f64>,
    curvatures: DVector<f64>,
}

impl<'a> Frame<'a> {
    fn new(optimiser: Optimiser, at: &[f64], free: &'a [usize]) -> Result<Self> {
        let raw = optimiser.objective.information(at, free)?;
        let yardstick = |i: usize| optimiser.yardsticks[free[i]].at(at[free[i]]);
        let matters = |i: usize| raw[(i, i)].is_finite() && raw[(i, i)] * yardstick(i).powi(2) > NO_EFFECT;
        let unit =
            DVector::from_fn(
                free.len(),
                |i, _| if matters(i) { raw[(i, i)].sqrt().recip() } else { yardstick(i) },
            );
        let scaled = |i, k| if matters(i) && matters(k) { raw[(i, k)] * unit[i] * unit[k] } else { 0.0 };
        let information = DMatrix::from_fn(free.len(), free.len(), scaled);
        Ok(Self { free, unit, information })
    }

    fn axes(&self, keep: impl Fn(usize) -> bool) -> DMatrix<f64> {
        let kept: Vec<usize> = (0..self.free.len()).filter(|&i| keep(self.free[i])).collect();
        DMatrix::identity(self.free.len(), self.free.len()).select_columns(&kept)
    }

    /// The directions within `basis` that leave every constraint as it is.
    fn without(&self, basis: DMatrix<f64>, constraints: &[Vec<f64>]) -> DMatrix<f64> {
        if constraints.is_empty() {
            return basis;
        }
        let mut normals = DMatrix::from_fn(self.free.len(), constraints.len(), |i, c| {
            constraints[c][self.free[i]] * self.unit[i]
        });
        normals.column_iter_mut().for_each(|mut normal| normal /= normal.norm().max(f64::MIN_POSITIVE));
        self.split(&(&normals * normals.transpose()), &basis).flat
    }

    /// Divides the span of `basis` by whether `matrix` curves upwards there.
    fn split(&self, matrix: &DMatrix<f64>, basis: &DMatrix<f64>) -> Split {
        let projected = basis.transpose() * matrix * basis;
        let solvable = !projected.is_empty() && projected.iter().all(|x| x.is_finite());
        let Some(eigen) = solvable.then(|| projected.symmetric_eigen()) else {
            return Split {
                flat: basis.clone(),
                curved: basis.columns(0, 0).into(),
                curvatures: DVector::zeros(0),
            };
        };
        let (curved, flat): (Vec<usize>, Vec<usize>) =
            (0..basis.ncols()).partition(|&i| eigen.eigenvalues[i] > SINGULAR);
        Split {
            flat: basis * eigen.eigenvectors.select_columns(&flat),
            curved: basis * eigen.eigenvectors.select_columns(&curved),
            curvatures: eigen.eigenvalues.select_rows(&curved),
        }
    }

    /// Returns the number of flat directions.
    fn flag_flat(&self, region: &Region, flags: &mut [bool]) -> usize {
        let movable = self.without(self.axes(|_| true), sum_of_shares(region).as_slice());
        let flat = self.split(&self.information, &movable).flat;
        self.flag(&flat, flags);
        flat.ncols()
    }

    fn flag(&self, directions: &DMatrix<f64>, flags: &mut [bool]) {
        for (row, &j) in directions.row_iter().zip(self.free) {
            flags[j] |= row.norm() > LOADING;
        }
    }

    /// The loss's gradient, and its Hessian within the span of `basis` from differences of that.
    fn derivatives(
        &self,
        optimiser: Optimiser,
        at: &[f64],
        basis: &DMatrix<f64>,
    ) -> Result<(DVector<f64>, DMatrix<f64>)> {
        let region = optimiser.region;
        let gradient = |point: &[f64]| -> Result<DVector<f64>> {
            let slopes = optimiser.objective.loss(point)?.1;
            Ok(DVector::from_fn(self.free.len(), |i, _| slopes[self.free[i]] * self.unit[i]))
        };
        // Across a kink only a wide difference, of about a standard error, gives the curvature.
        let (most, share) = if optimiser.objective.has_kinks() { (1.0, 0.25) } else { (1e-2, 1e-4) };
        let mut changes = basis.clone();
        for (direction, mut change) in basis.column_iter().zip(changes.column_iter_mut()) {
            let moves = || self.free.iter().enumerate().map(|(i, &j)| (j, direction[i] * self.unit[i]));
            let room = |j: usize| {
                (share * optimiser.yardsticks[j].at(at[j]))
                    .min(0.5 * (at[j] - region.lower[j]).min(region.upper[j] - at[j]))
            };
            let step = moves()
                .filter(|&(j, _)| room(j) > 0.0)
                .map(|(j, by)| room(j) / by.abs())
                .fold(most, f64::min);
            let moved = |sign: f64| {
                let mut point = at.to_vec();
                moves().for_each(|(j, by)| point[j] += sign * step * by);
                region.clamp(&mut point);
                gradient(&point)
            };
            change.copy_from(&((moved(1.0)? - moved(-1.0)?) / (2.0 * step)));
        }
        let within = basis.transpose() * changes;
        Ok((gradient(at)?, basis * (0.5 * (&within + within.transpose())) * basis.transpose()))
    }
}

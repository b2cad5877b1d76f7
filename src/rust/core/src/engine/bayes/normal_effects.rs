//! Normal effects of one factor, on coordinates that are centred as far as the data call for.
//!
//! A [`Guide`] approximates each level's log-likelihood by a quadratic in its effects `u`, with
//! gradient `h - W u - C x` at the population's position `x`. With precision `P` the effects are then
//! normal, with precision `W + P = T T'` and mean `(W + P)^-1 (h - C x)`, and the coordinates `z` are
//! standardised by those: `u = T^-T (T^-1 (h - C x) + z)`. With `W = 0` that is the non-centred form,
//! and for large `W` the centred one (compare Tan, 2021). Any guide gives the same posterior.

use nalgebra::DMatrix;

use super::covariance::Covariance;
use crate::math::lanes::vectorised;
use crate::math::normal::PEAK;
use crate::math::pack::{PACK, Pack, factorise, inner, solve, solve_transposed};

/// The columns of `W`, then those of `C`, then `h`.
pub type Guide = DMatrix<f64>;

/// A pack of levels. A spare lane has no data and no effects, and so adds nothing to the density.
#[derive(Clone)]
struct Levels {
    curvature: Vec<Pack>,
    /// A column of `C` after another, and then `h`.
    pull: Vec<Pack>,
    factor: Vec<Pack>,
    centre: Vec<Pack>,
    z: Vec<Pack>,
    u: Vec<Pack>,
    /// `P u`.
    shrinkage: Vec<Pack>,
}

#[derive(Clone)]
struct Scratch {
    slopes: Vec<Pack>,
    vector: Vec<Pack>,
    matrix: Vec<Pack>,
    d_precision: Vec<Pack>,
    d_population: Vec<Pack>,
}

#[derive(Clone)]
pub struct NormalEffects {
    pub covariance: Covariance,
    /// The coefficient of each level's first effect.
    pub firsts: Vec<usize>,
    packs: Vec<Levels>,
    scratch: Scratch,
}

impl NormalEffects {
    pub fn new(covariance: Covariance, firsts: Vec<usize>, population: usize) -> Self {
        let (size, zeros) = (covariance.size(), |length| vec![Pack::default(); length]);
        let levels = Levels {
            curvature: zeros(size * size),
            pull: zeros(size * (population + 1)),
            factor: zeros(size * size),
            centre: zeros(size),
            z: zeros(size),
            u: zeros(size),
            shrinkage: zeros(size),
        };
        let scratch = Scratch {
            slopes: zeros(size),
            vector: zeros(size),
            matrix: zeros(size * size),
            d_precision: zeros(size * size),
            d_population: zeros(population),
        };
        Self { covariance, packs: vec![levels; firsts.len().div_ceil(PACK)], firsts, scratch }
    }

    pub fn dimensions(&self) -> usize {
        self.covariance.dimensions() + self.covariance.size() * self.firsts.len()
    }

    pub fn follow(&mut self, level: usize, guide: &Guide) {
        let pack = &mut self.packs[level / PACK];
        for (entry, &value) in pack.curvature.iter_mut().chain(&mut pack.pull).zip(guide) {
            entry.0[level % PACK] = value;
        }
    }

    fn lanes(&self) -> f64 {
        (self.packs.len() * PACK) as f64
    }

    /// Writes the effects at `position`, and returns its log prior density.
    pub fn place(&mut self, position: &[f64], population: &[f64], values: &mut [f64]) -> f64 {
        let (size, (own, z)) = (self.covariance.size(), position.split_at(self.covariance.dimensions()));
        let mut log_density = self.covariance.place(own, self.lanes()) + z.len() as f64 * PEAK.ln();
        for ((pack, firsts), z) in
            self.packs.iter_mut().zip(self.firsts.chunks(PACK)).zip(z.chunks(PACK * size))
        {
            for (lane, z) in z.chunks(size).enumerate() {
                pack.z.iter_mut().zip(z).for_each(|(pack, &z)| pack.0[lane] = z);
            }
            log_density += forward(pack, self.covariance.precision.as_slice(), population);
            for (lane, &first) in firsts.iter().enumerate() {
                values[first..].iter_mut().zip(&pack.u).for_each(|(value, u)| *value = u.0[lane]);
            }
        }
        log_density
    }

    /// Writes the derivatives by the position and adds those by the population's, after `place`.
    pub fn pull_back(&mut self, d_values: &[f64], out: &mut [f64], d_population: &mut [f64]) {
        let (size, lanes, scratch) = (self.covariance.size(), self.lanes(), &mut self.scratch);
        let (own, d_z) = out.split_at_mut(self.covariance.dimensions());
        scratch.d_precision.fill(Pack::default());
        scratch.d_population.fill(Pack::default());
        for ((pack, firsts), d_z) in
            self.packs.iter().zip(self.firsts.chunks(PACK)).zip(d_z.chunks_mut(PACK * size))
        {
            scratch.slopes.fill(Pack::default());
            for (lane, &first) in firsts.iter().enumerate() {
                scratch.slopes.iter_mut().zip(&d_values[first..]).for_each(|(pack, &d)| pack.0[lane] = d);
            }
            backward(pack, scratch);
            for (lane, d_z) in d_z.chunks_mut(size).enumerate() {
                d_z.iter_mut().zip(&scratch.slopes).for_each(|(out, pack)| *out = pack.0[lane]);
            }
        }
        d_population.iter_mut().zip(&scratch.d_population).for_each(|(total, pack)| *total += pack.sum());
        let entry = |i: usize, j: usize| {
            (scratch.d_precision[i * size + j] + scratch.d_precision[j * size + i]).sum()
        };
        self.covariance.pull_back(&mut DMatrix::from_fn(size, size, |i, j| 0.5 * entry(i, j)), lanes, own);
    }

    /// The covariance's `position`, followed by that of the effects in `values`.
    pub fn position(&mut self, mut position: Vec<f64>, population: &[f64], values: &[f64]) -> Vec<f64> {
        let size = self.covariance.size();
        self.covariance.place(&position, 0.0);
        for (pack, firsts) in self.packs.iter_mut().zip(self.firsts.chunks(PACK)) {
            forward(pack, self.covariance.precision.as_slice(), population);
            for (lane, &first) in firsts.iter().enumerate() {
                let (u, factor) =
                    (&values[first..][..size], |i: usize, j: usize| pack.factor[i * size + j].0[lane]);
                position.extend((0..size).map(|k| {
                    let below: f64 = (k + 1..size).map(|i| factor(i, k) * u[i]).sum();
                    u[k] / factor(k, k) + below - pack.centre[k].0[lane]
                }));
            }
        }
        position
    }
}

vectorised!(
    /// Returns the log determinant of `du/dz`, less half of `u' P u`.
    fn forward = forward_kernel(levels: &mut Levels, precision: &[f64], population: &[f64]) -> f64
);

#[inline(always)]
fn forward_kernel<const FMA: bool>(levels: &mut Levels, precision: &[f64], population: &[f64]) -> f64 {
    let Levels { curvature, pull, factor, centre, z, u, shrinkage } = levels;
    let size = u.len();
    for ((entry, &own), &shared) in factor.iter_mut().zip(&*curvature).zip(precision) {
        *entry = own + Pack::splat(shared);
    }
    factorise(factor, size);
    centre.copy_from_slice(&pull[population.len() * size..]);
    for (column, &x) in pull.chunks(size).zip(population) {
        for (entry, &weight) in centre.iter_mut().zip(column) {
            *entry -= weight * Pack::splat(x);
        }
    }
    solve(factor, centre);
    for k in 0..size {
        u[k] = centre[k] + z[k];
    }
    solve_transposed(factor, u);
    let (mut log_determinant, mut product) = (0.0, Pack::splat(1.0));
    for (k, row) in precision.chunks(size).enumerate() {
        shrinkage[k] = Pack::default();
        for (&weight, &effect) in row.iter().zip(&*u) {
            shrinkage[k] += Pack::splat(weight) * effect;
        }
        product = product * factor[k * size + k];
        // One logarithm serves as many factors as cannot underflow.
        if k % 2 == 1 || k + 1 == size {
            log_determinant += product.0.iter().product::<f64>().ln();
            product = Pack::splat(1.0);
        }
    }
    log_determinant - 0.5 * inner(u, shrinkage).sum()
}

vectorised!(
    /// Turns `slopes`, the likelihood's by `u`, into the density's by `z`, and adds to the other two.
    fn backward = backward_kernel(levels: &Levels, scratch: &mut Scratch)
);

#[inline(always)]
fn backward_kernel<const FMA: bool>(levels: &Levels, scratch: &mut Scratch) {
    let Levels { pull, factor, centre, z, u, shrinkage, .. } = levels;
    let Scratch { slopes, vector, matrix, d_precision, d_population } = scratch;
    let (size, half) = (u.len(), Pack::splat(0.5));
    for k in 0..size {
        slopes[k] -= shrinkage[k];
    }
    solve(factor, slopes);
    vector.copy_from_slice(slopes);
    solve_transposed(factor, vector);
    for (total, column) in d_population.iter_mut().zip(pull.chunks(size)) {
        *total -= inner(column, vector);
    }
    // Minus the derivative by `T^-1 (W + P) T^-T`, through the mean, the factor and the determinant.
    for (i, row) in matrix.chunks_mut(size).enumerate() {
        for j in 0..size {
            row[j] = slopes[j] * if j < i { centre[i] + z[i] } else { centre[i] };
        }
        row[i] += half * (slopes[i] * z[i] + Pack::splat(1.0));
        solve_transposed(factor, row);
    }
    for (j, totals) in d_precision.chunks_mut(size).enumerate() {
        for i in 0..size {
            vector[i] = matrix[i * size + j];
        }
        solve_transposed(factor, vector);
        for i in 0..size {
            totals[i] -= vector[i] + half * u[i] * u[j];
        }
    }
}

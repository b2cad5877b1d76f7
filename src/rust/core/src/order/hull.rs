//! Mixtures of patterns, through Wolfe's method for the nearest point of a convex hull.
//!
//! It needs only the corner that is best for a linear score, so rankings are never listed.

use nalgebra::{DMatrix, DVector};

use super::convex::newton;
use super::rankings::{Costs, ranked_pairs};
use super::{Count, Fit, pair};
use crate::{Control, Result};

#[derive(Clone, Copy)]
pub enum Corners<'a> {
    Rankings(usize),
    Listed(&'a [Vec<f64>]),
}

impl Corners<'_> {
    fn cheapest(self, costs: &[f64]) -> Vec<f64> {
        match self {
            Self::Rankings(options) => {
                let ranking =
                    Costs::new(options, |a, b| if a < b { costs[pair(a, b)] } else { 0.0 }).cheapest();
                let mut corner = vec![0.0; costs.len()];
                ranked_pairs(&ranking).for_each(|(a, b)| corner[pair(a, b)] = f64::from(a < b));
                corner
            }
            Self::Listed(corners) => {
                let cost =
                    |corner: &Vec<f64>| corner.iter().zip(costs).map(|(x, cost)| x * cost).sum::<f64>();
                let scored = corners.iter().map(|corner| (cost(corner), corner));
                scored.min_by(|a, b| a.0.total_cmp(&b.0)).expect("at least one pattern").1.clone()
            }
        }
    }

    fn centre(self, pairs: usize) -> Vec<f64> {
        match self {
            Self::Rankings(_) => vec![0.5; pairs],
            Self::Listed(all) => {
                (0..pairs).map(|at| all.iter().map(|x| x[at]).sum::<f64>() / all.len() as f64).collect()
            }
        }
    }
}

pub fn fit(corners: Corners, counts: &[Count], control: &Control) -> Result<Fit> {
    let mut hull = Hull::new(corners);
    newton(corners.centre(counts.len()), counts, control, |target, weights| {
        hull.project(target, weights, control).map(Some)
    })
}

/// Keeps the corners of the last nearest point and their shares, as a start for the next.
pub struct Hull<'a> {
    corners: Corners<'a>,
    support: Vec<Vec<f64>>,
    shares: Vec<f64>,
}

impl<'a> Hull<'a> {
    pub fn new(corners: Corners<'a>) -> Self {
        Self { corners, support: Vec::new(), shares: Vec::new() }
    }

    pub fn contains(&mut self, point: &[f64], control: &Control) -> Result<bool> {
        let nearest = self.project(point, &vec![1.0; point.len()], control)?;
        Ok(nearest.iter().zip(point).all(|(a, b)| (a - b).abs() < 1e-7))
    }

    fn project(&mut self, target: &[f64], weights: &[f64], control: &Control) -> Result<Vec<f64>> {
        let total: f64 = weights.iter().sum();
        let scales: Vec<f64> = weights.iter().map(|weight| (weight / total).sqrt()).collect();
        let offset =
            |corner: &[f64]| DVector::from_fn(target.len(), |at, _| scales[at] * (corner[at] - target[at]));
        if self.support.is_empty() {
            let costs: Vec<f64> = target.iter().zip(weights).map(|(p, weight)| weight * (0.5 - p)).collect();
            (self.support, self.shares) = (vec![self.corners.cheapest(&costs)], vec![1.0]);
        }
        let mut offsets = DMatrix::from_columns(&self.support.iter().map(|x| offset(x)).collect::<Vec<_>>());
        let mut before = f64::INFINITY;
        loop {
            control.check()?;
            offsets = self.settle(offsets);
            let gap = &offsets * DVector::from_column_slice(&self.shares);
            let square = gap.norm_squared();
            let corner =
                self.corners.cheapest(&gap.iter().zip(&scales).map(|(gap, x)| gap * x).collect::<Vec<_>>());
            let added = offset(&corner);
            if square < 1e-22 || square >= before || square - gap.dot(&added) < 1e-11 * square.sqrt() {
                break;
            }
            before = square;
            offsets.extend([added]);
            self.support.push(corner);
            self.shares.push(0.0);
        }
        let mixed =
            |at: usize| self.support.iter().zip(&self.shares).map(|(x, share)| x[at] * share).sum::<f64>();
        Ok((0..target.len()).map(|at| mixed(at).min(1.0)).collect())
    }

    /// Moves to the nearest point that the support's corners span, and drops those that it passes.
    fn settle(&mut self, mut offsets: DMatrix<f64>) -> DMatrix<f64> {
        loop {
            // Adding 1 to every product leaves the answer, and makes the matrix positive.
            let root = (offsets.transpose() * &offsets).add_scalar(1.0).cholesky();
            let Some(mut wanted) = root.map(|root| root.solve(&DVector::repeat(self.shares.len(), 1.0)))
            else {
                return offsets;
            };
            wanted /= wanted.sum();
            let reach = |at: usize| (at, self.shares[at] / (self.shares[at] - wanted[at]));
            let blocking = (0..wanted.len())
                .filter(|&at| wanted[at] < 0.0)
                .map(reach)
                .min_by(|a, b| a.1.total_cmp(&b.1));
            let step = blocking.map_or(1.0, |blocking| blocking.1);
            self.shares
                .iter_mut()
                .zip(&wanted)
                .for_each(|(share, to)| *share = (*share + step * (to - *share)).max(0.0));
            let Some((dropped, _)) = blocking else { return offsets };
            self.shares.remove(dropped);
            self.support.remove(dropped);
            offsets = offsets.remove_column(dropped);
        }
    }
}

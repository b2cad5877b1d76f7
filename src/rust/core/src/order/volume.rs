//! The posterior mass of stochastic transitivity, without sampling.
//!
//! Within a ranking, the moderate and strong rules restrict only the order of the pairs' probabilities
//! above 1/2. So the mass is a nest of integrals over the sets of pairs that can be the smallest.

use std::collections::BTreeMap;

use super::beta::{log_density, log_mass_below};
use super::rankings::{Costs, members, ranked_pairs};
use super::{Count, Strength, oriented, pair};
use crate::math::elementary::log_add;
use crate::{Control, Result};

/// Rankings are skipped once all that are left could add less than this share.
const NEGLIGIBLE: f64 = 1e-7;

pub fn stochastic(strength: Strength, options: usize, counts: &[Count], control: &Control) -> Result<f64> {
    let costs = Costs::new(options, |a, b| -log_mass_below(oriented(counts, b, a), 0.5));
    if strength == Strength::Weak {
        return Ok(-costs.over_subsets(|a, b| -log_add(-a, -b))[(1 << options) - 1]);
    }
    let mut rankings = vec![(0.0, Vec::new(), (1 << options) - 1)];
    for _ in 0..options {
        let longer = |(cost, ranking, left): &(f64, Vec<usize>, usize), top: usize| {
            (cost + costs.above(top, *left), [&ranking[..], &[top]].concat(), left ^ (1 << top))
        };
        rankings = rankings.iter().flat_map(|x| members(x.2).map(|top| longer(x, top))).collect();
    }
    rankings.sort_by(|a, b| a.0.total_cmp(&b.0));

    let trials: f64 = counts.iter().map(|count| count.trials).sum();
    let panels = (7.0 * trials.sqrt()).clamp(128.0, 2048.0) as usize;
    let (nest, grids) = (Nest::new(strength, options), [panels, 2 * panels].map(|x| Grid::new(x, counts)));
    let mass = |ranking: &[usize]| {
        // The trapezoid rule's error is a square, which two grids remove.
        let [coarse, fine] = grids.each_ref().map(|grid| nest.integrate(grid, ranking));
        if coarse.is_finite() && fine.is_finite() { fine + (fine - coarse) / 3.0 } else { fine }
    };
    if trials == 0.0 {
        return Ok(mass(&rankings[0].1) + (rankings.len() as f64).ln());
    }
    let mut total = f64::NEG_INFINITY;
    for (done, (cost, ranking, _)) in rankings.iter().enumerate() {
        control.check()?;
        if ((rankings.len() - done) as f64 / NEGLIGIBLE).ln() - cost < total {
            break;
        }
        total = log_add(total, mass(ranking));
    }
    Ok(total)
}

/// Points from 1/2 to 1, dense at both ends.
struct Grid {
    /// For each pair, either way round: the log of a scale, and its density times the spacing over that.
    densities: Vec<[(f64, Vec<f64>); 2]>,
}

impl Grid {
    fn new(panels: usize, counts: &[Count]) -> Self {
        let step = std::f64::consts::PI / panels as f64;
        let sampled = |count: Count| {
            let density = log_density(count);
            let log =
                |angle: f64| density(0.75 - 0.25 * angle.cos()) + (0.25 * step * angle.sin().abs()).ln();
            let logs: Vec<f64> = (0..=panels).map(|at| log(step * at as f64)).collect();
            let scale = logs.iter().copied().fold(f64::NEG_INFINITY, log_add);
            (scale, logs.iter().map(|log| (log - scale).exp()).collect())
        };
        Self { densities: counts.iter().map(|&count| [count, count.reversed()].map(sampled)).collect() }
    }
}

/// The sets of places' pairs that can be the smallest, by size. Each lists the pairs that can be its
/// largest, with the set of the level below that is then left.
struct Nest {
    levels: Vec<Vec<Vec<(usize, usize)>>>,
}

impl Nest {
    fn new(strength: Strength, options: usize) -> Self {
        let places: Vec<usize> = (0..options).collect();
        let (mut levels, mut sets) = (Vec::new(), vec![0_usize]);
        for _ in ranked_pairs(&places) {
            let mut larger: BTreeMap<usize, Vec<(usize, usize)>> = BTreeMap::new();
            for (index, &set) in sets.iter().enumerate() {
                let has = |a, b| set >> pair(a, b) & 1 == 1;
                let is_led_up_to = |a: usize, b: usize, c: usize| match strength {
                    Strength::Strong => has(a, b) && has(b, c),
                    _ => has(a, b) || has(b, c),
                };
                for (a, c) in ranked_pairs(&places).filter(|&(a, c)| !has(a, c)) {
                    if (a + 1..c).all(|b| is_led_up_to(a, b, c)) {
                        larger.entry(set | 1 << pair(a, c)).or_default().push((pair(a, c), index));
                    }
                }
            }
            sets = larger.keys().copied().collect();
            levels.push(larger.into_values().collect());
        }
        Self { levels }
    }

    fn integrate(&self, grid: &Grid, ranking: &[usize]) -> f64 {
        let own = ranked_pairs(ranking).map(|(a, b)| &grid.densities[pair(a, b)][usize::from(a > b)]);
        let (scales, densities): (Vec<f64>, Vec<&[f64]>) =
            own.map(|(scale, values)| (scale, &values[..])).unzip();
        let points = densities[0].len();
        let (mut below, mut masses) = (vec![1.0; points], Vec::new());
        for level in &self.levels {
            masses.clear();
            masses.resize(level.len() * points, 0.0);
            for (steps, mass) in level.iter().zip(masses.chunks_mut(points)) {
                for &(largest, rest) in steps {
                    let terms = densities[largest].iter().zip(&below[rest * points..]);
                    mass.iter_mut().zip(terms).for_each(|(slope, (density, rest))| *slope += density * rest);
                }
                let mut total = 0.0;
                mass.iter_mut().for_each(|x| (*x, total) = (total + 0.5 * *x, total + *x));
            }
            std::mem::swap(&mut below, &mut masses);
        }
        below[points - 1].ln() + scales.iter().sum::<f64>()
    }
}

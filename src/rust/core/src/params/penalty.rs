//! A ridge, which keeps estimates finite where the likelihood alone would not.

use std::collections::BTreeMap;

use super::{ParameterMap, Region};

/// For each coefficient, or empty for no penalty.
#[derive(Clone, Copy)]
pub struct Penalty<'a> {
    /// The precision of its normal penalty.
    pub weights: &'a [f64],
    /// Coefficients of one pool shrink to their mean, and those of pool 0 to zero.
    pub pools: &'a [i32],
}

/// The penalty on the coefficients that one group uses, in their [`ParameterMap::logged`] form.
pub struct Ridge {
    pub pools: Vec<Pool>,
}

pub struct Pool {
    /// Coefficients with their weights.
    pub members: Vec<(usize, f64)>,
    /// The sum of the weights. Infinite if the centre is held at zero.
    pub inertia: f64,
}

impl Ridge {
    pub fn new(penalty: Penalty, region: &Region) -> Self {
        let mut pools: BTreeMap<i32, Vec<(usize, f64)>> = BTreeMap::new();
        for (j, (&weight, &pool)) in penalty.weights.iter().zip(penalty.pools).enumerate() {
            if weight > 0.0 && region.weight[j] > 0.0 {
                pools.entry(pool).or_default().push((j, weight));
            }
        }
        let pool = |(pool, members): (i32, Vec<(usize, f64)>)| Pool {
            inertia: if pool == 0 { f64::INFINITY } else { members.iter().map(|member| member.1).sum() },
            members,
        };
        Self { pools: pools.into_iter().map(pool).collect() }
    }

    /// Also passes each coefficient and its derivative to `slope`.
    pub fn at(&self, logged: &[f64], mut slope: impl FnMut(usize, f64)) -> f64 {
        let mut total = 0.0;
        for Pool { members, inertia } in &self.pools {
            let centre = members.iter().map(|&(j, weight)| weight * logged[j]).sum::<f64>() / inertia;
            for &(j, weight) in members {
                total += 0.5 * weight * (logged[j] - centre).powi(2);
                slope(j, weight * (logged[j] - centre));
            }
        }
        total
    }

    pub fn value(&self, map: &ParameterMap, coefficients: &[f64]) -> f64 {
        if self.pools.is_empty() { 0.0 } else { self.at(&map.logged(coefficients), |_, _| ()) }
    }
}

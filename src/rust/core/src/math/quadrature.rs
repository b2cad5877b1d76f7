//! A Gauss-Legendre rule with a node for each lane, and an estimate of its error.

use std::sync::LazyLock;

use gauss_quad::GaussLegendre;

use super::lanes::{LANES, Lanes, dot};

/// The rule on the interval from 0 to 1.
pub struct Rule {
    pub nodes: Lanes,
    pub weights: Lanes,
    highest_legendre: [Lanes; 2],
}

pub static RULE: LazyLock<Rule> = LazyLock::new(|| {
    let pairs = GaussLegendre::new(LANES).expect("at least two nodes").into_node_weight_pairs();
    Rule {
        nodes: Lanes::from_fn(|l| 0.5 * (1.0 + pairs[l].0)),
        weights: Lanes::from_fn(|l| 0.5 * pairs[l].1),
        highest_legendre: [LANES - 2, LANES - 1]
            .map(|degree| Lanes::from_fn(|l| (2 * degree + 1) as f64 * legendre(degree, pairs[l].0))),
    }
});

impl Rule {
    /// The size of the integrand's last two Legendre coefficients, from its weighted values. The
    /// rule is exact to twice their degree, so its relative error is about their square.
    pub fn roughness(&self, weighted_values: &Lanes) -> f64 {
        self.highest_legendre.iter().map(|polynomial| dot(polynomial, weighted_values).abs()).sum()
    }
}

fn legendre(degree: usize, x: f64) -> f64 {
    let (mut previous, mut current) = (0.0, 1.0);
    for n in (0..degree).map(|n| n as f64) {
        (previous, current) = (current, ((2.0 * n + 1.0) * x * current - n * previous) / (n + 1.0));
    }
    current
}

#[cfg(test)]
mod tests {
    use super::*;

    fn weighted(f: impl Fn(f64) -> f64) -> Lanes {
        Lanes::from_fn(|l| RULE.weights[l] * f(RULE.nodes[l]))
    }

    #[test]
    fn roughness_tells_a_kink_from_a_smooth_curve() {
        let smooth = weighted(f64::exp);
        assert!((smooth.iter().sum::<f64>() - 1f64.exp_m1()).abs() < 1e-14);
        assert!(RULE.roughness(&smooth) < 1e-12);
        assert!(RULE.roughness(&weighted(|x| (x - 0.3).abs())) > 1e-5);
    }
}

//! The mean drifts of the multiattribute LBA (Trueblood, Brown & Heathcote, 2014).
//!
//! An option's subjective values are `x * sum(x) / norm(x, m)`. Its drift is `I0` plus `gamma`
//! times the sum, over rivals and attributes, of `d * exp(-lambda * beta * |d|)`, where `d` is its
//! advantage and `lambda` is `lambda1` for an advantage and `lambda2` for a disadvantage.

use super::Accumulator;
use super::family::Drifts;
use crate::Result;
use crate::math::elementary::{exp, ln};
use crate::math::lanes::{LANES, Lanes, add_product, mul_add, select, vectorised};
use crate::model::{Block, DrawStart, Scales, Slots, position};

/// Stands for the log of a zero attribute: any power of it is 0, and so is that 0 times it.
const LOG_OF_ZERO: f64 = -1e300;

pub struct Mlba {
    m: usize,
    lambda1: usize,
    lambda2: usize,
    i0: usize,
    gamma: usize,
    /// One for each attribute after the first.
    betas: Vec<usize>,
}

impl Mlba {
    /// Takes the parameters whose names start with `beta` in the order of the attributes.
    pub fn new(names: &[String]) -> Result<Self> {
        Ok(Self {
            m: position(names, "m")?,
            lambda1: position(names, "lambda1")?,
            lambda2: position(names, "lambda2")?,
            i0: position(names, "I0")?,
            gamma: position(names, "gamma")?,
            betas: (0..names.len()).filter(|&index| names[index].starts_with("beta")).collect(),
        })
    }

    fn attributes(&self) -> usize {
        self.betas.len() + 1
    }

    fn beta<'a>(&self, parameters: &'a Slots, attribute: usize) -> &'a Lanes {
        attribute.checked_sub(1).map_or(&Lanes::ONE, |k| parameters.get(self.betas[k], 0))
    }
}

/// The factor that turns an option's first features into subjective values.
#[derive(Clone, Default)]
struct Shrinkage {
    factor: Lanes,
    /// The derivative of its log with respect to `m`.
    slope: Lanes,
}

/// One option's comparisons on one attribute, summed over its rivals.
#[derive(Clone, Default)]
struct Comparisons {
    value: Lanes,
    value_slope: Lanes,
    total: Lanes,
    /// The derivatives of `total` with respect to `m`, `lambda1 * beta` and `lambda2 * beta`.
    d_m: Lanes,
    d_gain_decay: Lanes,
    d_loss_decay: Lanes,
}

#[derive(Default)]
pub struct Scratch {
    shrinkage: Shrinkage,
    /// By attribute, then by option.
    comparisons: Vec<Comparisons>,
}

/// Weighted sums over options of the fields of `Comparisons`.
#[derive(Default)]
struct Pulled {
    total: Lanes,
    m: Lanes,
    gain_decay: Lanes,
    loss_decay: Lanes,
}

impl Drifts for Mlba {
    type Scratch = Scratch;

    /// The largest attribute is factored out of the norm, so that no power overflows or cancels.
    /// The features are `x * sum(x) / max(x)`, then `ln(x / max(x))` for all but the largest.
    fn features(&self, attributes: &[f64], out: &mut Vec<f64>) {
        let largest =
            (0..attributes.len()).fold(0, |best, k| if attributes[k] > attributes[best] { k } else { best });
        let (max, sum) = (attributes[largest], attributes.iter().sum::<f64>());
        out.extend(attributes.iter().map(|x| x * (sum / max)));
        let others = attributes.iter().enumerate().filter(|&(k, _)| k != largest);
        out.extend(others.map(|(_, x)| (x / max).ln().max(LOG_OF_ZERO)));
    }

    fn start(&self, scales: &Scales, s: f64, timed: bool, draw: &mut DrawStart) -> f64 {
        let gap = scales.attribute_gap(self.attributes());
        draw(self.m, 1.0, 40.0);
        let decay = draw(self.lambda1, 0.02 / gap, 3.0 / gap).max(0.02 / gap);
        draw(self.lambda2, 0.3 * decay, 3.0 * decay);
        for &beta in &self.betas {
            draw(beta, 0.7, 1.4);
        }
        draw(self.gamma, 0.1 * s / gap, 2.0 * s / gap);
        draw(self.i0, 0.5 * s, if timed { 5.0 } else { 20.0 } * s)
    }

    fn compute(&self, block: &Block, parameters: &Slots, scratch: &mut Scratch, race: &mut [Accumulator]) {
        let (options, attributes) = (block.options, self.attributes());
        let [m, lambda1, lambda2, i0, gamma] =
            [self.m, self.lambda1, self.lambda2, self.i0, self.gamma].map(|index| parameters.get(index, 0));
        scratch.comparisons.resize_with(options * attributes, Comparisons::default);
        for (option, accumulator) in race.iter_mut().enumerate() {
            let (stretched, log_ratios) = block.features(option).split_at(attributes);
            shrink(&mut scratch.shrinkage, log_ratios, m);
            for (attribute, stretched) in stretched.iter().enumerate() {
                begin(&mut scratch.comparisons[attribute * options + option], stretched, &scratch.shrinkage);
            }
            accumulator.v = *i0;
        }
        for (attribute, comparisons) in scratch.comparisons.chunks_mut(options).enumerate() {
            let beta = self.beta(parameters, attribute);
            for second in 1..options {
                let (earlier, later) = comparisons.split_at_mut(second);
                for first in earlier {
                    compare(first, &mut later[0], lambda1, lambda2, beta);
                }
            }
            for (accumulator, comparisons) in race.iter_mut().zip(&*comparisons) {
                add_product(&mut accumulator.v, gamma, &comparisons.total);
            }
        }
    }

    fn pull_back(&self, parameters: &Slots, scratch: &Scratch, slopes: &[Accumulator], gradient: &mut Slots) {
        let [lambda1, lambda2, gamma] =
            [self.lambda1, self.lambda2, self.gamma].map(|index| parameters.get(index, 0));
        for slopes in slopes {
            add_product(gradient.get_mut(self.i0, 0), &slopes.v, &Lanes::ONE);
        }
        for (attribute, comparisons) in scratch.comparisons.chunks(slopes.len()).enumerate() {
            let mut pulled = Pulled::default();
            for (comparisons, slopes) in comparisons.iter().zip(slopes) {
                pull(&mut pulled, comparisons, &slopes.v, gamma);
            }
            let beta = self.beta(parameters, attribute);
            add_product(gradient.get_mut(self.gamma, 0), &pulled.total, &Lanes::ONE);
            add_product(gradient.get_mut(self.m, 0), &pulled.m, &Lanes::ONE);
            add_product(gradient.get_mut(self.lambda1, 0), &pulled.gain_decay, beta);
            add_product(gradient.get_mut(self.lambda2, 0), &pulled.loss_decay, beta);
            if attribute > 0 {
                let d_beta = gradient.get_mut(self.betas[attribute - 1], 0);
                add_product(d_beta, &pulled.gain_decay, lambda1);
                add_product(d_beta, &pulled.loss_decay, lambda2);
            }
        }
    }
}

vectorised!(fn shrink = shrink_kernel(out: &mut Shrinkage, log_ratios: &[Lanes], m: &Lanes));

#[inline(always)]
fn shrink_kernel<const FMA: bool>(out: &mut Shrinkage, log_ratios: &[Lanes], m: &Lanes) {
    let (mut sum, mut weighted_logs) = (Lanes::ONE, Lanes::ZERO);
    for log_ratio in log_ratios {
        for l in 0..LANES {
            let power = exp::<FMA>(m[l] * log_ratio[l]);
            sum[l] += power;
            weighted_logs[l] = mul_add::<FMA>(power, log_ratio[l], weighted_logs[l]);
        }
    }
    for l in 0..LANES {
        let per_m = 1.0 / m[l];
        let log_norm = ln::<FMA>(sum[l]) * per_m;
        out.factor[l] = -log_norm;
        out.slope[l] = (log_norm - weighted_logs[l] / sum[l]) * per_m;
    }
    for l in 0..LANES {
        out.factor[l] = exp::<FMA>(out.factor[l]);
    }
}

vectorised!(fn begin = begin_kernel(out: &mut Comparisons, stretched: &Lanes, shrinkage: &Shrinkage));

#[inline(always)]
fn begin_kernel<const FMA: bool>(out: &mut Comparisons, stretched: &Lanes, shrinkage: &Shrinkage) {
    for l in 0..LANES {
        out.value[l] = stretched[l] * shrinkage.factor[l];
        out.value_slope[l] = out.value[l] * shrinkage.slope[l];
        (out.total[l], out.d_m[l], out.d_gain_decay[l], out.d_loss_decay[l]) = (0.0, 0.0, 0.0, 0.0);
    }
}

vectorised!(fn compare = compare_kernel(
    first: &mut Comparisons, second: &mut Comparisons, lambda1: &Lanes, lambda2: &Lanes, beta: &Lanes
));

#[inline(always)]
fn compare_kernel<const FMA: bool>(
    first: &mut Comparisons,
    second: &mut Comparisons,
    lambda1: &Lanes,
    lambda2: &Lanes,
    beta: &Lanes,
) {
    for l in 0..LANES {
        let advantage = first.value[l] - second.value[l];
        let advantage_slope = first.value_slope[l] - second.value_slope[l];
        let (distance, ahead) = (beta[l] * advantage.abs(), advantage >= 0.0);
        let decays = [select(ahead, lambda1[l], lambda2[l]), select(ahead, lambda2[l], lambda1[l])];
        add_comparison::<FMA>(first, l, advantage, advantage_slope, decays[0] * distance, ahead);
        add_comparison::<FMA>(second, l, -advantage, -advantage_slope, decays[1] * distance, !ahead);
    }
}

#[inline(always)]
fn add_comparison<const FMA: bool>(
    out: &mut Comparisons,
    l: usize,
    advantage: f64,
    slope: f64,
    decay: f64,
    ahead: bool,
) {
    let weight = exp::<FMA>(-decay);
    let weighted = weight * advantage;
    out.total[l] += weighted;
    out.d_m[l] = mul_add::<FMA>(weight * (1.0 - decay), slope, out.d_m[l]);
    out.d_gain_decay[l] -= select(ahead, weighted * advantage, 0.0);
    out.d_loss_decay[l] += select(ahead, 0.0, weighted * advantage);
}

vectorised!(fn pull = pull_kernel(out: &mut Pulled, comparisons: &Comparisons, d_drift: &Lanes, gamma: &Lanes));

#[inline(always)]
fn pull_kernel<const FMA: bool>(out: &mut Pulled, comparisons: &Comparisons, d_drift: &Lanes, gamma: &Lanes) {
    for l in 0..LANES {
        let d_total = d_drift[l] * gamma[l];
        out.total[l] = mul_add::<FMA>(d_drift[l], comparisons.total[l], out.total[l]);
        out.m[l] = mul_add::<FMA>(d_total, comparisons.d_m[l], out.m[l]);
        out.gain_decay[l] = mul_add::<FMA>(d_total, comparisons.d_gain_decay[l], out.gain_decay[l]);
        out.loss_decay[l] = mul_add::<FMA>(d_total, comparisons.d_loss_decay[l], out.loss_decay[l]);
    }
}

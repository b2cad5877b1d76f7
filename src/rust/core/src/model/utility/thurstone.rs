//! Thurstone's model: utilities are normal, and the largest wins.

use super::independent::Integral;
use super::pair::Noise;
use super::{Advantage, Aspects, correlated};
use crate::math::cone::EXACT_DIMENSIONS;
use crate::math::elementary::log_add;
use crate::model::multinomial::Multinomial;
use crate::model::setwise::{Set, SetBySet, SetKernel};
use crate::model::{ChoiceProbabilities, Model, Simulator, Work, position};
use crate::{Control, Result};

pub struct Thurstone {
    mu: usize,
    variance: usize,
    advantage: Advantage,
    /// With this threshold, a set is a pair and then its tie.
    tau: Option<usize>,
    /// Two options correlate by the sum of the parameters of the aspects that they share.
    aspects: Aspects,
}

impl Thurstone {
    pub fn new(names: &[String], aspects: Aspects) -> Result<Self> {
        let (mu, variance) = (position(names, "mu")?, position(names, "variance")?);
        Ok(Self { mu, variance, advantage: Advantage::new(names), tau: position(names, "tau").ok(), aspects })
    }
}

impl Model for Thurstone {
    fn exchangeable(&self, options: usize) -> usize {
        if self.tau.is_some() { 2 } else { options }
    }

    fn has_corner_optima(&self, parameter: usize) -> bool {
        parameter == self.variance
    }

    fn simulator<'a>(&'a self, control: &'a Control) -> Box<dyn Simulator + 'a> {
        Multinomial::boxed(self, control)
    }

    fn choice_probabilities<'a>(&'a self, work: Work<'a>) -> Result<Box<dyn ChoiceProbabilities + 'a>> {
        let (utilities, slopes, links, integral) = Default::default();
        Ok(SetBySet::boxed(Kernel { model: self, utilities, slopes, links, integral }, work.control))
    }
}

/// The distribution of a set's utilities, or the derivatives of a log probability by its parts.
#[derive(Default)]
pub struct Utilities {
    pub means: Vec<f64>,
    pub variances: Vec<f64>,
    /// One for each link.
    pub covariances: Vec<f64>,
}

impl Utilities {
    fn reset(&mut self, options: usize, links: usize) {
        for (part, length) in
            [(&mut self.means, options), (&mut self.variances, options), (&mut self.covariances, links)]
        {
            part.clear();
            part.resize(length, 0.0);
        }
    }
}

/// Two options that share the aspect whose parameter this is.
pub struct Link {
    pub options: [usize; 2],
    parameter: usize,
}

struct Kernel<'a> {
    model: &'a Thurstone,
    utilities: Utilities,
    slopes: Utilities,
    links: Vec<Link>,
    integral: Integral,
}

impl SetKernel for Kernel<'_> {
    fn evaluate(&mut self, set: &mut Set) {
        let options = self.model.exchangeable(set.options());
        self.load(set, options);
        // Estimates are scaled to sum to 1.
        let is_estimate = !self.links.is_empty() && options - 1 > EXACT_DIMENSIONS;
        let orthant =
            |option| correlated::Orthant::new(&self.utilities, &self.links, option).log_probability();
        let estimates: Vec<f64> = (0..if is_estimate { options } else { 0 }).map(orthant).collect();
        let total = estimates.iter().copied().reduce(log_add).unwrap_or(0.0);
        for option in 0..set.options() {
            if !set.wants(option) {
                continue;
            }
            self.slopes.reset(options, self.links.len());
            if options == 2 {
                self.pair(set, option);
            } else if self.links.is_empty() {
                set.set_log(option, self.integral.log_probability(&self.utilities, option, &mut self.slopes));
            } else {
                let orthant = correlated::Orthant::new(&self.utilities, &self.links, option);
                let log = estimates.get(option).copied().unwrap_or_else(|| orthant.log_probability());
                set.set_log(option, log - total);
                if set.wants_slopes(option) {
                    orthant.slopes(log, &self.links, &mut self.slopes);
                }
            }
            if set.wants_slopes(option) {
                self.pull_back(set, option);
            }
        }
    }
}

impl Kernel<'_> {
    fn load(&mut self, set: &Set, options: usize) {
        let (Thurstone { mu, variance, advantage, aspects, .. }, utilities) =
            (self.model, &mut self.utilities);
        self.links.clear();
        for one in 0..if aspects.parameters.is_empty() { 0 } else { options } {
            for other in 0..one {
                let common =
                    aspects.common(aspects.kind(set, one, *advantage), aspects.kind(set, other, *advantage));
                self.links.extend(common.map(|parameter| Link { options: [one, other], parameter }));
            }
        }
        utilities.reset(options, 0);
        for option in 0..options {
            utilities.means[option] = set.value(*mu, option) + advantage.of(set, option);
            utilities.variances[option] = set.value(*variance, option);
        }
        for Link { options, parameter } in &self.links {
            let spread = (utilities.variances[options[0]] * utilities.variances[options[1]]).sqrt();
            utilities.covariances.push(set.value(*parameter, 0) * spread);
        }
    }

    fn pair(&mut self, set: &mut Set, outcome: usize) {
        let Utilities { means, variances, covariances } = &self.utilities;
        let square = variances[0] + variances[1] - 2.0 * covariances.iter().sum::<f64>();
        // Without noise the larger mean wins, and rounding may leave a little less than none.
        let is_certain = square <= 0.0 && square > -1e-12;
        let spread = if is_certain { 1e-100 } else { square.sqrt() };
        let (lead, tau) =
            ((means[0] - means[1]) / spread, self.model.tau.map_or(0.0, |tau| set.value(tau, 0)) / spread);
        let chance = Noise::Normal.threshold(outcome, lead, tau);
        set.set_log(outcome, chance.log);
        if is_certain || !set.wants_slopes(outcome) {
            return;
        }
        let by_square = -0.5 * (chance.by_lead * lead + chance.by_ties * tau) / square;
        self.slopes.means.copy_from_slice(&[chance.by_lead / spread, -chance.by_lead / spread]);
        self.slopes.variances.fill(by_square);
        self.slopes.covariances.fill(-2.0 * by_square);
        self.model.tau.inspect(|&tau| set.add_slope(outcome, tau, 0, chance.by_ties / spread));
    }

    fn pull_back(&mut self, set: &mut Set, option: usize) {
        let (Utilities { variances, covariances, .. }, slopes) = (&self.utilities, &mut self.slopes);
        for ((link, covariance), slope) in self.links.iter().zip(covariances).zip(&slopes.covariances) {
            let [one, other] = link.options;
            set.add_slope(option, link.parameter, 0, slope * (variances[one] * variances[other]).sqrt());
            // At a variance of 0 this slope is infinite; none lets an estimate rest on that bound.
            for of in link.options.into_iter().filter(|&of| variances[of] > 0.0) {
                slopes.variances[of] += 0.5 * slope * covariance / variances[of];
            }
        }
        for (of, (&by_mean, &by_variance)) in slopes.means.iter().zip(&slopes.variances).enumerate() {
            set.add_slope(option, self.model.mu, of, by_mean);
            set.add_slope(option, self.model.variance, of, by_variance);
            self.model.advantage.add_slope(set, option, of, by_mean);
        }
    }
}

//! One group's posterior as a density on unbounded coordinates, with every constant.
//!
//! A position has the population's coordinates, each normal factor's, and each beta's. A draw has
//! all coefficients and effects, and then what each factor and each beta reports.

use super::beta_effects::BetaEffects;
use super::leap::{Level, point};
use super::likelihood::Likelihood;
use super::normal_effects::NormalEffects;
use super::population::Population;
use super::{Levels, Priors};
use crate::engine::Study;
use crate::math::random::Stream;
use crate::params::Region;
use crate::{Control, Result};

#[derive(Clone)]
pub struct Posterior<'a> {
    /// `None` for the prior alone.
    likelihood: Option<Likelihood<'a>>,
    /// Orders that involve a regression, which no coordinate keeps.
    walls: Option<&'a Region<'a>>,
    pub population: Population,
    pub normal: Vec<NormalEffects>,
    pub beta: Vec<BetaEffects>,
    pub leaping: Vec<Level<'a>>,
    /// The coefficients and effects, which are NaN if unused, and then the cells.
    pub values: Vec<f64>,
    pub width: usize,
}

impl<'a> Posterior<'a> {
    pub fn new(
        study: &'a Study<'a>,
        group: usize,
        region: &'a Region<'a>,
        priors: &Priors,
        control: &'a Control,
    ) -> Result<Self> {
        let sets: Vec<usize> = study.groups[group].clone().collect();
        let population = Population::new(&priors.coefficients, region);
        let users = study.sets_by_effect(&sets);
        let firsts = |levels: &Levels, size: usize| {
            let all = (0..levels.count).map(|level| levels.first + level * size);
            all.filter(|&first| !users[first].is_empty()).collect::<Vec<_>>()
        };
        let normal = priors.normal.iter().map(|(levels, covariance)| {
            NormalEffects::new(covariance.clone(), firsts(levels, covariance.size()), population.dimensions())
        });
        let beta = priors
            .beta
            .iter()
            .map(|x| BetaEffects::new(x.coefficient, x.link, x.shapes, firsts(&x.levels, 1)));
        let fixed = region.lower.iter().zip(&region.upper).map(|(&a, &b)| if a == b { a } else { f64::NAN });
        let mut values: Vec<f64> = fixed.collect();
        values.resize(study.map.coefficients(), f64::NAN);
        values.iter_mut().zip(&users).filter(|x| !x.1.is_empty()).for_each(|x| *x.0 = 0.0);
        Ok(Self {
            likelihood: (!priors.alone).then(|| Likelihood::new(study, &sets, control)).transpose()?,
            walls: region.ordered_coefficients().is_none().then_some(region),
            normal: normal.collect(),
            beta: beta.collect(),
            leaping: Vec::new(),
            population,
            values,
            width: study.width(),
        })
    }

    pub fn dimensions(&self) -> usize {
        let normal = self.normal.iter().map(NormalEffects::dimensions);
        self.population.dimensions()
            + normal.chain(self.beta.iter().map(BetaEffects::dimensions)).sum::<usize>()
    }

    /// With the effects held where they are.
    pub fn with_only(&self, likelihood: impl Into<Option<Likelihood<'a>>>) -> Self {
        Self {
            likelihood: likelihood.into(),
            population: self.population.clone(),
            normal: Vec::new(),
            beta: Vec::new(),
            leaping: Vec::new(),
            values: self.values.clone(),
            ..*self
        }
    }

    /// The posterior of the population alone, in which every effect is zero.
    pub fn pooled(&self, values: &[f64]) -> Self {
        let mut pooled = self.with_only(self.likelihood.clone());
        self.beta.iter().for_each(|beta| pooled.values[beta.coefficient] = values[beta.coefficient]);
        pooled
    }

    /// Sets the coefficients and effects, and returns the log prior density.
    pub fn place(&mut self, position: &[f64]) -> f64 {
        let (population, mut rest) = position.split_at(self.population.dimensions());
        let mut take = |count: usize| rest.split_off(..count).expect("a whole position");
        let mut log_density = 0.0;
        for factor in &mut self.normal {
            log_density += factor.place(take(factor.dimensions()), population, &mut self.values);
        }
        for beta in &mut self.beta {
            log_density += beta.place(take(beta.dimensions()), &mut self.values);
        }
        log_density + self.population.place(population, &mut self.values)
    }

    /// The log-likelihood at `values`, and its derivatives by them.
    pub fn log_likelihood(&mut self) -> Result<(f64, Vec<f64>)> {
        match &mut self.likelihood {
            Some(likelihood) => likelihood.at(&mut self.values),
            None => Ok((0.0, vec![0.0; self.width])),
        }
    }

    /// Minus infinity wherever it or its gradient is not finite.
    pub fn log_density(&mut self, position: &[f64], gradient: &mut [f64]) -> Result<f64> {
        let log_prior = self.place(position);
        if !log_prior.is_finite() || self.walls.is_some_and(|walls| walls.check_orders(&self.values).is_err())
        {
            return Ok(f64::NEG_INFINITY);
        }
        let (mut log_likelihood, mut d_values) = self.log_likelihood()?;
        let (d_population, mut rest) = gradient.split_at_mut(self.population.dimensions());
        let mut take = |count: usize| rest.split_off_mut(..count).expect("a whole gradient");
        self.population.pull_back(&mut d_values, d_population);
        for level in &self.leaping {
            let own = level.effects.clone();
            let (log, slopes) =
                level.log_membership(&point(&self.values[own.clone()], &position[..d_population.len()]));
            log_likelihood += log;
            d_values[own]
                .iter_mut()
                .chain(&mut *d_population)
                .zip(&slopes)
                .for_each(|(total, slope)| *total += slope);
        }
        for factor in &mut self.normal {
            factor.pull_back(&d_values, take(factor.dimensions()), d_population);
        }
        for beta in &self.beta {
            beta.pull_back(&self.values, &d_values, take(beta.dimensions()));
        }
        let is_finite = log_likelihood.is_finite() && gradient.iter().all(|slope| slope.is_finite());
        Ok(if is_finite { log_prior + log_likelihood } else { f64::NEG_INFINITY })
    }

    /// Takes on levels that have several modes, with effects from which to leap.
    pub fn adopt(
        &mut self,
        levels: &[(Level<'a>, Vec<f64>)],
        position: &mut [f64],
        rng: &mut Stream,
    ) -> Result<()> {
        self.place(position);
        for (level, effects) in levels {
            self.values[level.effects.clone()].copy_from_slice(effects);
            self.leaping.push(level.clone());
        }
        self.leap_from_values(position, rng)
    }

    pub fn leap(&mut self, position: &mut [f64], rng: &mut Stream) -> Result<()> {
        self.place(position);
        self.leap_from_values(position, rng)
    }

    fn leap_from_values(&mut self, position: &mut [f64], rng: &mut Stream) -> Result<()> {
        let (population, mut rest) = position.split_at_mut(self.population.dimensions());
        for level in &mut self.leaping {
            let factor = &mut self.normal[level.factor];
            level.leap(population, &factor.covariance.precision, &mut self.values, rng)?;
            factor.follow(level.index, &level.modes[level.label].guide);
        }
        for factor in &mut self.normal {
            let own = rest.split_off_mut(..factor.dimensions()).expect("a whole position");
            let covariance = own[..factor.covariance.dimensions()].to_vec();
            own.copy_from_slice(&factor.position(covariance, population, &self.values));
        }
        Ok(())
    }

    /// The draw at `position`.
    pub fn report(&mut self, position: &[f64]) -> Vec<f64> {
        self.place(position);
        let mut draw = self.values[..self.width].to_vec();
        self.normal.iter().for_each(|factor| factor.covariance.report(&mut draw));
        self.beta.iter().for_each(|beta| beta.report(&mut draw));
        draw.shrink_to_fit();
        draw
    }

    pub fn position(&mut self, draw: &[f64]) -> Vec<f64> {
        let (values, mut rest) = draw.split_at(self.width);
        let mut take = |count: usize| rest.split_off(..count).expect("a whole draw");
        let population = self.population.position(values);
        let mut position = population.clone();
        for factor in &mut self.normal {
            let covariance = factor.covariance.position(take(factor.covariance.dimensions()));
            position.extend(factor.position(covariance, &population, values));
        }
        self.beta.iter().for_each(|beta| position.extend(beta.position(take(BetaEffects::REPORTED), values)));
        position
    }

    /// A position with this population, no effects, and a moderate spread.
    pub fn beginning(&mut self, population: &[f64]) -> Vec<f64> {
        self.population.place(population, &mut self.values);
        let mut draw = self.values[..self.width].to_vec();
        for covariance in self.normal.iter().map(|factor| &factor.covariance) {
            draw.extend(
                (0..covariance.dimensions()).map(|at| if at < covariance.size() { 0.3 } else { 0.0 }),
            );
        }
        draw.extend(self.beta.iter().flat_map(|_| [3.0; BetaEffects::REPORTED]));
        self.position(&draw)
    }
}

//! The only module that knows the sampling library.
//!
//! Its within-orbit adaptive variant (WALNUTS) halves a step where the posterior narrows, and so
//! passes funnels and walls at which a fixed step diverges.

use std::cell::RefCell;
use std::collections::HashMap;

use nuts_rs::{
    Chain, CpuLogpFunc, CpuMath, CpuMathError, DiagNutsSettings, FlowNutsSettings, HasDims,
    KineticEnergyKind, LogpError, LowRankNutsSettings, Progress, Settings, StepSizeAdaptMethod, Storable,
    Value, WalnutsOptions,
};
use rand::Rng;

use super::posterior::Posterior;
use crate::math::random::Stream;
use crate::{Control, Error, Result};

fn walnuts() -> Option<WalnutsOptions> {
    Some(WalnutsOptions { max_error: 5.0, ..Default::default() })
}

// A function would have to name the library's bounds on its settings.
macro_rules! tuned {
    ($settings:ident, $stage:expr) => {{
        let (num_tune, maxdepth) = ($stage.tuning as u64, $stage.depth);
        let mut settings = $settings { num_tune, maxdepth, walnuts: walnuts(), ..Default::default() };
        settings.adapt_options.step_size_settings.target_accept = $stage.acceptance;
        settings
    }};
}

pub struct Stage {
    /// Iterations that tune the sampler, and those that follow.
    pub tuning: usize,
    pub after: usize,
    pub depth: u64,
    pub acceptance: f64,
}

/// A chain, with what its last stage drew and learnt.
pub struct Walker<'a> {
    pub posterior: Posterior<'a>,
    pub position: Vec<f64>,
    pub rng: Stream,
    pub trace: Trace,
    scales: Vec<f64>,
    step: f64,
}

#[derive(Default)]
pub struct Trace {
    pub draws: Vec<Vec<f64>>,
    pub divergent: Vec<bool>,
    /// Over all stages.
    pub gradients: u64,
    /// Since the last draw.
    diverged: bool,
}

impl Trace {
    fn count(&mut self, progress: &Progress) {
        self.diverged |= progress.diverging;
        self.gradients += progress.num_gradients;
    }

    fn record(&mut self, posterior: &mut Posterior, position: &[f64]) {
        self.draws.push(posterior.report(position));
        self.divergent.push(std::mem::take(&mut self.diverged));
    }

    pub fn keep_last(&mut self, count: usize) {
        self.draws.drain(..self.draws.len() - count);
        self.divergent.drain(..self.divergent.len() - count);
    }
}

fn failure(control: &Control) -> Error {
    control.check().err().unwrap_or(Error::NoStart)
}

impl<'a> Walker<'a> {
    pub fn new(posterior: Posterior<'a>, position: Vec<f64>, rng: Stream) -> Self {
        Self { posterior, position, rng, trace: Trace::default(), scales: Vec::new(), step: 0.0 }
    }

    pub fn run(&mut self, stage: &Stage, control: &Control) -> Result<()> {
        // A guide removes the correlations of a lone factor, but not those between two factors.
        if stage.after > 0 && self.posterior.normal.len() != 1 {
            let mut settings = tuned!(LowRankNutsSettings, stage);
            settings.adapt_options.mass_matrix_options.eigval_cutoff = 1.4;
            settings.adapt_options.mass_matrix_update_freq = 50;
            return self.run_with(settings, stage, control);
        }
        let mut settings = tuned!(DiagNutsSettings, stage);
        settings.adapt_options.mass_matrix_options.store_mass_matrix = true;
        self.run_with(settings, stage, control)
    }

    fn run_with(&mut self, settings: impl Settings, stage: &Stage, control: &Control) -> Result<()> {
        let (posterior, failed) = (RefCell::new(&mut self.posterior), |_| failure(control));
        let math = CpuMath::new(Target { posterior: &posterior, scales: &[] });
        let mut chain = settings.new_chain(0, math, &mut self.rng).map_err(failed)?;
        chain.set_position(&self.position).map_err(failed)?;
        for index in 0..stage.tuning + stage.after {
            control.check()?;
            let (position, progress) = if index < stage.tuning && !posterior.borrow().leaping.is_empty() {
                let (position, _, mut stats, progress) = chain.expanded_draw().map_err(failed)?;
                for (name, value) in stats.get_all(&(&*chain.math()).into()) {
                    if let ("mass_matrix_inv", Some(Value::F64(scales))) = (name, value) {
                        self.scales = scales;
                    }
                }
                (position, progress)
            } else {
                chain.draw().map_err(failed)?
            };
            self.trace.count(&progress);
            self.trace.record(&mut posterior.borrow_mut(), &position);
            (self.position, self.step) = (position.into(), progress.step_size);
            control.advance();
        }
        Ok(())
    }

    /// Each sweep is a leap and a trajectory. The library forgets its tuning when a chain is moved, so
    /// this gives it the step and the scales that `run` found, as a fixed transformation.
    pub fn run_leaping(&mut self, iterations: usize, sweeps: usize, control: &Control) -> Result<()> {
        let (num_tune, trajectory_kind) = (0, KineticEnergyKind::Euclidean);
        let mut settings =
            FlowNutsSettings { num_tune, trajectory_kind, walnuts: walnuts(), ..Default::default() };
        settings.adapt_options.step_size_settings.adapt_options.method =
            StepSizeAdaptMethod::Fixed(self.step);
        let (posterior, failed) = (RefCell::new(&mut self.posterior), |_| failure(control));
        let math = CpuMath::new(Target { posterior: &posterior, scales: &self.scales });
        let mut chain = settings.new_chain(0, math, &mut self.rng).map_err(failed)?;
        for sweep in 1..=iterations * sweeps {
            control.check()?;
            posterior.borrow_mut().leap(&mut self.position, &mut self.rng)?;
            chain.set_position(&self.position).map_err(failed)?;
            let (position, progress) = chain.draw().map_err(failed)?;
            self.trace.count(&progress);
            self.position = position.into();
            if sweep % sweeps == 0 {
                self.trace.record(&mut posterior.borrow_mut(), &self.position);
                control.advance();
            }
        }
        Ok(())
    }
}

/// A chain that tuned itself in a narrow corner would crawl elsewhere, so all take the widest scales.
/// A shorter step makes up for the noise in a maximum.
pub fn share_tuning(walkers: &mut [Walker]) {
    let widest = |at: usize| walkers.iter().map(|x| x.step * x.scales[at]).fold(0.0, f64::max);
    let scales: Vec<f64> = (0..walkers[0].scales.len()).map(widest).collect();
    walkers.iter_mut().for_each(|walker| (walker.step, walker.scales) = (0.85, scales.clone()));
}

struct Target<'t, 'p, 'a> {
    posterior: &'t RefCell<&'p mut Posterior<'a>>,
    scales: &'t [f64],
}

impl Target<'_, '_, '_> {
    fn stretch(&self, from: &[f64], to: &mut [f64]) {
        to.iter_mut().zip(from).zip(self.scales).for_each(|((to, from), scale)| *to = from * scale);
    }
}

impl LogpError for Error {
    fn is_recoverable(&self) -> bool {
        false
    }
}

impl HasDims for Target<'_, '_, '_> {
    fn dim_sizes(&self) -> HashMap<String, u64> {
        HashMap::from([("unconstrained_parameter".into(), self.dim() as u64)])
    }
}

// The transformation's determinant is constant, and so is given as 1.
impl CpuLogpFunc for Target<'_, '_, '_> {
    type LogpError = Error;
    type ExpandedVector = ();
    type FlowParameters = ();

    fn dim(&self) -> usize {
        self.posterior.borrow().dimensions()
    }

    fn logp(&mut self, position: &[f64], gradient: &mut [f64]) -> Result<f64> {
        self.posterior.borrow_mut().log_density(position, gradient)
    }

    fn expand_vector<R: Rng + ?Sized>(
        &mut self,
        _: &mut R,
        _: &[f64],
    ) -> std::result::Result<(), CpuMathError> {
        Ok(())
    }

    fn inv_transform_normalize(
        &mut self,
        (): &(),
        x: &[f64],
        d_x: &[f64],
        y: &mut [f64],
        d_y: &mut [f64],
    ) -> Result<f64> {
        y.iter_mut().zip(x).zip(self.scales).for_each(|((y, x), scale)| *y = x / scale);
        self.stretch(d_x, d_y);
        Ok(0.0)
    }

    fn init_from_untransformed_position(
        &mut self,
        (): &(),
        x: &[f64],
        d_x: &mut [f64],
        y: &mut [f64],
        d_y: &mut [f64],
        _: Option<f64>,
    ) -> Result<(f64, f64)> {
        Ok((self.logp(x, d_x)?, self.inv_transform_normalize(&(), x, d_x, y, d_y)?))
    }

    fn init_from_transformed_position(
        &mut self,
        (): &(),
        x: &mut [f64],
        d_x: &mut [f64],
        y: &[f64],
        d_y: &mut [f64],
        _: Option<f64>,
    ) -> Result<(f64, f64)> {
        self.stretch(y, x);
        let log_density = self.logp(x, d_x)?;
        self.stretch(d_x, d_y);
        Ok((log_density, 0.0))
    }

    fn init_transformation<R: Rng + ?Sized>(
        &mut self,
        _: &mut R,
        _: &[f64],
        _: &[f64],
        _: u64,
    ) -> Result<()> {
        Ok(())
    }

    fn new_transformation<R: Rng + ?Sized>(&mut self, _: &mut R, _: usize, _: u64) -> Result<()> {
        Ok(())
    }

    fn transformation_id(&self, (): &()) -> Result<i64> {
        Ok(0)
    }
}

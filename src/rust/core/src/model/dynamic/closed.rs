//! MDFT with a fixed number of steps, whose preferences are taken to be normal.
//!
//! The gradient of a cone's probability is exact. That of the cone comes from central differences,
//! which unlike the derivatives of eigenvectors need no care where eigenvalues meet.

use super::mdft::Mdft;
use super::modes::Modes;
use super::sets::Sets;
use super::stepped::Dynamics;
use crate::math::cone::{Cone, EXACT_DIMENSIONS};
use crate::math::elementary::log_add;
use crate::math::lanes::{Lanes, vectorised};
use crate::math::pack::{PACK, Pack};
use crate::model::multinomial::Multinomial;
use crate::model::{
    Block, ChoiceProbabilities, DrawStart, Model, Request, Scales, Simulator, Slots, Visit, Work,
};
use crate::{Control, Result};

pub struct ClosedMdft {
    pub mdft: Mdft,
    /// A whole number, or infinity.
    pub steps: f64,
}

impl Model for ClosedMdft {
    fn start(&self, scales: &Scales, draw: &mut DrawStart) {
        self.mdft.attention.start(draw);
        self.mdft.start(scales, None, draw);
    }

    fn spans_decades(&self, parameter: usize) -> bool {
        self.mdft.spans_decades(parameter)
    }

    fn is_rugged(&self) -> bool {
        true
    }

    fn simulator<'a>(&'a self, control: &'a Control) -> Box<dyn Simulator + 'a> {
        Multinomial::boxed(self, control)
    }

    fn choice_probabilities<'a>(&'a self, work: Work<'a>) -> Result<Box<dyn ChoiceProbabilities + 'a>> {
        Ok(Box::new(Evaluator::new(self, work)))
    }

    /// The spectral radius, and each preference's mean and SD.
    fn latent(&self, block: &Block, parameters: &Slots) -> Vec<Vec<f64>> {
        let (mut sets, mut modes, mut out) = (Sets::default(), Modes::default(), Vec::new());
        for first in (0..block.len).step_by(PACK) {
            sets.load(block, parameters, |place| first + place);
            modes.find::<false>(&self.mdft, &sets);
            modes.grow::<false>(sets.parameters[self.mdft.phi2], self.steps);
            modes.accumulate::<false>(&self.mdft, &sets);
            let of_option = |option: usize| [modes.radius()].into_iter().chain(modes.moments(option));
            let packs: Vec<Pack> = (0..block.options).flat_map(of_option).collect();
            out.extend((0..PACK).map(|place| packs.iter().map(|pack| pack.0[place]).collect()));
        }
        out
    }
}

vectorised!(
    /// `moved` says whether the similarities may differ from those that `modes` last found.
    fn find_cones = cones_kernel(model: &ClosedMdft, sets: &Sets, moved: bool, modes: &mut Modes, out: &mut Vec<Pack>)
);

#[inline(always)]
fn cones_kernel<const FMA: bool>(
    model: &ClosedMdft,
    sets: &Sets,
    moved: bool,
    modes: &mut Modes,
    out: &mut Vec<Pack>,
) {
    if moved {
        modes.find::<FMA>(&model.mdft, sets);
    }
    modes.grow::<FMA>(sets.parameters[model.mdft.phi2], model.steps);
    modes.accumulate::<FMA>(&model.mdft, sets);
    modes.cones(out);
}

struct Evaluator<'a> {
    model: &'a ClosedMdft,
    control: &'a Control,
    /// The free parameters, with those that move the similarities last.
    free: Vec<usize>,
    sets: Sets,
    modes: Modes,
    cones: [Vec<Pack>; 2],
    /// The derivatives of each option's log probability by its cone.
    slopes: Vec<Pack>,
    /// One cone, and then its slopes.
    scratch: Vec<f64>,
    logs: Vec<Lanes>,
    /// For each option, the derivative by each free parameter.
    gradients: Vec<Lanes>,
}

impl<'a> Evaluator<'a> {
    fn new(model: &'a ClosedMdft, Work { control, mut free }: Work<'a>) -> Self {
        free.sort_by_key(|&parameter| model.moves_similarities(parameter));
        let (sets, modes, cones, slopes, scratch, logs, gradients) = Default::default();
        Self { model, control, free, sets, modes, cones, slopes, scratch, logs, gradients }
    }

    fn evaluate(&mut self, block: &Block, parameters: &Slots, request: Request) -> Result<()> {
        let (options, is_estimate) = (block.options, block.options - 1 > EXACT_DIMENSIONS);
        self.logs.clear();
        self.logs.resize(options, Lanes::ZERO);
        self.gradients.resize(options * self.free.len(), Lanes::ZERO);
        for first in (0..block.len).step_by(PACK) {
            self.sets.load(block, parameters, |place| first + place);
            find_cones(self.model, &self.sets, true, &mut self.modes, &mut self.cones[0]);
            self.slopes.clear();
            self.slopes.resize(self.cones[0].len(), Pack::default());
            for lane in first..block.len.min(first + PACK) {
                for (option, counts) in block.response.iter().enumerate() {
                    self.control.check()?;
                    let matters = request.unchosen || counts[lane] > 0.0;
                    if matters || is_estimate {
                        self.integrate(option, lane, matters && request.gradient);
                    }
                }
                if is_estimate {
                    let total = self.logs.iter().map(|log| log[lane]).fold(f64::NEG_INFINITY, log_add);
                    self.logs.iter_mut().for_each(|log| log[lane] -= total);
                }
            }
            if request.gradient {
                (0..self.free.len()).for_each(|index| self.differentiate(index, first));
            }
        }
        Ok(())
    }

    fn integrate(&mut self, option: usize, lane: usize, with_slopes: bool) {
        let size = self.sets.options - 1;
        let (own, place) = (option * size * (size + 1)..(option + 1) * size * (size + 1), lane % PACK);
        self.scratch.clear();
        self.scratch.extend(self.cones[0][own.clone()].iter().map(|entry| entry.0[place]));
        self.scratch.resize(2 * own.len(), 0.0);
        let (cone, slopes) = self.scratch.split_at_mut(own.len());
        let cone = Cone { normals: &cone[..size * size], centre: &cone[size * size..] };
        self.logs[option][lane] = cone.log_probability();
        if with_slopes {
            let (d_normals, d_centre) = slopes.split_at_mut(size * size);
            cone.slopes(self.logs[option][lane], d_normals, d_centre);
            self.slopes[own].iter_mut().zip(slopes).for_each(|(entry, slope)| entry.0[place] = *slope);
        }
    }

    fn differentiate(&mut self, index: usize, first: usize) {
        let (model, parameter) = (self.model, self.free[index]);
        let (value, step) = (self.sets.parameters[parameter], model.step(&self.sets, parameter));
        for (moved, cones) in [value + step, value - step].into_iter().zip(&mut self.cones) {
            self.sets.parameters[parameter] = moved;
            find_cones(model, &self.sets, model.moves_similarities(parameter), &mut self.modes, cones);
        }
        self.sets.parameters[parameter] = value;
        let length = self.slopes.len() / self.sets.options;
        for option in 0..self.sets.options {
            let change = |at: usize| self.slopes[at] * (self.cones[0][at] - self.cones[1][at]);
            let total =
                (option * length..(option + 1) * length).fold(Pack::default(), |sum, at| sum + change(at));
            // A probability that underflows has no slope.
            let slope = (total / (step + step)).map(|slope| if slope.is_finite() { slope } else { 0.0 });
            self.gradients[option * self.free.len() + index][first..first + PACK].copy_from_slice(&slope.0);
        }
    }
}

impl ClosedMdft {
    fn moves_similarities(&self, parameter: usize) -> bool {
        parameter == self.mdft.beta || parameter == self.mdft.phi1
    }

    /// A millionth of the parameter, or near zero of the least value that has an effect.
    fn step(&self, sets: &Sets, parameter: usize) -> Pack {
        let steps = if self.steps.is_finite() { self.steps } else { 1e3 };
        let least = if parameter == self.mdft.phi1 {
            let distances = (1..sets.options).map(|other| self.mdft.distance(sets, 0, other));
            let squares = distances.fold(Pack::default(), |total, distance| total + distance * distance);
            squares.map(|squares| if squares > 0.0 { 1e-6 / (squares * steps) } else { 1.0 })
        } else if parameter == self.mdft.phi2 {
            Pack::splat(1.0 / steps)
        } else if parameter == self.mdft.sigma2 {
            sets.spread().map(|spread| 1e-4 * spread + 1e-100)
        } else {
            Pack::splat(0.1)
        };
        (sets.parameters[parameter] + least) * Pack::splat(1e-6 * (1e3 / steps).clamp(1e-2, 1.0))
    }
}

impl ChoiceProbabilities for Evaluator<'_> {
    fn log_probabilities(
        &mut self,
        block: &Block,
        parameters: &Slots,
        request: Request,
        gradient: &mut Slots,
        visit: &mut Visit,
    ) {
        if self.evaluate(block, parameters, request).is_err() {
            return;
        }
        for (option, log) in self.logs.iter().enumerate() {
            for (index, &parameter) in self.free.iter().enumerate() {
                *gradient.get_mut(parameter, 0) = self.gradients[option * self.free.len() + index];
            }
            visit(option, log, gradient);
        }
    }
}

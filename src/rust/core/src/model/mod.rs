//! What a model must provide, as one trait for each capability, and the model families.
//!
//! A model sees a [`Block`] of choice sets and its own parameters' values for them, never the
//! formulas, bounds or fixed values behind those. Each capability is an object that owns its
//! scratch space, so one thread can use it for block after block without allocating.

mod block;
pub mod category;
pub mod clock;
mod data;
pub mod dynamic;
pub mod glam;
mod multinomial;
pub mod race;
mod setwise;
pub mod tree;
pub mod utility;
pub mod walk;

pub use block::{Block, Slots};
pub use data::{Data, Scales};

use self::clock::Clock;
use self::walk::Walk;
use crate::math::lanes::Lanes;
use crate::math::program::Program;
use crate::math::random::{Stream, add_multinomial};
use crate::{Control, Error, Result};

/// Draws a parameter's starting value between two positive limits, and returns the value adopted,
/// which differs if the parameter is fixed or bounded.
pub type DrawStart<'a> = dyn FnMut(usize, f64, f64) -> f64 + 'a;

/// Receives an option's index, its log probabilities and, if asked for, their gradient.
pub type Visit<'a> = dyn FnMut(usize, &Lanes, &Slots) + 'a;

pub trait Model: Sync {
    /// Appends whatever the kernels need of one option's attributes.
    fn features(&self, attributes: &[f64], out: &mut Vec<f64>) {
        out.extend(attributes);
    }

    /// Draws parameters from ranges that are plausible for data of these scales. Those that it
    /// leaves out start anywhere within their bounds.
    fn start(&self, _scales: &Scales, _draw: &mut DrawStart) {}

    /// Whether the kernels take a parameter's log, which unlike its value cannot overflow.
    fn takes_log(&self, _parameter: usize) -> bool {
        false
    }

    /// Whether the likelihood's gradient can jump, in sets of up to this many options.
    fn has_kinks(&self, _options: usize) -> bool {
        false
    }

    /// Whether a parameter matters by ratios, down to far below its starting range.
    fn spans_decades(&self, _parameter: usize) -> bool {
        false
    }

    /// Whether optima are so many and so narrow that starts must be picked from many points.
    fn is_rugged(&self) -> bool {
        false
    }

    /// How many of a set's first options may come in any order: none in any set, or two or more in all.
    fn exchangeable(&self, _options: usize) -> usize {
        0
    }

    /// Whether rival optima lie where one of a parameter's values is at its lower bound.
    fn has_corner_optima(&self, _parameter: usize) -> bool {
        false
    }

    fn simulator<'a>(&'a self, control: &'a Control) -> Box<dyn Simulator + 'a>;

    fn choice_probabilities<'a>(&'a self, _work: Work<'a>) -> Result<Box<dyn ChoiceProbabilities + 'a>> {
        Err(Error::Unsupported("choice probabilities"))
    }

    fn timed_density(&self) -> Result<Box<dyn TimedDensity + '_>> {
        Err(Error::Unsupported("density of response times"))
    }

    /// A set's probabilities as a program, for every set or none. Engines then take derivatives
    /// from that, and never ask `choice_probabilities` for a gradient.
    fn program(&self, _data: &Data, _set: usize) -> Option<&Program> {
        None
    }

    /// Whether a program's probability can be negative within the bounds, as `1 - a - b` can.
    fn can_be_negative(&self) -> bool {
        false
    }

    /// For a model whose probabilities can only be simulated.
    fn stepped(&self) -> Option<&dyn Stepped> {
        None
    }

    /// Whatever the model computes on the way that users may want: for each lane, one option's
    /// after another's.
    fn latent(&self, block: &Block, _parameters: &Slots) -> Vec<Vec<f64>> {
        vec![Vec::new(); block.len]
    }
}

/// What a slow kernel needs to know of its caller. Once `control` stops, it may return at once.
pub struct Work<'a> {
    pub control: &'a Control,
    /// The parameters whose gradient is used.
    pub free: Vec<usize>,
}

pub trait Stepped: Sync {
    /// A set's walk, and the option in each of its places.
    fn walk(&self, block: &Block, parameters: &Slots, lane: usize) -> (Walk, Vec<usize>);

    fn clock(&self, parameters: &Slots, lane: usize) -> Option<Clock>;

    /// How many runs estimate a set's probabilities, and their seed.
    fn runs(&self) -> usize;

    fn seed(&self) -> u64;
}

#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    /// `None` if no response is ever made.
    pub choice: Option<usize>,
    pub time: f64,
}

impl Outcome {
    /// One choice, with no time, from relative `weights`.
    fn from_weights(weights: &[f64], rng: &mut Stream) -> Self {
        let mut counts = vec![0.0; weights.len()];
        add_multinomial(1, weights, rng, &mut counts);
        Self { choice: counts.iter().position(|&count| count > 0.0), time: f64::NAN }
    }
}

pub trait Simulator: Send {
    fn prepare(&mut self, block: &Block, parameters: &Slots);

    /// Announces the next calls of `draw`: for each of `lanes` in turn, `rounds` times over.
    fn reserve(&mut self, _lanes: &[usize], _rounds: usize, _rng: &mut Stream) -> Result<()> {
        Ok(())
    }

    /// One trial of a set in the block last prepared.
    fn draw(&mut self, lane: usize, rng: &mut Stream) -> Outcome;

    /// Adds the choices of many trials to `counts`.
    fn add_counts(
        &mut self,
        lane: usize,
        trials: u64,
        rng: &mut Stream,
        counts: &mut [f64],
        control: &Control,
    ) -> Result<()> {
        (0..trials).try_for_each(|_| {
            self.draw(lane, rng).choice.into_iter().for_each(|option| counts[option] += 1.0);
            control.check()
        })
    }
}

#[derive(Clone, Copy)]
pub struct Request {
    pub gradient: bool,
    /// If false, options that nobody chose may get any finite value.
    pub unchosen: bool,
}

pub trait ChoiceProbabilities: Send {
    /// Calls `visit` for each option in turn. `gradient` is the buffer that it is shown.
    fn log_probabilities(
        &mut self,
        block: &Block,
        parameters: &Slots,
        request: Request,
        gradient: &mut Slots,
        visit: &mut Visit,
    );

    /// Each set's log-likelihood with its gradient, which saves a gradient for every option. False
    /// if the kernel has no such way.
    fn summed(
        &mut self,
        _block: &Block,
        _parameters: &Slots,
        _out: &mut Lanes,
        _gradient: &mut Slots,
    ) -> bool {
        false
    }
}

pub trait TimedDensity: Send {
    /// The log density of each trial's choice and time.
    fn log_density(
        &mut self,
        block: &Block,
        parameters: &Slots,
        out: &mut Lanes,
        gradient: Option<&mut Slots>,
    );
}

/// A program's output as a probability: rounding may leave 0 slightly negative, and anything
/// further below is NaN.
pub fn as_probability(output: f64) -> f64 {
    if output >= -1e-10 { output.max(0.0) } else { f64::NAN }
}

/// A parameter's position among those that the caller supplies.
fn position(names: &[String], name: &str) -> Result<usize> {
    names.iter().position(|x| x == name).ok_or_else(|| Error::MissingParameter(name.into()))
}

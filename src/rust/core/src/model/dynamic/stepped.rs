//! Makes a model of any dynamics that can only be simulated.

use rand::Rng;

use super::sets::{Attention, Sets};
use crate::math::random::{Stream, stream};
use crate::model::clock::Clock;
use crate::model::walk::{self, End, Rule, Walk};
use crate::model::{Block, DrawStart, Model, Outcome, Scales, Simulator, Slots, Stepped, position};
use crate::{Control, Result};

/// Runs in one task of the simulator. Draws depend on it.
const TASK: usize = 4096;

/// The methods that take `sets` are for the first of them.
pub trait Dynamics: Sync {
    fn attention(&self) -> &Attention;

    /// Draws the dynamics' own parameters, and any threshold.
    fn start(&self, scales: &Scales, threshold: Option<usize>, draw: &mut DrawStart);

    fn spans_decades(&self, _parameter: usize) -> bool {
        false
    }

    fn rule(&self, sets: &Sets) -> Rule;

    fn latent(&self, sets: &Sets) -> Vec<f64>;
}

pub struct Simulation {
    /// The steps of every run, or with a threshold the most that a run may take.
    pub steps: u32,
    pub runs: usize,
    pub seed: u64,
}

pub struct SteppedModel<D> {
    dynamics: D,
    simulation: Simulation,
    threshold: Option<usize>,
    /// `t0`, the length of a step and its jitter, in a model of times.
    clock: Option<[usize; 3]>,
}

impl<D: Dynamics> SteppedModel<D> {
    pub fn new(dynamics: D, simulation: Simulation, names: &[String]) -> Result<Self> {
        let clock = match position(names, "t0") {
            Ok(t0) => Some([t0, position(names, "step_time")?, position(names, "jitter")?]),
            Err(_) => None,
        };
        Ok(Self { dynamics, simulation, threshold: position(names, "theta").ok(), clock })
    }
}

impl<D: Dynamics> Model for SteppedModel<D> {
    fn start(&self, scales: &Scales, draw: &mut DrawStart) {
        self.dynamics.attention().start(draw);
        self.dynamics.start(scales, self.threshold, draw);
        if let Some([t0, step_time, jitter]) = self.clock {
            let t0 = draw(t0, 0.2 * scales.shortest_time, 0.8 * scales.shortest_time);
            let decision = (scales.median_time - t0).max(0.1 * scales.median_time);
            draw(step_time, decision / 100.0, decision / 15.0);
            draw(jitter, 0.1, 0.5);
        }
    }

    fn spans_decades(&self, parameter: usize) -> bool {
        self.dynamics.spans_decades(parameter) || self.clock.is_some_and(|clock| clock[1] == parameter)
    }

    fn simulator<'a>(&'a self, control: &'a Control) -> Box<dyn Simulator + 'a> {
        Box::new(Drawer { model: self, control, lanes: Vec::new(), reserved: Vec::new().into_iter() })
    }

    fn stepped(&self) -> Option<&dyn Stepped> {
        Some(self)
    }

    fn latent(&self, block: &Block, parameters: &Slots) -> Vec<Vec<f64>> {
        (0..block.len).map(|lane| self.dynamics.latent(&Sets::one(block, parameters, lane))).collect()
    }
}

impl<D: Dynamics> Stepped for SteppedModel<D> {
    fn walk(&self, block: &Block, parameters: &Slots, lane: usize) -> (Walk, Vec<usize>) {
        let sets = Sets::one(block, parameters, lane);
        let shares: Vec<f64> =
            (0..sets.attributes).map(|k| self.dynamics.attention().share(&sets, k).0[0]).collect();
        let threshold = self.threshold.map_or(f64::INFINITY, |at| parameters.get(at, 0)[lane]);
        Walk::new(&self.dynamics.rule(&sets), &shares, threshold, self.simulation.steps)
    }

    fn clock(&self, parameters: &Slots, lane: usize) -> Option<Clock> {
        let [t0, step_time, jitter] = self.clock?.map(|at| parameters.get(at, 0)[lane]);
        Some(Clock { t0, step_time, jitter })
    }

    fn runs(&self) -> usize {
        self.simulation.runs
    }

    fn seed(&self) -> u64 {
        self.simulation.seed
    }
}

struct Drawer<'a> {
    model: &'a dyn Stepped,
    control: &'a Control,
    lanes: Vec<(Walk, Vec<usize>, Option<Clock>)>,
    reserved: std::vec::IntoIter<End>,
}

impl Drawer<'_> {
    /// Runs these lanes in turn, `total` times in all.
    fn run(&self, lanes: &[usize], total: usize, rng: &mut Stream) -> Result<Vec<End>> {
        let (walks, seed): (Vec<_>, _) =
            (lanes.iter().map(|&lane| [&self.lanes[lane].0]).collect(), rng.next_u64());
        let parts = self.control.map((0..total).step_by(TASK), |first| {
            let mut ends = vec![End::default(); TASK.min(total - first)];
            let jobs = (first..first + ends.len()).map(|job| &walks[job % walks.len()][..]);
            walk::run(jobs, &mut stream(seed, first as u64), self.control, |job, _, end| ends[job] = end)?;
            Ok(ends)
        })?;
        Ok(parts.concat())
    }
}

impl Simulator for Drawer<'_> {
    fn prepare(&mut self, block: &Block, parameters: &Slots) {
        let lane = |lane: usize| {
            let (walk, order) = self.model.walk(block, parameters, lane);
            (walk, order, self.model.clock(parameters, lane))
        };
        self.lanes = (0..block.len).map(lane).collect();
    }

    fn reserve(&mut self, lanes: &[usize], rounds: usize, rng: &mut Stream) -> Result<()> {
        self.reserved = self.run(lanes, lanes.len() * rounds, rng)?.into_iter();
        Ok(())
    }

    fn draw(&mut self, lane: usize, rng: &mut Stream) -> Outcome {
        let ((_, order, clock), end) = (&self.lanes[lane], self.reserved.next().expect("draws are reserved"));
        let choice = end.place.map(|place| order[usize::from(place)]);
        let time =
            clock.filter(|_| choice.is_some()).map_or(f64::INFINITY, |clock| clock.draw(end.steps, rng));
        Outcome { choice, time }
    }

    fn add_counts(
        &mut self,
        lane: usize,
        trials: u64,
        rng: &mut Stream,
        counts: &mut [f64],
        _: &Control,
    ) -> Result<()> {
        const AT_ONCE: usize = 256 * TASK;
        for done in (0..trials as usize).step_by(AT_ONCE) {
            for place in
                self.run(&[lane], AT_ONCE.min(trials as usize - done), rng)?.iter().flat_map(|end| end.place)
            {
                counts[self.lanes[lane].1[usize::from(place)]] += 1.0;
            }
        }
        Ok(())
    }
}

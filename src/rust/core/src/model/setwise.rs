//! Kernels that work on one set at a time, for models whose sets differ too much to share lanes.

use super::{Block, ChoiceProbabilities, Request, Slots, Visit};
use crate::Control;
use crate::math::lanes::Lanes;

pub trait SetKernel: Send {
    /// Gives each option that `set` wants its log probability, and then any slopes of that.
    fn evaluate(&mut self, set: &mut Set);
}

/// One lane of a block, and the place for its results.
pub struct Set<'a> {
    block: &'a Block,
    parameters: &'a Slots,
    lane: usize,
    request: Request,
    logs: &'a mut [Lanes],
    slopes: Slopes<'a>,
}

enum Slopes<'a> {
    ByOption(&'a mut [Slots]),
    /// Weighted by the counts.
    Summed(&'a mut Slots),
}

impl Set<'_> {
    pub fn options(&self) -> usize {
        self.block.options
    }

    pub fn value(&self, parameter: usize, option: usize) -> f64 {
        self.parameters.get(parameter, option)[self.lane]
    }

    pub fn feature(&self, option: usize, index: usize) -> f64 {
        self.block.features(option)[index][self.lane]
    }

    pub fn wants(&self, option: usize) -> bool {
        self.request.unchosen || self.block.response[option][self.lane] > 0.0
    }

    /// An impossible option has none.
    pub fn wants_slopes(&self, option: usize) -> bool {
        self.request.gradient && self.wants(option) && self.logs[option][self.lane] > f64::NEG_INFINITY
    }

    pub fn set_log(&mut self, option: usize, log: f64) {
        if self.wants(option) {
            self.logs[option][self.lane] = log;
        }
    }

    /// Adds to the derivative of `option`'s log probability by the `parameter` of option `of`.
    pub fn add_slope(&mut self, option: usize, parameter: usize, of: usize, slope: f64) {
        match &mut self.slopes {
            Slopes::ByOption(slopes) => slopes[option].get_mut(parameter, of)[self.lane] += slope,
            Slopes::Summed(total) => {
                total.get_mut(parameter, of)[self.lane] += self.block.response[option][self.lane] * slope;
            }
        }
    }
}

pub struct SetBySet<'a, K> {
    kernel: K,
    control: &'a Control,
    logs: Vec<Lanes>,
    slopes: Vec<Slots>,
}

impl<'a, K: SetKernel + 'a> SetBySet<'a, K> {
    pub fn boxed(kernel: K, control: &'a Control) -> Box<dyn ChoiceProbabilities + 'a> {
        Box::new(Self { kernel, control, logs: Vec::new(), slopes: Vec::new() })
    }

    fn run(&mut self, block: &Block, parameters: &Slots, request: Request, mut total: Option<&mut Slots>) {
        self.logs.clear();
        self.logs.resize(block.options, Lanes::ZERO);
        // The engine sees an interruption for itself.
        for lane in (0..block.len).take_while(|_| self.control.check().is_ok()) {
            let slopes = total.as_deref_mut().map_or(Slopes::ByOption(&mut self.slopes), Slopes::Summed);
            self.kernel.evaluate(&mut Set { block, parameters, lane, request, logs: &mut self.logs, slopes });
        }
    }
}

impl<'a, K: SetKernel + 'a> ChoiceProbabilities for SetBySet<'a, K> {
    fn log_probabilities(
        &mut self,
        block: &Block,
        parameters: &Slots,
        request: Request,
        gradient: &mut Slots,
        visit: &mut Visit,
    ) {
        if request.gradient {
            self.slopes.resize_with(block.options.max(self.slopes.len()), || gradient.clone());
            self.slopes[..block.options].iter_mut().for_each(Slots::clear);
        }
        self.run(block, parameters, request, None);
        for (option, log) in self.logs.iter().enumerate() {
            visit(option, log, self.slopes.get(option).unwrap_or(gradient));
        }
    }

    fn summed(&mut self, block: &Block, parameters: &Slots, out: &mut Lanes, gradient: &mut Slots) -> bool {
        gradient.clear();
        self.run(block, parameters, Request { gradient: true, unchosen: false }, Some(gradient));
        *out = Lanes::from_fn(|l| self.logs.iter().zip(&block.response).map(|(log, n)| log[l] * n[l]).sum());
        true
    }
}

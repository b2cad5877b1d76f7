//! Simulates any model of choices alone, by drawing from its probabilities.

use super::{Block, ChoiceProbabilities, Model, Outcome, Request, Simulator, Slots, Work};
use crate::math::lanes::Lanes;
use crate::math::random::{Stream, add_multinomial};
use crate::{Control, Result};

pub struct Multinomial<'a> {
    kernel: Box<dyn ChoiceProbabilities + 'a>,
    logs: Vec<Lanes>,
    probabilities: Vec<f64>,
}

impl<'a> Multinomial<'a> {
    pub fn boxed(model: &'a dyn Model, control: &'a Control) -> Box<dyn Simulator + 'a> {
        let kernel = model.choice_probabilities(Work { control, free: Vec::new() });
        let kernel = kernel.expect("the model has choice probabilities");
        Box::new(Self { kernel, logs: Vec::new(), probabilities: Vec::new() })
    }

    fn probabilities(&mut self, lane: usize) -> &[f64] {
        self.probabilities.clear();
        self.probabilities.extend(self.logs.iter().map(|log| log[lane].exp()));
        &self.probabilities
    }
}

impl Simulator for Multinomial<'_> {
    fn prepare(&mut self, block: &Block, parameters: &Slots) {
        self.logs.clear();
        let (request, mut unused) = (Request { gradient: false, unchosen: true }, parameters.clone());
        self.kernel.log_probabilities(block, parameters, request, &mut unused, &mut |_, log, _| {
            self.logs.push(*log);
        });
    }

    fn draw(&mut self, lane: usize, rng: &mut Stream) -> Outcome {
        Outcome::from_weights(self.probabilities(lane), rng)
    }

    fn add_counts(
        &mut self,
        lane: usize,
        trials: u64,
        rng: &mut Stream,
        counts: &mut [f64],
        _: &Control,
    ) -> Result<()> {
        add_multinomial(trials, self.probabilities(lane), rng, counts);
        Ok(())
    }
}

//! Tversky's elimination by aspects, which for pairs is Restle's model.
//!
//! Elimination is a walk through subsets of the offered set. One pass forwards gives the chance of
//! reaching each, and one backwards an option's chance of winning from it. Together they give the slopes.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{Advantage, Aspects};
use crate::model::multinomial::Multinomial;
use crate::model::setwise::{Set, SetBySet, SetKernel};
use crate::model::{ChoiceProbabilities, Model, Simulator, Work, position};
use crate::{Control, Result};

/// A bit for each option of a set.
type Members = u128;

/// Kept plans are forgotten when they have this many steps in all.
const MOST_STEPS: usize = 1 << 20;

pub struct Eba {
    weight: usize,
    advantage: Advantage,
    aspects: Aspects,
}

impl Eba {
    pub fn new(names: &[String], aspects: Aspects) -> Result<Self> {
        Ok(Self { weight: position(names, "weight")?, advantage: Advantage::new(names), aspects })
    }
}

impl Model for Eba {
    fn exchangeable(&self, options: usize) -> usize {
        options
    }

    fn simulator<'a>(&'a self, control: &'a Control) -> Box<dyn Simulator + 'a> {
        Multinomial::boxed(self, control)
    }

    fn choice_probabilities<'a>(&'a self, work: Work<'a>) -> Result<Box<dyn ChoiceProbabilities + 'a>> {
        let (plans, kinds, pass) = Default::default();
        Ok(SetBySet::boxed(Elimination { model: self, plans, kept_steps: 0, kinds, pass }, work.control))
    }
}

/// An aspect as one set has it: its weight is `parameter` of the option `of`.
struct Aspect {
    parameter: usize,
    of: usize,
    owners: Members,
}

/// The subsets that elimination can reach, each before those that it leads to.
struct Plan {
    aspects: Vec<Aspect>,
    stages: Vec<Stage>,
}

struct Stage {
    members: Members,
    /// Each aspect that some members have and others lack, and the stage that it leads to.
    steps: Vec<(usize, usize)>,
}

impl Plan {
    fn new(model: &Eba, kinds: &[usize]) -> Self {
        let mut shared = BTreeMap::new();
        for (option, &kind) in kinds.iter().enumerate() {
            model.aspects.of_kind[kind].iter().for_each(|&x| *shared.entry(x).or_insert(0) |= 1 << option);
        }
        let own = (0..kinds.len()).map(|of| Aspect { parameter: model.weight, of, owners: 1 << of });
        let shared = shared.into_iter().map(|(aspect, owners): (usize, Members)| Aspect {
            parameter: model.aspects.parameters[aspect],
            of: 0,
            owners,
        });
        let aspects: Vec<Aspect> = own.chain(shared).collect();

        let mut subsets = BTreeSet::from([Members::MAX >> (128 - kinds.len())]);
        for aspect in &aspects {
            let parts: Vec<Members> = subsets.iter().map(|members| members & aspect.owners).collect();
            subsets.extend(parts.into_iter().filter(|&members| members != 0));
        }
        // A subset is a smaller number than any set that holds it.
        let subsets: Vec<Members> = subsets.into_iter().rev().collect();
        let stage = |&members: &Members| {
            let step = |(index, aspect): (usize, &Aspect)| {
                let left = members & aspect.owners;
                (left != 0 && left != members)
                    .then(|| (index, subsets.partition_point(|&other| other > left)))
            };
            Stage { members, steps: aspects.iter().enumerate().filter_map(step).collect() }
        };
        Self { stages: subsets.iter().map(stage).collect(), aspects }
    }
}

struct Elimination<'a> {
    model: &'a Eba,
    plans: HashMap<Vec<usize>, Plan>,
    kept_steps: usize,
    kinds: Vec<usize>,
    pass: Pass,
}

impl SetKernel for Elimination<'_> {
    fn evaluate(&mut self, set: &mut Set) {
        let Eba { advantage, aspects, .. } = self.model;
        self.kinds.clear();
        self.kinds.extend((0..set.options()).map(|option| aspects.kind(set, option, *advantage)));
        if !self.plans.contains_key(&self.kinds) {
            if self.kept_steps > MOST_STEPS {
                (self.plans, self.kept_steps) = Default::default();
            }
            let plan = Plan::new(self.model, &self.kinds);
            self.kept_steps += plan.stages.iter().map(|stage| stage.steps.len()).sum::<usize>();
            self.plans.insert(self.kinds.clone(), plan);
        }
        self.pass.run(&self.plans[&self.kinds], set, *advantage);
    }
}

#[derive(Default)]
struct Pass {
    /// For each aspect, its weight and the factor that the advantage has put on that.
    weights: Vec<(f64, f64)>,
    /// For each stage, the sum of its steps' weights, and the chances of reaching and of winning from it.
    totals: Vec<f64>,
    reach: Vec<f64>,
    wins: Vec<f64>,
}

impl Pass {
    fn run(&mut self, plan: &Plan, set: &mut Set, advantage: Advantage) {
        let first =
            advantage.0.and_then(|_| (0..set.options()).find(|&option| set.feature(option, 0) != 0.0));
        let favoured = |aspect: &Aspect| first.filter(|option| aspect.owners >> option & 1 == 1);
        let factor = first.map_or(1.0, |option| advantage.of(set, option).exp());
        self.weights.clear();
        self.weights.extend(plan.aspects.iter().map(|aspect| {
            let boost = if favoured(aspect).is_some() { factor } else { 1.0 };
            (boost * set.value(aspect.parameter, aspect.of), boost)
        }));
        self.forward(plan);
        for option in 0..set.options() {
            if !set.wants(option) {
                continue;
            }
            let probability = self.backward(plan, option);
            set.set_log(option, probability.ln());
            if !set.wants_slopes(option) {
                continue;
            }
            for (at, stage) in plan.stages.iter().enumerate().filter(|(at, _)| self.totals[*at] > 0.0) {
                let scale = self.reach[at] / (self.totals[at] * probability);
                for &(index, next) in &stage.steps {
                    let (aspect, (weight, boost)) = (&plan.aspects[index], self.weights[index]);
                    let slope = scale * (self.wins[next] - self.wins[at]);
                    set.add_slope(option, aspect.parameter, aspect.of, slope * boost);
                    favoured(aspect).inspect(|&of| advantage.add_slope(set, option, of, slope * weight));
                }
            }
        }
    }

    fn forward(&mut self, plan: &Plan) {
        self.totals.clear();
        self.reach.clear();
        self.reach.resize(plan.stages.len(), 0.0);
        self.reach[0] = 1.0;
        for (at, stage) in plan.stages.iter().enumerate() {
            let total: f64 = stage.steps.iter().map(|&(aspect, _)| self.weights[aspect].0).sum();
            self.totals.push(total);
            for &(aspect, next) in stage.steps.iter().filter(|_| total > 0.0) {
                self.reach[next] += self.reach[at] * self.weights[aspect].0 / total;
            }
        }
    }

    fn backward(&mut self, plan: &Plan, option: usize) -> f64 {
        self.wins.resize(plan.stages.len(), 0.0);
        for (at, stage) in plan.stages.iter().enumerate().rev() {
            let onward = |&(aspect, next): &(usize, usize)| self.weights[aspect].0 * self.wins[next];
            self.wins[at] = if stage.members >> option & 1 == 0 {
                0.0
            } else if self.totals[at] == 0.0 {
                // Nothing tells the members apart, or only one is left.
                f64::from(stage.members.count_ones()).recip()
            } else {
                stage.steps.iter().map(onward).sum::<f64>() / self.totals[at]
            };
        }
        self.wins[0]
    }
}

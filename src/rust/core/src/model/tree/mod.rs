//! Processing trees: models whose category probabilities are a [`Program`] of their parameters.

mod branches;
mod expression;
mod pcm;
mod reader;
#[cfg(test)]
mod tests;
mod true_error;

use std::collections::HashMap;
use std::sync::OnceLock;

pub use branches::branches;
pub use expression::{Expression, SyntaxError};
pub use reader::{Category, Format, Tree, read_model};
pub use true_error::{Table, TrueError};

use super::multinomial::Multinomial;
use super::{
    Block, ChoiceProbabilities, Data, Model, Request, Simulator, Slots, Visit, Work, as_probability,
};
use crate::math::lanes::Lanes;
use crate::math::program::{Builder, Input, Program, Tape};
use crate::{Control, Result};

/// A set is one tree, with a row for each category. Its only attribute says which tree it is.
pub struct TreeModel {
    programs: Vec<OnceLock<Program>>,
    build: Box<dyn Fn(usize) -> Program + Sync>,
    is_users: bool,
}

impl TreeModel {
    fn new(trees: usize, build: impl Fn(usize) -> Program + Sync + 'static) -> Self {
        Self {
            programs: (0..trees).map(|_| OnceLock::new()).collect(),
            build: Box::new(build),
            is_users: false,
        }
    }

    /// `parameter_of` has every name in the equations; names that are equal share a parameter.
    pub fn from_equations(trees: Vec<Vec<Expression>>, parameter_of: HashMap<String, usize>) -> Self {
        let model = Self::new(trees.len(), move |tree| compile(&trees[tree], |name| parameter_of[name]));
        Self { is_users: true, ..model }
    }

    fn tree(&self, attribute: f64) -> &Program {
        self.programs[attribute as usize].get_or_init(|| (self.build)(attribute as usize))
    }
}

pub fn compile<'a>(
    categories: impl IntoIterator<Item = &'a Expression>,
    mut parameter_of: impl FnMut(&str) -> usize,
) -> Program {
    let mut builder = Builder::default();
    let mut input = |name: &str| Input { parameter: parameter_of(name), option: 0 };
    let outputs = categories.into_iter().map(|category| category.compile(&mut builder, &mut input)).collect();
    builder.finish(outputs)
}

impl Model for TreeModel {
    fn features(&self, attributes: &[f64], out: &mut Vec<f64>) {
        out.push(attributes[0]);
    }

    fn simulator<'a>(&'a self, control: &'a Control) -> Box<dyn Simulator + 'a> {
        Multinomial::boxed(self, control)
    }

    fn choice_probabilities(&self, _: Work) -> Result<Box<dyn ChoiceProbabilities + '_>> {
        Ok(Box::new(Evaluator { model: self, tape: Tape::default(), probabilities: Vec::new() }))
    }

    fn can_be_negative(&self) -> bool {
        self.is_users
    }

    fn program(&self, data: &Data, set: usize) -> Option<&Program> {
        Some(self.tree(data.attributes[0][data.set_starts[set]]))
    }
}

struct Evaluator<'a> {
    model: &'a TreeModel,
    tape: Tape,
    /// One lane's after another's.
    probabilities: Vec<f64>,
}

impl Evaluator<'_> {
    fn evaluate(&mut self, block: &Block, parameters: &Slots) {
        self.probabilities.clear();
        for lane in 0..block.len {
            let program = self.model.tree(block.features(0)[0][lane]);
            program.run(
                |index| parameters.get(program.inputs[index].parameter, program.inputs[index].option)[lane],
                &mut self.tape,
            );
            self.probabilities.extend(program.outputs(&self.tape).map(as_probability));
        }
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
        assert!(!request.gradient, "engines take a tree's derivatives from its program");
        self.evaluate(block, parameters);
        for option in 0..block.options {
            let log =
                |lane: usize| self.probabilities.get(lane * block.options + option).map_or(0.0, |p| p.ln());
            visit(option, &Lanes::from_fn(log), gradient);
        }
    }
}

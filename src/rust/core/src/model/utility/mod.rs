//! The classical models, in which options have a worth, a random utility or weighted aspects.
//!
//! An option's features are whether it has the `advantage`, if the model has that parameter, and
//! then its kind, if the model has shared aspects.

mod correlated;
mod eba;
mod independent;
mod luce;
mod overlap;
mod pair;
mod thurstone;

pub use eba::Eba;
pub use luce::Luce;
pub use overlap::Overlap;
pub use thurstone::Thurstone;

use super::position;
use super::setwise::Set;

/// What coming first, or playing at home, adds to a utility.
#[derive(Clone, Copy)]
struct Advantage(Option<usize>);

impl Advantage {
    fn new(names: &[String]) -> Self {
        Self(position(names, "advantage").ok())
    }

    fn of(self, set: &Set, option: usize) -> f64 {
        self.0.map_or(0.0, |parameter| set.value(parameter, 0) * set.feature(option, 0))
    }

    /// `slope` is that of `option`'s log probability by the utility of `of`.
    fn add_slope(self, set: &mut Set, option: usize, of: usize, slope: f64) {
        if let Some(parameter) = self.0 {
            set.add_slope(option, parameter, 0, slope * set.feature(of, 0));
        }
    }
}

/// The aspects that options may share.
pub struct Aspects {
    /// Each kind of option's aspects, in rising order.
    pub of_kind: Vec<Vec<usize>>,
    /// Each aspect's parameter.
    pub parameters: Vec<usize>,
}

impl Aspects {
    fn kind(&self, set: &Set, option: usize, advantage: Advantage) -> usize {
        if self.parameters.is_empty() { 0 } else { set.feature(option, advantage.0.iter().len()) as usize }
    }

    /// The parameters of the aspects that both kinds have.
    fn common(&self, one: usize, other: usize) -> impl Iterator<Item = usize> {
        let is_common = move |aspect: &&usize| self.of_kind[other].binary_search(aspect).is_ok();
        self.of_kind[one].iter().filter(is_common).map(|&aspect| self.parameters[aspect])
    }
}

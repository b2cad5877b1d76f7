//! The linear ballistic accumulator (LBA) and the models that set its drifts.

mod density;
mod distribution;
mod draw;
mod family;
mod integral;
mod lba;
mod mass;
mod mlba;
mod panels;
mod span;
#[cfg(test)]
mod tests;

pub use density::{Density, RaceGradient};
pub use distribution::{Races, Table};
pub use family::RaceModel;
pub use lba::FreeDrifts;
pub use mlba::Mlba;

use crate::math::lanes::Lanes;

/// What becomes of rates that are drawn negative.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Convention {
    /// A race in which every rate is negative is drawn again.
    #[default]
    Conditional,
    /// Such a race never ends.
    Defective,
    /// Each negative rate is drawn again.
    Truncated,
}

/// One accumulator in each lane's race, or the derivatives with respect to its parameters. It
/// starts uniformly below `a` and rises to `b` at a rate with mean `v` and standard deviation `s`.
#[derive(Clone, Default)]
pub struct Accumulator {
    pub v: Lanes,
    pub a: Lanes,
    pub b: Lanes,
    pub s: Lanes,
}

impl Accumulator {
    #[inline(always)]
    fn fields(&self) -> [&Lanes; 4] {
        [&self.v, &self.a, &self.b, &self.s]
    }

    #[inline(always)]
    fn fields_mut(&mut self) -> [&mut Lanes; 4] {
        [&mut self.v, &mut self.a, &mut self.b, &mut self.s]
    }
}

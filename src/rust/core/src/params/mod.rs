//! The map from coefficients to a model's parameters, with its chain rule and constraints.
//!
//! A fixed value is a coefficient whose bounds are equal, so there is one kind of coefficient.

mod effects;
mod link;
mod map;
mod penalty;
mod prior;
mod region;
mod term;

pub use effects::{Effects, Expansion, VaryingTerm};
pub use link::Link;
pub use map::{Order, ParameterMap};
pub use penalty::{Penalty, Ridge};
pub use prior::{Family, Placed, Prior};
pub use region::Region;
pub use term::Term;

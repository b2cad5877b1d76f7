//! The map from coefficients to a model's parameters, with its chain rule and constraints.
//!
//! A fixed value is a coefficient whose bounds are equal, so there is one kind of coefficient.

mod link;
mod map;
mod region;
mod term;

pub use link::Link;
pub use map::{Order, ParameterMap};
pub use region::Region;
pub use term::Term;

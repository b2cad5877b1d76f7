//! Numerical building blocks that know nothing of any model.

pub mod convergence;
pub mod elementary;
pub mod lanes;
pub mod normal;
pub mod pack;
pub mod product;
pub mod program;
pub mod quadratic;
pub mod quadrature;
pub mod random;

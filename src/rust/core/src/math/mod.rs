//! Numerical building blocks that know nothing of any model.

pub mod elementary;
pub mod lanes;
pub mod normal;
pub mod product;
pub mod quadrature;
pub mod random;

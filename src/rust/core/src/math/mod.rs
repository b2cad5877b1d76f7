//! Numerical building blocks that know nothing of any model.

pub mod cone;
pub mod convergence;
pub mod eigen;
pub mod elementary;
pub mod graph;
pub mod grouping;
pub mod lanes;
pub mod noise;
pub mod normal;
pub mod pack;
pub mod product;
pub mod program;
pub mod quadratic;
pub mod quadrature;
pub mod random;
pub mod sparse;

//! Likelihoods, simulators and fitting engines for cognitive models of choice.
//!
//! A [`model`] states its probabilities, [`params`] maps coefficients to its parameters, and the
//! [`engine`] does everything else, for every model alike. Nothing here knows of R.
//!
//! ```
//! use cogchoice_core::Control;
//! use cogchoice_core::model::race::{Convention, Races, Table};
//!
//! let races = Races {
//!     accumulators: 2,
//!     convention: Convention::Conditional,
//!     v: Table { values: &[1.5, 1.5], rows: 1 },
//!     a: Table::column(&[1.0]),
//!     b: Table::column(&[2.0]),
//!     s: Table::column(&[1.0]),
//!     t0: Table::column(&[0.2]),
//! };
//! let (ever, first) = (Table::column(&[f64::INFINITY]), Table::column(&[1.0]));
//! let mut log_probability = [0.0];
//! races.log_distribution(ever, Some(first), true, &mut log_probability, &Control::default())?;
//! assert!((log_probability[0].exp() - 0.5).abs() < 1e-12);
//! # Ok::<(), cogchoice_core::Error>(())
//! ```

mod control;
pub mod engine;
mod error;
pub mod math;
pub mod model;
pub mod order;
pub mod params;

pub use control::Control;
pub use error::{Error, Result};

//! The bridge between R and the core: values in and out, errors, interrupts and progress.
//!
//! R checks what users pass, so these functions trust types and lengths. A mistake there is a
//! panic, which reaches R as a value like any other failure.

mod bayes;
mod call;
mod engine;
mod order;
mod race;
mod random;
mod registry;
mod scans;
mod study;
mod tree;
mod values;

use extendr_api::prelude::*;

extendr_module! {
    mod cogchoice;
    use bayes;
    use call;
    use engine;
    use order;
    use race;
    use scans;
    use tree;
    use random;
}

use std::fmt;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq)]
pub enum Error {
    Interrupted,
    /// The model lacks the named capability.
    Unsupported(&'static str),
    /// The model needs a parameter that it was not given.
    MissingParameter(String),
    /// The parameters of this order are the wrong way round in this row of the data.
    OrderViolated {
        order: usize,
        row: usize,
    },
    /// The sampler found no point at which this group's posterior is positive.
    NoStart,
    /// A group has too many distinct sets to be fitted by simulation.
    TooManySets {
        count: usize,
        limit: usize,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Interrupted => write!(f, "interrupted"),
            Self::Unsupported(capability) => write!(f, "the model has no {capability}"),
            Self::MissingParameter(name) => write!(f, "the model needs a parameter `{name}`"),
            Self::NoStart => write!(f, "no start is possible"),
            Self::TooManySets { count, limit } => write!(f, "{count} sets are more than {limit}"),
            Self::OrderViolated { order, row } => write!(f, "order {order} fails in row {row}"),
        }
    }
}

impl std::error::Error for Error {}

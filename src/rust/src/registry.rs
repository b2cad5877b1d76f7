//! The one place that maps a family's name to its type.

use cogchoice_core::model::Model;
use cogchoice_core::model::glam::Glam;
use cogchoice_core::model::race::{Convention, FreeDrifts, Mlba, RaceModel};
use cogchoice_core::model::tree::TreeModel;
use extendr_api::prelude::*;

use crate::call::Outcome;
use crate::tree::equations;
use crate::values::Fields;

/// `names` are the model's parameters, in the order of the parameter map.
pub fn model(family: &str, settings: &List, names: &[String]) -> Outcome<Box<dyn Model>> {
    Ok(match family {
        "lba" => Box::new(RaceModel::new(FreeDrifts::new(names)?, convention(settings), names)?),
        "mlba" => Box::new(RaceModel::new(Mlba::new(names)?, convention(settings), names)?),
        "glam" => Box::new(Glam::new(names, settings.doubles("contaminant")[0])?),
        "mpt" => Box::new(equations(settings)),
        "pcm" => Box::new(TreeModel::pairwise_competition(names, settings.count("longest"))?),
        _ => panic!("unknown model family {family}"),
    })
}

pub fn convention(settings: &List) -> Convention {
    match settings.text("drifts").as_str() {
        "conditional" => Convention::Conditional,
        "defective" => Convention::Defective,
        "truncated" => Convention::Truncated,
        other => panic!("unknown drift convention {other}"),
    }
}

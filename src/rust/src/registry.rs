//! The one place that maps a family's name to its type.

use cogchoice_core::model::Model;
use cogchoice_core::model::category::Categories;
use cogchoice_core::model::dynamic::{ClosedMdft, Lca, Mdft, Noise, Simulation, SteppedModel};
use cogchoice_core::model::glam::Glam;
use cogchoice_core::model::race::{Convention, FreeDrifts, Mlba, RaceModel};
use cogchoice_core::model::tree::{Table, TreeModel, TrueError};
use cogchoice_core::model::utility::{Aspects, Eba, Luce, Overlap, Thurstone};
use extendr_api::prelude::*;

use crate::call::Outcome;
use crate::tree::equations;
use crate::values::{Fields, indices};

/// `names` are the model's parameters, in the order of the parameter map.
pub fn model(family: &str, settings: &List, names: &[String]) -> Outcome<Box<dyn Model>> {
    Ok(match family {
        "lba" => Box::new(RaceModel::new(FreeDrifts::new(names)?, convention(settings), names)?),
        "mlba" => Box::new(RaceModel::new(Mlba::new(names)?, convention(settings), names)?),
        "glam" => Box::new(Glam::new(names, settings.doubles("contaminant")[0])?),
        "mdft" if settings.integers("runs").is_empty() => {
            Box::new(ClosedMdft { mdft: mdft(settings, names)?, steps: settings.doubles("steps")[0] })
        }
        "mdft" => Box::new(SteppedModel::new(mdft(settings, names)?, simulation(settings), names)?),
        "lca" => Box::new(SteppedModel::new(Lca::new(names)?, simulation(settings), names)?),
        "mpt" => Box::new(equations(settings)),
        "pcm" => Box::new(TreeModel::pairwise_competition(names, settings.count("longest"))?),
        "true_error" => Box::new(TreeModel::true_and_error(true_error(settings))),
        "luce" => Box::new(Luce::new(names)?),
        "thurstone" => Box::new(Thurstone::new(names, aspects(settings))?),
        "eba" if settings.flag("overlap") => Box::new(Overlap::new(names)?),
        "eba" => Box::new(Eba::new(names, aspects(settings))?),
        "exemplar" | "prototype" => {
            let items = settings.columns("items").into_iter().map(<[f64]>::to_vec).collect();
            Box::new(Categories::new(names, indices(settings.integers("similarities")), items)?)
        }
        _ => panic!("unknown model family {family}"),
    })
}

fn true_error(settings: &List) -> TrueError {
    let [patterns, shares, errors] =
        ["patterns", "shares", "errors"].map(|name| indices(settings.integers(name)));
    TrueError {
        replicates: settings.count("replicates"),
        table: match settings.text("form").as_str() {
            "full" => Table::Full,
            "reduced" => Table::Reduced,
            _ => Table::Sums,
        },
        patterns: patterns.into_iter().zip(shares).collect(),
        errors: errors.as_chunks().0.to_vec(),
    }
}

fn aspects(settings: &List) -> Aspects {
    let of_kind = settings.columns("kinds").into_iter();
    Aspects {
        of_kind: of_kind.map(|aspects| aspects.iter().map(|&aspect| aspect as usize).collect()).collect(),
        parameters: indices(settings.integers("aspect_parameters")),
    }
}

fn mdft(settings: &List, names: &[String]) -> Outcome<Mdft> {
    Mdft::new(names, if settings.text("noise") == "contrast" { Noise::Contrast } else { Noise::Independent })
}

/// Only calls that estimate probabilities have a seed here.
fn simulation(settings: &List) -> Simulation {
    let seed = settings.integers("seed").first().map_or(0, |&seed| seed as u64);
    Simulation { steps: settings.doubles("steps")[0] as u32, runs: settings.count("runs"), seed }
}

pub fn convention(settings: &List) -> Convention {
    match settings.text("drifts").as_str() {
        "conditional" => Convention::Conditional,
        "defective" => Convention::Defective,
        "truncated" => Convention::Truncated,
        other => panic!("unknown drift convention {other}"),
    }
}

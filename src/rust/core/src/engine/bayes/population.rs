//! The population's free coefficients, on coordinates that keep their bounds and orders.

use crate::params::{Link, Placed, Prior, Region};

/// In a regression, the prior of a level is that of the parameter itself at the predictors' means.
#[derive(Clone)]
pub struct CoefficientPrior {
    pub coefficient: usize,
    pub prior: Prior,
    /// The coefficient is this link of the quantity, less these coefficients times their weights.
    pub link: Link,
    pub centres: Vec<(usize, f64)>,
}

#[derive(Clone)]
struct Coordinate {
    spec: CoefficientPrior,
    lessers: Vec<usize>,
}

#[derive(Clone)]
pub struct Population {
    /// Each comes after those that it reads.
    coordinates: Vec<Coordinate>,
    /// For each, its last placing, the lesser that set its floor, and the slope of its link.
    placed: Vec<(Placed, Option<usize>, f64)>,
}

impl Population {
    pub fn new(priors: &[CoefficientPrior], region: &Region) -> Self {
        let (orders, free) = (region.direct_orders(), region.free());
        let (mut upper, mut depth) = (region.upper.clone(), vec![0; region.upper.len()]);
        for spec in priors.iter().filter(|spec| spec.link == Link::Identity) {
            upper[spec.coefficient] = upper[spec.coefficient].min(spec.prior.range[1]);
        }
        for _ in 0..orders.len().min(upper.len()) {
            for &(lesser, greater) in &orders {
                upper[lesser] = upper[lesser].min(upper[greater]);
                depth[greater] = depth[greater].max(depth[lesser] + 1);
            }
        }
        let coordinate = |spec: &CoefficientPrior| {
            let (mut spec, own) = (spec.clone(), spec.coefficient);
            spec.prior.range[1] = spec.prior.range[1].min(upper[own]);
            spec.centres.retain(|&(index, _)| region.weight[index] > 0.0);
            Coordinate { spec, lessers: orders.iter().filter(|x| x.1 == own).map(|x| x.0).collect() }
        };
        let mut coordinates: Vec<_> =
            priors.iter().filter(|spec| free.contains(&spec.coefficient)).map(coordinate).collect();
        coordinates.sort_by_key(|x| (!x.spec.centres.is_empty(), depth[x.spec.coefficient]));
        Self { coordinates, placed: Vec::new() }
    }

    pub fn dimensions(&self) -> usize {
        self.coordinates.len()
    }

    /// Writes the coefficients at `position`, and returns its log prior density.
    pub fn place(&mut self, position: &[f64], values: &mut [f64]) -> f64 {
        self.placed.clear();
        for (coordinate, &x) in self.coordinates.iter().zip(position) {
            let (spec, (floor, lesser)) = (&coordinate.spec, coordinate.floor(values));
            let placed = spec.prior.place(x, floor);
            let linked = spec.link.apply(placed.value);
            values[spec.coefficient] = linked - coordinate.shift(values);
            self.placed.push((placed, lesser, spec.link.inverse(linked).1));
        }
        self.placed.iter().map(|x| x.0.log_density).sum()
    }

    /// From the derivatives by the values to those by the position, with the prior's, after `place`.
    pub fn pull_back(&self, d_values: &mut [f64], out: &mut [f64]) {
        for (at, Coordinate { spec, .. }) in self.coordinates.iter().enumerate().rev() {
            let ((placed, lesser, slope), d_coefficient) = (self.placed[at], d_values[spec.coefficient]);
            spec.centres.iter().for_each(|&(index, mean)| d_values[index] -= mean * d_coefficient);
            out[at] = placed.by_coordinate(d_coefficient / slope);
            lesser.inspect(|&index| d_values[index] += placed.by_floor(d_coefficient / slope));
        }
    }

    /// The position of `values`, any of which that its prior rules out are moved to the middle.
    pub fn position(&self, values: &[f64]) -> Vec<f64> {
        let mut values = values.to_vec();
        let locate = |coordinate: &Coordinate| {
            let (spec, floor, shift) =
                (&coordinate.spec, coordinate.floor(&values).0, coordinate.shift(&values));
            let x = spec.prior.coordinate_near(spec.link.inverse(values[spec.coefficient] + shift).0, floor);
            values[spec.coefficient] = spec.link.apply(spec.prior.place(x, floor).value) - shift;
            x
        };
        self.coordinates.iter().map(locate).collect()
    }
}

impl Coordinate {
    fn floor(&self, values: &[f64]) -> (f64, Option<usize>) {
        let higher = |best: (f64, _), &index: &usize| {
            if values[index] > best.0 { (values[index], Some(index)) } else { best }
        };
        self.lessers.iter().fold((self.spec.prior.range[0], None), higher)
    }

    fn shift(&self, values: &[f64]) -> f64 {
        self.spec.centres.iter().map(|&(index, mean)| mean * values[index]).sum()
    }
}

//! The only module that knows the solver library. It uses sequential quadratic programming, which
//! keeps orders between parameters as well as bounds.

use std::cell::{Cell, RefCell};

use basin::{
    ConstraintDescription, ConstraintJacobian, ConstraintSet, ConstraintSolveError, Constraints,
    CostFunction, DenseMatrix, Executor, Gradient, NoBounds, NoLinearConstraints, NoNonlinearBlock,
    NonlinearBlock, NonlinearBlocks, NonlinearInequalityValues, SelectedFirstOrderState, Slsqp,
};

use super::coordinates::Coordinates;
use super::loss::Loss;
use crate::{Error, Result};

#[derive(Clone)]
pub struct Point {
    pub coefficients: Vec<f64>,
    /// Infinite if the data are impossible here.
    pub loss: f64,
    gradient: Vec<f64>,
}

impl Point {
    pub fn at(objective: &dyn Loss, coefficients: Vec<f64>) -> Result<Self> {
        let (loss, gradient) = objective.loss(&coefficients)?;
        Ok(Self { coefficients, loss, gradient })
    }
}

/// Takes up to `steps` steps from `origin`, the point at which `coordinates` are zero.
pub fn solve(
    objective: &dyn Loss,
    coordinates: &Coordinates,
    origin: &Point,
    tolerance: f64,
    steps: usize,
) -> Result<Point> {
    let zero = vec![0.0; coordinates.dimensions()];
    let last = RefCell::new(Evaluation::new(coordinates, &zero, origin.clone()));
    let problem = Problem { objective, coordinates, last };
    let solver = Slsqp::new().with_absolute_accuracy_tolerance(tolerance);
    let run =
        Executor::new(&problem, solver, SelectedFirstOrderState::new(zero)).max_iter(steps as u64).run();
    problem.at(run.map_err(own_error)?.param(), |x| x.point.clone())
}

fn own_error(error: ConstraintSolveError<Error>) -> Error {
    match error {
        ConstraintSolveError::Evaluation(error) => error,
        error => unreachable!("the constraints have the declared shape: {error}"),
    }
}

struct Problem<'a> {
    objective: &'a dyn Loss,
    coordinates: &'a Coordinates<'a>,
    /// The solver asks for derivatives just after the values that were computed along with them.
    last: RefCell<Evaluation>,
}

struct Evaluation {
    step: Vec<f64>,
    point: Point,
    excesses: (Vec<f64>, Vec<f64>),
}

impl Evaluation {
    fn new(coordinates: &Coordinates, step: &[f64], point: Point) -> Self {
        Self { step: step.to_vec(), excesses: coordinates.excesses(step, &point.coefficients), point }
    }
}

impl Problem<'_> {
    fn at<T>(&self, step: &[f64], read: impl Fn(&Evaluation) -> T) -> Result<T> {
        if self.last.borrow().step != step {
            let point = Point::at(self.objective, self.coordinates.coefficients(step))?;
            self.last.replace(Evaluation::new(self.coordinates, step, point));
        }
        Ok(read(&self.last.borrow()))
    }
}

impl CostFunction for Problem<'_> {
    type Param = Vec<f64>;
    type Output = f64;
    type Error = Error;

    fn cost(&self, step: &Vec<f64>) -> Result<f64> {
        self.at(step, |x| x.point.loss)
    }
}

impl Gradient for Problem<'_> {
    type Gradient = Vec<f64>;

    fn gradient(&self, step: &Vec<f64>) -> Result<Vec<f64>> {
        self.at(step, |x| self.coordinates.slopes(&x.point.gradient, &x.point.coefficients))
    }
}

impl Constraints for Problem<'_> {
    type Set =
        ConstraintSet<NoBounds, NoLinearConstraints, NonlinearBlocks<NoNonlinearBlock, NonlinearBlock>>;

    fn constraints(&self) -> <Self::Set as ConstraintDescription>::Borrowed<'_> {
        ConstraintSet::new().with_nonlinear_inequalities(self.coordinates.inequalities())
    }
}

type Solved<T> = std::result::Result<T, ConstraintSolveError<Error>>;

impl NonlinearInequalityValues for Problem<'_> {
    type Param = Vec<f64>;
    type Values = Vec<f64>;
    type Error = Error;

    fn nonlinear_inequalities(&self, step: &Vec<f64>) -> Solved<Vec<f64>> {
        Ok(self.at(step, |x| x.excesses.0.clone())?)
    }
}

impl ConstraintJacobian for Problem<'_> {
    type Param = Vec<f64>;
    type Jacobian = DenseMatrix<f64>;
    type Error = Error;

    fn constraint_jacobian(&self, step: &Vec<f64>) -> Solved<DenseMatrix<f64>> {
        Ok(self.at(step, |x| DenseMatrix::from_row_slice(x.excesses.0.len(), step.len(), &x.excesses.1))?)
    }
}

/// The highest value that was seen on the way up from `start`, and its place. `function` also writes
/// its gradient, and is minus infinity where it is not defined.
pub fn maximise(
    start: Vec<f64>,
    function: impl FnMut(&[f64], &mut [f64]) -> Result<f64>,
) -> Result<(f64, Vec<f64>)> {
    let (last, best) = ((Vec::new(), 0.0, start.clone()), (f64::NEG_INFINITY, start.clone()));
    let ascent = Ascent(RefCell::new(Climb { function, last, best }), Cell::new(1.0));
    if ascent.cost(&start)?.is_finite() && !start.is_empty() {
        // The first step is the gradient itself, and a long one would land where all is flat.
        ascent.1.set(ascent.gradient(&start)?.iter().fold(1.0, |most, slope| slope.abs().max(most)));
        let solver = Slsqp::new().with_absolute_accuracy_tolerance(1e-4 / ascent.1.get());
        Executor::new(&ascent, solver, SelectedFirstOrderState::new(start))
            .max_iter(200)
            .run()
            .map_err(own_error)?;
    }
    Ok(ascent.0.into_inner().best)
}

/// With the unit in which the solver sees the values.
struct Ascent<F>(RefCell<Climb<F>>, Cell<f64>);

struct Climb<F> {
    function: F,
    /// A place, with its value and gradient.
    last: (Vec<f64>, f64, Vec<f64>),
    best: (f64, Vec<f64>),
}

impl<F: FnMut(&[f64], &mut [f64]) -> Result<f64>> CostFunction for Ascent<F> {
    type Param = Vec<f64>;
    type Output = f64;
    type Error = Error;

    fn cost(&self, place: &Vec<f64>) -> Result<f64> {
        let Climb { function, last, best } = &mut *self.0.borrow_mut();
        if last.0 != *place || place.is_empty() {
            (last.0, last.1) = (place.clone(), function(place, &mut last.2)?);
            if last.1 > best.0 {
                *best = (last.1, place.clone());
            }
        }
        Ok(-last.1 / self.1.get())
    }
}

impl<F> Constraints for Ascent<F> {
    type Set = ConstraintSet;

    fn constraints(&self) -> <Self::Set as ConstraintDescription>::Borrowed<'_> {
        ConstraintSet::new()
    }
}

impl<F: FnMut(&[f64], &mut [f64]) -> Result<f64>> Gradient for Ascent<F> {
    type Gradient = Vec<f64>;

    fn gradient(&self, place: &Vec<f64>) -> Result<Vec<f64>> {
        self.cost(place)?;
        Ok(self.0.borrow().last.2.iter().map(|slope| -slope / self.1.get()).collect())
    }
}

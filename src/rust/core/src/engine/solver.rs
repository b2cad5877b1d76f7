//! The only module that knows the solver library. It uses sequential quadratic programming, which
//! keeps orders between parameters as well as bounds.

use std::cell::RefCell;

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
    match Executor::new(&problem, solver, SelectedFirstOrderState::new(zero)).max_iter(steps as u64).run() {
        Ok(result) => problem.at(result.param(), |x| x.point.clone()),
        Err(ConstraintSolveError::Evaluation(error)) => Err(error),
        Err(error) => unreachable!("the constraints have the declared shape: {error}"),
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

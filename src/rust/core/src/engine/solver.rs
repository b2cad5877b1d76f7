//! The only module that knows the solver library. It uses sequential quadratic programming, which
//! keeps orders between parameters as well as bounds.

use std::cell::RefCell;

use basin::{
    ConstraintDescription, ConstraintJacobian, ConstraintSet, ConstraintSolveError, Constraints,
    CostFunction, DenseMatrix, Executor, Gradient, NoBounds, NoLinearConstraints, NoNonlinearBlock,
    NonlinearBlock, NonlinearBlocks, NonlinearInequalityValues, SelectedFirstOrderState, Slsqp,
};

use super::coordinates::Coordinates;
use super::objective::Loss;
use crate::{Error, Result};

/// Takes up to `steps` steps from the origin. Returns the coefficients reached and their loss.
pub fn solve(
    objective: &dyn Loss,
    coordinates: &Coordinates,
    tolerance: f64,
    steps: usize,
) -> Result<(Vec<f64>, f64)> {
    let problem = Problem { objective, coordinates, last: RefCell::default() };
    let solver = Slsqp::new().with_absolute_accuracy_tolerance(tolerance);
    let origin = SelectedFirstOrderState::new(vec![0.0; coordinates.dimensions()]);
    match Executor::new(&problem, solver, origin).max_iter(steps as u64).run() {
        Ok(result) => Ok((coordinates.coefficients(result.param()), problem.cost(result.param())?)),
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

#[derive(Default)]
struct Evaluation {
    step: Vec<f64>,
    loss: f64,
    gradient: Vec<f64>,
    excesses: (Vec<f64>, Vec<f64>),
}

impl Problem<'_> {
    fn at<T>(&self, step: &[f64], read: impl Fn(&Evaluation) -> T) -> Result<T> {
        if self.last.borrow().step != step {
            let coefficients = self.coordinates.coefficients(step);
            let (loss, gradient) = self.objective.loss(&coefficients)?;
            self.last.replace(Evaluation {
                step: step.to_vec(),
                loss,
                gradient: self.coordinates.slopes(&gradient, &coefficients),
                excesses: self.coordinates.excesses(step),
            });
        }
        Ok(read(&self.last.borrow()))
    }
}

impl CostFunction for Problem<'_> {
    type Param = Vec<f64>;
    type Output = f64;
    type Error = Error;

    fn cost(&self, step: &Vec<f64>) -> Result<f64> {
        self.at(step, |x| x.loss)
    }
}

impl Gradient for Problem<'_> {
    type Gradient = Vec<f64>;

    fn gradient(&self, step: &Vec<f64>) -> Result<Vec<f64>> {
        self.at(step, |x| x.gradient.clone())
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

//! The chance that one of several correlated normal utilities is the largest, as the orthant
//! probability of its leads over the others.

use nalgebra::{DMatrix, DVector};

use super::thurstone::{Link, Utilities};
use crate::math::cone::Cone;

pub struct Orthant {
    /// A row for each lead, as a contrast of the utilities.
    contrasts: DMatrix<f64>,
    /// The Cholesky factor of the leads' covariance. NaN if there is none.
    root: DMatrix<f64>,
    /// Its rows at length 1, as columns.
    normals: DMatrix<f64>,
    centre: DVector<f64>,
}

impl Orthant {
    pub fn new(utilities: &Utilities, links: &[Link], option: usize) -> Self {
        let size = utilities.means.len() - 1;
        let mut covariance = DMatrix::from_diagonal(&DVector::from_column_slice(&utilities.variances));
        for (&Link { options: [one, other], .. }, part) in links.iter().zip(&utilities.covariances) {
            covariance[(one, other)] += part;
            covariance[(other, one)] += part;
        }
        let contrasts = DMatrix::from_fn(size, size + 1, |lead, of| {
            f64::from(of == option) - f64::from(of == lead + usize::from(lead >= option))
        });
        let root = (&contrasts * covariance * contrasts.transpose()).cholesky();
        let root = root.map_or_else(|| DMatrix::from_element(size, size, f64::NAN), |root| root.unpack());
        let mut centre = &contrasts * DVector::from_column_slice(&utilities.means);
        root.solve_lower_triangular_unchecked_mut(&mut centre);
        let mut normals = root.transpose();
        normals.column_iter_mut().for_each(|mut normal| _ = normal.normalize_mut());
        Self { contrasts, root, normals, centre }
    }

    fn cone(&self) -> Cone<'_> {
        Cone { normals: self.normals.as_slice(), centre: self.centre.as_slice() }
    }

    pub fn log_probability(&self) -> f64 {
        self.cone().log_probability()
    }

    pub fn slopes(&self, log_p: f64, links: &[Link], out: &mut Utilities) {
        let (mut turns, mut by_leads) = (self.normals.clone(), self.centre.clone());
        self.cone().slopes(log_p, turns.as_mut_slice(), by_leads.as_mut_slice());
        for (row, mut turn) in turns.column_iter_mut().enumerate() {
            let normal = self.normals.column(row);
            turn.axpy(-turn.dot(&normal), &normal, 1.0);
            turn /= self.root.row(row).norm();
        }
        self.root.tr_solve_lower_triangular_unchecked_mut(&mut by_leads);
        let by_root = turns.transpose() - &by_leads * self.centre.transpose();

        // The derivative of a Cholesky factor, backwards.
        let mut inner = self.root.tr_mul(&by_root.lower_triangle());
        inner.fill_upper_triangle_with_lower_triangle();
        let whitened = self.root.solve_lower_triangular_unchecked(&self.contrasts);
        let by_covariance = 0.5 * whitened.tr_mul(&(inner * &whitened));
        out.means.copy_from_slice(self.contrasts.tr_mul(&by_leads).as_slice());
        out.variances.copy_from_slice(by_covariance.diagonal().as_slice());
        for (slope, link) in out.covariances.iter_mut().zip(links) {
            *slope = 2.0 * by_covariance[(link.options[0], link.options[1])];
        }
    }
}

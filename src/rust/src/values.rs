//! Reads R's lists and vectors without copying them.

use extendr_api::prelude::*;

/// Named elements of a list. Slices live as long as the list, which keeps its elements alive.
pub trait Fields {
    fn field(&self, name: &str) -> Robj;

    /// NULL reads as empty.
    fn doubles(&self, name: &str) -> &[f64] {
        borrow(self, self.field(name), Robj::as_real_slice)
    }

    fn integers(&self, name: &str) -> &[i32] {
        borrow(self, self.field(name), |vector| vector.as_integer_slice())
    }

    fn count(&self, name: &str) -> usize {
        self.integers(name)[0] as usize
    }

    fn flag(&self, name: &str) -> bool {
        self.field(name).as_bool().expect("a logical field")
    }

    fn text(&self, name: &str) -> String {
        self.field(name).as_str().expect("a text field").into()
    }

    fn texts(&self, name: &str) -> Vec<String> {
        self.field(name).as_string_vector().expect("a character field")
    }

    fn list(&self, name: &str) -> List {
        self.field(name).as_list().expect("a list field")
    }

    /// Each element of a list of lists. NULL has none.
    fn lists(&self, name: &str) -> Vec<List> {
        let elements = self.field(name).as_list().into_iter().flat_map(|list| list.values());
        elements.map(|element| element.as_list().expect("a list of lists")).collect()
    }

    /// Each element of a list of double vectors.
    fn columns(&self, name: &str) -> Vec<&[f64]> {
        self.list(name).values().map(|column| borrow(self, column, Robj::as_real_slice)).collect()
    }
}

impl Fields for List {
    fn field(&self, name: &str) -> Robj {
        self.iter().find(|(key, _)| *key == name).map_or_else(|| NULL.into(), |(_, value)| value)
    }
}

/// `element` must be reachable from `_owner`.
fn borrow<O: ?Sized, T>(_owner: &O, element: Robj, view: impl Fn(&Robj) -> Option<&[T]>) -> &[T] {
    if element.is_empty() {
        return &[];
    }
    let slice = view(&element).expect("a vector of the declared type");
    // SAFETY: R neither moves nor frees a vector while a protected list refers to it.
    unsafe { std::slice::from_raw_parts(slice.as_ptr(), slice.len()) }
}

pub fn indices(values: &[i32]) -> Vec<usize> {
    values.iter().map(|&value| value as usize).collect()
}

/// Positions as R counts them.
pub fn from_one(positions: &[usize]) -> Vec<i32> {
    positions.iter().map(|&position| position as i32 + 1).collect()
}

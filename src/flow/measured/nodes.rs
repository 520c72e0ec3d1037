//! Values at the nodes of a grid, with no place on the canvas yet.

use std::ops::{Index, IndexMut};

/// The steps to a node's eight neighbours: first the four that come before it, row by row.
pub(super) const AROUND: [[isize; 2]; 8] =
    [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];

#[derive(Clone)]
pub(super) struct Nodes<T> {
    pub columns: usize,
    pub rows: usize,
    /// Row by row.
    pub values: Vec<T>,
}

impl<T: Copy> Nodes<T> {
    pub fn filled([columns, rows]: [usize; 2], value: T) -> Self {
        Self { columns, rows, values: vec![value; columns * rows] }
    }

    pub fn size(&self) -> [usize; 2] {
        [self.columns, self.rows]
    }

    pub fn map<U>(&self, change: impl Fn(T) -> U) -> Nodes<U> {
        let values = self.values.iter().map(|&value| change(value)).collect();
        Nodes { columns: self.columns, rows: self.rows, values }
    }

    /// The column and row of each node, in order.
    pub fn places(&self) -> impl DoubleEndedIterator<Item = [usize; 2]> + use<T> {
        let columns = self.columns;
        (0..self.rows).flat_map(move |y| (0..columns).map(move |x| [x, y]))
    }

    /// The node that a step leads to, unless it is off the grid.
    #[inline]
    pub fn beside(&self, [x, y]: [usize; 2], [across, down]: [isize; 2]) -> Option<[usize; 2]> {
        let [x, y] = [x.wrapping_add_signed(across), y.wrapping_add_signed(down)];
        (x < self.columns && y < self.rows).then_some([x, y])
    }
}

impl<T> Index<[usize; 2]> for Nodes<T> {
    type Output = T;

    #[inline]
    fn index(&self, [x, y]: [usize; 2]) -> &T {
        &self.values[y * self.columns + x]
    }
}

impl<T> IndexMut<[usize; 2]> for Nodes<T> {
    #[inline]
    fn index_mut(&mut self, [x, y]: [usize; 2]) -> &mut T {
        &mut self.values[y * self.columns + x]
    }
}

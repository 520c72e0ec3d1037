//! One row of a table.

/// A vector and where it was measured, with y down.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sample {
    pub place: [f64; 2],
    /// NaN in a hole.
    pub vector: [f32; 2],
}

impl Sample {
    pub fn is_known(&self) -> bool {
        self.vector.iter().all(|part| part.is_finite())
    }

    /// Row by row.
    pub fn order(&self, other: &Self) -> std::cmp::Ordering {
        self.place[1].total_cmp(&other.place[1]).then(self.place[0].total_cmp(&other.place[0]))
    }
}

/// The least and the greatest coordinate of some samples along an axis.
pub(super) fn extent(samples: &[Sample], axis: usize) -> [f64; 2] {
    let places = samples.iter().map(|sample| sample.place[axis]);
    places.fold([f64::MAX, f64::MIN], |[least, most], at| [least.min(at), most.max(at)])
}

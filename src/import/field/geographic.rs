//! From longitudes and latitudes to a flat map, with north up.
//!
//! The projection is equirectangular, and true to scale along the middle latitude.

use crate::flow::Sample;

/// Data that leaves no gap of this many degrees goes all the way round.
const WIDEST_GAP: f64 = 31.0;
/// The shortest that a degree of longitude counts as, beside a degree of latitude. At a pole it has no length.
const LEAST_COSINE: f64 = 0.02;

/// A longitude from -180 up to 180. It is rounded, so that 350.1 and -9.9 give the same bits.
pub(super) fn wrapped(longitude: f64) -> f64 {
    const PARTS: f64 = 1e8;
    ((longitude * PARTS).round() + 180.0 * PARTS).rem_euclid(360.0 * PARTS) / PARTS - 180.0
}

/// Turns [`wrapped`] longitudes and latitudes into places, and east and north into the same way on the
/// map. Each vector keeps its speed.
pub(super) fn project(samples: &mut Vec<Sample>) {
    match western_edge(samples) {
        Some(west) => {
            let past = samples.iter_mut().filter(|sample| sample.place[0] < west);
            past.for_each(|sample| sample.place[0] += 360.0);
        }
        None => {
            let seam = samples.iter().filter(|sample| sample.place[0] == -180.0);
            let copies = seam.map(|&sample| Sample { place: [180.0, sample.place[1]], ..sample });
            samples.extend(copies.collect::<Vec<_>>());
        }
    }
    let latitudes = || samples.iter().map(|sample| sample.place[1]);
    let middle = (latitudes().fold(90.0, f64::min) + latitudes().fold(-90.0, f64::max)) / 2.0;
    let cosine = |degrees: f64| libm::cos(degrees.to_radians()).max(LEAST_COSINE);
    let shrink = cosine(middle);
    for Sample { place, vector } in samples {
        let [east, north] = vector.map(f64::from);
        let across = east * shrink / cosine(place[1]);
        let squares = [east, across].map(|x| x * x + north * north);
        let keep = if squares[1] > 0.0 { (squares[0] / squares[1]).sqrt() } else { 1.0 };
        *vector = [across * keep, -north * keep].map(|part| part as f32);
        *place = [place[0] * shrink, -place[1]];
    }
}

/// The longitude after the widest gap, where a map of a region starts. The whole world has none.
fn western_edge(samples: &[Sample]) -> Option<f64> {
    let mut longitudes: Vec<_> = samples.iter().map(|sample| sample.place[0]).collect();
    longitudes.sort_unstable_by(f64::total_cmp);
    let (&first, &last) = (longitudes.first()?, longitudes.last()?);
    let gaps = longitudes.array_windows().map(|&[before, after]| (after - before, after));
    let (gap, west) =
        gaps.chain([(first + 360.0 - last, first)]).max_by(|a, b| a.0.total_cmp(&b.0))?;
    (gap >= WIDEST_GAP).then_some(west)
}

//! Which columns of a table hold the places and the vectors, by their headings.

use crate::error::{Error, Result};

/// What each column is called here, and elsewhere. The names are in lower case, with only letters and digits.
const NAMES: [(&str, &str); 6] = [
    ("x", "x posx xpos positionx xposition xcoord xcoordinate coordinatex points0"),
    ("y", "y posy ypos positiony yposition ycoord ycoordinate coordinatey points1"),
    ("lon", "lon long lng longitude xlong navlon"),
    ("lat", "lat latitude xlat navlat"),
    (
        "u",
        "u u10 u10m 10u u100 ugrd uwnd uwind windu ua uas uo ugos uvel ucur ucurrent wateru ucomponent \
         ucomponentofwind 10mucomponentofwind ucomponentofwindheightaboveground uvelocity ux vx dx velx \
         xvelocity velocityx xwind u0 velocity0 eastward eastwardwind eastwardvelocity \
         eastwardseawatervelocity zonal zonalwind",
    ),
    (
        "v",
        "v v10 v10m 10v v100 vgrd vwnd vwind windv va vas vo vgos vvel vcur vcurrent waterv vcomponent \
         vcomponentofwind 10mvcomponentofwind vcomponentofwindheightaboveground vvelocity uy vy dy vely \
         yvelocity velocityy ywind u1 velocity1 northward northwardwind northwardvelocity \
         northwardseawatervelocity meridional meridionalwind",
    ),
];
/// Words that may follow a name with no brackets around them, as in `u_m_s`.
const UNITS: &str = "m mm cm km ft px pixel pixels s sec h hr per 1 ms ms1 mps cms kmh kph mph kt kts kn \
                     knot knots deg degree degrees dd e n east north 10m";

pub(super) struct Columns {
    /// The positions of x or longitude, y or latitude, u and v.
    pub positions: [usize; 4],
    pub is_geographic: bool,
    /// Every heading, as it is written.
    pub headings: Vec<String>,
}

/// Which of [`NAMES`] a heading is, and whether it is another word for it than ours.
fn meaning(heading: &str) -> Option<(usize, bool)> {
    let name = heading.split(['(', '[', '{']).next()?.to_lowercase();
    let mut words: Vec<_> = name.split(|c: char| !c.is_ascii_alphanumeric()).collect();
    words.retain(|word| !word.is_empty());
    loop {
        let name = words.concat();
        if let Some(role) = NAMES.iter().position(|(_, all)| all.split(' ').any(|own| own == name))
        {
            return Some((role, name != NAMES[role].0));
        }
        words.pop().filter(|last| UNITS.split(' ').any(|unit| unit == *last))?;
    }
}

/// The columns that a row does not name. A row that lacks none is the table's headings.
pub(super) fn lacking(cells: &[&str]) -> Vec<&'static str> {
    let roles: Vec<_> = cells.iter().filter_map(|cell| Some(meaning(cell)?.0)).collect();
    let lacking = |needed: [usize; 4]| {
        Vec::from_iter(
            needed.into_iter().filter(|role| !roles.contains(role)).map(|role| NAMES[role].0),
        )
    };
    std::cmp::min_by_key(lacking([0, 1, 4, 5]), lacking([2, 3, 4, 5]), Vec::len)
}

impl Columns {
    /// From a row that is [`lacking`] nothing. With longitudes and latitudes, x and y are left out.
    pub fn named(cells: &[&str]) -> Result<Self> {
        let meanings: Vec<_> = cells.iter().map(|cell| meaning(cell)).collect();
        let all = |role: usize| {
            let with = |is_other| {
                (0..cells.len())
                    .filter(|&i| meanings[i] == Some((role, is_other)))
                    .collect::<Vec<_>>()
            };
            Some(with(false)).filter(|ours| !ours.is_empty()).unwrap_or_else(|| with(true))
        };
        let is_geographic = !all(2).is_empty() && !all(3).is_empty();
        let mut positions = if is_geographic { [2, 3, 4, 5] } else { [0, 1, 4, 5] };
        for role in &mut positions {
            let name = NAMES[*role].0;
            *role = match all(*role)[..] {
                [only] => only,
                [first, second, ..] => {
                    let [first, second] = [cells[first], cells[second]];
                    return Err(Error::failure(format!(
                        "the columns {first:?} and {second:?} could both be {name}; \
                         name only the right one {name}"
                    )));
                }
                [] => return Err(Error::failure(format!("there is no column {name}"))),
            };
        }
        Ok(Self {
            positions,
            is_geographic,
            headings: cells.iter().map(|&cell| cell.into()).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_is_known_with_its_unit_but_not_as_part_of_another_name() {
        let name = |heading| meaning(heading).map(|(role, _)| NAMES[role].0);
        for (heading, expected) in [
            ("# X", "x"),
            ("Points:1", "y"),
            ("longitude[unit=\"degrees_east\"]", "lon"),
            ("Lat °N", "lat"),
            ("U (m s-1)", "u"),
            ("u m/s", "u"),
            ("x-velocity", "u"),
            ("v10_kts", "v"),
            ("U:1", "v"),
        ] {
            assert_eq!(name(heading), Some(expected), "{heading}");
        }
        for heading in ["u_error", "time", "", "m/s", "x_index", "u2", "value"] {
            assert_eq!(name(heading), None, "{heading}");
        }
    }
}

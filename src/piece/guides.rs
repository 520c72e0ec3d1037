//! Adding, removing and renaming guides.

use super::Piece;
use super::restack::Mapping;
use crate::error::{Error, Result};
use crate::sketch::{GuideEntry, GuideKind, Value, check_guide_name, free_layer_name};

/// A `usize` is a guide's position in the piece's list.
#[derive(Clone)]
#[cfg_attr(not(any(feature = "window", feature = "light")), allow(dead_code))]
pub(crate) enum GuideEdit {
    /// One more, with its name, and the text of some of its values by their short names.
    Add(String, GuideKind, Vec<(&'static str, String)>),
    Remove(usize),
    Rename(usize, String),
}

impl Piece {
    pub(super) fn edit_guides(&mut self, edit: GuideEdit) -> Result<()> {
        let sketch = self.sketch.clone();
        let mut plan: Vec<_> =
            sketch.guides.iter().map(|old| (old.name, old.kind, Some(old))).collect();
        match &edit {
            GuideEdit::Add(name, kind, _) => {
                check_guide_name(name, &sketch.taken_names(), plan.len())?;
                plan.push((name, *kind, None));
            }
            GuideEdit::Remove(place) => drop(plan.remove(*place)),
            GuideEdit::Rename(place, name) => {
                let mut taken = sketch.taken_names();
                taken.retain(|other| *other != plan[*place].0);
                check_guide_name(name, &taken, plan.len() - 1)?;
                plan[*place].0 = name;
            }
        }
        let mut new = self.with_guides(&plan);
        match &edit {
            GuideEdit::Add(.., given) => {
                let guide = new.sketch.guides[plan.len() - 1].clone();
                for (name, text) in given {
                    let index = guide.setting(name).expect("the kind has such a parameter");
                    let value = new.spec(index).parse(text, "".as_ref())?;
                    new.move_looks(index, &value);
                    new.values[index] = value;
                }
            }
            GuideEdit::Rename(..) if new.formulas().count() < self.formulas().count() => {
                return Err(Error::usage(
                    "a formula names the guide, so its name must start with a letter, and have no space or -",
                ));
            }
            _ => {}
        }
        *self = new;
        Ok(())
    }

    /// This piece with a new list of guides: each one's name, its kind, and the guide of this piece that it was.
    fn with_guides(&self, plan: &[(&str, GuideKind, Option<&GuideEntry>)]) -> Self {
        let sketch =
            self.sketch.with_guides(&Vec::from_iter(plan.iter().map(|own| (own.0, own.1))));
        let (mut piece, mut kept) = (self.emptied_for(&sketch), Mapping::same_layers(&self.sketch));
        kept.finish(&self.sketch, &sketch);
        for (planned, new) in plan.iter().zip(&sketch.guides) {
            planned.2.inspect(|old| kept.guide(old, new));
        }
        piece.copy_from(self, &kept);
        piece.completed()
    }

    /// This piece with another's guides too, as they stand at a step. Those that need a layer which this piece
    /// lacks are left out, and so are any beyond the limit.
    pub(crate) fn adding_guides_of(&self, other: &Self, step: u32) -> Self {
        let other = Self { looks: Default::default(), ..other.as_left_at(step) };
        let mut taken: Vec<String> =
            self.sketch.taken_names().into_iter().map(String::from).collect();
        let is_here = |name: &&str| self.sketch.layers.iter().any(|layer| layer.name == *name);
        let fits = |guide: &&GuideEntry| {
            other.values[guide.params.clone()].iter().all(|value| match value {
                Value::Layer(name) => is_here(name),
                Value::Layers(Some(names)) => names.iter().any(is_here),
                _ => true,
            })
        };
        let room = crate::limits::GUIDES - self.sketch.guides.len();
        let added: Vec<_> = other.sketch.guides.iter().filter(fits).take(room).collect();
        if added.is_empty() {
            return self.clone();
        }
        for guide in &added {
            taken.push(free_layer_name(
                guide.name,
                &Vec::from_iter(taken.iter().map(String::as_str)),
            ));
        }
        let own = self.sketch.guides.iter().map(|old| (old.name, old.kind, Some(old)));
        let new = taken[taken.len() - added.len()..].iter().zip(&added);
        let mut piece = self.with_guides(&Vec::from_iter(
            own.chain(new.map(|(name, old)| (&**name, old.kind, None))),
        ));
        let mut mapping = Mapping::new(&other);
        for (old, new) in added.iter().zip(&piece.sketch.guides[self.sketch.guides.len()..]) {
            mapping.guide(old, new);
        }
        piece.copy_from(&other, &mapping);
        piece.completed()
    }

    /// Whether both have the same guides, with the same first values, keyframes and drives.
    pub(crate) fn has_guides_of(&self, other: &Self) -> bool {
        let said = |piece: &Self| {
            let own = piece.sketch.guides.iter().flat_map(|guide| guide.params.clone());
            let drive = |index| piece.drives.get(&index).map(|drive| drive.text.clone());
            Vec::from_iter(
                own.map(|index| (piece.value(index).clone(), piece.keys(index), drive(index))),
            )
        };
        self.sketch.guide_names() == other.sketch.guide_names() && said(self) == said(other)
    }
}

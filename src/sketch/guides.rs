//! An entry with guides. Their parameters lie between the layers' and the finish, each under its guide's name.

use std::sync::Arc;

use super::entry::Entry;
use super::guide_settings::{GuideEntry, GuideKind};
use super::layers::give_scopes;
use super::names::{intern, intern_list};
use super::spec::Spec;

impl Entry {
    /// The same sketch or layers with these guides, in place of any others. Their names have been checked.
    pub fn with_guides(self: &Arc<Self>, named: &[(&str, GuideKind)]) -> Arc<Self> {
        let plain = self.unguided();
        if named.is_empty() {
            return plain.clone();
        }
        let (own, finish) = plain.specs.split_at(plain.finish().start);
        let (mut specs, mut guides) = (own.to_vec(), Vec::new());
        let layers = intern_list(plain.layers.iter().map(|layer| layer.name).collect());
        for &(name, kind) in named {
            let (name, first) = (intern(name), specs.len());
            specs.extend(kind.declared().iter().map(|spec| {
                let whole = intern(&format!("{name}.{}", spec.name));
                Spec { name: whole, layers, ..spec.clone() }.within(name, &[kind.description()])
            }));
            guides.push(GuideEntry { name, kind, params: first..specs.len() });
        }
        let mut entry = Self::clone(plain);
        entry.specs = give_scopes([&specs, finish].concat(), &plain.layers);
        (entry.guides, entry.unguided) = (guides, Some(plain.clone()));
        entry.into()
    }

    /// The same with another entry's guides.
    pub fn guided_as(self: &Arc<Self>, other: &Self) -> Arc<Self> {
        self.with_guides(&other.guide_names())
    }

    /// The names that a layer or a guide may not have, since one has it already.
    pub fn taken_names(&self) -> Vec<&'static str> {
        let layers = self.layers.iter().map(|layer| layer.name);
        layers.chain(self.guides.iter().map(|guide| guide.name)).collect()
    }

    /// The guide that has the parameter at this position.
    pub fn guide_of(&self, index: usize) -> Option<&GuideEntry> {
        self.guides.iter().find(|guide| guide.params.contains(&index))
    }
}

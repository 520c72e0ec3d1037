//! Groups: the parameters of one `params!` struct among those of another.

use super::declare::tooltip;
use super::{Param, Spec};

/// The field that some parameters came from. The panel folds them under its name.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Group {
    pub name: &'static str,
    pub doc: String,
}

impl Group {
    /// Most pieces have no finish, so it is out of the way until it is wanted.
    #[cfg(any(feature = "window", feature = "light"))]
    pub fn starts_folded(&self) -> bool {
        self.name == super::finish::GROUP
    }
}

impl Spec {
    #[must_use]
    pub fn within(mut self, field: &'static str, doc: &[&str]) -> Self {
        self.groups.insert(0, Group { name: field.trim_start_matches("r#"), doc: tooltip(doc) });
        self
    }
}

/// Gives one of a group's parameters another default, and another tooltip if there is one. `path`
/// is the names of the fields that lead to it, and `_field` has the compiler check them.
#[doc(hidden)]
pub fn redeclare<G, P: Param>(
    specs: &mut [Spec],
    _field: fn(&G) -> &P,
    path: &[&str],
    doc: &[&str],
    default: P::Default,
    modify: fn(Spec) -> Spec,
) {
    let name = path.last().map(|name| name.trim_start_matches("r#"));
    if let Some(spec) = specs.iter_mut().find(|spec| Some(spec.name) == name) {
        let doc = if doc.is_empty() { spec.doc.clone() } else { tooltip(doc) };
        *spec = modify(Spec { default: P::spec(default).default, doc, ..spec.clone() });
    }
}

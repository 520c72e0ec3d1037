//! What a performer's keys, buttons and pads do.

use crate::piece::LOOKS;

/// What a key, a button or a controller does. A look goes by its position, from 0.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Move {
    Recall(usize),
    Store(usize),
    Forget(usize),
    /// To black or back, or else whichever it is not.
    Blackout(Option<bool>),
}

impl Move {
    /// What a pad that is taught to make it is filed under. No parameter can have such a name.
    pub fn name(self) -> Option<String> {
        match self {
            Self::Recall(slot) => Some(format!("look {}", LOOKS[slot])),
            Self::Store(slot) => Some(format!("store {}", LOOKS[slot])),
            Self::Blackout(_) => Some("the blackout".into()),
            Self::Forget(_) => None,
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        let all = (0..LOOKS.len()).flat_map(|slot| [Self::Recall(slot), Self::Store(slot)]);
        all.chain([Self::Blackout(None)]).find(|made| made.name().is_some_and(|own| own == name))
    }
}

//! What a press on the board does.

use crate::garden::{Kind, Placeable, PlantStage};
use crate::simulation::WorldKind;

/// A tool of the toolbar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    /// A drag pans, and a click identifies an object.
    Look,
    Draw,
    Erase,
    Select,
    Fork,
    Place(Placeable),
    Pin,
}

impl Tool {
    /// Returns the tools for a kind of world in the order of their number keys, each with its message name.
    pub fn all_for(kind: WorldKind) -> &'static [(Self, &'static str)] {
        match kind {
            WorldKind::LIFE => &[
                (Self::Look, "tool-look"),
                (Self::Draw, "tool-draw"),
                (Self::Erase, "tool-erase"),
                (Self::Select, "tool-select"),
                (Self::Fork, "tool-fork"),
            ],
            WorldKind::WEAVE => &[(Self::Pin, "tool-pin"), (Self::Look, "tool-pan")],
            WorldKind::GARDEN => &[
                (Self::Place(Placeable::Ground(PlantStage::Grass)), "tool-grass"),
                (Self::Place(Placeable::Animal(Kind::Bee)), "tool-bee"),
                (Self::Place(Placeable::Animal(Kind::Rabbit)), "tool-rabbit"),
                (Self::Place(Placeable::Animal(Kind::Fox)), "tool-fox"),
                (Self::Place(Placeable::Ground(PlantStage::Rock)), "tool-rock"),
                (Self::Place(Placeable::Ground(PlantStage::Bare)), "tool-erase"),
                (Self::Look, "tool-pan"),
            ],
        }
    }
}

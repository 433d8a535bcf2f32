//! The panels over the board. Each draws the state that it is given, and turns the user's input into intents.

mod census;
mod controls;
mod dialogs;
mod engines;
mod explain;
mod figures;
mod garden;
mod lab;
mod library;
mod new_board;
mod palette;
mod rule_field;
mod specimen;
mod staging;
mod tour;
mod weave;
mod widgets;

pub use controls::{keys, menus, switches, toolbar, transport};
pub use dialogs::Dialog;
pub use explain::{explain_animal, explain_rule};
pub use figures::{FORK_COLOURS, Figures, fork, scale_bar};
pub use palette::palette;
pub use specimen::SpecimenPanel;
pub use staging::annotate;
pub use widgets::{
    ACCENT, CARD_WIDTH, EDGE, QUIET, SIDE_PANEL_WIDTH, SidePanel, WARNING, card, column, frame,
    notice, places, style,
};

/// What the panels remember.
#[derive(Default)]
pub struct Panels {
    pub library: library::Library,
    pub census: census::CensusPanel,
    pub collection: census::Collection,
    pub garden: garden::GardenPanel,
    pub engines: engines::Engines,
    pub weave: weave::WeavePanel,
    pub lab: lab::LabPanel,
    pub tour: tour::Tour,
    pub specimen: Option<SpecimenPanel>,
}

impl Panels {
    pub fn forget_board(&mut self) {
        (self.census, self.engines, self.specimen, self.weave.brush) = Default::default();
    }
}

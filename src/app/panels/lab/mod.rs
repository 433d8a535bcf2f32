//! The lab in the window: a notebook of collisions, circuits with switches, and the register.

mod memory;
mod notebook;
mod switches;

use egui::Ui;
use memory::Memory;
use notebook::Notebook;
use switches::Switches;

use crate::app::intent::Intent;
use crate::app::lab_job::LabResult;
use crate::app::opening::BoardAnnotations;
use crate::app::status::Status;
use crate::app::text::t;

/// The page of the lab that is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LabPage {
    #[default]
    Collide,
    Signal,
    Remember,
}

/// The state of the lab panel and its three pages.
#[derive(Default)]
pub struct LabPanel {
    page: LabPage,
    notebook: Notebook,
    switches: Switches,
    memory: Memory,
}

impl LabPanel {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        staging: &BoardAnnotations,
        intents: &mut Vec<Intent>,
    ) {
        ui.horizontal(|ui| {
            for (page, name) in [
                (LabPage::Collide, "chapter-collide"),
                (LabPage::Signal, "chapter-signal"),
                (LabPage::Remember, "chapter-remember"),
            ] {
                if ui.selectable_label(self.page == page, t!(name)).clicked() {
                    intents.extend(self.set_up(page));
                }
            }
        });
        ui.separator();
        self.show_bench(ui, status, staging, intents);
    }

    pub fn show_bench(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        staging: &BoardAnnotations,
        intents: &mut Vec<Intent>,
    ) {
        match self.page {
            LabPage::Collide => self.notebook.show(ui, intents),
            LabPage::Signal => self.switches.show(ui, status, staging, intents),
            LabPage::Remember => self.memory.show(ui, status, staging, intents),
        }
    }

    /// Goes to a page of the lab, and returns the intents that open its board.
    pub fn set_up(&mut self, page: LabPage) -> Vec<Intent> {
        self.page = page;
        match page {
            LabPage::Collide => vec![self.notebook.set_up()],
            LabPage::Signal => vec![self.switches.wire()],
            LabPage::Remember => self.memory.set_up(),
        }
    }

    pub fn handle_reply(&mut self, result: LabResult) -> Option<Intent> {
        match result {
            LabResult::Collided(collisions) => self.notebook.note(collisions),
            LabResult::FoundSalvos(register) => self.memory.register = Some(register),
            // The user may have changed the page or the setting while the circuit was being built.
            LabResult::Wired(setting, circuit, reading) => {
                let is_wanted = self.page == LabPage::Signal && self.switches.setting == setting;
                return is_wanted
                    .then(|| Intent::open(switches::opening(setting, &circuit, reading)));
            }
        }
        None
    }
}

//! The lab in the window: a notebook of collisions, circuits with switches, and the register.

mod memory;
mod notebook;
mod switches;

use egui::Ui;
use memory::Memory;
use notebook::Notebook;
use switches::{Setting, Switches};

use crate::app::command::{Command, Staging};
use crate::app::text::t;
use crate::app::worker::Status;
use crate::lab::{Circuit, Collision, Reading, Register};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Bench {
    #[default]
    Collide,
    Signal,
    Remember,
}

/// What a search has come back with.
pub enum LabNews {
    Collided(Vec<Collision>),
    Wired(Setting, Circuit, Reading),
    Salvoed(Register),
}

#[derive(Default)]
pub struct LabPanel {
    bench: Bench,
    notebook: Notebook,
    switches: Switches,
    memory: Memory,
}

impl LabPanel {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        staging: &Staging,
        commands: &mut Vec<Command>,
    ) {
        ui.horizontal(|ui| {
            for (bench, name) in [
                (Bench::Collide, "chapter-collide"),
                (Bench::Signal, "chapter-signal"),
                (Bench::Remember, "chapter-remember"),
            ] {
                if ui.selectable_label(self.bench == bench, t!(name)).clicked() {
                    commands.extend(self.set_up(bench));
                }
            }
        });
        ui.separator();
        self.show_bench(ui, status, staging, commands);
    }

    pub fn show_bench(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        staging: &Staging,
        commands: &mut Vec<Command>,
    ) {
        match self.bench {
            Bench::Collide => self.notebook.show(ui, commands),
            Bench::Signal => self.switches.show(ui, status, staging, commands),
            Bench::Remember => self.memory.show(ui, status, staging, commands),
        }
    }

    /// Goes to a bench, and puts its board in the window.
    pub fn set_up(&mut self, bench: Bench) -> Vec<Command> {
        self.bench = bench;
        match bench {
            Bench::Collide => vec![self.notebook.set_up()],
            Bench::Signal => vec![self.switches.wire()],
            Bench::Remember => self.memory.set_up(),
        }
    }

    pub fn hear(&mut self, news: LabNews) -> Option<Command> {
        match news {
            LabNews::Collided(collisions) => self.notebook.note(collisions),
            LabNews::Salvoed(register) => self.memory.register = Some(register),
            // The user may have moved on while it was being wired.
            LabNews::Wired(setting, circuit, reading) => {
                let is_wanted = self.bench == Bench::Signal && self.switches.setting == setting;
                return is_wanted.then(|| Command::Open(setting.opening(&circuit, reading)));
            }
        }
        None
    }
}

//! A circuit to choose, its inputs to switch, and what its lamp says.

use egui::{ProgressBar, Ui};

use crate::app::intent::Intent;
use crate::app::lab_job::{GateSetting, LabJob};
use crate::app::opening::{BoardAnnotations, Opening};
use crate::app::pace::Speed;
use crate::app::panels::staging::lamp;
use crate::app::panels::widgets::{self, TEXT, WARNING};
use crate::app::status::Status;
use crate::app::text::t;
use crate::geometry::Rect;
use crate::lab::{Circuit, Gate, Part, Reading, Role};

const INPUTS: [&str; 2] = ["label-input-a", "label-input-b"];

/// The state of the lab's circuits page.
#[derive(Default)]
pub struct Switches {
    pub setting: GateSetting,
}

/// Returns the message name of a part's label, and the region that the label is written over.
fn label(part: &Part) -> (&'static str, Rect) {
    let name = match part.role {
        Role::Input(number) => INPUTS[number],
        Role::Gun => "label-gun",
        Role::Switch(true) => "label-switch-on",
        Role::Switch(false) => "label-switch-off",
        Role::Eater => "label-eater",
    };
    let cells = part.bounds();
    let below = Rect::new(cells.x, cells.bottom() + 8, cells.width, 1);
    (name, if part.is_gun() { cells } else { below })
}

pub fn opening(
    setting: GateSetting,
    circuit: &Circuit,
    Reading { warm_up, .. }: Reading,
) -> Opening {
    let staging = Some(BoardAnnotations {
        frame: circuit.bounds().grown(6),
        labels: circuit.parts.iter().map(label).chain([("label-lamp", circuit.lamp)]).collect(),
        lamp: Some((circuit.lamp, warm_up)),
        probe: Some(circuit.lamp),
    });
    let board = Opening::of_cells(t!(format!("gate-{}", setting.gate.name())), circuit.cells());
    Opening { staging, speed: Some(Speed::at_least(120)), ..board }
}

impl Switches {
    pub fn wire(&self) -> Intent {
        Intent::Lab(LabJob::Wire(self.setting))
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        staging: &BoardAnnotations,
        intents: &mut Vec<Intent>,
    ) {
        let before = self.setting;
        let GateSetting { gate, inputs } = &mut self.setting;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for each in Gate::ALL {
                ui.selectable_value(gate, each, t!(format!("gate-{}", each.name())));
            }
        });
        widgets::fine_print(ui, t!(format!("gate-{}-explained", gate.name())));
        ui.horizontal(|ui| {
            for (input, name) in inputs.iter_mut().zip(INPUTS).take(gate.inputs()) {
                ui.checkbox(input, t!(name));
            }
        });
        if self.setting != before {
            intents.push(self.wire());
        }
        let Some((_, warm_up)) = staging.lamp else { return };
        if let Some(is_lit) = lamp(staging, status) {
            let (colour, name) = if is_lit { (WARNING, "gate-lit") } else { (TEXT, "gate-dark") };
            ui.colored_label(colour, t!(name));
            widgets::fine_print(ui, t!("gate-warm", generations = warm_up));
        } else {
            let bar = ProgressBar::new(status.generation.0 as f32 / warm_up as f32);
            ui.add(bar.text(t!("gate-warming", generations = warm_up)));
        }
    }
}

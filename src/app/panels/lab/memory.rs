//! The register: a block to push and pull, and the number that its place stands for.

use egui::Ui;

use super::LabNews;
use crate::app::command::{Command, Opening, Staging};
use crate::app::pace::Speed;
use crate::app::panels::widgets;
use crate::app::text::t;
use crate::app::worker::Status;
use crate::geometry::{Point, Rect};
use crate::lab::{Lab, Operation, Register};

/// The register's values that are marked on its board, and the most that are read.
const MARKED: [&str; 3] = ["label-zero", "label-five", "label-ten"];
const LARGEST: u64 = 1000;

#[derive(Default)]
pub struct Memory {
    pub register: Option<Register>,
    has_searched: bool,
}

impl Memory {
    pub fn set_up(&mut self) -> Vec<Command> {
        let place = |value| Register::holding(value).bounds().unwrap_or_default();
        let marks = (0..).map(|fives| place(5 * fives).moved(Point::new(6, 1)));
        let staging = Some(Staging {
            frame: Rect::new(-50, -50, 80, 80),
            labels: MARKED.into_iter().zip(marks).collect(),
            probe: Some(place(LARGEST).union(Rect::new(-200, -200, 1, 1))),
            lamp: None,
        });
        let board = Opening::of_cells(t!("chapter-remember"), Register::holding(0));
        let opening = Opening { staging, speed: Some(Speed::at_least(120)), ..board };
        let mut commands = vec![Command::Open(opening)];
        if !std::mem::replace(&mut self.has_searched, true) {
            let search = |lab: &Lab| Ok(Command::Lab(LabNews::Salvoed(lab.register()?)));
            commands.push(Command::Work(Box::new(search)));
        }
        commands
    }

    pub fn show(
        &self,
        ui: &mut Ui,
        status: &Status,
        staging: &Staging,
        commands: &mut Vec<Command>,
    ) {
        let value =
            status.probed.as_ref().filter(|_| staging.lamp.is_none()).and_then(Register::read);
        widgets::line(
            ui,
            t!("register-value"),
            value.map_or("…".into(), |value| value.to_string()),
        );
        let Some(register) = &self.register else {
            widgets::quiet(ui, t!("register-searching"));
            return;
        };
        ui.horizontal(|ui| {
            for (operation, name) in
                [(Operation::Push, "register-push"), (Operation::Pull, "register-pull")]
            {
                let salvo = value.and_then(|value| register.salvo(operation, value).ok());
                let button = ui.add_enabled(salvo.is_some(), egui::Button::new(t!(name)));
                commands.extend(salvo.filter(|_| button.clicked()).map(Command::Fire));
            }
        });
        widgets::fine_print(
            ui,
            t!(if value == Some(0) { "register-empty" } else { "register-explained" }),
        );
    }
}

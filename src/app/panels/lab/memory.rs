//! The register: a block to push and pull, and the number that its place stands for.

use egui::Ui;

use crate::app::intent::Intent;
use crate::app::lab_job::LabJob;
use crate::app::opening::{BoardAnnotations, Opening};
use crate::app::pace::Speed;
use crate::app::panels::widgets;
use crate::app::status::Status;
use crate::app::text::t;
use crate::geometry::{Point, Rect};
use crate::lab::{Operation, Register};

/// The labels of the values that are marked on the register's board, and the largest value that is read.
const MARKED: [&str; 3] = ["label-zero", "label-five", "label-ten"];
const LARGEST: u64 = 1000;

/// The state of the lab's register page.
#[derive(Default)]
pub struct Memory {
    pub register: Option<Register>,
    has_searched: bool,
}

impl Memory {
    pub fn set_up(&mut self) -> Vec<Intent> {
        let place = |value| Register::holding(value).bounds().unwrap_or_default();
        let marks = (0..).map(|fives| place(5 * fives).moved(Point::new(6, 1)));
        let staging = Some(BoardAnnotations {
            frame: Rect::new(-50, -50, 80, 80),
            labels: MARKED.into_iter().zip(marks).collect(),
            probe: Some(place(LARGEST).union(Rect::new(-200, -200, 1, 1))),
            lamp: None,
        });
        let board = Opening::of_cells(t!("chapter-remember"), Register::holding(0));
        let opening = Opening { staging, speed: Some(Speed::at_least(120)), ..board };
        let mut intents = vec![Intent::open(opening)];
        if !std::mem::replace(&mut self.has_searched, true) {
            intents.push(Intent::Lab(LabJob::FindSalvos));
        }
        intents
    }

    pub fn show(
        &self,
        ui: &mut Ui,
        status: &Status,
        staging: &BoardAnnotations,
        intents: &mut Vec<Intent>,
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
                intents.extend(salvo.filter(|_| button.clicked()).map(Intent::Fire));
            }
        });
        widgets::fine_print(
            ui,
            t!(if value == Some(0) { "register-empty" } else { "register-explained" }),
        );
    }
}

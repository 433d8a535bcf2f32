//! Which panels are shown, and where.

use egui::{Align2, Context};

use crate::app::actions::{Action, Panel};
use crate::app::intent::Intent;
use crate::app::opening::BoardAnnotations;
use crate::app::panels::{self, Dialog, EDGE, Panels, SidePanel, card};
use crate::app::text::t;
use crate::app::workbench::files::file_name;
use crate::app::workbench::scene::Scene;

/// Everything that is laid over the board: the cards, the side panel and any dialog.
#[derive(Default)]
pub struct Overlay {
    pub is_hidden: bool,
    pub panel: Option<Panel>,
    pub panels: Panels,
    pub dialog: Option<Dialog>,
    /// Whether a fork's two boards are drawn over each other, and not side by side.
    pub overlays_fork: bool,
    pub hides_palette: bool,
    pub staging: BoardAnnotations,
    /// Where the cards were in the last frame.
    cards: Vec<egui::Rect>,
}

impl Overlay {
    pub fn shows(&self, panel: Panel) -> bool {
        self.panel == Some(panel) && !self.is_hidden
    }

    /// Whether any card has moved or changed size since the last frame. A card is placed by the size that it
    /// last had, so one that has changed needs another frame.
    pub fn has_moved(&mut self, context: &Context) -> bool {
        std::mem::replace(&mut self.cards, panels::places(context)) != self.cards
    }

    /// Shows the cards and panels, and returns the room that is left for the minimap.
    pub fn show(
        &mut self,
        context: &Context,
        scene: &Scene,
        intents: &mut Vec<Intent>,
    ) -> egui::Rect {
        let status = scene.status;
        // In a narrow window there is no room beside the figures.
        let is_roomy = context.content_rect().width() >= 1000.0;
        let bottom = card(context, "transport", Align2::CENTER_BOTTOM, |ui| {
            if !is_roomy {
                panels::toolbar(ui, status.details.kind(), scene.pointer.tool, intents);
            }
            panels::transport(ui, status, scene.playback.is_playing, scene.playback.speed, intents);
        });
        if is_roomy {
            card(context, "tools", Align2::CENTER_TOP, |ui| {
                panels::toolbar(ui, status.details.kind(), scene.pointer.tool, intents)
            });
        }
        // A column that would overlap the playback controls ends above them. The left column also leaves room
        // for the scale bar.
        let floor = |width: f32, gap: f32| {
            if bottom.left() > width + 30.0 + EDGE {
                bottom.bottom() - gap
            } else {
                bottom.top() - 8.0
            }
        };
        let left = self.show_left(context, scene, floor(panels::CARD_WIDTH, 40.0), intents);
        self.show_right(context, scene, floor(panels::SIDE_PANEL_WIDTH, 0.0), intents);
        egui::Rect::from_min_max(left.left_bottom(), egui::pos2(bottom.left(), bottom.bottom()))
    }

    /// Shows the figures, and under them any fork, chosen object or palette. Returns the area that they take.
    fn show_left(
        &mut self,
        context: &Context,
        scene: &Scene,
        floor: f32,
        intents: &mut Vec<Intent>,
    ) -> egui::Rect {
        let status = scene.status;
        let states: Vec<_> =
            panels::switches().map(|action| (action, scene.is_on(action))).collect();
        let with_states =
            status.life().filter(|life| life.rule.states() > 2 && !self.hides_palette);
        let has_other_cards =
            with_states.is_some() || self.panels.specimen.is_some() || status.fork.is_some();
        let plot = scene.preferences.plot && floor >= if has_other_cards { 660.0 } else { 420.0 };
        let figures = panels::Figures {
            title: &file_name(&status.title),
            adapter: scene.adapter,
            status,
            is_playing: scene.playback.is_playing,
            plot,
        };
        panels::column(context, "figures", Align2::LEFT_TOP, |ui| {
            panels::frame().show(ui, |ui| {
                panels::menus(ui, &states, |action| scene.can(action), intents);
                figures.show(ui);
            });
            let side_panel =
                |title, close| SidePanel { title, close, width: panels::CARD_WIDTH, floor };
            if let Some(fork) = &status.fork {
                side_panel(t!("tool-fork"), Intent::Fork(None)).show(ui, intents, |ui, intents| {
                    panels::fork(ui, fork, status.generation, !self.overlays_fork, intents)
                });
            }
            if let Some(specimen) = &self.panels.specimen {
                side_panel(specimen.title(), Intent::ForgetObject).show(
                    ui,
                    intents,
                    |ui, intents| specimen.show(ui, status, scene.viewport.follows, intents),
                );
            }
            if let Some((life, appearance)) =
                with_states.and_then(|life| Some((life, life.rule.appearance()?)))
            {
                let pen = scene.pointer.pen_for(&life.rule);
                side_panel(t!("states"), Intent::Do(Action::Palette)).show(
                    ui,
                    intents,
                    |ui, intents| panels::palette(ui, &appearance, &life.counts, pen, intents),
                );
            }
        })
    }

    fn show_right(
        &mut self,
        context: &Context,
        scene: &Scene,
        floor: f32,
        intents: &mut Vec<Intent>,
    ) {
        let status = scene.status;
        let Some(panel) = self.panel else { return };
        let title =
            Action::Show(panel).binding().map(|binding| binding.label()).unwrap_or_default();
        let side_panel = SidePanel {
            title,
            close: Intent::Do(Action::Show(panel)),
            width: panels::SIDE_PANEL_WIDTH,
            floor,
        };
        let (shown, caught, staging) = (&mut self.panels, &scene.preferences.caught, &self.staging);
        panels::column(context, "column", Align2::RIGHT_TOP, |ui| {
            side_panel.show(ui, intents, |ui, intents| match panel {
                Panel::Library => shown.library.show(ui, status.details.kind(), intents),
                Panel::Census => shown.census.show(ui, status, intents),
                Panel::Collection => shown.collection.show(ui, caught, intents),
                Panel::Garden => shown.garden.show(ui, status, intents),
                Panel::Engines => shown.engines.show(ui, status, intents),
                Panel::Weave => shown.weave.show(ui, status, intents),
                Panel::Lab => shown.lab.show(ui, status, staging, intents),
                Panel::Tour => shown.show_tour(ui, status, staging, caught, intents),
                Panel::Keys => panels::keys(ui),
            });
        });
    }
}

//! The state of the window, and how input changes it.

use egui::{Sense, Ui};

use super::actions::Action;
use super::capture::Capture;
use super::overlay::{self, Overlay};
use super::pace::Speed;
use super::worker::{Link, Status, Wish};
use crate::engine::View;
use crate::geometry::Rect;
use crate::gpu::Gpu;
use crate::meta;
use crate::render::{Camera, Exposure, Film, Pixels, Shot, Theme};
use crate::topology::Topology;

/// Scrolling this many points doubles the zoom.
const POINTS_PER_DOUBLING: f64 = 120.0;

pub struct Viewer {
    link: Link,
    title: String,
    adapter: String,
    film: Film,
    capture: Capture,
    theme: Theme,
    /// The figures of what is on the film.
    status: Option<Status>,
    /// `None` until the board is ready.
    sight: Option<(Camera, Topology)>,
    /// The last view that the worker was asked for.
    view: Option<View>,
    is_playing: bool,
    speed: Speed,
    shows_overlay: bool,
    shows_help: bool,
}

impl Viewer {
    /// A soup starts running, and a pattern waits.
    pub fn new(gpu: &Gpu, link: Link, title: String, theme: Theme, is_soup: bool) -> Self {
        let speed = if is_soup { Speed::FOR_SOUPS } else { Speed::FOR_PATTERNS };
        link.wish(Wish::Measure);
        link.wish(Wish::Play(is_soup.then_some(speed)));
        Self {
            link,
            title,
            adapter: gpu.facts.label(),
            film: Film::new(gpu),
            capture: Capture::new(gpu),
            theme,
            status: None,
            sight: None,
            view: None,
            is_playing: is_soup,
            speed,
            shows_overlay: true,
            shows_help: false,
        }
    }

    /// What there is to draw.
    pub fn shot(&self) -> Option<Shot<'_>> {
        self.sight.map(|(camera, _)| Shot { film: &self.film, camera })
    }

    /// Puts the worker's picture on the film, if it is new or must be coloured `anew`.
    fn develop(&mut self, anew: bool) {
        let mut picture = self.link.picture();
        let is_wanted = std::mem::take(&mut picture.is_unseen) || anew;
        if let (Some(status), Some((camera, topology)), true) =
            (&picture.status, self.sight, is_wanted)
        {
            let has_moved =
                self.status.as_ref().is_some_and(|last| last.generation != status.generation);
            let (theme, population, scale) = (self.theme, status.population, camera.scale());
            let frames = if has_moved { 1.0 } else { 0.0 };
            self.film.develop(
                &picture.canvas,
                Exposure { theme, topology, population, scale, frames, averaged_with: None },
            );
            self.status = Some(status.clone());
        }
    }

    pub fn fit(&mut self, topology: Topology, live: Option<Rect>, size: Pixels) {
        self.sight = Some((Camera::fitting(live, topology, size, 0.94), topology));
    }

    /// Lays out one frame of `size` pixels, and acts on its input.
    pub fn update(&mut self, ui: &mut Ui, size: Pixels) {
        self.develop(false);
        let mut actions: Vec<_> =
            ui.input(|input| input.events.iter().filter_map(Action::of_event).collect());
        let pointer = self.follow_pointer(ui, size);
        if self.shows_overlay {
            let Self { title, adapter, is_playing, speed, shows_help, .. } = self;
            let status = self.status.as_ref();
            let scale = self.sight.map_or(1.0, |(camera, _)| camera.scale());
            Overlay {
                title,
                adapter,
                status,
                is_playing: *is_playing,
                speed: *speed,
                scale,
                shows_help: *shows_help,
            }
            .show(ui.ctx(), &mut actions);
        }
        for action in actions {
            self.act(action, pointer, size);
            ui.ctx().request_repaint();
        }
        if let Some((camera, _)) = self.sight {
            ui.ctx().request_repaint_after(self.capture.tick(Shot { film: &self.film, camera }));
        }
        if let Some(text) = self.capture.notice() {
            overlay::notice(ui.ctx(), &text);
        }
        let view = self.sight.map(|(camera, topology)| camera.view(size, topology));
        if let Some(new) = view.filter(|_| view != self.view) {
            self.view = view;
            self.link.wish(Wish::See(new));
        }
    }

    /// Pans and zooms. Returns the pointer if it is over the board, and otherwise the middle.
    fn follow_pointer(&mut self, ui: &mut Ui, size: Pixels) -> Pixels {
        let board = ui.interact(ui.max_rect(), egui::Id::unique("board"), Sense::DRAG);
        let pixels = |points: egui::Vec2| {
            [points.x, points.y].map(|n| f64::from(n * ui.ctx().pixels_per_point()))
        };
        let pointer =
            board.hover_pos().map_or(size.map(|side| side / 2.0), |place| pixels(place.to_vec2()));
        if let Some((camera, topology)) = &mut self.sight {
            camera.pan(pixels(board.drag_delta()));
            let (scroll, pinch) =
                ui.input(|input| (input.smooth_scroll_delta.y, input.zoom_delta()));
            if board.hovered() && (scroll != 0.0 || pinch != 1.0) {
                let factor = (f64::from(scroll) / POINTS_PER_DOUBLING).exp2() * f64::from(pinch);
                camera.zoom(factor, pointer, size, *topology);
            }
        }
        if board.dragged() {
            ui.ctx().set_cursor_icon(egui::CursorIcon::Grabbing);
        }
        pointer
    }

    fn act(&mut self, action: Action, pointer: Pixels, size: Pixels) {
        let before = self.is_playing.then_some(self.speed);
        match action {
            Action::PlayOrPause => self.is_playing ^= true,
            Action::Step | Action::BigStep => self.is_playing = false,
            Action::Slower => self.speed = self.speed.slower(),
            Action::Faster => self.speed = self.speed.faster(),
            Action::ZoomOut | Action::ZoomIn => {
                if let Some((camera, topology)) = &mut self.sight {
                    camera.zoom(
                        if action == Action::ZoomIn { 2.0 } else { 0.5 },
                        pointer,
                        size,
                        *topology,
                    );
                }
            }
            Action::Fit => self.link.wish(Wish::Measure),
            Action::NextTheme => {
                self.theme = self.theme.next();
                self.develop(true);
            }
            Action::Screenshot => {
                if let Some((camera, _)) = self.sight {
                    self.capture.screenshot(Shot { film: &self.film, camera }, size);
                }
            }
            Action::ToggleRecording => self.capture.toggle_recording(size),
            Action::ToggleOverlay => self.shows_overlay ^= true,
            Action::ToggleHelp => (self.shows_help, self.shows_overlay) = (!self.shows_help, true),
        }
        let after = self.is_playing.then_some(self.speed);
        if after != before {
            self.link.wish(Wish::Play(after));
        }
        let is_meta = self.status.as_ref().is_some_and(|status| status.outer.is_some());
        match action {
            Action::Step => self.link.wish(Wish::Step(1)),
            Action::BigStep => self.link.wish(Wish::Step(if is_meta { meta::PERIOD } else { 100 })),
            _ => {}
        }
    }
}

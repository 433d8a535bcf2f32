//! The window without its event loop: its parts, and one frame of them.
//!
//! Input becomes [`Intent`]s, which `intents.rs` turns into changes to the parts or tasks for the
//! worker. `replies.rs` acts on what comes back.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Context, Ui};

use crate::app::actions::Panel;
use crate::app::intent::{FileIntent, Intent, Leaving};
use crate::app::link::Link;
use crate::app::opening::{BoardAnnotations, Opening};
use crate::app::pace::Speed;
use crate::app::panels;
use crate::app::protocol::{Answer, Failure, Task, ViewRequest};
use crate::app::status::Status;
use crate::app::workbench::appearance::Appearance;
use crate::app::workbench::display::BoardDisplay;
use crate::app::workbench::files::{FileContext, Files, file_name};
use crate::app::workbench::keyboard::Keyboard;
use crate::app::workbench::notices::Notices;
use crate::app::workbench::overlay::Overlay;
use crate::app::workbench::playback::Playback;
use crate::app::workbench::pointer::{Pointer, PointerContext};
use crate::app::workbench::scene::Scene;
use crate::app::workbench::viewport::Viewport;
use crate::geometry::Rect;
use crate::gpu::Gpu;
use crate::render::{Pane, Pixels, Theme};
use crate::simulation::{Error, Origin, Settings, Snapshot, WorldKind};

mod actions;
mod appearance;
mod display;
mod files;
mod intents;
mod keyboard;
mod marks;
mod minimap;
mod notices;
mod overlay;
mod playback;
mod pointer;
mod replies;
mod scene;
mod viewport;

/// What a workbench starts with.
pub struct Launch {
    pub origin: Origin,
    pub settings: Settings,
    /// The theme. By default it is the one that was last used.
    pub theme: Option<Theme>,
    /// The region to show first. By default all the live cells are shown.
    pub region: Option<Rect>,
    /// The file in which preferences are kept, if they are kept at all.
    pub preferences: Option<PathBuf>,
    /// Whether it starts on the tour.
    pub is_tour: bool,
}

/// The window's contents. It takes egui's input, and gives egui's output and the panes to draw under that.
pub struct Workbench {
    link: Link,
    kind: WorldKind,
    display: BoardDisplay,
    viewport: Viewport,
    playback: Playback,
    pointer: Pointer,
    keyboard: Keyboard,
    overlay: Overlay,
    files: Files,
    notices: Notices,
    appearance: Appearance,
    /// The view of this board that the worker was last asked to show.
    last_view: Option<ViewRequest>,
    /// The error that has left the window without a board, if there is one.
    fatal_error: Option<Error>,
}

impl Workbench {
    /// Starts to open the first board. `wake` is called, from any thread, whenever another frame is needed.
    pub fn new(gpu: &Gpu, launch: Launch, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let Launch { origin, settings, theme, region, preferences, is_tour } = launch;
        let (mut notices, mut overlay) = (Notices::default(), Overlay::default());
        let appearance = Appearance::load(preferences, theme, &mut notices);
        let files = Files::new(origin.title());
        let first = Opening {
            staging: region.and_then(BoardAnnotations::of),
            ..Opening::of_origin(origin)
        };
        let settings = settings.with_gpu(gpu);
        let mut link = Link::spawn(gpu, first, settings, Arc::new(wake));
        link.send(Task::PauseWhenSettled(appearance.preferences.pause_when_settled));
        overlay.panel = is_tour.then_some(Panel::Tour);
        Self {
            link,
            kind: WorldKind::LIFE,
            display: BoardDisplay::new(gpu),
            viewport: Viewport::new(),
            playback: Playback { is_playing: false, speed: Speed::FOR_PATTERNS },
            pointer: Pointer::new(WorldKind::LIFE),
            keyboard: Keyboard::default(),
            overlay,
            files,
            notices,
            appearance,
            last_view: None,
            fatal_error: None,
        }
    }

    /// Sets up a context for the workbench.
    pub fn style(context: &Context) {
        context.add_font_provider(Arc::new(
            egui_system_font_provider::SystemFontProvider::new().with_locale(Some("zh-Hans")),
        ));
        panels::style(context);
    }

    /// Lays out one frame of `size` pixels, and acts on its input.
    pub fn update(&mut self, ui: &mut Ui, size: Pixels) {
        let context = &ui.ctx().clone();
        self.appearance.choose_language(context, &mut self.notices);
        if self.viewport.begin_frame(size, context.pixels_per_point()) {
            context.request_repaint();
        }
        while let Some(message) = self.link.next_message() {
            self.handle_reply(message, context);
        }
        self.take_picture();

        let mut intents = self.keyboard.listen(context, &mut self.overlay);
        self.follow_pointer(context, &mut intents);
        let minimap = self.draw(ui, &mut intents);
        if self.overlay.has_moved(context) || !intents.is_empty() {
            context.request_repaint();
        }
        self.dispatch_all(intents, context);
        context.request_repaint_after(self.display.tick_capture(&self.viewport));
        self.appearance.store_if_changed(&mut self.link);
        self.request_view(minimap);
    }

    /// Takes the worker's latest picture, in one pane or two.
    fn take_picture(&mut self) {
        let (Some(board), mut picture) = (self.link.board(), self.link.picture()) else { return };
        let fork = picture.status.as_ref().and_then(|status| Some(status.fork.as_ref()?.cell));
        let panes = if fork.is_some() && !self.overlay.overlays_fork { 2 } else { 1 };
        if let Some(cell) = fork.filter(|_| self.viewport.panes < panes) {
            self.viewport.look_at(Rect::of_cell(cell));
        }
        self.viewport.panes = panes;
        self.display.update(&mut picture, board, &mut self.viewport, self.appearance.theme);
    }

    fn follow_pointer(&mut self, context: &Context, intents: &mut Vec<Intent>) {
        if self.overlay.dialog.is_none() && self.link.board().is_some() {
            let status = self.status();
            let mut around = PointerContext {
                viewport: &mut self.viewport,
                notices: &mut self.notices,
                intents,
                status: status.as_deref(),
                kind: self.kind,
                is_playing: self.playback.is_playing,
                brush: self.overlay.panels.weave.brush,
            };
            self.pointer.follow(context, &mut around);
        }
    }

    /// Draws all but the board itself. Returns the size of the minimap, if one is wanted.
    fn draw(&mut self, ui: &Ui, intents: &mut Vec<Intent>) -> Option<Pixels> {
        let (context, status, adapter) = (ui.ctx(), self.status(), self.display.adapter.clone());
        self.display.minimap_pixels = None;
        self.notices.show(context, self.display.capture.notice().or(self.files.under_way()));
        self.overlay.dialog.take_if(|dialog| !dialog.show(context, intents));
        let scene = &Scene {
            status: status.as_deref()?,
            viewport: &self.viewport,
            pointer: &self.pointer,
            playback: &self.playback,
            preferences: &self.appearance.preferences,
            theme: self.appearance.theme,
            adapter: &adapter,
        };
        marks::paint(ui, scene, &self.overlay);
        let room = (!self.overlay.is_hidden).then(|| self.overlay.show(context, scene, intents))?;
        minimap::show(context, scene, &mut self.display, room, intents)
    }

    fn request_view(&mut self, minimap: Option<Pixels>) {
        let Viewport { camera, follows, .. } = self.viewport;
        let view = ViewRequest {
            // The worker positions a following camera itself, so its movements must not cause new requests.
            camera: if follows { camera.centred_on(Rect::default()) } else { camera },
            size: self.viewport.pane_size(),
            follows,
            side_by_side: !self.overlay.overlays_fork,
            minimap,
        };
        if self.link.board().is_some() && self.last_view.replace(view) != Some(view) {
            self.link.send(Task::Show(view));
        }
    }

    /// Returns the status that came with the picture on show, once there is a picture of this board.
    fn status(&self) -> Option<Arc<Status>> {
        self.display.status.clone().filter(|status| Some(status.board) == self.link.board())
    }

    fn with_files<T>(&mut self, act: impl FnOnce(&mut Files, &mut FileContext) -> T) -> T {
        let status = self.status();
        let (link, dialog, notices) = (&mut self.link, &mut self.overlay.dialog, &mut self.notices);
        act(&mut self.files, &mut FileContext { link, dialog, notices, status: status.as_deref() })
    }

    /// Returns the panes to draw under egui's output.
    pub fn panes(&self) -> Vec<Pane<'_>> {
        self.display.panes(&self.viewport)
    }

    pub fn title(&self) -> Option<String> {
        let status = self.status()?;
        Some(format!(
            "toruslife - {}{}",
            file_name(&status.title),
            if status.is_dirty { " *" } else { "" }
        ))
    }

    /// Whether what is shown is the outcome of everything that has been asked for.
    pub fn is_up_to_date(&self) -> bool {
        let is_current =
            |it: Arc<Status>| self.link.is_answered_by(&it) && it.timeline_status.goal.is_none();
        self.files.under_way().is_none() && self.status().is_some_and(is_current)
    }

    /// Whether there are edits that are in no file.
    pub fn is_dirty(&self) -> bool {
        self.link.is_dirty()
    }

    /// Returns a copy of the world, once the worker has done what it has been sent. This blocks.
    pub fn snapshot(&mut self) -> Option<Snapshot> {
        match self.link.wait_for(Task::TakeSnapshot)? {
            Ok(Answer::Snapshot(snapshot)) => Some(snapshot),
            _ => None,
        }
    }

    /// Saves the board in the background. If `path` has no extension, one that suits the board is added.
    pub fn save_as(&mut self, path: PathBuf) {
        self.with_files(|files, around| files.handle(FileIntent::SaveAs(path), around));
    }

    /// Saves any unsaved edits under a new name, and returns that name. This is for when the window cannot go
    /// on.
    pub fn rescue(&mut self) -> Result<Option<PathBuf>, Error> {
        match self.link.wait_for(Task::Rescue) {
            Some(Ok(Answer::Rescued(path))) => Ok(path),
            Some(Err(Failure::Error(error))) => Err(error),
            Some(Err(Failure::Panicked { rescued, .. })) => rescued,
            // The board has just moved to the CPU, so a second try may succeed.
            Some(Err(Failure::DeviceLost)) => self.rescue(),
            // With no worker there was never a board.
            _ => Ok(None),
        }
    }

    /// Returns whether the window may close at once. If not, the user is asked about unsaved edits.
    pub fn ask_to_close(&mut self) -> bool {
        self.with_files(|files, around| files.ask_to_leave(Leaving::Quit, around));
        std::mem::take(&mut self.files.wants_to_quit)
    }

    /// Returns `Some` if the window is to close: `Ok` if the user has quit, or else the fatal error.
    pub fn take_ending(&mut self) -> Option<Result<(), Error>> {
        let quit = std::mem::take(&mut self.files.wants_to_quit).then_some(Ok(()));
        self.fatal_error.take().map(Err).or(quit)
    }

    /// Carries on with a new device, after the old one has failed.
    pub fn switch_device(&mut self, gpu: &Gpu) {
        self.display = BoardDisplay::new(gpu);
        self.appearance.forget_fonts();
        // This must block, because the worker's canvases belong to the old device until the task is done.
        if let Some(Err(failure)) = self.link.wait_for(Task::SwitchDevice(gpu.clone())) {
            self.notices.report(failure);
        }
    }
}

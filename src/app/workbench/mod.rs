//! The state of the window, and one frame of it.

mod act;
mod editing;
mod errands;
mod eye;
mod files;
mod hand;
mod keys;
mod layout;
mod marks;
mod obey;
mod stage;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Context, Ui};
use eye::Eye;
use hand::Gesture;
pub(super) use hand::Tool;
use keys::TypeAhead;
use stage::Stage;

use super::actions::{Action, Panel};
use super::command::{BoardKind, Command, Opening, Staging};
use super::pace::Speed;
use super::panels::{self, Dialog, Panels};
use super::preferences::Preferences;
use super::sketch::Ghost;
use super::text::{self, Language, t};
use super::worker::{Link, Sight, Status};
use crate::geometry::Rect;
use crate::gpu::Gpu;
use crate::render::{Pane, Pixels, Theme};
use crate::simulation::{Error, Origin, Settings, World};
use crate::topology::Topology;

const NOTICE: Duration = Duration::from_secs(5);

/// What a workbench starts with.
pub struct Launch {
    pub origin: Origin,
    pub settings: Settings,
    /// By default, the one that was last used.
    pub theme: Option<Theme>,
    /// The cells to show first. By default, all that is alive.
    pub region: Option<Rect>,
    /// Where preferences are kept, if they are.
    pub preferences: Option<PathBuf>,
    /// Whether it starts on the tour.
    pub is_tour: bool,
}

/// All of the window but the window: it takes egui's input, and gives its output and panes to draw.
pub struct Workbench {
    link: Link,
    stage: Stage,
    eye: Eye,
    /// What the worker was last asked to show.
    sight: Option<Sight>,
    kind: BoardKind,
    is_playing: bool,
    speed: Speed,
    tool: Tool,
    gesture: Option<Gesture>,
    has_touchpad: bool,
    selection: Option<Rect>,
    /// What the next click lays down.
    held: Option<Ghost>,
    side_by_side: bool,
    shows_overlay: bool,
    staging: Staging,
    panel: Option<Panel>,
    panels: Panels,
    /// Where they were in the last frame.
    cards: Vec<egui::Rect>,
    dialog: Option<Dialog>,
    /// What to do once the board has been saved.
    after_saving: Option<Command>,
    /// This is the board that a name is being chosen for.
    board_to_save: Option<u64>,
    type_ahead: TypeAhead,
    /// The number of the last edit among the work sent.
    last_edit: u64,
    /// What is being opened or saved.
    busy: Option<String>,
    /// With when it goes; an error stays until it is dismissed or replaced.
    notice: Option<(String, Option<Instant>)>,
    theme: Theme,
    preferences: Preferences,
    /// Where they are kept, and what is there.
    stored: Option<(PathBuf, Preferences)>,
    /// The language that was last wanted, and the one that there were fonts for.
    language: Option<(Language, Language)>,
    ending: Option<Result<(), Error>>,
}

impl Workbench {
    /// `wake` is called, from any thread, whenever another frame is needed.
    pub fn new(gpu: &Gpu, launch: Launch, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let Launch { origin, settings, theme, region, preferences: path, is_tour } = launch;
        let (preferences, set_aside) = path.as_deref().map(Preferences::load).unwrap_or_default();
        let title = origin.title().to_owned();
        let settings = Settings { gpu: Some(gpu.clone()), ..settings };
        let first =
            Opening { staging: region.and_then(Staging::of), ..Opening::new(|_| Ok(origin)) };
        let link = Link::spawn(gpu, first, settings, Arc::new(wake));
        if is_tour {
            link.courier.send(Command::Chapter(0));
        }
        let mut workbench = Self {
            link,
            stage: Stage::new(gpu),
            eye: Eye::new(0, Topology::Plane, [1.0; 2]),
            sight: None,
            kind: BoardKind::Life,
            is_playing: false,
            speed: Speed::FOR_PATTERNS,
            tool: Tool::Look,
            gesture: None,
            has_touchpad: false,
            selection: None,
            held: None,
            side_by_side: true,
            shows_overlay: true,
            staging: Staging::default(),
            panel: is_tour.then_some(Panel::Tour),
            panels: Panels::default(),
            cards: Vec::new(),
            dialog: None,
            after_saving: None,
            board_to_save: None,
            type_ahead: TypeAhead::default(),
            last_edit: 0,
            busy: Some(t!("opening", name = file_name(&title))),
            notice: set_aside.map(|path| (t!("settings-set-aside", path = path.display()), None)),
            theme: theme.unwrap_or(preferences.theme),
            stored: path.map(|path| (path, preferences.clone())),
            preferences,
            language: None,
            ending: None,
        };
        workbench.send_preferences();
        workbench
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
        self.choose_language(context);
        if self.eye.begin_frame(size, context.pixels_per_point()) {
            context.request_repaint();
        }
        while let Ok(command) = self.link.commands.try_recv() {
            self.obey(command, context);
        }
        let fork =
            self.link.picture().status.as_ref().and_then(|status| Some(status.fork.as_ref()?.cell));
        let panes = if fork.is_some() && self.side_by_side { 2 } else { 1 };
        if let Some(cell) = fork.filter(|_| self.eye.panes < panes) {
            self.eye.look_at(Rect::of_cell(cell));
        }
        self.eye.panes = panes;
        self.stage.develop(&mut self.link.picture(), &mut self.eye, self.theme);

        let mut commands = self.listen(context);
        if self.dialog.is_none() && self.eye.board > 0 {
            self.follow_pointer(context, &mut commands);
        }
        self.paint_marks(ui);
        let minimap = self.lay_out(context, &mut commands);
        // A card is placed by the size that it last had, so one that has changed needs another frame.
        let cards = panels::places(context);
        if std::mem::replace(&mut self.cards, cards) != self.cards || !commands.is_empty() {
            context.request_repaint();
        }
        self.obey_all(commands, context);
        context.request_repaint_after(self.stage.tick_capture(&self.eye));
        self.store_preferences();

        let Eye { board, camera, follows, .. } = self.eye;
        // The worker moves a camera that follows, and need not hear of that.
        let camera = if follows { camera.centred_on(Rect::default()) } else { camera };
        let sight = Sight {
            board,
            camera,
            size: self.eye.pane_size(),
            follows,
            side_by_side: self.side_by_side,
            minimap,
        };
        if board > 0 && self.sight.replace(sight) != Some(sight) {
            self.link.see(sight);
        }
    }

    /// What to draw under egui's output.
    pub fn panes(&self) -> Vec<Pane<'_>> {
        self.stage.panes(&self.eye)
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
        self.busy.is_none()
            && self.status().is_some_and(|status| {
                status.heard == self.link.sent && status.standing.goal.is_none()
            })
    }

    /// Looks at the world, once the worker has done what it has been sent. This blocks.
    pub fn with_world<T: Send + 'static>(
        &mut self,
        look: impl FnOnce(&mut dyn World) -> T + Send + 'static,
    ) -> Option<T> {
        let (send, answer) = std::sync::mpsc::channel();
        self.link.ask_on_any_board(move |session| {
            session.timeline.halt()?;
            _ = send.send(look(session.timeline.world()));
            Ok(None)
        });
        answer.recv().ok()
    }

    /// Returns whether the window may close at once. If not, the user is asked about unsaved edits.
    pub fn ask_to_close(&mut self) -> bool {
        if self.is_dirty() {
            self.dialog = Some(Dialog::Unsaved(Some(Command::Do(Action::Quit).into())));
        }
        !self.is_dirty()
    }

    /// Whether the window is to close, and why.
    pub fn take_ending(&mut self) -> Option<Result<(), Error>> {
        self.ending.take()
    }

    /// Carries on with a new device, after the old one has failed.
    pub fn reattach(&mut self, gpu: &Gpu) {
        let (gpu, (send, done)) = (gpu.clone(), std::sync::mpsc::channel::<()>());
        (self.stage, self.language) = (Stage::new(&gpu), None);
        self.link.ask_on_any_board(move |session| {
            let outcome = session.reattach(gpu);
            drop(send);
            outcome.map(|()| None)
        });
        // Until then its canvases are the old device's.
        _ = done.recv();
    }

    fn status(&self) -> Option<&Arc<Status>> {
        self.stage.status.as_ref().filter(|status| status.board == self.eye.board)
    }

    fn say(&mut self, text: String) {
        self.notice = Some((text, Some(Instant::now() + NOTICE)));
    }

    /// As [`Self::say`], but it stays until it is dismissed or replaced.
    fn warn(&mut self, text: String) {
        self.notice = Some((text, None));
    }

    fn send_preferences(&mut self) {
        let pauses = self.preferences.pause_when_settled;
        self.link.ask_on_any_board(move |session| {
            session.pause_when_settled(pauses);
            Ok(None)
        });
    }

    fn choose_language(&mut self, context: &Context) {
        let wanted = self
            .preferences
            .language
            .or(self.language.map(|(wanted, _)| wanted))
            .unwrap_or_else(Language::of_the_system);
        if self.language.is_none_or(|(last, _)| last != wanted) {
            let shown = if wanted.can_be_shown(context) { wanted } else { Language::English };
            self.language = Some((wanted, shown));
            if shown != wanted {
                text::speak(shown);
                self.say(t!("no-font"));
            }
        }
        self.language.into_iter().for_each(|(_, shown)| text::speak(shown));
    }

    fn store_preferences(&mut self) {
        if let Some((path, stored)) =
            self.stored.as_mut().filter(|(_, stored)| *stored != self.preferences)
        {
            stored.clone_from(&self.preferences);
            let (path, preferences) = (path.clone(), stored.clone());
            self.link.ask_on_any_board(move |_| {
                preferences.store(&path).map(|()| None).map_err(Error::saving(&path))
            });
        }
    }
}

fn file_name(title: &str) -> String {
    title.rsplit(std::path::is_separator).next().unwrap_or_default().replace(char::is_control, " ")
}

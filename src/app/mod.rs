//! The window: its event loop. It sleeps unless there is input or a new picture.

mod actions;
mod background_job;
mod capture;
mod file_dialog;
mod footprint;
mod intent;
mod lab_job;
mod link;
mod opening;
mod pace;
mod panels;
mod preferences;
mod protocol;
mod screen;
mod series;
mod sketch;
mod status;
mod text;
mod tool;
mod workbench;
mod worker;

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use screen::Screen;
pub use text::Language;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{Window, WindowId};
pub use workbench::{Launch, Workbench};

use crate::gpu::GpuError;
use crate::pattern::Pattern;
use crate::remedy::{HasRemedy, Remedy};
use crate::render::Theme;
use crate::simulation::{self, Origin, Settings, Start};
use crate::{config, panics};

/// The window closes with an error once its device has failed this many times within this period.
const FAILURES: (usize, Duration) = (10, Duration::from_secs(60));
/// How long to wait for a graphics driver that is restarting.
const RESTART: Duration = Duration::from_secs(1);

/// The reason why the window could not open, or had to close.
#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    #[error("there is no display to open a window on\nthe window system said: {0}")]
    NoDisplay(String),
    #[error("the window was taken away")]
    Destroyed,
    #[error("the window was told to close")]
    Stopped,
    #[error("the window failed")]
    Broken,
    #[error("{cause}\nyour edits are kept in {}", .path.display())]
    Rescued { cause: Box<WindowError>, path: PathBuf },
    #[error("{cause}\nyour edits could not be kept: {why}")]
    Lost { cause: Box<WindowError>, why: simulation::Error },
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error(transparent)]
    Simulation(#[from] simulation::Error),
}

impl HasRemedy for WindowError {
    fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::Rescued { cause, .. } | Self::Lost { cause, .. } => cause.remedy(),
            Self::NoDisplay(_) => Some(Remedy::RunWithoutWindow),
            Self::Gpu(cause) => cause.remedy(),
            Self::Simulation(cause) => cause.remedy(),
            _ => None,
        }
    }
}

/// How the window is to be closed from outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Closing {
    /// The user is asked about unsaved edits.
    Asking,
    /// Nobody is there to ask, so unsaved edits are kept under a new name.
    Unattended,
}

fn no_display(error: impl ToString) -> WindowError {
    WindowError::NoDisplay(error.to_string())
}

impl Launch {
    /// Makes a launch that uses the user's own preferences file.
    pub fn new(origin: Origin, settings: Settings, theme: Option<Theme>) -> Self {
        Self {
            origin,
            settings,
            theme,
            region: None,
            preferences: config::path("settings.json"),
            is_tour: false,
        }
    }

    /// Makes a launch that starts on the tour. The tour opens its own boards, so any size, rule or engine in
    /// `settings` is ignored.
    pub fn tour(settings: Settings, theme: Option<Theme>) -> Self {
        let settings = Settings { size: None, rule: None, engine: None, ..settings };
        Self {
            is_tour: true,
            ..Self::new(Start::of("", Pattern::default()).into(), settings, theme)
        }
    }

    /// Opens the window, and runs until it is closed. `on_open` is given a function that asks the window to
    /// close, from any thread.
    pub fn run(self, on_open: impl FnOnce(Box<dyn Fn(Closing) + Send>)) -> Result<(), WindowError> {
        let mut events = EventLoop::with_user_event();
        // The system's own Quit would not ask about unsaved edits.
        #[cfg(target_os = "macos")]
        winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut events, false);
        let events = events.build().map_err(no_display)?;
        let proxy = events.create_proxy();
        on_open(Box::new(move |how| _ = proxy.send_event(WakeUp::Close(how))));
        let (adapter, proxy) = (self.settings.devices.adapter.clone(), events.create_proxy());
        let mut app = App {
            waiting: Some(self),
            adapter,
            workbench: None,
            screen: None,
            device_failures: Vec::new(),
            proxy,
            failure: None,
        };
        // Whatever goes wrong, unsaved edits are kept.
        match panic::catch_unwind(AssertUnwindSafe(|| events.run_app(&mut app))) {
            Ok(ended) => app.failure.map_or(ended.map_err(no_display), Err),
            Err(_) => Err(app.rescued(WindowError::Broken)),
        }
    }
}

enum WakeUp {
    Redraw,
    Close(Closing),
}

struct App {
    waiting: Option<Launch>,
    adapter: Option<String>,
    workbench: Option<Workbench>,
    screen: Option<Screen>,
    device_failures: Vec<Instant>,
    proxy: EventLoopProxy<WakeUp>,
    failure: Option<WindowError>,
}

impl App {
    fn open(&mut self, events: &ActiveEventLoop, launch: Launch) -> Result<(), WindowError> {
        let attributes = Window::default_attributes()
            .with_title("toruslife")
            .with_inner_size(LogicalSize::new(1280, 800))
            .with_min_inner_size(LogicalSize::new(560, 420));
        let window = Arc::new(events.create_window(attributes).map_err(no_display)?);
        let screen = self.screen.insert(Screen::new(window, self.adapter.as_deref())?);
        let proxy = self.proxy.clone();
        // Once the loop has ended there is nobody to tell.
        self.workbench =
            Some(Workbench::new(&screen.gpu, launch, move || _ = proxy.send_event(WakeUp::Redraw)));
        Ok(())
    }

    fn redraw(&mut self, events: &ActiveEventLoop) -> Result<(), WindowError> {
        let (Some(workbench), Some(screen)) = (&mut self.workbench, &mut self.screen) else {
            return Ok(());
        };
        let Some(size) = panics::expected(|| screen.window.inner_size()) else {
            events.exit();
            return Ok(());
        };
        match screen.draw(workbench, size) {
            Ok(delay) => events.set_control_flow(
                Instant::now().checked_add(delay).map_or(ControlFlow::Wait, ControlFlow::WaitUntil),
            ),
            Err(cause) => {
                let mut cause = WindowError::from(cause);
                // A window has one surface at a time.
                let window = screen.window.clone();
                self.screen = None;
                window.request_redraw();
                while self.screen.is_none() {
                    self.device_failures.retain(|failure| failure.elapsed() < FAILURES.1);
                    self.device_failures.push(Instant::now());
                    if self.device_failures.len() >= FAILURES.0 {
                        return Err(cause);
                    }
                    match Screen::new(window.clone(), self.adapter.as_deref()) {
                        Ok(screen) => workbench.switch_device(&self.screen.insert(screen).gpu),
                        Err(error) => {
                            cause = error;
                            std::thread::sleep(RESTART);
                        }
                    }
                }
            }
        }
        if let Some(ending) = workbench.take_ending() {
            ending?;
            self.close(events);
        }
        Ok(())
    }

    fn close(&mut self, events: &ActiveEventLoop) {
        self.workbench = None;
        events.exit();
    }

    /// Saves any unsaved edits, and returns `cause` with the outcome of that added.
    fn rescued(&mut self, cause: WindowError) -> WindowError {
        match self.workbench.as_mut().map_or(Ok(None), Workbench::rescue) {
            Ok(Some(path)) => WindowError::Rescued { cause: cause.into(), path },
            Ok(None) => cause,
            Err(why) => WindowError::Lost { cause: cause.into(), why },
        }
    }

    fn fail(&mut self, events: &ActiveEventLoop, cause: WindowError) {
        self.failure = Some(self.rescued(cause));
        self.close(events);
    }
}

impl ApplicationHandler<WakeUp> for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if let Some(launch) = self.waiting.take()
            && let Err(error) = self.open(events, launch)
        {
            self.fail(events, error);
        }
    }

    fn new_events(&mut self, events: &ActiveEventLoop, cause: StartCause) {
        if let (StartCause::ResumeTimeReached { .. }, Some(screen)) = (cause, &self.screen) {
            events.set_control_flow(ControlFlow::Wait);
            screen.window.request_redraw();
        }
    }

    fn user_event(&mut self, events: &ActiveEventLoop, wake_up: WakeUp) {
        if matches!(wake_up, WakeUp::Close(Closing::Unattended)) && !events.exiting() {
            self.fail(events, WindowError::Stopped);
            self.failure.take_if(|failure| matches!(failure, WindowError::Stopped));
        }
        let (Some(workbench), Some(screen)) = (&mut self.workbench, &self.screen) else { return };
        // A hidden window draws no frames, so it cannot wait for one to close.
        if matches!(wake_up, WakeUp::Close(_)) && workbench.ask_to_close() {
            return self.close(events);
        }
        screen.window.request_redraw();
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(screen) = &mut self.screen else { return };
        match event {
            WindowEvent::CloseRequested => self.user_event(events, WakeUp::Close(Closing::Asking)),
            WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested => {
                self.redraw(events).unwrap_or_else(|error| self.fail(events, error))
            }
            _ if screen.input.on_window_event(&screen.window, &event).repaint => {
                screen.window.request_redraw()
            }
            _ => {}
        }
    }

    fn exiting(&mut self, events: &ActiveEventLoop) {
        if self.workbench.as_ref().is_some_and(Workbench::is_dirty) {
            self.fail(events, WindowError::Destroyed);
        }
        // The surface must go before the display connection does.
        (self.workbench, self.screen) = (None, None);
    }
}

//! The window: its event loop. It sleeps unless there is input or a new picture.

mod actions;
mod capture;
mod overlay;
mod pace;
mod screen;
mod viewer;
mod worker;

use std::sync::Arc;
use std::time::Instant;

use screen::Screen;
use viewer::Viewer;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{Window, WindowId};
use worker::{Link, News};

use crate::gpu::GpuError;
use crate::render::Theme;
use crate::simulation::{self, Settings, Start};

#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    #[error("there is no display to open a window on ({0}); `toruslife run` needs none")]
    NoDisplay(String),
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error(transparent)]
    Simulation(#[from] simulation::Error),
}

/// winit starts its messages with a place in its own source, which is no help to a user.
fn no_display(error: impl ToString) -> WindowError {
    let message = error.to_string();
    let after_place = message.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": "));
    WindowError::NoDisplay(
        after_place.map_or(&*message, |(_, cause)| cause).trim_end_matches('.').to_owned(),
    )
}

/// Shows `start` until the window is closed. `on_open` is given a way to close it from any thread.
pub fn run(
    start: Start,
    settings: Settings,
    theme: Theme,
    on_open: impl FnOnce(Box<dyn Fn() + Send>),
) -> Result<(), WindowError> {
    let events = EventLoop::with_user_event().build().map_err(no_display)?;
    let proxy = events.create_proxy();
    on_open(Box::new(move || _ = proxy.send_event(News::Close)));
    let mut app = App {
        waiting: Some((start, settings)),
        theme,
        open: None,
        proxy: events.create_proxy(),
        failure: None,
    };
    let ended = events.run_app(&mut app);
    app.failure.map_or(ended.map_err(no_display), Err)
}

struct App {
    waiting: Option<(Start, Settings)>,
    theme: Theme,
    open: Option<(Viewer, Screen)>,
    proxy: EventLoopProxy<News>,
    failure: Option<WindowError>,
}

impl App {
    fn open(
        &mut self,
        events: &ActiveEventLoop,
        start: Start,
        settings: Settings,
    ) -> Result<(), WindowError> {
        let title = start
            .title
            .rsplit(std::path::is_separator)
            .next()
            .unwrap_or_default()
            .replace(char::is_control, " ");
        let attributes = Window::default_attributes()
            .with_title(format!("toruslife - {title}"))
            .with_inner_size(LogicalSize::new(1280, 800))
            .with_min_inner_size(LogicalSize::new(480, 320));
        let window = Arc::new(events.create_window(attributes).map_err(no_display)?);
        let screen = Screen::new(window, settings.adapter.as_deref())?;
        let (gpu, proxy, is_soup) = (&screen.gpu, self.proxy.clone(), start.contents.is_none());
        let settings = Settings { gpu: Some(gpu.clone()), ..settings };
        // Once the loop has ended there is nobody to tell.
        let link = Link::spawn(gpu, start, settings, move |news| _ = proxy.send_event(news));
        self.open = Some((Viewer::new(gpu, link, title, self.theme, is_soup), screen));
        Ok(())
    }

    fn fail(&mut self, events: &ActiveEventLoop, error: WindowError) {
        self.failure.get_or_insert(error);
        events.exit();
    }
}

impl ApplicationHandler<News> for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if let Some((start, settings)) = self.waiting.take()
            && let Err(error) = self.open(events, start, settings)
        {
            self.fail(events, error);
        }
    }

    fn new_events(&mut self, events: &ActiveEventLoop, cause: StartCause) {
        if let (StartCause::ResumeTimeReached { .. }, Some((_, screen))) = (cause, &self.open) {
            events.set_control_flow(ControlFlow::Wait);
            screen.window.request_redraw();
        }
    }

    fn user_event(&mut self, events: &ActiveEventLoop, news: News) {
        let Some((viewer, screen)) = &mut self.open else { return };
        match news {
            News::Published => {}
            News::Close => return events.exit(),
            News::Bounds(topology, live) => viewer.fit(topology, live, screen.size()),
            News::Failed(error) => return self.fail(events, error.into()),
        }
        screen.window.request_redraw();
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some((viewer, screen)) = &mut self.open else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested => match screen.draw(viewer) {
                Ok(delay) => {
                    let next = Instant::now().checked_add(delay);
                    events.set_control_flow(next.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
                }
                Err(error) => self.fail(events, error),
            },
            _ if screen.input.on_window_event(&screen.window, &event).repaint => {
                screen.window.request_redraw()
            }
            _ => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go before the display connection does.
        self.open = None;
    }
}

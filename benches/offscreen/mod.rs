//! The window's workbench, drawn to a texture.

use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use toruslife::app::{Launch, Workbench};
use toruslife::gpu::Gpu;
use toruslife::render::{EguiShapes, Renderer};
use toruslife::simulation::{Origin, Settings};

const SIZE: [u32; 2] = [1280, 800];
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub struct Offscreen {
    gpu: Gpu,
    context: egui::Context,
    renderer: Renderer,
    target: wgpu::TextureView,
    pub workbench: Workbench,
    /// All that the last frame said.
    text: String,
    wakes: Receiver<()>,
}

impl Offscreen {
    /// Returns once the board is shown.
    pub fn open(gpu: &Gpu, origin: Origin, settings: Settings) -> anyhow::Result<Self> {
        let launch = Launch { preferences: None, ..Launch::new(origin, settings, None) };
        let (wake, wakes) = mpsc::channel();
        let mut window = Self {
            gpu: gpu.clone(),
            context: egui::Context::default(),
            renderer: Renderer::new(gpu, FORMAT),
            target: gpu.texture("window", SIZE, FORMAT, wgpu::TextureUsages::RENDER_ATTACHMENT),
            workbench: Workbench::new(gpu, launch, move || _ = wake.send(())),
            text: String::new(),
            wakes,
        };
        Workbench::style(&window.context);
        window.catch_up()?;
        Ok(window)
    }

    /// Returns the time from its input to its last pixel. Frames start at most 60 times a second.
    pub fn frame(&mut self, events: Vec<Event>) -> anyhow::Result<Duration> {
        let started = Instant::now();
        let screen = egui::Rect::from_min_size(Pos2::ZERO, SIZE.map(|side| side as f32).into());
        let input = egui::RawInput { events, screen_rect: Some(screen), ..Default::default() };
        let mut output =
            self.context.run_ui(input, |ui| self.workbench.update(ui, SIZE.map(f64::from)));
        let texts = output.shapes.iter().filter_map(|shape| match &shape.shape {
            egui::Shape::Text(text) => Some(text.galley.text()),
            _ => None,
        });
        self.text = texts.collect();
        let lettering = Some(EguiShapes::take(&self.context, &mut output));
        let drawing = self.renderer.draw_panes(&self.target, &self.workbench.panes(), lettering);
        self.gpu.run(drawing)?;
        let time = started.elapsed();
        std::thread::sleep((Duration::from_secs(1) / 60).saturating_sub(time));
        Ok(time)
    }

    /// Draws a frame whenever the workbench wants one, until all that was asked for is done.
    pub fn catch_up(&mut self) -> anyhow::Result<()> {
        loop {
            self.wakes.try_iter().for_each(drop);
            self.frame(Vec::new())?;
            if self.workbench.is_up_to_date() && !self.text.contains("Counting") {
                return Ok(());
            }
            _ = self.wakes.recv_timeout(Duration::from_millis(200));
        }
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) -> anyhow::Result<()> {
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.frame(vec![event(true), event(false)])?;
        self.frame(Vec::new()).map(drop)
    }

    /// Moves the pointer to a place, and presses or lets go of its button.
    pub fn button(&mut self, pos: Pos2, pressed: bool) -> anyhow::Result<()> {
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        self.frame(vec![Event::PointerMoved(pos)])?;
        self.frame(vec![Event::PointerButton { pos, button, pressed, modifiers }]).map(drop)
    }
}

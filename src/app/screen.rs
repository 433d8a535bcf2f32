//! The window's surface, and the drawing of one frame: the board, then egui on top.

use std::sync::Arc;
use std::time::Duration;

use wgpu::CurrentSurfaceTexture;
use winit::dpi::PhysicalSize;
use winit::window::Window;

use super::{WindowError, Workbench};
use crate::background::Background;
use crate::gpu::{self, Gpu, GpuError};
use crate::render::{self, EguiShapes, Renderer};

/// The window, with its surface, graphics device and egui input.
pub struct Screen {
    pub window: Arc<Window>,
    pub gpu: Gpu,
    pub input: egui_winit::State,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    /// Its width is 0 when the surface must be configured before the next frame.
    configuration: wgpu::SurfaceConfiguration,
    renderer: Renderer,
    _compiler: Option<Background<()>>,
    title: String,
}

impl Screen {
    pub fn new(window: Arc<Window>, adapter: Option<&str>) -> Result<Self, WindowError> {
        let instance = gpu::instance();
        // With no driver at all, the surface is the first thing to fail.
        let surface = instance.create_surface(window.clone()).map_err(|_| GpuError::NoAdapter)?;
        let gpu = Gpu::for_window(&instance, adapter, &surface)?;
        let mut configuration =
            surface.get_default_config(&gpu.adapter, 0, 0).ok_or(GpuError::NoAdapter)?;
        // The renderer writes sRGB values itself.
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        configuration.format = plain
            .into_iter()
            .find(|format| formats.contains(format))
            .unwrap_or(configuration.format);
        configuration.present_mode = wgpu::PresentMode::AutoVsync;

        let context = egui::Context::default();
        Workbench::style(&context);
        let (scale, side) = (window.scale_factor() as f32, gpu.facts.max_texture_side as usize);
        Ok(Self {
            input: egui_winit::State::new(
                context,
                egui::ViewportId::ROOT,
                &window,
                Some(scale),
                None,
                Some(side),
            ),
            renderer: Renderer::new(&gpu, configuration.format),
            _compiler: render::compile_ahead(&gpu, configuration.format),
            title: String::new(),
            window,
            gpu,
            instance,
            surface,
            configuration,
        })
    }

    /// Draws a frame, and returns how soon another is wanted.
    pub fn draw(
        &mut self,
        workbench: &mut Workbench,
        size: PhysicalSize<u32>,
    ) -> Result<Duration, GpuError> {
        let frame = match self.acquire(size)? {
            Ok(frame) => frame,
            Err(retry) => return Ok(retry),
        };
        let size = [self.configuration.width, self.configuration.height].map(f64::from);
        let context = self.input.egui_ctx().clone();
        let input = self.input.take_egui_input(&self.window);
        let mut output = context.run_ui(input, |ui| workbench.update(ui, size));
        let lettering = EguiShapes::take(&context, &mut output);
        self.input.handle_platform_output(&self.window, output.platform_output);

        let target = frame.texture.create_view(&Default::default());
        self.gpu.submit(self.renderer.draw_panes(&target, &workbench.panes(), Some(lettering)));
        self.window.pre_present_notify();
        self.gpu.queue.present(frame);
        self.gpu.check()?;
        if let Some(title) = workbench.title().filter(|title| *title != self.title) {
            self.window.set_title(&title);
            self.title = title;
        }
        let Some(root) = output.viewport_output.get(&egui::ViewportId::ROOT) else {
            return Ok(Duration::MAX);
        };
        if root.commands.contains(&egui::ViewportCommand::RequestPaste) {
            let text = self.input.clipboard_text().unwrap_or_default();
            self.input.egui_input_mut().events.push(egui::Event::Paste(text));
            return Ok(Duration::ZERO);
        }
        Ok(root.repaint_delay)
    }

    /// Returns the texture to draw in or, if there is none for now, how long to wait for one.
    fn acquire(
        &mut self,
        PhysicalSize { width, height }: PhysicalSize<u32>,
    ) -> Result<Result<wgpu::SurfaceTexture, Duration>, GpuError> {
        const SOON: Duration = Duration::from_millis(20);
        if width == 0 || height == 0 {
            return Ok(Err(Duration::MAX));
        }
        if (width, height) != (self.configuration.width, self.configuration.height) {
            (self.configuration.width, self.configuration.height) = (width, height);
            self.gpu.configure(&self.surface, &self.configuration);
        }
        self.gpu.check()?;
        Ok(match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) => Ok(frame),
            CurrentSurfaceTexture::Suboptimal(frame) => Ok(frame),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => Err(10 * SOON),
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation => {
                self.configuration.width = 0;
                Err(SOON)
            }
            CurrentSurfaceTexture::Lost => {
                let lost = |error: wgpu::CreateSurfaceError| GpuError::Lost(error.to_string());
                self.surface = self.instance.create_surface(self.window.clone()).map_err(lost)?;
                self.configuration.width = 0;
                Err(SOON)
            }
        })
    }
}

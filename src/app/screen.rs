//! The window's surface, and the drawing of one frame: the board, then egui on top.

use std::sync::Arc;
use std::time::Duration;

use wgpu::CurrentSurfaceTexture;
use winit::window::Window;

use super::viewer::Viewer;
use super::{WindowError, overlay};
use crate::gpu::{self, Gpu, GpuError};
use crate::render::{Lettering, Pixels, Renderer};

pub struct Screen {
    pub window: Arc<Window>,
    pub gpu: Gpu,
    pub input: egui_winit::State,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    /// Its width is 0 when the surface must be configured before the next frame.
    configuration: wgpu::SurfaceConfiguration,
    renderer: Renderer,
}

impl Screen {
    pub fn new(window: Arc<Window>, adapter: Option<&str>) -> Result<Self, WindowError> {
        let instance = gpu::instance();
        // With no driver at all, the surface is the first thing to fail.
        let surface = instance.create_surface(window.clone()).map_err(|_| GpuError::NoAdapter)?;
        let gpu = Gpu::open_for(&instance, adapter, Some(&surface))?;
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
        overlay::style(&context);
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
            window,
            gpu,
            instance,
            surface,
            configuration,
        })
    }

    pub fn size(&self) -> Pixels {
        let size = self.window.inner_size();
        [size.width, size.height].map(|side| side.max(1).into())
    }

    /// Draws a frame, and returns how soon another is wanted.
    pub fn draw(&mut self, viewer: &mut Viewer) -> Result<Duration, WindowError> {
        let frame = match self.acquire()? {
            Ok(frame) => frame,
            Err(retry) => return Ok(retry),
        };
        let size = [self.configuration.width, self.configuration.height].map(f64::from);
        let context = self.input.egui_ctx().clone();
        let input = self.input.take_egui_input(&self.window);
        let mut output = context.run_ui(input, |ui| viewer.update(ui, size));
        let lettering = Lettering::take(&context, &mut output);
        self.input.handle_platform_output(&self.window, output.platform_output);

        let target = frame.texture.create_view(&Default::default());
        self.gpu.submit(self.renderer.draw(&target, viewer.shot(), Some(lettering)));
        self.window.pre_present_notify();
        self.gpu.queue.present(frame);
        self.gpu.check()?;
        Ok(output
            .viewport_output
            .get(&egui::ViewportId::ROOT)
            .map_or(Duration::MAX, |root| root.repaint_delay))
    }

    /// The texture to draw in or, if there is none for now, how long to wait for one.
    fn acquire(&mut self) -> Result<Result<wgpu::SurfaceTexture, Duration>, WindowError> {
        const SOON: Duration = Duration::from_millis(20);
        let winit::dpi::PhysicalSize { width, height } = self.window.inner_size();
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

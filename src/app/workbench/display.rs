//! The colour buffers that hold the worker's pictures, and where they go in the window.

use std::sync::Arc;

use crate::app::capture::Capture;
use crate::app::protocol::BoardId;
use crate::app::status::{ShadedView, Status};
use crate::app::workbench::viewport::Viewport;
use crate::geometry::Rect;
use crate::gpu::Gpu;
use crate::render::{Camera, ColourBuffer, Colouring, Pane, PlacedBuffer, Theme};

/// The parts of the workbench that belong to the graphics device.
pub struct BoardDisplay {
    pub adapter: String,
    /// A colour buffer for each pane.
    colour_buffers: [ColourBuffer; 2],
    minimap: ColourBuffer,
    pub minimap_camera: Option<Camera>,
    /// Where the minimap is in this frame, if it is shown.
    pub minimap_pixels: Option<Rect>,
    pub capture: Capture,
    /// The status that came with the picture in the colour buffers.
    pub status: Option<Arc<Status>>,
    theme: Theme,
}

impl BoardDisplay {
    pub fn new(gpu: &Gpu) -> Self {
        let [first, second, minimap] = [(); 3].map(|()| ColourBuffer::new(gpu));
        let (minimap_camera, minimap_pixels, status, theme) = Default::default();
        Self {
            adapter: gpu.facts.label(),
            colour_buffers: [first, second],
            minimap,
            minimap_camera,
            minimap_pixels,
            capture: Capture::new(gpu),
            status,
            theme,
        }
    }

    /// Colours a new picture or minimap into its buffer, or the current one if the theme has changed.
    pub fn update(
        &mut self,
        picture: &mut ShadedView,
        board: BoardId,
        viewport: &mut Viewport,
        theme: Theme,
    ) {
        let Some(status) = picture.status.clone().filter(|status| status.board == board) else {
            return;
        };
        let is_new_theme = std::mem::replace(&mut self.theme, theme) != theme;
        let colouring = |theme, camera: Camera, frames| Colouring {
            theme,
            topology: status.topology,
            population: status.population,
            scale: camera.scale(),
            frames,
            averaged_with: None,
        };
        if std::mem::take(&mut picture.is_unseen) || is_new_theme {
            viewport.set_lattice(status.lattice());
            if let Some(followed) = status.followed.filter(|_| viewport.follows) {
                viewport.camera = viewport.camera.centred_on(followed);
            }
            let has_moved =
                self.status.as_ref().is_some_and(|last| last.generation != status.generation);
            for (colour_buffer, canvas) in
                self.colour_buffers.iter_mut().zip(&picture.canvases).take(viewport.panes)
            {
                colour_buffer.colourize(
                    canvas,
                    colouring(theme, viewport.camera, if has_moved { 1.0 } else { 0.0 }),
                );
            }
            self.status = Some(status.clone());
        }
        if let Some(camera) =
            picture.new_minimap.take().or(self.minimap_camera.filter(|_| is_new_theme))
        {
            // The minimap changes too seldom to show trails.
            self.minimap.colourize(
                &picture.minimap,
                colouring(if theme.has_memory() { Theme::Dark } else { theme }, camera, 0.0),
            );
            self.minimap_camera = Some(camera);
        }
    }

    /// Advances any recording, which shows the first pane. Returns how soon to call this again.
    pub fn tick_capture(&mut self, viewport: &Viewport) -> std::time::Duration {
        self.capture
            .tick(PlacedBuffer { colour_buffer: &self.colour_buffers[0], camera: viewport.camera })
    }

    pub fn screenshot(&mut self, viewport: &Viewport) {
        self.capture.screenshot(
            PlacedBuffer { colour_buffer: &self.colour_buffers[0], camera: viewport.camera },
            viewport.pane_size(),
        );
    }

    pub fn panes(&self, viewport: &Viewport) -> Vec<Pane<'_>> {
        let pane = |(number, colour_buffer)| Pane {
            placed: PlacedBuffer { colour_buffer, camera: viewport.camera },
            pixels: viewport.pane(number),
        };
        let minimap = self.minimap_camera.zip(self.minimap_pixels);
        let minimap = minimap.map(|(camera, pixels)| Pane {
            placed: PlacedBuffer { colour_buffer: &self.minimap, camera },
            pixels,
        });
        self.colour_buffers
            .iter()
            .enumerate()
            .take(viewport.panes)
            .map(pane)
            .chain(minimap)
            .collect()
    }
}

//! Where a colour buffer's blocks, the grid and the seams fall in a picture.

use bytemuck::{Pod, Zeroable};

use super::theme::rgba;
use super::{Colouring, Pixels, PlacedBuffer};
use crate::geometry::Point;
use crate::view::{Channels, View};

/// The uniform that `shaders/present.wgsl` reads.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct PresentUniform {
    space: [f32; 4],
    grid: [f32; 4],
    seam_line: [f32; 4],
    corner: [f32; 2],
    blocks: [f32; 2],
    centre: [f32; 2],
    seam: [f32; 2],
    period: [f32; 2],
    shift: [f32; 2],
    buffer_scale: [f32; 2],
    blocks_per_pixel: f32,
    pixels_per_block: f32,
}

impl PresentUniform {
    /// Returns the same scene with its top-left corner at the target's pixel `corner`.
    pub fn at(mut self, corner: Point) -> Self {
        for (axis, pixels) in [corner.x as f32, corner.y as f32].into_iter().enumerate() {
            self.corner[axis] -= pixels * self.blocks_per_pixel;
            self.centre[axis] += pixels;
            self.seam[axis] += pixels;
        }
        self
    }

    pub fn of(
        PlacedBuffer { colour_buffer, camera }: PlacedBuffer,
        view: View,
        Colouring { theme, topology, .. }: Colouring,
        size: Pixels,
    ) -> Self {
        let narrow = |pixels: Pixels| pixels.map(|value| value as f32);
        let faded = |colour, alpha: f64| {
            let [r, g, b, _] = rgba(colour);
            [r, g, b, alpha.clamp(0.0, 1.0) as f32]
        };
        let (palette, texture) = (theme.palette(), colour_buffer.colours.texture());
        let block_pixels = camera.scale() * f64::from(view.level).exp2();
        let first_cell = view.cells(view.blocks).corner() + topology.anchor();
        let mut scene = Self {
            space: rgba(palette.ramp[0]),
            grid: faded(
                palette.grid,
                if view.level == 0 && colour_buffer.channels == Channels::Density {
                    (camera.scale() - 4.0) / 6.0
                } else {
                    0.0
                },
            ),
            seam_line: faded(palette.ramp[2], 0.45),
            corner: narrow(camera.pixel_of(first_cell, size).map(|pixels| -pixels / block_pixels)),
            blocks: [view.blocks.width as f32, view.blocks.height as f32],
            centre: narrow(size.map(|side| side / 2.0)),
            buffer_scale: [texture.width(), texture.height()].map(|side| (side as f32).recip()),
            pixels_per_block: block_pixels as f32,
            blocks_per_pixel: block_pixels.recip() as f32,
            ..Self::default()
        };
        if let Some(torus) = topology.torus() {
            let in_pixels =
                |Point { x, y }| narrow([x, y].map(|cells| cells as f64 * camera.scale()));
            let middle = camera.cell_at(size.map(|side| side / 2.0), size);
            // Seams are measured from the torus's nearest corner, since a far one would not be exact in 32
            // bits.
            let inside = torus.wrap(middle) - topology.anchor();
            let (across, down) = (2 * inside.x / torus.width(), 2 * inside.y / torus.height());
            let shift = torus.shift();
            let nearest = Point::new(
                if shift.y == 0 { across * torus.width() } else { 0 },
                if shift.x == 0 { down * torus.height() } else { 0 },
            );
            scene.seam = narrow(camera.pixel_of(middle - inside + nearest, size));
            scene.period = in_pixels(Point::new(torus.width(), torus.height()));
            scene.shift = in_pixels(shift);
        }
        scene
    }
}

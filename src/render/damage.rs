//! Finds which pixels of a picture differ from the last one's.
//!
//! A software adapter takes as long to draw a frame as ffmpeg does to encode it. Under a still camera
//! that is close to the cells, nearly all of a frame is as it was.

use super::{Camera, Pixels, PlacedBuffer, Theme};
use crate::geometry::{Lattice, Point, Rect};
use crate::gpu::GpuError;
use crate::view::View;

/// From this many pixels to a cell, the blocks are few enough to be worth comparing.
const LEAST_SCALE: f64 = 4.0;

/// The last picture of one world, kept for comparison with the next.
#[derive(Default)]
pub struct Damage(Option<Seen>);

struct Seen {
    framing: (Camera, View, Theme),
    colours: Vec<u32>,
}

impl Damage {
    /// Returns patches that cover all that has changed since the last call, or `None` if everything may have.
    pub fn since_last(
        &mut self,
        placed: PlacedBuffer,
        size: Pixels,
    ) -> Result<Option<Vec<Rect>>, GpuError> {
        let (last, camera) = (self.0.take(), placed.camera);
        let Some((view, colouring)) =
            placed.colour_buffer.shown.filter(|_| camera.scale() >= LEAST_SCALE)
        else {
            return Ok(None);
        };
        let framing = (camera, view, colouring.theme);
        let now = self.0.insert(Seen { framing, colours: placed.colour_buffer.read(view)? });
        let Some(last) = last.filter(|last| last.framing == framing) else { return Ok(None) };

        let width = view.blocks.width as usize;
        let rows =
            view.blocks.rows().zip(last.colours.chunks(width).zip(now.colours.chunks(width)));
        let patches = rows.filter_map(|(y, (was, is))| {
            let mut changed =
                view.blocks.columns().zip(was.iter().zip(is)).filter(|(_, (a, b))| a != b);
            let (first, _) = changed.next()?;
            let last = changed.last().map_or(first, |(x, _)| x);
            let cells = view
                .cells(Rect::spanning(first..last + 1, y..y + 1))
                .moved(colouring.topology.anchor());
            // Hexagons slant to the left, and their tips stand out of their row.
            let cells = cells.grown(i64::from(camera.lattice() == Lattice::Hexagonal));
            let pixel =
                |x, y| camera.pixel_of(Point::new(x, y), size).map(|pixel| pixel.round() as i64);
            let ([left, bottom], [right, top]) =
                (pixel(cells.x, cells.bottom()), pixel(cells.right(), cells.y));
            // A pixel on an edge is a mixture of the blocks on both sides.
            Some(Rect::spanning(left..right, top..bottom).grown(2))
        });
        Ok(Some(patches.collect()))
    }
}

//! Which part of a board is seen, and how large.

use crate::geometry::{COORDINATE_LIMIT, Lattice, Point, Rect};
use crate::topology::Topology;
use crate::view::View;

/// Width and height, or a position, in pixels.
pub type Pixels = [f64; 2];

/// The position and zoom from which a board is seen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The cell in the middle of the picture. It runs on past seams and walls.
    cell: Point,
    /// How far into that cell the middle is. A float alone would lose whole cells far out.
    fraction: [f64; 2],
    /// The width of a cell in pixels.
    scale: f64,
    lattice: Lattice,
}

impl Camera {
    /// The largest scale that fitting the camera to a small pattern gives.
    const MAX_FIT_SCALE: f64 = 24.0;

    /// Shows all of `cells`, which take at most `share` of the picture's width and height.
    pub fn framing(cells: Rect, lattice: Lattice, size: Pixels, share: f64) -> Self {
        // Hexagons slant to the left, so this diagonal spans the whole picture of them.
        let [width, height] = lattice.to_picture([cells.width as f64, -cells.height as f64]);
        Self {
            cell: cells.centre(),
            fraction: [cells.width, cells.height].map(|side| (side % 2) as f64 / 2.0),
            scale: share * (size[0] / width).min(size[1] / height.abs()),
            lattice,
        }
    }

    /// Frames what is alive with room to spare, or, if a finite board is mostly in use, all of it in
    /// `share` of the picture.
    pub fn fitting(
        live: Option<Rect>,
        (topology, lattice): (Topology, Lattice),
        size: Pixels,
        share: f64,
    ) -> Self {
        let whole =
            topology.finite().map(|grid| Self::framing(grid.bounds(), lattice, size, share));
        let mut close =
            Self::framing(live.unwrap_or(Rect::new(-32, -32, 64, 64)), lattice, size, 0.7);
        close.scale = close.scale.min(Self::MAX_FIT_SCALE);
        whole.filter(|whole| live.is_none() || whole.scale * 1.5 > close.scale).unwrap_or(close)
    }

    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    pub fn with_lattice(self, lattice: Lattice) -> Self {
        Self { lattice, ..self }
    }

    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// Creates a camera for squares that is centred on `centre`, with `scale` pixels to a cell.
    pub fn at(centre: [f64; 2], scale: f64) -> Self {
        let mut camera =
            Self { cell: Point::default(), fraction: [0.0; 2], scale, lattice: Lattice::Square };
        camera.shift(centre);
        camera
    }

    /// Zooms out a little, so that cells cover whole pixels and have sharp edges. Does nothing if a cell is
    /// less than two pixels wide.
    pub fn on_whole_pixels(self) -> Self {
        if self.scale < 2.0 {
            self
        } else {
            Self { scale: self.scale.floor(), fraction: [0.0; 2], ..self }
        }
    }

    /// Moves the picture by `pixels`, as dragging does.
    pub fn pan(&mut self, pixels: Pixels) {
        self.shift(self.lattice.to_coordinates(pixels.map(|pixels| -pixels / self.scale)));
    }

    /// Goes `share` of the way to the middle of `cells`, and draws back if they would not fit.
    pub fn approach(&mut self, cells: Rect, share: f64, size: Pixels) {
        let goal = Self::framing(cells, self.lattice, size, 0.9);
        let Point { x, y } = goal.cell - self.cell;
        self.shift(
            [0, 1].map(|axis| {
                share * ([x, y][axis] as f64 + goal.fraction[axis] - self.fraction[axis])
            }),
        );
        self.scale *= (goal.scale / self.scale).min(1.0).powf(share);
    }

    /// Returns a camera with the same scale, centred on `cells`.
    pub fn centred_on(self, cells: Rect) -> Self {
        Self { scale: self.scale, ..Self::framing(cells, self.lattice, [1.0; 2], 1.0) }
    }

    pub fn with_scale(self, scale: f64) -> Self {
        Self { scale, ..self }
    }

    /// Returns the camera after `share` of an animated move to `goal`. The move zooms out far enough to show
    /// both ends.
    pub fn towards(self, goal: Self, share: f64, size: Pixels) -> Self {
        let Point { x, y } = self.cell - goal.cell;
        let away =
            [0, 1].map(|axis| [x, y][axis] as f64 + self.fraction[axis] - goal.fraction[axis]);
        // Zoom is measured as the cells that the picture spans, which unlike a scale can be added to
        // distances.
        let [from, to] = [self, goal].map(|camera| size[1] / camera.scale);
        let apex = from.max(to).max(away[0].hypot(away[1]));
        let (rise, fall) = ((apex / from).ln(), (apex / to).ln());
        let climbed = share * (rise + fall);
        let width = apex / (climbed - rise).abs().exp();
        // The camera travels mostly while it is zoomed out, so that the picture never streaks.
        let travelled = if climbed < rise { width - from } else { 2.0 * apex - from - width };
        let whole = 2.0 * apex - from - to;
        let done = if whole > 0.01 * apex { travelled / whole } else { share };
        let mut camera = goal.with_scale(size[1] / width);
        camera.shift(away.map(|cells| cells * (1.0 - done)));
        camera
    }

    /// Moves the camera by `cells`.
    pub fn shift(&mut self, cells: [f64; 2]) {
        for (axis, cell) in [&mut self.cell.x, &mut self.cell.y].into_iter().enumerate() {
            let place = self.fraction[axis] + cells[axis];
            *cell = cell
                .saturating_add(place.floor() as i64)
                .clamp(-COORDINATE_LIMIT, COORDINATE_LIMIT);
            self.fraction[axis] = place - place.floor();
        }
    }

    /// Magnifies by `factor` and keeps the cell under `pointer` there. The range runs from one cell
    /// filling the picture to the whole board filling half of it.
    pub fn zoom(&mut self, factor: f64, pointer: Pixels, size: Pixels, topology: Topology) {
        let widest =
            Self::framing(topology.bounds(), self.lattice, size.map(|side| side.max(256.0)), 0.5)
                .scale;
        let offset = [0, 1].map(|axis| pointer[axis] - size[axis] / 2.0);
        self.pan(offset.map(|pixels| -pixels));
        self.scale = (self.scale * factor).min(size[0].min(size[1])).max(widest);
        self.pan(offset);
    }

    /// Where the top-left corner of a cell is in the picture. For a hexagon, that is the corner of the rhombus
    /// that has the same centre and area.
    pub fn pixel_of(&self, cell: Point, size: Pixels) -> Pixels {
        let Point { x, y } = cell - self.cell;
        let offset =
            self.lattice.to_picture([x as f64 - self.fraction[0], y as f64 - self.fraction[1]]);
        [0, 1].map(|axis| offset[axis] * self.scale + size[axis] / 2.0)
    }

    /// The cell at a place in the picture, not wrapped.
    pub fn cell_at(&self, pixel: Pixels, size: Pixels) -> Point {
        let offset = self
            .lattice
            .to_coordinates([0, 1].map(|axis| (pixel[axis] - size[axis] / 2.0) / self.scale));
        let [x, y] = self.lattice.cell_at([0, 1].map(|axis| self.fraction[axis] + offset[axis]));
        let reach = 2.0 * COORDINATE_LIMIT as f64;
        self.cell + Point::new(x.clamp(-reach, reach) as i64, y.clamp(-reach, reach) as i64)
    }

    /// The box around the cells in the picture, not wrapped.
    pub fn cells_seen(&self, size: Pixels) -> Rect {
        let [first, last] = [[0.0; 2], size].map(|pixel| self.cell_at(pixel, size));
        // The tips of the next hexagons reach into the picture.
        let margin = i64::from(self.lattice == Lattice::Hexagonal);
        Rect::spanning(first.x..last.x + 1, first.y..last.y + 1).grown(margin)
    }

    /// Returns the view that fills the picture with the finest blocks that are no smaller than a pixel.
    pub fn view(&self, size: Pixels, topology: Topology) -> View {
        let row_height = self.scale * self.lattice.to_picture([0.0, 1.0])[1];
        let level = (-row_height.log2() - 1e-9).ceil().clamp(0.0, 58.0) as u32;
        let cells = self.cells_seen(size).moved(-topology.anchor());
        View { level, blocks: cells.in_grid(1 << level, 1 << level) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: Pixels = [1280.0, 800.0];

    #[test]
    fn zooming_keeps_the_cell_under_the_pointer_even_far_from_the_origin() {
        let mut camera =
            Camera::framing(Rect::new(1 << 59, -(1 << 59), 301, 200), Lattice::Square, SIZE, 1.0);
        let pointer = [101.3, 702.9];
        let before = camera.cell_at(pointer, SIZE);
        for factor in [3.0, 7.0, 0.001, 50.0] {
            camera.zoom(factor, pointer, SIZE, Topology::PLANE);
            assert_eq!(camera.cell_at(pointer, SIZE), before);
        }
    }

    #[test]
    fn each_pixel_belongs_to_the_hexagon_whose_centre_is_nearest() {
        let camera = Camera::at([0.3, -7.6], 23.0).with_lattice(Lattice::Hexagonal);
        let (seen, mut random) = (camera.cells_seen(SIZE), fastrand::Rng::with_seed(6));
        for _ in 0..500 {
            let pixel = SIZE.map(|side| side * random.f64());
            let distance = |cell: &Point| {
                let [a, b] = [*cell, *cell + Point::new(1, 1)].map(|it| camera.pixel_of(it, SIZE));
                (a[0].midpoint(b[0]) - pixel[0]).hypot(a[1].midpoint(b[1]) - pixel[1])
            };
            let nearest = seen.points().min_by(|a, b| distance(a).total_cmp(&distance(b)));
            assert_eq!(Some(camera.cell_at(pixel, SIZE)), nearest);
        }
    }

    #[test]
    fn a_view_never_has_more_blocks_than_pixels() {
        for topology in [Topology::PLANE, "T1,1".parse().unwrap(), "T65537,3".parse().unwrap()] {
            let mut camera = Camera::fitting(None, (topology, Lattice::Square), SIZE, 1.0);
            for factor in [1e9].into_iter().chain([0.3; 60]) {
                camera.zoom(factor, [0.0, 0.0], SIZE, topology);
                let blocks = camera.view(SIZE, topology).blocks;
                assert!(
                    (1..=1282).contains(&blocks.width) && (1..=802).contains(&blocks.height),
                    "{blocks:?}"
                );
            }
        }
    }
}

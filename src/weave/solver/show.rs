//! What a solver looks like: finished, or with each undecided cell a blend of its choices.

use rustc_hash::FxHashMap;

use super::Solver;
use crate::geometry::{Point, Rect};
use crate::topology::{FiniteGrid, Topology};
use crate::view::{Channels, ShadeTarget, View};
use crate::weave::{Colour, Error, Picture, Result, sets};

/// The opacity of an undecided cell.
const UNDECIDED_OPACITY: f32 = 0.55;

impl Solver {
    /// Returns the bounds of the weave's picture, with its top-left pixel at the origin.
    fn pixels(&self) -> Rect {
        let (grid, side) = (self.grid(), self.tiles().side());
        Rect::new(0, 0, (grid.width * side) as i64, (grid.height * side) as i64)
    }

    /// Returns the topology of the picture's pixels. The top-left pixel is at the topology's anchor.
    pub fn topology(&self) -> Topology {
        let torus = FiniteGrid::torus(self.pixels().width, self.pixels().height).ok();
        torus.filter(|_| self.grid().wraps).map_or(Topology::PLANE, Topology::from)
    }

    pub fn bounds(&self) -> Rect {
        self.pixels().moved(self.topology().anchor())
    }

    /// Returns the cell that contains `pixel`, if any. `pixel` is in the topology's coordinates.
    pub fn cell_at(&self, pixel: Point) -> Option<Point> {
        let (topology, side) = (self.topology(), self.tiles().side() as i64);
        let Point { x, y } = topology.wrap(pixel).unwrap_or(pixel) - topology.anchor();
        self.pixels().contains(Rect::new(x, y, 1, 1)).then_some(Point::new(x / side, y / side))
    }

    /// Returns the set of tiles of the cell that contains a pixel, and that pixel's index within a tile.
    fn source(&self, x: usize, y: usize) -> (&[u64], usize) {
        let side = self.tiles().side();
        (
            self.wave.cell(self.index(Point::new((x / side) as i64, (y / side) as i64))),
            y % side * side + x % side,
        )
    }

    pub fn picture(&self) -> Result<Picture> {
        if self.undecided() > 0 {
            return Err(Error::Unfinished);
        }
        let (tiles, pixels) = (self.tiles(), self.pixels());
        Ok(Picture::from_fn(pixels.width as usize, pixels.height as usize, |x, y| {
            let (set, pixel) = self.source(x, y);
            sets::members(set).next().map_or([0; 4], |tile| {
                tiles.brushes[usize::from(tiles.looks[tile])].picture.pixels[pixel]
            })
        }))
    }

    fn blend(&self, set: &[u64], pixel: usize) -> Colour {
        let (tiles, mut sums, mut weight, mut count) = (self.tiles(), [0.0; 4], 0.0, 0);
        for tile in sets::members(set) {
            let colour = tiles.brushes[usize::from(tiles.looks[tile])].picture.pixels[pixel];
            sums = [0, 1, 2, 3]
                .map(|channel| sums[channel] + tiles.weights[tile] * f32::from(colour[channel]));
            (weight, count) = (weight + tiles.weights[tile], count + 1);
        }
        sums[3] *= if count > 1 { UNDECIDED_OPACITY } else { 1.0 };
        sums.map(|sum| (sum / weight).round() as u8)
    }

    /// Shades `view` into `target`. Each block takes the colour of its top-left pixel.
    pub fn shade(&self, view: &View, target: &mut dyn ShadeTarget) {
        let mut texels = vec![[0; 4]; view.blocks.area() as usize];
        let mut blends = FxHashMap::default();
        for span in view.spans(self.topology()) {
            let blocks =
                self.pixels().in_grid(1 << view.level, 1 << view.level).intersection(span.blocks);
            for block in blocks.into_iter().flat_map(Rect::points) {
                let (set, pixel) =
                    self.source((block.x << view.level) as usize, (block.y << view.level) as usize);
                texels[view.index_of(&span, block)] =
                    *blends.entry((set, pixel)).or_insert_with(|| self.blend(set, pixel));
            }
        }
        target.upload(view, Channels::Colour, bytemuck::cast_slice::<Colour, _>(&texels));
    }
}

//! Where a colour buffer's blocks, the grid, the seams and the walls fall in a picture.

use bytemuck::{Pod, Zeroable};

use super::theme::rgba;
use super::{Camera, Colouring, Pixels, PlacedBuffer};
use crate::geometry::{Lattice, Point};
use crate::topology::{Edges, Topology};
use crate::view::{Channels, View};

/// The uniform that `shaders/present.wgsl` reads.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct PresentUniform {
    space: [f32; 4],
    grid: [f32; 4],
    seam_line: [f32; 4],
    twist_line: [f32; 4],
    wall: [f32; 4],
    corner: [f32; 2],
    blocks: [f32; 2],
    centre: [f32; 2],
    seam: [f32; 2],
    period: [f32; 2],
    shift: [f32; 2],
    twists: [f32; 2],
    board_start: [f32; 2],
    board_end: [f32; 2],
    buffer_scale: [f32; 2],
    blocks_per_pixel: f32,
    pixels_per_block: f32,
    has_walls: u32,
    has_hexagons: u32,
    padding: [u32; 2],
}

/// A distance in pixels that is out of sight.
const FAR: f64 = 1e7;

impl PresentUniform {
    /// Returns the same scene with its top-left corner at the target's pixel `corner`.
    pub fn at(mut self, corner: Point) -> Self {
        for (axis, pixels) in [corner.x as f32, corner.y as f32].into_iter().enumerate() {
            self.corner[axis] -= pixels * self.blocks_per_pixel;
            self.centre[axis] += pixels;
            self.seam[axis] += pixels;
            self.board_start[axis] += pixels;
            self.board_end[axis] += pixels;
        }
        self
    }

    pub fn of(
        PlacedBuffer { colour_buffer, camera }: PlacedBuffer,
        view: View,
        Colouring { theme, topology, .. }: Colouring,
        size: Pixels,
    ) -> Self {
        // All places are given as if the cells were squares. For hexagons, the shader slants the picture.
        let (has_hexagons, camera) =
            (camera.lattice() == Lattice::Hexagonal, camera.with_lattice(Lattice::Square));
        let narrow = |pixels: Pixels| pixels.map(|value| value as f32);
        let faded = |colour, alpha: f64| {
            let [r, g, b, _] = rgba(colour);
            [r, g, b, alpha.clamp(0.0, 1.0) as f32]
        };
        let (palette, texture) = (theme.palette(), colour_buffer.colours.texture());
        let block_pixels = camera.scale() * f64::from(view.level).exp2();
        let first_cell = view.cells(view.blocks).corner() + topology.anchor();
        let mut scene = Self {
            space: colour_buffer.space().unwrap_or(rgba(palette.ramp[0])),
            grid: faded(
                palette.grid,
                if view.level == 0
                    && matches!(colour_buffer.channels, Channels::Density | Channels::States)
                {
                    (camera.scale() - 4.0) / 6.0
                } else {
                    0.0
                },
            ),
            seam_line: faded(palette.ramp[2], 0.45),
            twist_line: faded(palette.twist, 0.8),
            wall: rgba(palette.ramp[2]),
            has_hexagons: has_hexagons.into(),
            has_walls: topology.has_walls().into(),
            corner: narrow(camera.pixel_of(first_cell, size).map(|pixels| -pixels / block_pixels)),
            blocks: [view.blocks.width as f32, view.blocks.height as f32],
            centre: narrow(size.map(|side| side / 2.0)),
            buffer_scale: [texture.width(), texture.height()].map(|side| (side as f32).recip()),
            pixels_per_block: block_pixels as f32,
            blocks_per_pixel: block_pixels.recip() as f32,
            ..Self::default()
        };
        if topology.has_walls() {
            let board = topology.bounds();
            // The tips of hexagons stand a sixth of a cell beyond their rows and columns.
            let tip = if has_hexagons { camera.scale() / 6.0 } else { 0.0 };
            let place = |cell, tip: f64| {
                narrow(camera.pixel_of(cell, size).map(|it| (it + tip).clamp(-FAR, FAR)))
            };
            scene.board_start = place(board.corner(), -tip);
            scene.board_end = place(Point::new(board.right(), board.bottom()), tip);
        } else if topology.has_edges() {
            scene.add_seams(topology, camera, size);
        }
        scene
    }

    fn add_seams(&mut self, topology: Topology, camera: Camera, size: Pixels) {
        let copy_at =
            |cell| topology.to_board(cell).map(|way| topology.bounds().placed(way.inverse()));
        let middle = camera.cell_at(size.map(|side| side / 2.0), size);
        let Some(copy) = copy_at(middle) else { return };
        // Seams are measured from the nearest corner of the copy in the middle, since a far one would not be
        // exact in 32 bits. Along a shifted seam the copies have different corners, so there it is the first.
        let (inside, edges) = (middle - copy.corner(), topology.edges());
        let nearest = Point::new(
            if edges.shift().y == 0 { 2 * inside.x / copy.width * copy.width } else { 0 },
            if edges.shift().x == 0 { 2 * inside.y / copy.height * copy.height } else { 0 },
        );
        let seam = camera.pixel_of(copy.corner() + nearest, size);
        // The shift of a Klein bottle goes one way and the other by turns.
        let next = copy_at(copy.corner() + Point::new(0, copy.height))
            .zip(copy_at(copy.corner() + Point::new(copy.width, 0)));
        let shift = match next.filter(|_| edges.has_turns()) {
            Some((below, beside)) => [copy.x - below.x, copy.y - beside.y],
            None => [edges.shift().x, edges.shift().y],
        };
        for (axis, side) in topology.sides().into_iter().enumerate() {
            self.seam[axis] = side.map_or(-FAR, |_| seam[axis]) as f32;
            self.period[axis] = side.map_or(4.0 * FAR, |side| side as f64 * camera.scale()) as f32;
            self.shift[axis] = (shift[axis] as f64 * camera.scale()) as f32;
            self.twists[axis] = f32::from(edges == Edges::Sphere || edges.twists()[1 - axis]);
        }
    }
}

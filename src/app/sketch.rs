//! Small pictures of patterns: thumbnails, and what is about to be laid down.

use std::sync::Arc;

use egui::epaint::Vertex;
use egui::{Color32, ColorImage, Painter, Stroke, TextureOptions, pos2, vec2};

use crate::app::footprint::{Footprint, cell_shape, in_widths};
use crate::geometry::{Lattice, Orientation, Point, Rect, div_ceil};
use crate::pattern::{Cells, States};

/// Up to this many cells are drawn one by one.
const DRAWN_CELLS: u128 = 600;

/// A small picture of some cells, which egui can paint.
#[derive(Clone)]
pub struct Sketch {
    bounds: Rect,
    form: Form,
    /// The shape of the cells, where the sketch stands alone.
    lattice: Lattice,
}

#[derive(Clone)]
enum Form {
    Cells(Arc<Cells>),
    /// An image that is white where cells are alive, and transparent elsewhere.
    Image(egui::Id, Arc<ColorImage>),
}

impl Sketch {
    /// Makes a sketch of `cells` within `bounds`. If the cells are many, or would be drawn small, it is an
    /// image at most `side` pixels across.
    pub fn new(cells: &Cells, bounds: Rect, side: i64) -> Self {
        if cells.population() <= DRAWN_CELLS && 2 * bounds.width.max(bounds.height) <= side {
            return Self {
                bounds,
                form: Form::Cells(cells.clone().into()),
                lattice: Lattice::Square,
            };
        }
        let scale = div_ceil(bounds.width.max(bounds.height), side);
        let size = [bounds.width, bounds.height].map(|cells| div_ceil(cells, scale) as usize);
        let mut counts = vec![0u32; size[0] * size[1]];
        for Point { x, y } in cells.points().map(|cell| cell - bounds.corner()) {
            counts[(y / scale) as usize * size[0] + (x / scale) as usize] += 1;
        }
        let most = counts.iter().copied().max().unwrap_or(1) as f32;
        let tone = |&count: &u32| {
            Color32::from_white_alpha(if count == 0 {
                0
            } else {
                (70.0 + 185.0 * (count as f32 / most).sqrt()) as u8
            })
        };
        let image = ColorImage::new(size, counts.iter().map(tone).collect());
        Self {
            bounds,
            form: Form::Image(egui::Id::unique((side, bounds, cells.words())), image.into()),
            lattice: Lattice::Square,
        }
    }

    pub fn on(self, lattice: Lattice) -> Self {
        Self { lattice, ..self }
    }

    pub fn thumbnail(cells: &Cells) -> Self {
        Self::new(cells, cells.bounds().unwrap_or(Rect::new(0, 0, 1, 1)), 48)
    }

    /// Paints the sketch with its bounds stretched over `area`.
    pub fn paint(&self, painter: &Painter, area: Footprint, colour: Color32) {
        match &self.form {
            Form::Image(id, image) => {
                let options = TextureOptions {
                    minification: egui::TextureFilter::Linear,
                    ..TextureOptions::NEAREST
                };
                let texture =
                    painter.ctx().load_texture_cached("sketch", *id, image.clone(), options);
                let mut mesh = egui::Mesh::with_texture(texture.id());
                let corners = [pos2(0.0, 0.0), pos2(1.0, 0.0), pos2(1.0, 1.0), pos2(0.0, 1.0)];
                mesh.vertices.extend(corners.map(|uv| Vertex {
                    pos: area.at(uv.to_vec2()),
                    uv,
                    color: colour,
                }));
                mesh.indices.extend([0, 1, 2, 0, 2, 3]);
                painter.add(mesh);
            }
            Form::Cells(cells) => {
                let size = vec2(self.bounds.width as f32, self.bounds.height as f32);
                let pitch = area.across.x / size.x;
                let width = (pitch - if pitch >= 5.0 { 1.0 } else { 0.0 }).max(1.0);
                let mut squares = egui::Mesh::default();
                for Point { x, y } in cells.points().map(|cell| cell - self.bounds.corner()) {
                    let at =
                        |within: f32| area.at(vec2(x as f32 + within, y as f32 + within) / size);
                    match area.lattice {
                        Lattice::Square => {
                            squares.add_colored_rect(
                                egui::Rect::from_min_size(at(0.0), vec2(width, width)),
                                colour,
                            );
                        }
                        lattice => {
                            _ = painter.add(cell_shape(
                                lattice,
                                at(0.5),
                                width,
                                colour,
                                Stroke::NONE,
                            ))
                        }
                    }
                }
                painter.add(squares);
            }
        }
    }

    /// Paints the sketch in the middle of `area`, as large as fits, up to `largest` points to a cell.
    pub fn paint_within(&self, painter: &Painter, area: egui::Rect, largest: f32, colour: Color32) {
        let (lattice, Rect { width, height, .. }) = (self.lattice, self.bounds);
        let [across, down] = [vec2(width as f32, 0.0), vec2(0.0, height as f32)]
            .map(|side| in_widths(lattice, side));
        let pitch = (area.size() / (across - down).abs()).min_elem().min(largest);
        let [across, down] =
            [across, down].map(|side| side * if pitch >= 1.0 { pitch.floor() } else { pitch });
        let corner = (area.center() - (across + down) / 2.0).round();
        self.paint(painter, Footprint { corner, across, down, lattice }, colour);
    }
}

/// Cells that the pointer is holding, moved so that their bounds start at the origin.
#[derive(Clone)]
pub struct HeldCells {
    pub cells: Arc<States>,
    pub bounds: Rect,
    pub sketch: Sketch,
}

impl HeldCells {
    /// Holds `cells`, keeping their places within `bounds`.
    pub fn within(cells: &States, bounds: Rect) -> Self {
        let (cells, bounds) = (cells.moved(-bounds.corner()), bounds.moved(-bounds.corner()));
        Self { sketch: Sketch::new(&cells.occupied(), bounds, 1024), cells: cells.into(), bounds }
    }

    pub fn new(cells: &States) -> Self {
        Self::within(cells, cells.bounds().unwrap_or(Rect::new(0, 0, 1, 1)))
    }

    pub fn oriented(&self, orientation: Orientation) -> Self {
        Self::new(&self.cells.oriented(orientation))
    }

    /// Returns the region that the cells cover when their middle is at `cell`.
    pub fn around(&self, cell: Point) -> Rect {
        self.bounds.moved(cell - self.bounds.centre())
    }
}

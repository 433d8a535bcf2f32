//! The shapes that cells take in the window: rectangles and squares, or parallelograms and hexagons.

use egui::{Color32, Painter, Pos2, Shape, Stroke, StrokeKind, Vec2, vec2};

use crate::geometry::Lattice;

/// Where a rectangle of cells is in the window.
#[derive(Clone, Copy)]
pub struct Footprint {
    /// The rectangle's top-left corner, and its top and left sides from there.
    pub corner: Pos2,
    pub across: Vec2,
    pub down: Vec2,
    pub lattice: Lattice,
}

impl Footprint {
    /// The place that is these shares of the way across and down.
    pub fn at(self, share: Vec2) -> Pos2 {
        self.corner + self.across * share.x + self.down * share.y
    }

    /// The corners, clockwise from the top left.
    pub fn corners(self) -> [Pos2; 4] {
        [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(1.0, 1.0), vec2(0.0, 1.0)].map(|share| self.at(share))
    }

    pub fn bounds(self) -> egui::Rect {
        egui::Rect::from_points(&self.corners())
    }

    pub fn moved(self, by: Vec2) -> Self {
        Self { corner: self.corner + by, ..self }
    }

    pub fn paint(self, painter: &Painter, fill: Color32, stroke: Stroke) {
        match self.lattice {
            Lattice::Square => painter.rect(self.bounds(), 0.0, fill, stroke, StrokeKind::Outside),
            Lattice::Hexagonal => {
                painter.add(Shape::convex_polygon(self.corners().into(), fill, stroke))
            }
        };
    }
}

/// Converts an offset in cells to one in widths of a cell.
pub fn in_widths(lattice: Lattice, cells: Vec2) -> Vec2 {
    let [x, y] = lattice.to_picture([cells.x.into(), cells.y.into()]);
    vec2(x as f32, y as f32)
}

/// Returns the shape of one cell.
pub fn cell_shape(
    lattice: Lattice,
    centre: Pos2,
    width: f32,
    fill: Color32,
    stroke: Stroke,
) -> Shape {
    if lattice == Lattice::Square {
        let square = egui::Rect::from_center_size(centre, Vec2::splat(width));
        return egui::epaint::RectShape::new(square, 0.0, fill, stroke, StrokeKind::Inside).into();
    }
    let tip = |sixth: u8| {
        centre + Vec2::angled((30.0 + 60.0 * f32::from(sixth)).to_radians()) * width / 3f32.sqrt()
    };
    Shape::convex_polygon((0..6).map(tip).collect(), fill, stroke)
}

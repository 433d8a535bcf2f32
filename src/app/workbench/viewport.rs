//! The camera on the board, and how cells map to the window.

use std::time::{Duration, Instant};

use egui::{Pos2, pos2};

use crate::app::footprint::Footprint;
use crate::geometry::{COORDINATE_LIMIT, Lattice, Point, Rect};
use crate::render::{Camera, Pixels};
use crate::topology::Topology;

const FLIGHT: Duration = Duration::from_millis(700);
/// The width and height, in points, that the panels take from the window.
const PANELS: Pixels = [620.0, 170.0];

/// The camera, and the panes in which its view is shown.
pub struct Viewport {
    pub topology: Topology,
    pub camera: Camera,
    /// The first and last cameras of an animated move, and the time at which it began.
    flight: Option<(Camera, Camera, Instant)>,
    pub follows: bool,
    /// The size of the window.
    size: Pixels,
    pixels_per_point: f32,
    /// The number of panes. A fork that is shown side by side has two.
    pub panes: usize,
}

impl Viewport {
    pub fn new() -> Self {
        Self {
            topology: Topology::PLANE,
            camera: Camera::at([0.0; 2], 1.0),
            flight: None,
            follows: false,
            size: [1.0; 2],
            pixels_per_point: 1.0,
            panes: 1,
        }
    }

    /// Takes the window's size, and advances any animated move. Returns whether the camera is still moving.
    pub fn begin_frame(&mut self, size: Pixels, pixels_per_point: f32) -> bool {
        (self.size, self.pixels_per_point) = (size, pixels_per_point);
        if let Some((from, to, began)) = self.flight {
            let share = began.elapsed().div_duration_f64(FLIGHT);
            self.flight.take_if(|_| share >= 1.0);
            self.camera = if share >= 1.0 {
                to
            } else {
                from.towards(to, share * share * (3.0 - 2.0 * share), self.pane_size())
            };
        }
        self.flight.is_some()
    }

    pub fn pane_size(&self) -> Pixels {
        [(self.size[0] / self.panes as f64).ceil(), self.size[1]]
    }

    pub fn pane(&self, number: usize) -> Rect {
        let [width, height] = self.pane_size().map(|side| side as i64);
        Rect::new(number as i64 * width, 0, width, height)
    }

    /// Returns the width of a cell, in points.
    pub fn pitch(&self) -> f32 {
        self.camera.scale() as f32 / self.pixels_per_point
    }

    /// Converts a place in the window to the pixels of whichever pane it is in.
    fn pixel_at(&self, place: Pos2) -> Pixels {
        let [x, y] = [place.x, place.y].map(|points| f64::from(points * self.pixels_per_point));
        [if self.panes > 1 && x >= self.pane_size()[0] { x - self.pane_size()[0] } else { x }, y]
    }

    pub fn cell_at(&self, place: Pos2) -> Point {
        self.camera.cell_at(self.pixel_at(place), self.pane_size())
    }

    pub fn cells_seen(&self) -> Rect {
        self.camera.cells_seen(self.pane_size())
    }

    pub fn lattice(&self) -> Lattice {
        self.camera.lattice()
    }

    /// Shows the cells in another shape, if they are not in it already.
    pub fn set_lattice(&mut self, lattice: Lattice) {
        if lattice != self.lattice() {
            *self.stop_animation() = self.camera.with_lattice(lattice);
        }
    }

    /// Where some cells are in the first pane.
    pub fn footprint_of(&self, cells: Rect) -> Footprint {
        footprint_of(cells, self.camera, self.pane_size(), self.pixels_per_point)
    }

    /// Returns the copy of `cells` that is nearest to the middle of the picture, since a board with seams
    /// repeats.
    pub fn nearest(&self, cells: Rect) -> Rect {
        let (middle, topology) = (self.cells_seen().centre(), self.topology);
        let cells = topology.wrap_rect(cells, cells.centre());
        let [width, height] = topology.sides().map(|side| side.unwrap_or(0));
        let around = Rect::new(-1, -1, 3, 3)
            .points()
            .map(|it| middle + Point::new(it.x * width, it.y * height));
        let copies =
            around.filter_map(|place| Some(cells.placed(topology.to_board(place)?.inverse())));
        let distance = |copy: &Rect| {
            let Point { x, y } = copy.centre() - middle;
            (x as f64).hypot(y as f64)
        };
        copies.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(cells)
    }

    /// Stops any animated move, and returns the camera so that it can be set directly.
    fn stop_animation(&mut self) -> &mut Camera {
        self.flight = None;
        &mut self.camera
    }

    pub fn pan(&mut self, points: egui::Vec2) {
        if points != egui::Vec2::ZERO {
            let pixels =
                [points.x, points.y].map(|points| f64::from(points * self.pixels_per_point));
            self.follows = false;
            self.stop_animation().pan(pixels);
        }
    }

    /// Zooms about a place in the window. With no place, or while following, it zooms about the middle.
    pub fn zoom(&mut self, factor: f64, about: Option<Pos2>) {
        let (size, topology) = (self.pane_size(), self.topology);
        let about = about
            .filter(|_| !self.follows)
            .map_or(size.map(|side| side / 2.0), |place| self.pixel_at(place));
        self.stop_animation().zoom(factor, about, size, topology);
    }

    /// Returns a camera that fits the board in a pane. It works in points, so that cells look the same size
    /// whatever the screen's pixel density.
    fn fitting(&self, live: Option<Rect>) -> Camera {
        let pixels_per_point = f64::from(self.pixels_per_point);
        let camera = Camera::fitting(
            live,
            (self.topology, self.lattice()),
            self.pane_size().map(|side| side / pixels_per_point),
            0.94,
        );
        camera.with_scale(camera.scale() * pixels_per_point)
    }

    pub fn fit(&mut self, live: Option<Rect>) {
        *self.stop_animation() = self.fitting(live);
    }

    pub fn aim(&mut self, camera: Camera) {
        self.follows = false;
        *self.stop_animation() = camera.with_lattice(self.lattice());
    }

    /// Shows `cells` in the room that the panels leave.
    pub fn frame_between_panels(&mut self, cells: Rect) {
        let room = [0, 1].map(|axis| {
            (self.size[axis] - PANELS[axis] * f64::from(self.pixels_per_point))
                .max(self.size[axis] / 3.0)
        });
        self.aim(Camera::framing(cells, self.lattice(), room, 1.0));
    }

    pub fn look_at(&mut self, cells: Rect) {
        self.aim(self.camera.centred_on(cells));
    }

    pub fn fly_to(&mut self, cells: Rect) {
        let goal = self.fitting(Some(self.nearest(cells).grown(12)));
        (self.flight, self.follows) = (Some((self.camera, goal, Instant::now())), false);
    }
}

/// Returns where some cells are in a picture of `size` pixels, in points. Coordinates that are far out of
/// sight are clamped, so that floats can hold them.
pub fn footprint_of(cells: Rect, camera: Camera, size: Pixels, pixels_per_point: f32) -> Footprint {
    let reach = (1e6 / camera.scale()).min(COORDINATE_LIMIT as f64) as i64;
    let near = camera.cells_seen(size).grown(reach);
    let [corner, top_right, bottom_left] =
        [(cells.x, cells.y), (cells.right(), cells.y), (cells.x, cells.bottom())].map(|(x, y)| {
            let cell = Point::new(x.clamp(near.x, near.right()), y.clamp(near.y, near.bottom()));
            let [x, y] = camera.pixel_of(cell, size).map(|pixels| pixels as f32 / pixels_per_point);
            pos2(x, y)
        });
    Footprint {
        corner,
        across: top_right - corner,
        down: bottom_left - corner,
        lattice: camera.lattice(),
    }
}

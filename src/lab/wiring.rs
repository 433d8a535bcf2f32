//! Searches for where an eater eats a stream and where two streams cancel, and builds gates of those.
//!
//! ```text
//!   A     B     gun       The gun's stream is cancelled by B's, if B is on. If it is not, it goes on
//!    \     \   /          to cancel A's. So A's stream reaches the lamp only if both are on.
//!     \     \ /
//!      \     X
//!       \   /
//!        \ /
//!         X
//!        / \
//!    eater  lamp, eater
//! ```

use super::circuit::{Circuit, Part, Role};
use super::{Error, Lab, Result, part};
use crate::geometry::{Orientation, Point, Rect};
use crate::pattern::Cells;

/// The distance in cells from one gun to the next.
const SPACING: i64 = 48;
/// How many cells further down the stream a switch stands than the eater that the search found.
const TO_SWITCH: i64 = 2;

/// The circuits that the lab can build.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gate {
    /// A stream, and an eater that eats it.
    #[default]
    Stream,
    /// Two streams that cancel.
    Cancel,
    Not,
    And,
}

impl Gate {
    pub const ALL: [Self; 4] = [Self::Stream, Self::Cancel, Self::Not, Self::And];

    pub fn name(self) -> &'static str {
        ["stream", "cancel", "not", "and"][self as usize]
    }

    pub fn inputs(self) -> usize {
        [0, 0, 1, 2][self as usize]
    }
}

/// The positions of a gun and an eater that the search found, from which circuits are built.
#[derive(Clone, Debug)]
pub struct Wiring {
    /// A Gosper gun that fires south-east.
    gun: Cells,
    /// `first_glider` is the centre of a glider that has just left the gun. `eater` eats the stream there,
    /// and also if it is moved further down the diagonal.
    first_glider: Point,
    eater: Cells,
    /// How far a mirrored gun is moved from the exact mirror image of `gun`, so that their streams cancel.
    pub nudge: Point,
}

fn diagonal(cells: i64) -> Point {
    Point::new(cells, cells)
}

impl Wiring {
    /// Returns the top-left corner of the eater, relative to that of the gun.
    pub fn eater_place(&self) -> Point {
        self.eater.bounds().unwrap_or_default().corner()
    }

    /// Lays out `gate` with these inputs. An input of `true` has its eater moved off its stream.
    pub fn circuit(&self, gate: Gate, inputs: &[bool]) -> Result<Circuit> {
        if inputs.len() != gate.inputs() {
            return Err(Error::Inputs {
                wanted: ["no inputs", "one input", "two inputs"][gate.inputs()],
                given: inputs.len(),
            });
        }
        // Guns that fire south-east stand in a row, and the mirrored one after them.
        let guns = inputs.len().max(1) as i64;
        let mirror = |cells: &Cells| {
            cells
                .oriented(Orientation::LEFT_TO_RIGHT)
                .moved(Point::new(SPACING * (guns + 1) + 8, 0) + self.nudge)
        };
        // The mirrored gun's stream crosses the first gun's this many cells down the diagonal.
        let crossing = (SPACING * (guns + 1) + 8) / 2 - self.first_glider.x;
        let lamp: Cells =
            Rect::of_cell(self.first_glider + diagonal(crossing + 14)).grown(5).points().collect();
        let sink = self.eater.moved(diagonal(crossing + 20));

        let mut parts = Vec::new();
        for number in 0..guns {
            let place = Point::new(SPACING * number, 0);
            let input = inputs.get(number as usize).copied();
            parts.push(Part {
                role: input.map_or(Role::Gun, |_| Role::Input(number as usize)),
                cells: self.gun.moved(place),
            });
            let aside = |is_on| if is_on { Point::new(-12, 0) } else { Point::default() };
            parts.extend(input.map(|is_on| Part {
                role: Role::Switch(is_on),
                cells: self.eater.moved(place + diagonal(TO_SWITCH) + aside(is_on)),
            }));
        }
        if gate != Gate::Stream {
            parts.extend([
                Part { role: Role::Gun, cells: mirror(&self.gun) },
                Part { role: Role::Eater, cells: mirror(&sink) },
            ]);
        }
        if gate != Gate::Not {
            parts.push(Part { role: Role::Eater, cells: sink });
        }
        let lamp = if gate == Gate::Not { mirror(&lamp) } else { lamp };
        Ok(Circuit { parts, lamp: lamp.bounds().unwrap_or_default() })
    }
}

impl Lab {
    /// Finds the positions that circuits are built from.
    pub fn wire(&self) -> Result<Wiring> {
        let (mut runner, gun) = (self.runner(), part("Gosper glider gun"));
        // The cells that are there after two periods, but not after one, are the gun's first glider.
        let glider = runner.after(&gun, 60).without(&runner.after(&gun, 30));
        let first_glider = glider.bounds().ok_or(Error::NotFound("glider"))?.centre();

        let eaters = Orientation::all().map(|way| part("eater 1").oriented(way).at_origin());
        let mut eaters = eaters.flat_map(|eater| {
            (-6..=6).map(move |lane| eater.moved(first_glider + Point::new(6 + lane, 6)))
        });
        let eats = |eater: &Cells| {
            runner.remains(&glider.union(eater), 100, 7).is_some_and(|(left, _)| left == *eater)
        };
        let eater = eaters.find(eats).ok_or(Error::NotFound("place for an eater"))?;

        let mut wirings = Rect::new(0, -3, 2, 7).points().map(|nudge| Wiring {
            gun: gun.clone(),
            first_glider,
            eater: eater.clone(),
            nudge,
        });
        let cancels = |wiring: &Wiring| {
            wiring
                .circuit(Gate::Cancel, &[])
                .and_then(|circuit| self.read(&circuit))
                .is_ok_and(|reading| !reading.lamp)
        };
        wirings.find(cancels).ok_or(Error::NotFound("streams that cancel"))
    }

    /// Runs a circuit's trial on the CPU engine, and reads its lamp.
    pub fn read(&self, circuit: &Circuit) -> Result<super::Reading> {
        circuit.trial(&mut self.board(&circuit.cells())?, 0)
    }
}

//! Every way in which two gliders can meet.

use std::collections::HashSet;

use serde::Serialize;

use super::{Error, Glider, Lab, Result};
use crate::census::{Classifier, Count, Place};
use crate::formats::apgcode::canonical_strips;
use crate::geometry::{Orientation, Point};
use crate::pattern::Cells;
use crate::rule::{Rule, Symmetries};
use crate::topology::Topology;

/// If two gliders touch at all, they do so within this many generations of when their paths would cross.
const APPROACH: i64 = 48;

/// The angle at which two gliders meet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Geometry {
    #[default]
    RightAngle,
    HeadOn,
}

impl Geometry {
    pub fn lanes(self) -> i64 {
        if self == Self::HeadOn { 14 } else { 12 }
    }
}

/// The relative position and timing of two approaching gliders. The first heads south-east through the
/// origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Meeting {
    pub geometry: Geometry,
    /// The second glider's lane. Each lane is half a cell further out than the one before.
    pub lane: i64,
    /// The number of generations by which the second glider is delayed.
    pub phase: i64,
}

impl Meeting {
    pub const PHASES: i64 = 4;

    /// Lists the meetings by lane, and then by phase. Any other meeting is one of these, turned or
    /// mirrored, or a miss.
    pub fn all(geometry: Geometry) -> impl Iterator<Item = Self> {
        (0..geometry.lanes()).flat_map(move |lane| {
            (0..Self::PHASES).map(move |phase| Self { geometry, lane, phase })
        })
    }

    pub fn gliders(self) -> [Glider; 2] {
        let (way, place) = match self.geometry {
            // Moving the glider east changes the colour of its squares, and moving it north delays it.
            Geometry::RightAngle => {
                (Orientation::LEFT_TO_RIGHT, Point::new(2 + self.lane % 2, -(self.lane / 2)))
            }
            Geometry::HeadOn => (
                Orientation::CLOCKWISE.then(Orientation::CLOCKWISE),
                Point::new(self.lane / 2 + self.lane % 2 - 2, 6 - self.lane / 2),
            ),
        };
        [Glider::south_east(Point::default(), 0), Glider { way, place, delay: self.phase }]
    }

    /// Returns the cells of the two gliders, well before they meet.
    pub fn cells(self) -> Cells {
        Glider::all_at(&self.gliders(), -APPROACH)
    }
}

/// A meeting of two gliders, and its outcome.
#[derive(Clone, Debug, Serialize)]
pub struct Collision {
    #[serde(flatten)]
    pub meeting: Meeting,
    /// The number of generations from the gliders' first touch until all has settled, or `None` if they miss.
    pub generations: Option<u64>,
    /// The objects that the collision leaves.
    pub objects: Vec<Count<Place>>,
    /// The last generation before the gliders touch, and a code for their shape then, in any orientation.
    #[serde(skip)]
    pub(super) contact: Option<(i64, String)>,
}

impl Collision {
    /// Describes the outcome in words: `4 blinker, 1 glider`, `nothing` or `miss`.
    pub fn outcome(&self) -> String {
        let kinds: Vec<_> = self
            .objects
            .iter()
            .map(|kind| format!("{} {}", kind.count, kind.name.as_ref().unwrap_or(&kind.apgcode)))
            .collect();
        match self.generations {
            None => "miss".into(),
            Some(_) if kinds.is_empty() => "nothing".into(),
            Some(_) => kinds.join(", "),
        }
    }
}

impl Lab {
    pub fn collide(&self, meeting: Meeting) -> Result<Collision> {
        let gliders = meeting.gliders();
        let Some(contact) = Glider::contact(&gliders, -APPROACH, APPROACH, &mut self.runner())
        else {
            return Ok(Collision {
                meeting,
                generations: None,
                objects: Vec::new(),
                contact: None,
            });
        };
        let cells = Glider::all_at(&gliders, contact);
        let outcome = Classifier::new(Rule::LIFE, Topology::PLANE, self.0.clone())
            .outcome(&mut self.board(&cells)?)?;
        let (settled, census) = outcome.ok_or(Error::NotFound("end to a collision"))?;
        let contact = Some((
            contact,
            canonical_strips([std::slice::from_ref(&cells)], Symmetries::OF_A_SQUARE),
        ));
        Ok(Collision {
            meeting,
            generations: Some(settled.generation),
            objects: census.objects,
            contact,
        })
    }

    /// Returns every two-glider collision, counting turned and mirrored copies as one.
    pub fn collisions(&self) -> Result<Vec<Collision>> {
        let meetings: Vec<_> =
            [Geometry::RightAngle, Geometry::HeadOn].into_iter().flat_map(Meeting::all).collect();
        let mut all = self
            .try_all(&meetings, |_, &meeting| Some(self.collide(meeting)))?
            .into_iter()
            .collect::<Result<Vec<_>>>()?;
        let mut seen = HashSet::new();
        all.retain(|collision| {
            collision.contact.as_ref().is_some_and(|(_, shape)| seen.insert(shape.clone()))
        });
        Ok(all)
    }
}

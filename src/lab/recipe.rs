//! Searches for two or three gliders that make an object, and nothing else.

use super::{Glider, Lab, Result};
use crate::census::SoupRunner;
use crate::geometry::{Orientation, Point};
use crate::pattern::Cells;
use crate::progress::Progress;

/// A third glider is tried on up to `LANES` lanes either side of a collision, and with each of `DELAYS`.
const LANES: i64 = 18;
const DELAYS: std::ops::Range<i64> = -24..104;
/// The number of delays that are tried before the search checks whether it has found a recipe.
const ROUND: usize = 8;
/// A recipe must be seen to settle within this many generations. Confirming a pulsar takes 360.
const MOST_GENERATIONS: u64 = 640;
/// Gliders are laid out this many generations before their first touch.
const RUN_UP: i64 = 32;

/// Two or three gliders that collide to make one object.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub gliders: Vec<Glider>,
    /// A generation at which the gliders have not yet touched.
    start: i64,
}

impl Recipe {
    pub fn cells(&self) -> Cells {
        Glider::all_at(&self.gliders, self.start)
    }

    fn makes(&self, apgcode: &str, runner: &mut SoupRunner) -> bool {
        let is_it = runner.ash(self.cells().words().iter().copied(), MOST_GENERATIONS).is_some_and(
            |mut ash| {
                ash.next().is_some_and(|specimen| *specimen.apgcode == *apgcode)
                    && ash.next().is_none()
            },
        );
        is_it && Glider::can_fly_in(&self.gliders, self.start, runner)
    }
}

impl Lab {
    /// Returns every two-glider recipe for `apgcode` or, if there is none, the three-glider recipes
    /// from the earliest round of delays that has any. `progress` counts rounds. If it stops the
    /// search, no recipes are returned.
    pub fn recipes(&self, apgcode: &str, progress: Progress) -> Result<Vec<Recipe>> {
        let pairs = self
            .collisions()?
            .into_iter()
            .filter_map(|collision| Some((collision.meeting.gliders(), collision.contact?.0)));
        let pairs: Vec<_> = pairs.collect();
        let working = |recipes: &[Recipe]| {
            self.try_all(recipes, |runner, recipe| {
                recipe.makes(apgcode, runner).then(|| recipe.clone())
            })
        };
        let mut found =
            working(&Vec::from_iter(pairs.iter().map(|&(pair, contact)| Recipe {
                gliders: pair.into(),
                start: contact - RUN_UP,
            })))?;

        let delays: Vec<_> = DELAYS.collect();
        let progress = progress.out_of(delays.len().div_ceil(ROUND) as u64);
        for (done, round) in (0..).zip(delays.chunks(ROUND)) {
            if !found.is_empty() || !progress.at(done).keep_going() {
                break;
            }
            let places = Orientation::all()
                .take(4)
                .flat_map(|way| (-LANES..=LANES).map(move |lane| (way, lane)));
            let thirds: Vec<_> = places
                .flat_map(|(way, lane)| {
                    round.iter().map(move |&delay| Glider {
                        way,
                        place: way.of(Point::new(lane / 2, lane / 2 - lane)),
                        delay,
                    })
                })
                .collect();
            let recipes = pairs.iter().flat_map(|&([first, second], contact)| {
                thirds.iter().map(move |&third| Recipe {
                    gliders: vec![first, second, third],
                    start: contact.min(third.delay) - RUN_UP,
                })
            });
            found = working(&Vec::from_iter(recipes))?;
        }
        Ok(found)
    }
}

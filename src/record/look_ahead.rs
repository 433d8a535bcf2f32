//! Runs a copy of the board ahead, to find where to point the camera and how long the loop is.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use super::{Error, step_or_stop};
use crate::census::Motion;
use crate::geometry::{Point, Rect};
use crate::progress::Progress;
use crate::simulation::{Simulation, World};

/// A loop is looked for in this many generations, and within this many live cells stepped.
const GENERATIONS: u64 = 4000;
const EFFORT: u128 = 20_000_000;

/// When a repeating picture starts, and how often it repeats.
#[derive(Clone, Copy, Debug)]
pub struct Cycle {
    /// The generations before it first appears.
    pub lead_in: u64,
    pub period: u64,
}

/// Steps `copy` until a value of `look` recurs, and goes on recurring for another two periods. Returns that
/// cycle and the stepped copy.
fn find_cycle<T: Hash + Eq + Clone>(
    mut copy: Simulation,
    mut look: impl FnMut(&mut Simulation) -> Result<T, Error>,
) -> Result<Option<(Cycle, Simulation)>, Error> {
    let (mut history, mut first_seen, mut effort) = (Vec::new(), HashMap::new(), 0);
    let mut candidate: Option<(usize, usize)> = None;
    while history.len() < GENERATIONS as usize && effort < EFFORT {
        let (value, now) = (look(&mut copy)?, history.len());
        history.push(value.clone());
        let earlier = first_seen.insert(value.clone(), now);
        candidate = candidate
            .filter(|&(_, period)| history[now - period] == value)
            .or(earlier.map(|then| (then, now - then)));
        // A gun's stream can leave the picture looking settled for a short while.
        if let Some((start, period)) =
            candidate.filter(|&(start, period)| now >= start + (3 * period).max(64))
        {
            return Ok(Some((Cycle { lead_in: start as u64, period: period as u64 }, copy)));
        }
        copy.step(1)?;
        effort += copy.population()?;
    }
    Ok(None)
}

fn is_small(simulation: &mut Simulation) -> Result<bool, Error> {
    Ok(simulation.population()? < EFFORT / 200)
}

/// Returns how the whole pattern repeats, if it does from now on. Across a seam only a whole lap counts, because
/// a moving camera would see the seams go by.
pub fn own_motion(simulation: &mut Simulation) -> Result<Option<Motion>, Error> {
    if !is_small(simulation)? {
        return Ok(None);
    }
    Ok(simulation.motion((GENERATIONS, EFFORT), Progress::UNWATCHED)?)
}

/// The cycle that the cells in `region` fall into, and whether the whole pattern is growing then.
pub fn cycle_in(simulation: &mut Simulation, region: Rect) -> Result<Option<(Cycle, bool)>, Error> {
    if !is_small(simulation)? {
        return Ok(None);
    }
    let region = cells_behind(simulation, region);
    let fingerprint = |copy: &mut Simulation| {
        Ok(std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, copy.cells(region)?))
    };
    let Some((cycle, mut copy)) = find_cycle(simulation.copy()?, fingerprint)? else {
        return Ok(None);
    };
    let before = copy.population()?;
    copy.step(8 * cycle.period)?;
    Ok(Some((cycle, copy.population()? > before)))
}

/// The box around what is alive at some moments in the next `generations`, as seen from a camera
/// that moves by `drift` in a generation.
pub fn extent(
    simulation: &mut Simulation,
    generations: u64,
    drift: [f64; 2],
    progress: Progress,
) -> Result<Option<Rect>, Error> {
    let mut whole = simulation.bounds()?;
    let fills_the_board =
        |live: Rect| 2 * live.area() > simulation.header().topology.bounds().area();
    if generations == 0 || whole.is_some_and(fills_the_board) {
        return Ok(whole);
    }
    let (mut copy, mut taken) = (World::Life(simulation.copy()?), 0);
    let snapshots = generations.min(if is_small(simulation)? { 256 } else { 4 });
    for snapshot in 1..=snapshots {
        let next = (u128::from(generations) * u128::from(snapshot) / u128::from(snapshots)) as u64;
        step_or_stop(&mut copy, next - std::mem::replace(&mut taken, next), progress)?;
        let [x, y] = drift.map(|speed| (speed * taken as f64).round() as i64);
        whole = copy
            .bounds()?
            .map(|live| live.moved(-Point::new(x, y)))
            .into_iter()
            .chain(whole)
            .reduce(Rect::union);
    }
    Ok(whole)
}

/// Returns a box around the pattern and the first stretch of whatever it emits, such as a gun's gliders.
pub fn with_some_stream(simulation: &mut Simulation) -> Result<Option<Rect>, Error> {
    let Some(gun) = simulation.bounds()?.filter(|_| !simulation.topology().has_edges()) else {
        return Ok(None);
    };
    if !is_small(simulation)? {
        return Ok(None);
    }
    let reach = gun.grown((gun.width.max(gun.height) / 2).max(20));
    let (mut copy, mut whole) = (simulation.copy()?, gun);
    for _ in 0..GENERATIONS / 4 {
        copy.step(4)?;
        whole = whole.union(copy.bounds()?.unwrap_or(gun));
        if !reach.contains(whole) {
            return Ok(Some(whole));
        }
    }
    Ok(None)
}

/// Finds the first glider in `region` to fly a while with nothing near it. Returns a point a quarter of the
/// way along that flight, and the generations until it starts.
pub fn lone_glider(
    simulation: &mut Simulation,
    region: Rect,
) -> Result<Option<(Point, u64)>, Error> {
    const FLIGHT: i64 = 10;
    let around = |cells: &HashSet<Point>, at: Point| -> Vec<Point> {
        Rect::new(-6, -6, 13, 13).points().filter(|&by| cells.contains(&(at + by))).collect()
    };
    let mut copy = simulation.copy()?;
    let mut now = copy.cells(region)?;
    for wait in (0..GENERATIONS).step_by(4 * FLIGHT as usize) {
        copy.step(4 * FLIGHT as u64)?;
        let later = copy.cells(region)?;
        let [before, after] = [&now, &later].map(|cells| cells.points().collect::<HashSet<_>>());
        // Only a cell that is gone can have flown.
        let flight = now.points().filter(|cell| !after.contains(cell)).find_map(|cell| {
            let shape = Some(around(&before, cell)).filter(|shape| shape.len() == 5)?;
            let ways = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
                .map(|(x, y)| Point::new(x * FLIGHT, y * FLIGHT));
            let way = ways.into_iter().find(|&way| around(&after, cell + way) == shape)?;
            Some(cell + Point::new(way.x / 4, way.y / 4))
        });
        if let Some(middle) = flight {
            return Ok(Some((middle, wait)));
        }
        now = later;
    }
    Ok(None)
}

/// Returns the cells that a picture of `region` may show. Along a finite axis that is all of them, because the
/// picture can run over a seam.
pub fn cells_behind(simulation: &Simulation, region: Rect) -> Rect {
    simulation.topology().bounds_along(region)
}

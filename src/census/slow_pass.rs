//! The slow pass, which identifies the clumps that the quick pass could not name.
//!
//! A queen bee is an oscillator only together with its blocks, and it meets each only once in 30
//! generations. So a clump is tried again with everything that it will touch within a number of
//! generations, the horizon, which grows with each try.

use super::catalogue::{Catalogue, Parts, QUICK_PASS, QUICK_PERIOD, QUICK_SIDE, Verdict};
use super::generations::Study;
use super::scratch_grid::ScratchGrid;
use super::unclaimed::{UnclaimedCells, repeated_cells};
use super::{Classifier, Finding, Result, Sighting};
use crate::engine::Engine;
use crate::geometry::{Point, Rect};
use crate::pattern::Cells;
use crate::progress::Progress;

/// The furthest that an object may extend from its site, the cell at which it is examined.
const RADIUS: i64 = 256;
/// How far behind an object its dying sparks may be.
const SPARK_RANGE: i64 = 32;
/// The number of generations that failed attempts may use at each horizon. After that, the rest of the
/// board is taken to be active.
const WASTED_GENERATIONS: u64 = 1 << 13;
/// The fewest failed attempts that are allowed at each horizon, however long it is.
const FEWEST: u64 = 4;

fn horizons(limit: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(32), move |&last| (last < limit).then_some(4 * last))
        .map(move |horizon| horizon.min(limit).max(QUICK_PASS))
}

/// Finds the objects that `sites` are cells of, and claims their cells.
pub fn explain(
    mut sites: Vec<Point>,
    reader: &mut UnclaimedCells,
    scratch: &mut ScratchGrid,
    catalogue: &mut Catalogue,
    limit: u64,
    progress: Progress,
) -> Result<Parts> {
    let mut found = Vec::new();
    for horizon in horizons(limit) {
        let mut failed = Vec::new();
        for site in sites {
            progress.check()?;
            if failed.len() as u64 >= (WASTED_GENERATIONS / horizon).max(FEWEST) {
                break;
            }
            if is_claimed(reader, site) {
                continue;
            }
            match examine(site, horizon, reader, scratch, catalogue)? {
                (cells, Some(verdict)) => {
                    reader.claimed =
                        reader.claimed.union(&cells.wrapped(Point::default(), reader.topology));
                    found.extend(verdict.parts);
                }
                _ => failed.push(site),
            }
        }
        sites = failed;
    }
    Ok(found)
}

fn is_claimed(reader: &UnclaimedCells, site: Point) -> bool {
    reader.topology.wrap(site).is_some_and(|site| reader.claimed.contains(site))
}

/// Returns the live cell at `site` and all the cells that it will touch within `horizon` generations,
/// or no cells if some may lie outside the region that was read. Also returns their objects if they
/// repeat.
fn examine(
    site: Point,
    horizon: u64,
    reader: &mut UnclaimedCells,
    scratch: &mut ScratchGrid,
    catalogue: &mut Catalogue,
) -> Result<(Cells, Option<Verdict>)> {
    // A short horizon gets a small region: most objects of short period are small, and an active board
    // has many sites.
    let region = Rect::of_cell(site).grown(RADIUS.min(64 + horizon as i64));
    let (offset, mut words) = (ScratchGrid::BOUNDS.centre() - site, Vec::new());
    reader.read(region, &mut words)?;
    scratch.clear();
    words
        .into_iter()
        .for_each(|(word, alive)| scratch.paint(word.moved(region.corner() + offset), alive));
    let (mut cells, mut sparks) = (Cells::default(), Vec::new());
    scratch.clumps(horizon, if horizon == QUICK_PASS { QUICK_SIDE } else { i64::MAX }, |clump| {
        if !region.grown(-16).moved(offset).contains(clump.bounds) {
            return;
        }
        if clump.contains(site + offset) {
            cells = clump.cells().moved(-offset);
        } else if !clump.survives {
            sparks.push(clump.cells().moved(-offset));
        }
    });
    let limit = horizon.max(QUICK_PERIOD);
    let mut study = |cells: &Cells| {
        let meets_itself =
            reader.topology.edges().has_turns() && repeated_cells(cells, reader.topology) > 0;
        let verdict = catalogue.study(cells, limit).filter(|_| !meets_itself);
        verdict.filter(|verdict| verdict.parts.iter().all(|part| reader.has_room_for(part.reach)))
    };
    if let Some(verdict) = study(&cells) {
        return Ok((cells, Some(verdict)));
    }
    // A ship may have shed sparks that will touch nothing more, and it repeats only if they are included.
    let near = cells.bounds().unwrap_or_default().grown(SPARK_RANGE);
    sparks.retain(|spark| spark.bounds().is_some_and(|bounds| near.intersection(bounds).is_some()));
    let whole = sparks.iter().fold(cells.clone(), |whole, spark| whole.union(spark));
    let verdict = (whole != cells && !cells.is_empty()).then(|| study(&whole)).flatten();
    Ok((if verdict.is_some() { whole } else { cells }, verdict))
}

impl Classifier {
    /// Identifies what the live cell nearest to `point` belongs to, if there is one within `slack`
    /// cells. The result's coordinates are near `point`, even if that is beyond a seam.
    pub fn object_at(
        &self,
        engine: &mut dyn Engine,
        point: Point,
        slack: i64,
    ) -> Result<Option<Finding>> {
        self.check_objects()?;
        let mut reader = UnclaimedCells::new(engine, &self.rule, self.topology);
        let (region, mut words) = (Rect::of_cell(point).grown(slack), Vec::new());
        reader.read(region, &mut words)?;
        let cells = words.iter().flat_map(|(word, _)| word.moved(region.corner()).points());
        let distance = |cell: &Point| (cell.x - point.x).pow(2) + (cell.y - point.y).pow(2);
        let Some(site) = cells.min_by_key(distance) else { return Ok(None) };

        if let Some(mut study) = Study::under(&self.rule) {
            return study.object_at(site, &mut reader, self.max_period.min(512)).map(Some);
        }
        let (mut scratch, mut catalogue) = self.tools(reader.engine.parity())?;
        let mut best = None;
        // The longest horizon that finds an object wins, because a block may be part of a shuttle.
        for horizon in [QUICK_PASS].into_iter().chain(horizons(self.max_period.min(512))) {
            let (cells, verdict) =
                examine(site, horizon, &mut reader, &mut scratch, &mut catalogue)?;
            let parts = verdict.into_iter().flat_map(|verdict| verdict.parts);
            let object = { parts }.find(|part| part.object.phases[0].contains(site));
            let object = object
                .map(|specimen| Finding::Object(Sighting { specimen, offset: Point::default() }));
            best = object.or(best).or(Some(Finding::Active(cells)));
        }
        Ok(best)
    }
}

//! Runs a small pattern in a scratch grid until it settles, as fast as possible.
//!
//! A ship that has left the rest is removed from the scratch grid, and its position is calculated from
//! then on. If anything comes near it, it is put back, so the outcome is exact.

use std::hash::BuildHasher;
use std::sync::Arc;

use fearless_simd::Level;
use rustc_hash::FxBuildHasher;

use super::catalogue::{Catalogue, QUICK_PASS, QUICK_SIDE, Specimen, Verdict};
use super::flight::Course;
use super::object::Object;
use super::plane_rule::PlaneRule;
use super::scratch_grid::{ChangedBlocks, Clump, ScratchGrid};
use crate::geometry::{Point, Rect};
use crate::pattern::{Cells, Word};
use crate::rule::Rule;

/// Nothing beyond this many empty blocks can reach a ship within a pass.
const CLEARANCE: i64 = 2;
/// Escaped ships are looked for once in `REMOVE_EVERY` passes, in windows where at most `SHIP_BLOCKS`
/// blocks have changed.
const REMOVE_EVERY: u64 = 4;
const SHIP_BLOCKS: u32 = 10;
/// The number of passes between checks for a repeat. They catch periods such as 3, 5, 15 and 30, whose
/// blocks never sleep.
const CYCLE: u64 = 15;

/// A group of ships that fly together and have been removed from the scratch grid.
struct EscapedShips {
    verdict: Arc<Verdict>,
    bounds: Rect,
    /// How far the group moves in one pass.
    shift_per_pass: Point,
}

impl EscapedShips {
    fn course(&self) -> Course {
        let reach = self.verdict.parts.iter().map(|part| part.reach).reduce(Rect::union);
        Course::of(reach.unwrap_or_default().moved(self.bounds.corner()), self.verdict.motion)
    }
}

/// Runs small patterns in a scratch grid, and caches the shapes that it has identified.
pub struct SoupRunner {
    scratch: ScratchGrid,
    catalogue: Catalogue,
    all_escaped: Vec<EscapedShips>,
    clump: Clump,
    found: Vec<Arc<Verdict>>,
}

impl SoupRunner {
    pub fn new(rule: Rule, level: Level) -> Self {
        let (rule, (all_escaped, clump, found)) = (PlaneRule::from(rule), Default::default());
        Self {
            scratch: ScratchGrid::new(rule.clone(), level),
            catalogue: Catalogue::new(rule, level),
            all_escaped,
            clump,
            found,
        }
    }

    /// Returns `cells` after `generations`. They must stay within 400 cells of their centre.
    pub fn after(&mut self, cells: &Cells, generations: u64) -> Cells {
        let Some(offset) = self.scratch.load(cells) else { return Cells::default() };
        (0..generations)
            .step_by(ScratchGrid::DEPTH as usize)
            .for_each(|taken| self.scratch.pass((generations - taken).min(ScratchGrid::DEPTH)));
        self.scratch.cells().moved(-offset)
    }

    /// Returns `cells` as an object, if they repeat within `limit` generations.
    pub fn object(&mut self, cells: &Cells, limit: u64) -> Option<Object> {
        Object::of(cells, limit, &mut self.scratch)
    }

    /// Returns the cells that `cells` settle into and an upper bound on the generations that takes, if
    /// exactly `population` cells are left and no ship escapes. See [`Self::ash`] for the limits.
    pub fn remains(&mut self, cells: &Cells, limit: u64, population: u32) -> Option<(Cells, u64)> {
        let generations = self.run(cells.words().iter().copied(), limit)?;
        let is_right = self.all_escaped.is_empty() && self.scratch.population() == population;
        is_right.then(|| (self.scratch.cells().moved(-ScratchGrid::BOUNDS.centre()), generations))
    }

    /// Returns the objects that `words` settle into. The words must be within 400 cells of the origin.
    /// Returns `None` if they outgrow the scratch grid, are still active after `limit` generations, or
    /// leave something that the quick pass cannot name.
    pub fn ash(
        &mut self,
        words: impl Iterator<Item = Word>,
        limit: u64,
    ) -> Option<impl Iterator<Item = &Specimen>> {
        self.run(words, limit)?;
        let Self { scratch, catalogue, all_escaped, found, .. } = self;
        found.clear();
        let mut is_all_named = true;
        scratch.clumps(QUICK_PASS, i64::MAX, |clump| match catalogue.quick_verdict(clump) {
            Some(verdict) => found.push(verdict.clone()),
            None => is_all_named = false,
        });
        let verdicts = found.iter().chain(all_escaped.iter().map(|escaped| &escaped.verdict));
        is_all_named.then(|| verdicts.flat_map(|verdict| verdict.parts.iter().map(|part| &**part)))
    }

    /// Runs `words` until they settle. Returns a number of generations after which the grid only repeats.
    fn run(&mut self, words: impl Iterator<Item = Word>, limit: u64) -> Option<u64> {
        self.scratch.clear();
        self.all_escaped.clear();
        words.for_each(|word| self.scratch.paint(word.moved(ScratchGrid::BOUNDS.centre()), true));
        // `last` holds hashes of the grid `CYCLE` passes ago, unless a ship has been removed or put
        // back since.
        let (mut last, mut repeats) = (None, false);
        for pass in 1..=limit.div_ceil(ScratchGrid::DEPTH) {
            self.scratch.pass(ScratchGrid::DEPTH);
            let flying = self.all_escaped.len();
            self.move_escaped()?;
            let has_restored = self.all_escaped.len() != flying;
            let has_removed = pass % REMOVE_EVERY == 0 && !has_restored && self.remove_escaped();
            if self.scratch.has_reached_edge() {
                return None;
            }
            if has_restored || has_removed {
                (last, repeats) = (None, false);
            } else if pass % CYCLE == 0 {
                // A fingerprint is worth taking only if the same blocks changed at two checks in a row.
                let changed_blocks = FxBuildHasher.hash_one(self.scratch.changes());
                let is_familiar = last.is_some_and(|(before, _)| before == changed_blocks);
                let now = Some((changed_blocks, is_familiar.then(|| self.scratch.fingerprint())));
                repeats = std::mem::replace(&mut last, now) == now;
            }
            if repeats || self.scratch.is_asleep() {
                let hull = self.scratch.hull();
                let stationary_bounds = Course::at_rest(Rect::new(
                    8 * hull.x,
                    8 * hull.y,
                    8 * hull.width,
                    8 * hull.height,
                ));
                if !self
                    .all_escaped
                    .iter()
                    .any(|escaped| escaped.course().may_meet(stationary_bounds))
                {
                    return Some((pass - 1) * ScratchGrid::DEPTH);
                }
            }
        }
        None
    }

    /// Moves each group of escaped ships on by one pass, and puts back those that are near live cells.
    /// Returns `None` if such a group is outside the grid.
    fn move_escaped(&mut self) -> Option<()> {
        self.all_escaped
            .iter_mut()
            .for_each(|escaped| escaped.bounds = escaped.bounds.moved(escaped.shift_per_pass));
        let is_near_cells = |scratch: &ScratchGrid, escaped: &EscapedShips| {
            !scratch.is_vacant(escaped.bounds.in_grid(8, 8).grown(CLEARANCE))
        };
        while let Some(at) =
            self.all_escaped.iter().position(|escaped| is_near_cells(&self.scratch, escaped))
        {
            let EscapedShips { verdict, bounds, .. } = self.all_escaped.swap_remove(at);
            ScratchGrid::BOUNDS.contains(bounds).then_some(())?;
            let words = verdict.parts.iter().flat_map(|part| part.object.phases[0].words());
            words.for_each(|word| self.scratch.paint(word.moved(bounds.corner()), true));
        }
        Some(())
    }

    /// Removes each isolated group of ships from the scratch grid. Returns whether there were any.
    fn remove_escaped(&mut self) -> bool {
        let flying = self.all_escaped.len();
        for at in 0..self.scratch.changes().len() {
            while let Some((blocks, escaped)) = self.escaped_ships_at(self.scratch.changes()[at]) {
                self.scratch.clear_blocks(blocks);
                self.all_escaped.push(escaped);
            }
        }
        self.all_escaped.len() > flying
    }

    fn escaped_ships_at(&mut self, change: ChangedBlocks) -> Option<(Rect, EscapedShips)> {
        let Self { scratch, catalogue, all_escaped, clump, .. } = self;
        (change.blocks() <= SHIP_BLOCKS).then_some(())?;
        let mut blocks = Rect::of_cell(change.points().find(|&block| !scratch.is_empty(block))?);
        while let Some(wider) =
            scratch.occupied(blocks.grown(CLEARANCE)).filter(|&wider| wider != blocks)
        {
            (8 * wider.width.max(wider.height) <= QUICK_SIDE).then_some(())?;
            blocks = wider;
        }
        scratch.blocks(blocks).all(|(block, _)| scratch.has_changed(block)).then_some(())?;
        clump.gather(scratch, blocks);
        let verdict = catalogue.quick_verdict(clump)?.clone();
        let motion = verdict.motion;
        (motion.is_ship() && ScratchGrid::DEPTH.is_multiple_of(motion.period)).then_some(())?;
        let escaped = EscapedShips {
            verdict,
            bounds: clump.bounds,
            shift_per_pass: motion.shift * (ScratchGrid::DEPTH / motion.period) as i64,
        };
        let course = escaped.course();
        (!all_escaped.iter().any(|other| other.course().may_meet(course)))
            .then_some((blocks, escaped))
    }
}

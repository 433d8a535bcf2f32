//! Runs a second world that starts one cell different from the first, and finds where the two differ.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{BAND_CELLS, Edit, Error, Timeline};
use crate::geometry::{COORDINATE_LIMIT, Point, Rect};
use crate::pattern::{Cells, Generation, Word};
#[cfg(feature = "gpu")]
use crate::topology::Topology;
#[cfg(feature = "gpu")]
use crate::view::View;

#[cfg(feature = "gpu")]
use crate::gpu::Canvas;

/// Above this many cells, a GPU is first asked where its two boards differ, so that fewer are read.
const SEARCHED_CELLS: u128 = 1 << 20;

/// A copy of a world with one cell flipped (the twin), and its differences from the original.
pub struct Fork {
    pub twin: Timeline,
    /// The cell that was flipped.
    pub cell: Point,
    /// A generation, and a region that held all the differences at that generation.
    known: (Generation, Rect),
    /// The cells that are empty only in the twin, and the others that differ, within the board.
    differences: [Cells; 2],
}

impl Fork {
    /// Forks `first` by flipping `cell` in a copy. Returns `None` unless the world is Life.
    pub fn new(first: &mut Timeline, cell: Point) -> Result<Option<Self>, Error> {
        first.halt()?;
        let Some(life) = first.world().life() else { return Ok(None) };
        let is_alive = !life.states_across(Rect::of_cell(cell))?.is_empty();
        let mut twin = first.branch()?;
        twin.edit_start(&Edit::Paint(Arc::new([cell].into_iter().collect()), !is_alive))?;
        Ok(Some(Self {
            known: (twin.generation(), Rect::of_cell(cell)),
            twin,
            cell,
            differences: Default::default(),
        }))
    }

    /// Takes the twin towards `generation` until soon after `deadline`. Returns whether it is there.
    pub fn follow(&mut self, generation: Generation, deadline: Instant) -> Result<bool, Error> {
        let revision = self.twin.status().shown_revision;
        self.twin.seek(generation);
        let is_there = self.twin.seek_until(deadline)?;
        if revision != self.twin.status().shown_revision {
            self.forget();
        }
        Ok(is_there)
    }

    /// Brings the twin to the generation of `first`, and finds where they differ. Returns how many
    /// cells do, unless there are too many to compare.
    pub fn compare(&mut self, first: &mut Timeline) -> Result<Option<u128>, Error> {
        let now = first.generation();
        while !self.follow(now, Instant::now() + Duration::from_millis(100))? {}
        // In a generation, a difference spreads as far as the rule's range at most.
        let range = first.world().life().map_or(1, |life| life.header().rule.range()) as u128;
        let since = now.0.checked_sub(self.known.0.0);
        let reach =
            since.unwrap_or(u128::MAX).saturating_mul(range).min(COORDINATE_LIMIT as u128) as i64;
        let topology = first.world().topology();
        let (region, board) = (self.known.1.grown(reach), topology.bounds());
        let region =
            if region.width < board.width && region.height < board.height { region } else { board };

        let (Some(ours), Some(theirs)) = (first.world().life(), self.twin.world().life()) else {
            return Ok(None);
        };
        let is_large = region.area() > SEARCHED_CELLS;
        let boxes =
            if is_large { ours.engine.boxes_of_differences(&*theirs.engine)? } else { None };
        let boxes = boxes.unwrap_or(vec![region]);
        let bands = match topology.is_finite() {
            true => boxes.iter().flat_map(|part| part.bands(BAND_CELLS)).collect(),
            false => boxes,
        };
        let mut parts: [Vec<Word>; 2] = Default::default();
        for band in bands {
            let (ours, theirs) = match (ours.states_across(band), theirs.states_across(band)) {
                (Err(Error::TooMuchAtOnce), _) | (_, Err(Error::TooMuchAtOnce)) => {
                    self.differences = Default::default();
                    self.forget();
                    return Ok(None);
                }
                (ours, theirs) => (ours?, theirs?),
            };
            let changed = theirs.differing_from(&ours);
            parts[0].extend(ours.differing_from(&theirs).without(&changed).words());
            parts[1].extend(changed.words());
        }
        let parts = parts.map(Cells::from_iter);
        let bounds = parts.iter().filter_map(Cells::bounds).reduce(Rect::union);
        self.known = (now, bounds.unwrap_or(Rect::of_cell(self.cell)));
        self.differences = parts.map(|cells| cells.wrapped(Point::default(), topology));
        Ok(Some(self.differences.iter().map(Cells::population).sum()))
    }

    /// Forgets where the differences were, because after an edit they may be anywhere.
    pub fn forget(&mut self) {
        self.known.1 = Rect::EVERYWHERE;
    }

    /// Returns the cells that were alive only in the first world, and only in the twin, at the last
    /// comparison. A cell that has a different state in each is among the second.
    pub fn differences(&self) -> &[Cells; 2] {
        &self.differences
    }

    /// Marks the blocks of `canvas` that hold differences, of each of the two kinds that is `wanted`.
    #[cfg(feature = "gpu")]
    pub fn mark(&self, topology: Topology, view: &View, canvas: &mut Canvas, wanted: [bool; 2]) {
        let mut marks = vec![[0; 2]; view.blocks.area() as usize];
        for (kind, cells) in self.differences.iter().enumerate().filter(|&(kind, _)| wanted[kind]) {
            for span in view.spans(topology) {
                let shown = view.cells(span.blocks).moved(topology.anchor());
                for cell in cells
                    .rows(shown.rows())
                    .iter()
                    .flat_map(|word| word.clipped(shown.columns()).points())
                {
                    let Point { x, y } = cell - topology.anchor();
                    let texel = view.index_of(&span, Point::new(x >> view.level, y >> view.level));
                    marks[texel][kind] = u8::MAX;
                }
            }
        }
        canvas.mark(view, &marks);
    }
}

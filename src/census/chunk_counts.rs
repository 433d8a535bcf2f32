//! What a census has found on a part of a board.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::catalogue::{Sighting, Specimen};
use super::tally::{ObjectCounts, Place};
use crate::geometry::{Point, Rect};
use crate::topology::Topology;

/// The most unnamed clumps, and the most ships, that are kept track of.
pub const LISTED: usize = 1 << 14;

/// The positions of the objects on a board, which decide whether they will meet.
#[derive(Clone, Debug, Default)]
pub(super) struct ObjectPlaces {
    /// The box around all phases of all the objects that stay in place.
    pub stationary_bounds: Option<Rect>,
    /// The box around the active cells.
    pub active_bounds: Option<Rect>,
    /// The periods of the objects that stay in place.
    pub periods: BTreeSet<u64>,
    /// The ships. The list is empty on a finite grid, or if there are too many to track.
    pub ships: Vec<Sighting>,
    pub ship_count: usize,
}

pub(super) struct ChunkCounts {
    pub topology: Topology,
    pub tally: ObjectCounts<Place>,
    pub active_cells: u64,
    pub layout: ObjectPlaces,
    /// One cell, as (y, x), from each of the first `LISTED` unnamed clumps in reading order.
    pub sites: BTreeSet<(i64, i64)>,
}

pub fn widen(bounds: &mut Option<Rect>, by: Option<Rect>) {
    *bounds = bounds.iter().copied().chain(by).reduce(Rect::union);
}

impl ChunkCounts {
    pub fn new(topology: Topology) -> Self {
        let (active_cells, layout, sites) = Default::default();
        Self { topology, tally: ObjectCounts(Vec::new()), active_cells, layout, sites }
    }

    /// Counts `cells` active cells within `bounds`, one of which is `site`.
    pub fn add_active(&mut self, site: Point, bounds: Option<Rect>, cells: u64) {
        self.sites.insert((site.y, site.x));
        if self.sites.len() > LISTED {
            self.sites.pop_last();
        }
        widen(&mut self.layout.active_bounds, bounds);
        self.active_cells += cells;
    }

    pub fn sites(&self) -> Vec<Point> {
        self.sites.iter().map(|&(y, x)| Point::new(x, y)).collect()
    }

    #[inline]
    pub fn add(&mut self, specimen: &Arc<Specimen>, offset: Point) {
        let bounds = specimen.bounds.moved(offset);
        let bounds = self.topology.wrap_rect(bounds, bounds.corner());
        self.tally.add(specimen, Place::new(bounds.corner(), bounds));
        if self.topology.is_finite() {
            return;
        }
        let (layout, motion) = (&mut self.layout, specimen.object.motion);
        if motion.is_ship() {
            layout.ship_count += 1;
            if layout.ships.len() < LISTED {
                layout.ships.push(Sighting { specimen: specimen.clone(), offset });
            }
        } else {
            widen(&mut layout.stationary_bounds, Some(specimen.reach.moved(offset)));
            layout.periods.insert(motion.period);
        }
    }
}

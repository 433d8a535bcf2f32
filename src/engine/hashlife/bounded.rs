//! HashLife on a grid with edges. The board lies on the plane, and is tidied up after each leap.
//!
//! While nothing is near an edge, the plane and the board agree. Otherwise what lies beyond each seam is
//! copied there as a halo, and after the leap everything beyond the edges is cut away. A wall has no halo,
//! so a pattern that touches one goes a generation at a time.

use std::time::Instant;

use super::HashLife;
use super::leaf::Leaf;
use super::root::Root;
use crate::engine::copying::paint_soup;
use crate::engine::{
    Engine, EngineKind, Result, StateSink, Survey, Tint, WordSink, halo_lifetime, reading,
};
use crate::geometry::{Point, Rect};
use crate::memory::Budget;
use crate::pattern::{Cells, Digest, States, StatesBuilder};
use crate::rule::{AnyRule, Parity};
use crate::soup::Soup;
use crate::topology::Topology;
use crate::view::View;

/// The deepest halo. A deeper one would be copied less often, but is stepped along with the board.
const HALO: u64 = 64;

/// A board with edges, on HashLife's plane. Under B0 it holds the cells that differ from the background.
pub struct Bounded<L: Leaf> {
    plane: HashLife<L>,
    topology: Topology,
    /// The move from the board's coordinates to the plane's. It lines the board's blocks up with the nodes.
    offset: Point,
    /// The generations in a leap while something is at an edge.
    leap_at_an_edge: u64,
    /// The length of the last leap.
    leap: u64,
    landmark: Option<Landmark>,
}

/// An earlier state of the board. If it comes again, any number of laps can be skipped.
struct Landmark {
    state: (Root, Parity, u64),
    generations_since: u64,
    /// The number of generations after which the landmark is replaced, which doubles each time.
    patience: u64,
}

impl<L: Leaf> Bounded<L> {
    pub fn new(plane: HashLife<L>, topology: Topology) -> Self {
        let shortest_side = topology.sides().into_iter().flatten().min().unwrap_or(1) as u64;
        let depth =
            if topology.has_walls() { 1 } else { HALO.min(shortest_side.next_power_of_two()) };
        Self {
            topology,
            offset: Topology::PLANE.anchor() - topology.anchor(),
            leap_at_an_edge: halo_lifetime(plane.rule(), topology.edges(), depth),
            plane,
            leap: 1,
            landmark: None,
        }
    }

    /// Returns the board's bounds with each edge moved out by `margin`.
    fn grown(&self, margin: i64) -> Rect {
        let [across, down] = self.topology.sides().map(|side| side.map_or(0, |_| margin));
        let board = self.topology.bounds();
        Rect::spanning(
            board.x - across..board.right() + across,
            board.y - down..board.bottom() + down,
        )
    }

    /// Returns the plane's cells that are within `margin` of the board.
    fn within(&mut self, margin: i64) -> Root {
        let region = self.grown(margin).moved(self.offset);
        self.plane.root.clipped(region, &mut self.plane.store)
    }

    /// Returns a leap of at most `generations` in which nothing can cross an edge, if there is one that is
    /// no shorter than a halo would allow.
    fn free_leap(&mut self, generations: u64) -> Option<u64> {
        let longest = (2 * self.leap).min(Topology::MAX_SIDE as u64).max(self.leap_at_an_edge);
        let leaps = std::iter::successors(Some(longest), |leap| Some(leap / 2));
        let least = self.leap_at_an_edge;
        let mut leaps = leaps.take_while(|&leap| leap >= least).map(|leap| leap.min(generations));
        leaps.find(|&leap| self.within(-(leap as i64)) == self.plane.root)
    }

    /// Copies what lies within `depth` cells beyond each seam to the plane.
    fn add_halo(&mut self, depth: u64) -> Result<()> {
        let (mut halo, board) = (StatesBuilder::default(), self.topology.bounds());
        for piece in
            self.topology.pieces(self.grown(depth as i64)).filter(|it| it.unrolled != board)
        {
            let to_plane = piece.to_unrolled().moved(self.offset);
            self.read_states(piece.board(), &mut |words| {
                words.iter().for_each(|word| halo.add_placed(word, to_plane));
                Ok(())
            })?;
        }
        self.plane.set_states(&halo.finish())
    }

    /// Takes one leap, or part of one, and returns its length.
    fn take_a_leap(&mut self, generations: u64, deadline: Instant) -> Result<u64> {
        let free_leap = self.free_leap(generations);
        self.leap = free_leap.unwrap_or(self.leap_at_an_edge.min(generations));
        let halo = if free_leap.is_none() { self.add_halo(self.leap) } else { Ok(()) };
        let taken = halo.and_then(|()| self.plane.advance(self.leap, deadline));
        self.plane.root = self.within(0);
        taken
    }

    /// Notes that `generations` have been taken. Returns the length of a lap, if the board has just made one.
    fn lap_after(&mut self, generations: u64) -> Option<u64> {
        let state = (self.plane.root, self.plane.table_parity(), self.plane.collections);
        let Some(landmark) = &mut self.landmark else {
            self.landmark = Some(Landmark { state, generations_since: 0, patience: 1 });
            return None;
        };
        landmark.generations_since = landmark.generations_since.saturating_add(generations);
        if landmark.state == state {
            return Some(std::mem::take(&mut landmark.generations_since)).filter(|&lap| lap > 0);
        }
        if landmark.generations_since >= landmark.patience {
            let patience = landmark.generations_since.saturating_mul(2);
            *landmark = Landmark { state, generations_since: 0, patience };
        }
        None
    }
}

impl<L: Leaf> Engine for Bounded<L> {
    fn rule(&self) -> &AnyRule {
        self.plane.rule()
    }

    fn topology(&self) -> Topology {
        self.topology
    }

    fn kind(&self) -> EngineKind {
        self.plane.kind()
    }

    fn processor(&self) -> String {
        self.plane.processor()
    }

    fn budget(&self) -> &Budget {
        self.plane.budget()
    }

    fn parity(&self) -> Parity {
        self.plane.parity()
    }

    fn set_parity(&mut self, parity: Parity) -> Result<()> {
        self.landmark = None;
        self.plane.set_parity(parity)
    }

    fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64> {
        let mut remaining = generations;
        while remaining > 0 {
            // Generations already taken are reported before any error.
            let taken = match self.take_a_leap(remaining, deadline) {
                Err(_) if remaining < generations => break,
                outcome => outcome?,
            };
            remaining -= taken;
            if let Some(lap) = self.lap_after(taken) {
                self.plane.parity = self.plane.parity.after(remaining - remaining % lap);
                remaining %= lap;
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        Ok(generations - remaining)
    }

    fn fill_with_soup(&mut self, soup: &Soup) -> Result<()> {
        paint_soup(self, soup)
    }

    fn clear(&mut self) -> Result<()> {
        self.landmark = None;
        self.plane.clear()
    }

    fn set(&mut self, cells: &Cells, alive: bool) -> Result<()> {
        self.landmark = None;
        self.plane.set(&cells.moved(self.offset), alive)
    }

    fn read(&mut self, region: Rect, sink: &mut WordSink) -> Result<()> {
        let back = -self.offset;
        self.plane.read(region.moved(self.offset), &mut |words| {
            sink(&Vec::from_iter(words.iter().map(|word| word.moved(back))))
        })
    }

    fn set_states(&mut self, cells: &States) -> Result<()> {
        self.landmark = None;
        self.plane.set_states(&cells.moved(self.offset))
    }

    fn read_states(&mut self, region: Rect, sink: &mut StateSink) -> Result<()> {
        let back = -self.offset;
        self.plane.read_states(region.moved(self.offset), &mut |words| {
            sink(&Vec::from_iter(words.iter().map(|word| word.moved(back))))
        })
    }

    fn state_counts(&mut self) -> Result<Vec<u128>> {
        self.plane.state_counts()
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.plane.bounds()?.map(|bounds| bounds.moved(-self.offset)))
    }

    fn population(&mut self) -> Result<u128> {
        self.plane.population()
    }

    fn survey(&mut self) -> Result<Survey> {
        Ok(self.plane.survey()?.moved(-self.offset, Digest::of_cell(-self.offset)))
    }

    fn densities(&mut self, view: &View) -> Result<Vec<f32>> {
        reading::densities(self, view)
    }

    fn tints(&mut self, view: &View) -> Result<Vec<Tint>> {
        let board = self.topology.bounds().moved(-self.topology.anchor());
        let mut tints = vec![Tint::default(); view.blocks.area() as usize];
        for span in view.spans(self.topology) {
            let part = self.plane.tints(&View { blocks: span.blocks, ..*view })?;
            for (block, tint) in span.blocks.points().zip(part).filter(|it| it.1.density() > 0.0) {
                // A block at the board's edge may be cut short.
                let cells = view.cells(Rect::of_cell(block));
                let on_the_board = cells.intersection(board).unwrap_or(cells);
                let gain = cells.area() as f64 / on_the_board.area() as f64;
                tints[view.index_of(&span, block)] = tint * gain as f32;
            }
        }
        Ok(tints)
    }
}

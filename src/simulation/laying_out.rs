//! Puts the cells of a pattern or a snapshot on an empty board, which may have another grid or rule than they had.

use super::{BAND_CELLS, Error};
use crate::engine::{self, Engine};
use crate::formats::{Contents, snapshot};
use crate::geometry::{Point, Rect};
use crate::pattern::{Body, Cells, Pattern, States};
use crate::topology::Topology;

/// A pattern is moved onto a bounded grid this many words at a time.
const WORDS_AT_A_TIME: usize = 1 << 17;

pub fn lay_out(engine: &mut dyn Engine, contents: Contents, title: &str) -> Result<(), Error> {
    let board = engine.topology();
    let header = contents.header();
    // Only the snapshot of a finite board lists the live cells under every rule, as such a board holds them.
    let lists_live_cells = matches!(contents, Contents::Snapshot(_)) && header.topology.is_finite();
    let holds_live_cells = board.is_finite() && engine.rule().two_state().is_some();
    let is_inverted = header.is_background_alive() && lists_live_cells != holds_live_cells;
    if is_inverted && !holds_live_cells {
        return Err(Error::LiveBackground(board));
    }
    let bounds = contents.bounds();
    let offset = match &contents {
        Contents::Pattern(pattern) => pattern.offset_on(board),
        Contents::Snapshot(_) => header.offset_of_fixed_cells(bounds, board),
    };
    let is_inside = bounds.is_none_or(|bounds| board.bounds().contains(bounds.moved(offset)));
    if board.has_walls() && !is_inside {
        return Err(Error::BeyondTheWalls(board));
    }
    if is_inverted {
        let mut bands = board.bounds().bands(BAND_CELLS);
        bands.try_for_each(|band: Rect| engine.set(&Cells::default().complement(band), true))?;
    }
    let painter = Painter {
        board,
        offset,
        is_in_place: is_inside && offset == Point::default(),
        is_inverted,
        map: header.rule.states_under(engine.rule()),
    };
    match contents {
        Contents::Pattern(pattern) => Ok(painter.pattern(engine, pattern)?),
        Contents::Snapshot(reader) => painter.snapshot(engine, *reader, title),
    }
}

/// How the listed cells go on the board.
struct Painter {
    board: Topology,
    offset: Point,
    /// Whether they need be neither moved nor wrapped.
    is_in_place: bool,
    /// Whether they are holes in a board that is all alive.
    is_inverted: bool,
    /// What each state becomes under the board's rule.
    map: [u8; 256],
}

impl Painter {
    fn cells(&self, engine: &mut dyn Engine, mut cells: States) -> engine::Result<()> {
        if cells.digits().len() > 1 || self.map[1] != 1 {
            cells = cells.mapped(&self.map);
        }
        let mut paint = |cells: &States| match self.is_inverted {
            true => cells.digits().iter().try_for_each(|digit| engine.set(digit, false)),
            false => engine.set_states(cells),
        };
        if self.is_in_place {
            return paint(&cells);
        }
        let mut words = cells.words().peekable();
        while words.peek().is_some() {
            paint(
                &States::from_iter(words.by_ref().take(WORDS_AT_A_TIME))
                    .wrapped(self.offset, self.board),
            )?;
        }
        Ok(())
    }

    fn pattern(&self, engine: &mut dyn Engine, pattern: Pattern) -> engine::Result<()> {
        match pattern.body {
            Body::Tree(tree)
                if !self.board.has_edges() && pattern.header.rule == *engine.rule() =>
            {
                engine.load_tree(&tree)
            }
            Body::Tree(tree) if !self.board.has_edges() => {
                engine.load_tree(&tree.converted(engine.rule().two_state().is_none(), &self.map))
            }
            Body::Tree(tree) => engine::with_cells_of(&tree, &engine.budget().clone(), |cells| {
                self.cells(engine, cells)
            }),
            listed => self.cells(engine, listed.into_states()),
        }
    }

    fn snapshot(
        &self,
        engine: &mut dyn Engine,
        reader: snapshot::Reader,
        title: &str,
    ) -> Result<(), Error> {
        reader.stream(|batch| Ok(self.cells(engine, batch.map_err(|error| error.in_file(title))?)?))
    }
}

//! Life in Life: a pattern built out of OTCA metapixels, Brice Due's machine of 2006 that acts as
//! one cell of any birth/survival rule without B0.

mod field;
mod growth;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

pub use field::Rings;
pub(crate) use field::{Field, is_buildable};
pub(crate) use growth::FieldGrowth;

use crate::engine::{self, Engine};
use crate::formats;
use crate::geometry::{Point, Rect};
use crate::pattern::{Body, Cells, Generation, Tree, TreeBuilder};
use crate::rule::Rule;
use crate::topology::Topology;

/// The distance in cells from one metapixel to the next. Each reaches five cells into its neighbours.
pub const PITCH: i64 = 2048;
/// The number of generations in one cycle, which is one generation of the outer (simulated) pattern.
/// The first cycle only starts the metapixels up.
pub const PERIOD: u64 = 35_328;
/// Every gun in a metapixel repeats within this many generations.
pub(crate) const GUN_PERIOD: u64 = 184;
/// The most metapixels in a board.
const MAX_PIXELS: u128 = 1 << 20;

/// A patch of a metapixel's display: empty when it is off, and crossed by spaceships when it is on.
const DISPLAY: Rect = Rect::new(900, 400, 128, 128);
const DISPLAY_CELLS: u128 = 205;
/// The part of a cycle in which that patch fills or empties.
const TURNING: std::ops::Range<u128> = 5888..7360;
/// `RULE_TABLE` holds the cells that complete the eaters for birth and for survival on 0 neighbours.
/// `RULE_ROWS` says how far above those the cells for 0 to 8 neighbours are.
const RULE_TABLE: [Point; 2] = [Point::new(148, 1516), Point::new(162, 1518)];
const RULE_ROWS: [i64; 9] = [0, 10, 20, 46, 56, 66, 92, 102, 112];

/// Returns the square of the metapixel for an outer cell. Squares line up with the nodes of a quadtree.
pub fn cells_of(outer: Point) -> Rect {
    Rect::new(outer.x * PITCH, outer.y * PITCH, PITCH, PITCH).moved(Topology::PLANE.anchor())
}

/// Returns the cells of one metapixel programmed with `rule`, relative to its own corner.
fn metapixel(alive: bool, rule: Rule) -> Cells {
    let file = if alive {
        &include_bytes!("../../patterns/metapixel/on.rle")[..]
    } else {
        include_bytes!("../../patterns/metapixel/off.rle")
    };
    let Ok(Body::Cells(blank)) = formats::parse(file).map(|pattern| pattern.body) else {
        unreachable!("the files are RLE")
    };
    let settings = [false, true].into_iter().zip(RULE_TABLE).flat_map(|(survival, first)| {
        let set =
            (0..).zip(RULE_ROWS).filter(move |&(count, _)| rule.next_for_count(survival, count));
        set.map(move |(_, up)| first - Point::new(0, up))
    });
    blank.points().chain(settings).collect()
}

/// What is needed to build a board of metapixels, grow it and read its displays.
#[derive(Clone)]
pub(crate) struct Machine {
    /// A metapixel that is off and one that is on, both programmed with the rule.
    pixels: Arc<[Cells; 2]>,
    /// A sample field of dead metapixels after one cycle. It is made when the field first grows while
    /// it runs.
    running: Arc<OnceLock<growth::DeadField>>,
    pub field: Field,
    /// The generation at whose end metapixels were last added.
    pub grown_at: Option<Generation>,
    decoded: Option<Outer>,
}

/// The outer board, as the displays of the metapixels show it.
#[derive(Clone, Debug)]
pub struct Outer {
    pub generation: u128,
    pub cells: Cells,
    pub grid: Rect,
    /// Whether the displays are changing to the next generation, so that `cells` may be a mixture of the two.
    pub is_turning: bool,
    /// The first generation at which the pattern needed a cell beyond [fixed](Rings::Fixed) rings.
    /// From then on, the board differs from what the pattern would do with more room.
    pub reached_edge_at: Option<u128>,
}

impl Machine {
    pub fn new(rule: Rule, field: Field) -> Self {
        let pixels = Arc::new([false, true].map(|alive| metapixel(alive, rule)));
        Self { pixels, running: Arc::default(), field, grown_at: None, decoded: None }
    }

    /// Builds the metapixels for `grid`, which must contain `cells` and, on a torus, be the whole board.
    pub fn build(&self, cells: &Cells, topology: Topology, grid: Rect) -> Tree {
        let pixels = &self.pixels;
        let is_built = |place| topology.has_edges() || grid.contains(Rect::of_cell(place));
        let square = Rect::new(0, 0, PITCH, PITCH);
        let live: HashSet<Point> = cells.points().collect();
        let (mut builder, mut known) = (TreeBuilder::default(), HashMap::new());
        // What a metapixel leaves in its neighbours' squares is the same whether it is on or off.
        let frame = if topology.has_edges() { grid } else { grid.grown(1) };
        let squares = frame.points().map(|place| {
            let around = Rect::new(-1, -1, 3, 3).points();
            let present: Vec<Point> = around.filter(|&by| is_built(place + by)).collect();
            let number = *known.entry((live.contains(&place), present)).or_insert_with_key(
                |(alive, present)| {
                    let words = present.iter().flat_map(|&by| {
                        let pixel = &pixels[usize::from(*alive && by == Point::default())];
                        pixel
                            .words()
                            .iter()
                            .map(move |word| word.moved(Point::new(by.x * PITCH, by.y * PITCH)))
                    });
                    let inside = words
                        .filter(|word| square.rows().contains(&word.y))
                        .map(|word| word.clipped(square.columns()));
                    builder.square_of(&inside.collect(), PITCH.ilog2() as u8)
                },
            );
            (place, number)
        });
        let squares = squares.collect();
        builder.join_at_the_anchor(squares, PITCH.ilog2() as u8);
        builder.finish()
    }

    /// Reads the displays on `engine`, whose board has `topology`.
    pub fn decode(
        &mut self,
        engine: &mut dyn Engine,
        topology: Topology,
        now: Generation,
    ) -> engine::Result<Outer> {
        let (cycles, phase) = (now.0 / u128::from(PERIOD), now.0 % u128::from(PERIOD));
        let generation = cycles.saturating_sub((phase < TURNING.end).into());
        let grid = self.field.grid_at(now);
        let is_turning = cycles > 0 && TURNING.contains(&phase);
        if let Some(outer) = self
            .decoded
            .as_ref()
            .filter(|outer| outer.generation == generation && !outer.is_turning && !is_turning)
        {
            return Ok(Outer { grid, ..outer.clone() });
        }
        let mut live = Vec::new();
        for place in grid.points() {
            let pieces = topology.pieces(DISPLAY.moved(cells_of(place).corner()));
            let counts = pieces.map(|piece| Ok(engine.cells(piece.board())?.population()));
            live.extend(
                (counts.sum::<engine::Result<u128>>()? > DISPLAY_CELLS / 2).then_some(place),
            );
        }
        let reached_edge_at = self.field.reached_edge_at.filter(|&when| when <= generation);
        let outer = Outer {
            generation,
            cells: live.into_iter().collect(),
            grid,
            is_turning,
            reached_edge_at,
        };
        Ok(self.decoded.insert(outer).clone())
    }
}

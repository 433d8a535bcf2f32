//! The stepper that anyone writes first: a byte for each cell, and a table.

use crate::geometry::Point;
use crate::pattern::{Cells, Digest};
use crate::rule::{Configuration, Parity, Rule};
use crate::soup::Soup;
use crate::topology::FiniteGrid;

/// A finite board with a byte for each cell, which serves as a baseline and as a reference.
pub struct NaiveBoard {
    rule: Rule,
    grid: FiniteGrid,
    parity: Parity,
    /// The board inside a frame one cell thick.
    cells: Vec<u8>,
}

impl NaiveBoard {
    pub fn new(rule: Rule, grid: FiniteGrid, soup: &Soup) -> Self {
        let frame = grid.bounds().grown(1);
        let mut board =
            Self { rule, grid, parity: Parity::Even, cells: vec![0; frame.area() as usize] };
        for cell in grid.bounds().points() {
            let (index, Point { x, y }) = (board.index(cell), cell - grid.bounds().corner());
            board.cells[index] = soup.is_alive(x as u32, y as u32).into();
        }
        board
    }

    fn index(&self, cell: Point) -> usize {
        let frame = self.grid.bounds().grown(1);
        ((cell.y - frame.y) * frame.width + cell.x - frame.x) as usize
    }

    pub fn step(&mut self, generations: u64) {
        let frame = self.grid.bounds().grown(1);
        let width = frame.width as usize;
        let mut next = self.cells.clone();
        for _ in 0..generations {
            let ends = frame.columns().flat_map(|x| [(x, frame.y), (x, frame.bottom() - 1)]);
            let sides = frame.rows().flat_map(|y| [(frame.x, y), (frame.right() - 1, y)]);
            for cell in ends.chain(sides).map(|(x, y)| Point::new(x, y)) {
                let (to, from) = (self.index(cell), self.grid.topology().wrap(cell));
                let beyond_a_wall = self.rule.is_background_alive(self.parity).into();
                self.cells[to] = from.map_or(beyond_a_wall, |from| self.cells[self.index(from)]);
            }
            for y in 1..frame.height as usize - 1 {
                let [above, own, below] =
                    [y - 1, y, y + 1].map(|y| &self.cells[y * width..][..width]);
                for x in 1..width - 1 {
                    let three = |row: &[u8]| u16::from(row[x - 1] | row[x] << 1 | row[x + 1] << 2);
                    let cells = Configuration(three(above) | three(own) << 3 | three(below) << 6);
                    next[y * width + x] = self.rule.next(cells).into();
                }
            }
            std::mem::swap(&mut self.cells, &mut next);
            self.parity = self.parity.after(1);
        }
    }

    pub fn digest(&self) -> Digest {
        let live = self.grid.bounds().points().filter(|&cell| self.cells[self.index(cell)] == 1);
        live.collect::<Cells>().digest()
    }
}

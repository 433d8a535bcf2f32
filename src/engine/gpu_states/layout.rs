//! Where the cells of a board of many states are in its buffer.
//!
//! There is a plane for each binary digit of a state. A plane is rows of 32-bit words in plain order, with a frame
//! as deep as a pass can see. The frame is filled from beyond the seams before each pass, so the kernels know nothing
//! of those.

use bytemuck::{Pod, Zeroable};

use crate::geometry::{Point, Rect, div_ceil};
use crate::memory::Bytes;
use crate::rule::AnyRule;
use crate::topology::FiniteGrid;

/// A circuit's kernel loads rows ahead of need, and three words at a time. So it may reach this far past the frame.
const SPARE: Point = Point::new(2, 3);

#[derive(Clone, Copy)]
pub struct Layout {
    pub grid: FiniteGrid,
    pub digits: usize,
    range: i64,
    /// The words to the west of each row. There are as many to the east, and the spare ones.
    margin: i64,
    pub stride: i64,
}

/// The uniform that mirrors `Board` in `shared/states.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct BoardUniform {
    size: [u32; 2],
    margin: [u32; 2],
    stride: u32,
    plane: u32,
    padding: [u32; 2],
}

impl Layout {
    /// `depth` is the most generations in a pass.
    pub fn new(rule: &AnyRule, grid: FiniteGrid, depth: u32) -> Self {
        let range = rule.range() * i64::from(depth);
        let margin = div_ceil(range, 32);
        Self {
            grid,
            digits: rule.digits(),
            range,
            margin,
            stride: div_ceil(grid.width(), 32) + 2 * margin + SPARE.x,
        }
    }

    pub fn words_across(self) -> i64 {
        div_ceil(self.grid.width(), 32)
    }

    /// The words in the plane of one digit.
    pub fn plane(self) -> i64 {
        self.stride * (self.grid.height() + 2 * self.range + SPARE.y)
    }

    /// The size of one of the board's two buffers.
    pub fn bytes(self) -> Bytes {
        Bytes(4 * self.digits as u64 * self.plane() as u64)
    }

    /// The index of the word of the lowest digit that holds `cell`, which is measured from the board's corner.
    pub fn index(self, cell: Point) -> i64 {
        (cell.y + self.range) * self.stride + self.margin + (cell.x >> 5)
    }

    pub fn uniform(self) -> BoardUniform {
        BoardUniform {
            size: [self.grid.width() as u32, self.grid.height() as u32],
            margin: [self.margin as u32, self.range as u32],
            stride: self.stride as u32,
            plane: self.plane() as u32,
            padding: [0; 2],
        }
    }

    /// The number of words that hold any of the frame.
    pub fn frame_words(self) -> u32 {
        (self.plane() - SPARE.y * self.stride - self.grid.height() * (self.grid.width() / 32))
            as u32
    }

    /// Returns the parts of the frame, each as `Piece` in `states_frame.wgsl` has it.
    pub fn frame_pieces(self) -> Vec<[[i32; 2]; 5]> {
        let board = self.grid.bounds();
        let pieces =
            self.grid.topology().pieces(board.grown(self.range)).filter(|it| it.unrolled != board);
        let as_numbers = pieces.map(|piece| {
            let (cells, way): (Rect, _) =
                (piece.unrolled.moved(-board.corner()), piece.to_board.orientation);
            let source = piece.to_board.of(piece.unrolled.corner()) - board.corner();
            [
                cells.corner(),
                Point::new(cells.right(), cells.bottom()),
                source,
                way.east(),
                way.south(),
            ]
            .map(|Point { x, y }| [x as i32, y as i32])
        });
        as_numbers.collect()
    }
}

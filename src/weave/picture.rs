//! Pictures in memory, and as PNG.

use std::io;

use super::{Error, Result};
use crate::formats;
use crate::geometry::Point;
use crate::pattern::Cells;

/// Red, green, blue and opacity, in sRGB.
pub type Colour = [u8; 4];

const MAX_PIXELS: u128 = 1 << 22;

/// An RGBA image in memory.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Picture {
    pub width: usize,
    pub height: usize,
    /// The pixels, in reading order.
    pub pixels: Vec<Colour>,
}

impl Picture {
    /// The colours of a dead cell and a live one.
    pub const LIFE: [Colour; 2] = [[0x10, 0x16, 0x24, 0xff], [0xf6, 0xf4, 0xe0, 0xff]];

    pub fn from_fn(
        width: usize,
        height: usize,
        mut colour: impl FnMut(usize, usize) -> Colour,
    ) -> Self {
        let mut pixels = Vec::with_capacity(width * height);
        (0..height).for_each(|y| pixels.extend((0..width).map(|x| colour(x, y))));
        Self { width, height, pixels }
    }

    pub fn is_png(bytes: &[u8]) -> bool {
        bytes.starts_with(formats::png::MAGIC)
    }

    pub fn read(bytes: &[u8]) -> Result<Self> {
        let picture = formats::png::decode(bytes, MAX_PIXELS)?.ok_or(Error::LargePicture)?;
        Ok(Self {
            width: picture.width,
            height: picture.height,
            pixels: picture.pixels().collect(),
        })
    }

    /// Draws `cells` at one pixel each, with `margin` dead cells all round.
    pub fn of_cells(cells: &Cells, margin: usize) -> Result<Self> {
        let bounds = Some(cells.bounds().unwrap_or_default().grown(margin as i64));
        let bounds =
            bounds.filter(|bounds| bounds.area() <= MAX_PIXELS).ok_or(Error::LargePicture)?;
        let pixels =
            bounds.points().map(|cell| Self::LIFE[usize::from(cells.contains(cell))]).collect();
        Ok(Self { width: bounds.width as usize, height: bounds.height as usize, pixels })
    }

    /// Returns the positions of the pixels whose colour `is_wanted` accepts.
    pub fn cells(&self, is_wanted: impl Fn(Colour) -> bool) -> Cells {
        let places = self.pixels.iter().enumerate().filter(|&(_, &colour)| is_wanted(colour));
        places
            .map(|(at, _)| Point::new((at % self.width) as i64, (at / self.width) as i64))
            .collect()
    }

    /// Returns whether a colour is both opaque enough and dark enough to show against white.
    pub fn is_dark([red, green, blue, opacity]: Colour) -> bool {
        opacity >= 128 && 3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue) < 1280
    }

    pub fn at(&self, x: usize, y: usize) -> Colour {
        self.pixels[y * self.width + x]
    }

    /// Returns the picture turned a quarter turn clockwise.
    pub fn turned(&self) -> Self {
        Self::from_fn(self.height, self.width, |x, y| self.at(y, self.height - 1 - x))
    }

    pub fn mirrored(&self) -> Self {
        Self::from_fn(self.width, self.height, |x, y| self.at(self.width - 1 - x, y))
    }

    pub fn to_png(&self) -> io::Result<Vec<u8>> {
        let size = [self.width as u32, self.height as u32];
        formats::png::encode(size, png::ColorType::Rgba, self.pixels.as_flattened())
    }
}

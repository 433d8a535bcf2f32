//! Catagolue's names for objects, such as `xq4_153`: strips five rows high, a digit for each column.

use super::FormatError;
use super::text::Fields;
use crate::geometry::Point;
use crate::pattern::{Body, Cells, Pattern, Placement};

/// The part of `text` that holds the cells, if it starts like an apgcode.
pub fn strips(text: &str) -> Option<&str> {
    let (prefix, strips) = text.split_once('_')?;
    let number = ["xs", "xp", "xq"].iter().find_map(|kind| prefix.strip_prefix(kind))?;
    let is_one_word = strips.bytes().all(|byte| byte.is_ascii_alphanumeric());
    (number.parse::<u64>().is_ok() && is_one_word).then_some(strips)
}

/// Reads `code`, a slice of `text` whose cells are in `strips`.
pub fn read(text: &str, code: &str, strips: &str) -> Result<Pattern, FormatError> {
    let fields = Fields(text);
    let (mut points, mut pen) = (Vec::new(), Point::default());
    let value =
        |symbol: char| symbol.to_digit(36).filter(|_| !symbol.is_ascii_uppercase()).map(i64::from);
    let mut symbols = strips.char_indices();
    while let Some((at, symbol)) = symbols.next() {
        let unexpected = |place| fields.unexpected(&strips[at..], place);
        match symbol {
            'w' => pen.x += 2,
            'x' => pen.x += 3,
            'y' => {
                let gap = symbols.next().and_then(|(_, symbol)| value(symbol));
                pen.x += 4 + gap.ok_or_else(|| unexpected("with no length after it"))?;
            }
            'z' => pen = Point::new(0, pen.y + 5),
            _ => {
                let column = value(symbol).ok_or_else(|| unexpected("in an apgcode"))?;
                points.extend(
                    (0..5).filter(|row| column >> row & 1 == 1).map(|row| pen + Point::new(0, row)),
                );
                pen.x += 1;
            }
        }
    }
    let cells: Cells = points.into_iter().collect();
    let extent = cells.bounds().unwrap_or_default();
    let placement = Placement::Floating { width: extent.right(), height: extent.bottom() };
    let mut pattern = Pattern { body: Body::Cells(cells), placement, ..Pattern::default() };
    pattern.header.name = Some(code.to_owned());
    Ok(pattern)
}

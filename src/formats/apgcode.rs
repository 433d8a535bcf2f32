//! Reads and writes apgcodes, Catagolue's names for objects, such as `xq4_153`. A code lists the cells in
//! strips five rows high, with a digit for each column.

use std::collections::BTreeMap;

use super::FormatError;
use super::text::Fields;
use crate::geometry::Point;
use crate::pattern::{Body, Cells, Pattern};
use crate::rule::Symmetries;

/// Returns the part of `text` that holds the cells, if it starts like an apgcode.
pub fn strips(text: &str) -> Option<&str> {
    let (prefix, strips) = text.split_once('_')?;
    let number = ["xs", "xp", "xq"].iter().find_map(|kind| prefix.strip_prefix(kind))?;
    let is_one_word = strips.bytes().all(|byte| byte.is_ascii_alphanumeric());
    (number.parse::<u64>().is_ok() && is_one_word).then_some(strips)
}

/// Returns the cells that `code` describes, or `None` if it is not a valid apgcode.
pub fn cells(code: &str) -> Option<Cells> {
    match read(code, code, strips(code)?).ok()?.body {
        Body::Cells(cells) => Some(cells),
        Body::Tree(_) => None,
    }
}

/// Returns the strips that Catagolue would pick for an object with these `phases`: the shortest over all
/// phases and over the orientations of its rule's `symmetries`, with ties broken alphabetically.
pub fn canonical_strips<'a>(
    phases: impl IntoIterator<Item = &'a Cells>,
    symmetries: Symmetries,
) -> String {
    let all = phases
        .into_iter()
        .flat_map(|phase| symmetries.iter().map(|way| write(&phase.oriented(way))));
    all.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))).unwrap_or_default()
}

fn write(cells: &Cells) -> String {
    let corner = cells.bounds().unwrap_or_default().corner();
    let mut columns = BTreeMap::new();
    for Point { x, y } in cells.points().map(|cell| cell - corner) {
        *columns.entry((y / 5, x)).or_insert(0) |= 1 << (y % 5);
    }
    let digit = |value: i64| char::from_digit(value as u32, 36).expect("a value below 36");
    let (mut text, mut pen) = (String::new(), (0, 0));
    for ((strip, x), column) in columns {
        while pen.0 < strip {
            text.push('z');
            pen = (pen.0 + 1, 0);
        }
        while pen.1 < x {
            let gap = (x - pen.1).min(39);
            match gap {
                1..=3 => text.push(['0', 'w', 'x'][gap as usize - 1]),
                _ => text.extend(['y', digit(gap - 4)]),
            }
            pen.1 += gap;
        }
        text.push(digit(column));
        pen.1 += 1;
    }
    text
}

/// Reads `code`, a slice of `text` whose cells are in `strips`.
pub fn read(text: &str, code: &str, strips: &str) -> Result<Pattern, FormatError> {
    let fields = Fields::of(text);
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
    let mut pattern = Pattern::floating(points.into_iter().collect());
    pattern.header.name = Some(code.to_owned());
    Ok(pattern)
}

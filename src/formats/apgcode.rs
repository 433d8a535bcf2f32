//! Reads and writes apgcodes, Catagolue's names for objects, such as `xq4_153`. A code lists the cells in
//! strips five rows high, with a digit for each column. Under Generations it has several *layers* of such strips,
//! joined by `_`: the live cells, the dying ones, and the binary digits of how long those have left.

use std::collections::BTreeMap;

use super::FormatError;
use super::text::Fields;
use crate::geometry::{Point, Rect};
use crate::pattern::{Cells, Pattern, States};
use crate::rule::Symmetries;

/// Returns the part of `text` that holds the cells, if it starts like an apgcode.
pub fn strips(text: &str) -> Option<&str> {
    let (prefix, strips) = text.split_once('_')?;
    let number = ["xs", "xp", "xq"].iter().find_map(|kind| prefix.strip_prefix(kind))?;
    let is_one_word = strips.bytes().all(|byte| byte.is_ascii_alphanumeric());
    (number.parse::<u64>().is_ok() && is_one_word).then_some(strips)
}

/// Returns the layers of a code, or `None` if it is not valid.
pub fn layers(code: &str) -> Option<Vec<Cells>> {
    let mut parts = code.split('_');
    let prefix = parts.next()?;
    let layer = |part: &str| {
        let code = format!("{prefix}_{part}");
        Some(read(&code, &code, strips(&code)?).ok()?.body.into_states().into_occupied())
    };
    let layers: Vec<Cells> = parts.map(layer).collect::<Option<_>>()?;
    (1..=MOST_LAYERS).contains(&layers.len()).then_some(layers)
}

/// Returns the cells that `code` describes, in whatever state, or `None` if it is not a valid apgcode.
pub fn cells(code: &str) -> Option<Cells> {
    layers(code)?.into_iter().reduce(|all, layer| all.union(&layer))
}

/// The layers of a Generations rule of 256 states.
const MOST_LAYERS: usize = 10;

/// Returns the number whose binary digits say which layers hold a cell of a Generations rule.
fn in_layers(state: u8, states: usize) -> usize {
    if state < 2 { state.into() } else { 4 * (states - usize::from(state)) - 2 }
}

/// Returns the layers of some cells of a Generations rule with so many `states`.
pub fn layers_of(cells: &States, states: usize) -> Vec<Cells> {
    let layer = |k: usize| {
        cells.mapped(&std::array::from_fn(|state| {
            (state < states && in_layers(state as u8, states) >> k & 1 == 1).into()
        }))
    };
    let mut layers = Vec::from_iter((0..MOST_LAYERS).map(|k| layer(k).into_occupied()));
    while layers.pop_if(|last| last.is_empty()).is_some() {}
    layers
}

/// Undoes [`layers_of`]. Returns `None` if the rule lacks one of the states.
pub fn states_of(layers: &[Cells], states: usize) -> Option<States> {
    let state_at = |cell: Point| {
        let number =
            layers.iter().rfold(0, |number, it| number << 1 | usize::from(it.contains(cell)));
        Some((cell, (1..=255).take(states - 1).find(|&state| in_layers(state, states) == number)?))
    };
    layers.iter().take(2).flat_map(Cells::points).map(state_at).collect()
}

/// Returns the strips that Catagolue would pick for an object with these `phases`, each a stack of layers: the shortest
/// over all phases and over the orientations of its rule's `symmetries`, with ties broken alphabetically.
pub fn canonical_strips<'a>(
    phases: impl IntoIterator<Item = &'a [Cells]>,
    symmetries: Symmetries,
) -> String {
    let oriented = |layers: &[Cells], way| {
        let layers = Vec::from_iter(layers.iter().map(|layer| layer.oriented(way)));
        let corner = layers
            .iter()
            .filter_map(Cells::bounds)
            .reduce(Rect::union)
            .unwrap_or_default()
            .corner();
        let written =
            layers.iter().map(|it| if it.is_empty() { "0".into() } else { write(it, corner) });
        Vec::from_iter(written).join("_")
    };
    let all =
        phases.into_iter().flat_map(|phase| symmetries.iter().map(move |way| oriented(phase, way)));
    all.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))).unwrap_or_default()
}

fn write(cells: &Cells, corner: Point) -> String {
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

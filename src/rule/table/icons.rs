//! Reads the `@ICONS` section of a rule file: the name of a shape, or pictures in a subset of XPM.

use rustc_hash::FxHashMap;

use super::sections::Lines;
use crate::geometry::Point;
use crate::rule::appearance::{Appearance, IconShape, Icons, Rgb, mixed};

/// Gives `appearance` the largest of the section's icons. Icons that cannot be read are left out.
pub fn add(appearance: Appearance, lines: &Lines) -> Appearance {
    let triangle = |state: usize| match state {
        1 => IconShape::Triangle(Point::new(-1, 1)),
        2 => IconShape::Triangle(Point::new(1, -1)),
        _ => IconShape::Square,
    };
    for (_, line) in lines {
        match *line {
            "circles" => return appearance.with_shapes(|_| IconShape::Circle),
            "diamonds" => return appearance.with_shapes(|_| IconShape::Diamond),
            "hexagons" => return appearance.with_shapes(|_| IconShape::Hexagon),
            "triangles" => return appearance.with_shapes(triangle),
            _ => {}
        }
    }
    let sheets = lines.split(|(_, line)| *line == "XPM").skip(1).filter_map(sheet);
    let icons = sheets.max_by_key(|sheet| sheet.side).map(|it| painted(it, &appearance.colours));
    Appearance { icons, ..appearance }
}

/// Reads one XPM picture, which holds the icons from state 1 on.
fn sheet(lines: &[(usize, &str)]) -> Option<Icons> {
    let mut strings =
        lines.iter().filter_map(|(_, line)| line.strip_prefix('"')?.split('"').next());
    let header: Vec<usize> =
        strings.next()?.split_whitespace().map_while(|it| it.parse().ok()).collect();
    let [side @ (7 | 15 | 31), height, colours, width @ (1 | 2)] = header[..] else { return None };
    let colour = |line: &str| {
        let digits = line.get(width..)?.split_once('#')?.1.trim();
        // A channel has two digits or four, of which the first two are enough.
        let channel =
            |k: usize| u8::from_str_radix(digits.get(k * (digits.len() / 3)..)?.get(..2)?, 16).ok();
        Some([channel(0)?, channel(1)?, channel(2)?])
    };
    let palette = strings
        .by_ref()
        .take(colours)
        .filter_map(|line| Some((line.as_bytes().get(..width)?, colour(line)?)));
    let palette: FxHashMap<_, _> = palette.collect();
    let pixels = strings.take(height).flat_map(|row| row.as_bytes().chunks(width));
    let pixels = Vec::from_iter(pixels.map(|key| palette.get(key).copied().unwrap_or_default()));
    (height >= side && Some(pixels.len()) == side.checked_mul(height))
        .then_some(Icons { side, pixels })
}

/// Returns an icon for every state. Black stands for empty space. If all other pixels are grey, they say how much
/// of the state's own colour shows. The last icon serves for any further states.
fn painted(Icons { side, pixels }: Icons, colours: &[Rgb]) -> Icons {
    let is_grey = pixels.iter().all(|[r, g, b]| r == g && g == b);
    let drawn = Vec::from_iter(pixels.chunks_exact(side * side));
    let mut pixels = vec![colours[0]; side * side];
    for (index, &colour) in colours[1..].iter().enumerate() {
        pixels.extend(drawn[index.min(drawn.len() - 1)].iter().map(|&pixel| match pixel {
            [0, 0, 0] => colours[0],
            [grey, ..] if is_grey => mixed(colours[0], colour, f32::from(grey) / 255.0),
            _ => pixel,
        }));
    }
    Icons { side, pixels }
}

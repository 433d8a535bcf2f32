//! Reads the `@COLORS` and `@NAMES` sections of a rule file. As in Golly, a line that makes no sense is skipped.

use super::{icons, sections};
use crate::rule::appearance::{Appearance, Rgb, along};

pub fn read(text: &str, states: usize) -> Appearance {
    let section = |title| sections::first(text, &[title]).map(|it| it.1).unwrap_or_default();
    let mut appearance = Appearance::distinct(states);
    let Appearance { colours, names, .. } = &mut appearance;
    for (_, line) in section("@COLORS") {
        let numbers = Vec::from_iter(line.split_whitespace().map_while(|it| it.parse::<u8>().ok()));
        match numbers[..] {
            [r, g, b, last_r, last_g, last_b, ..] => {
                for (step, colour) in colours[1..].iter_mut().enumerate() {
                    let share = step as f32 / (states - 2).max(1) as f32;
                    *colour = along(&[[r, g, b], [last_r, last_g, last_b]], share);
                }
            }
            [state, r, g, b, ..] if usize::from(state) < states => {
                colours[usize::from(state)] = [r, g, b]
            }
            _ => {}
        }
    }
    // Most files ask for Golly's dark grey. Our own dark takes its place, unless a state would be lost on it.
    let is_dark = |colour: &Rgb, limit: u8| colour.iter().all(|&channel| channel <= limit);
    match (is_dark(&colours[0], 64), colours[1..].iter().any(|colour| is_dark(colour, 32))) {
        (true, false) => colours[0] = Appearance::NIGHT,
        (true, true) if colours[0] == Appearance::NIGHT => colours[0] = [48; 3],
        _ => {}
    }
    for (_, line) in section("@NAMES") {
        let Some((state, name)) = line.split_once(char::is_whitespace) else { continue };
        if let Some(place) = state.parse().ok().and_then(|state: usize| names.get_mut(state)) {
            *place = name.trim().chars().filter(|it| !it.is_control()).take(60).collect();
        }
    }
    icons::add(appearance, &section("@ICONS"))
}

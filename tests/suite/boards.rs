//! Random rules and grids for property tests.

use proptest::prelude::*;
use toruslife::geometry::{Orientation, Point};
use toruslife::rule::{Configuration, Rule};
use toruslife::topology::Topology;

use crate::naive::map_of;

/// A table in which each answer is yes with some chance, for any of the three neighbourhoods.
pub fn map_rules() -> impl Strategy<Value = Rule> {
    let shape = (
        prop::sample::select(&[512, 512, 128, 32][..]),
        prop::sample::select(&[0.1, 0.25, 0.5][..]),
    );
    let answers = shape.prop_flat_map(|(entries, chance)| {
        prop::collection::vec(prop::bool::weighted(chance), entries)
    });
    answers.prop_map(|answers| map_of(&answers).parse().unwrap())
}

/// A table that no turn or mirroring changes, spelled as a MAP so that the oracle can read it.
pub fn isotropic_rules() -> impl Strategy<Value = Rule> {
    let turned = |number: usize, way: Orientation| {
        let cells = (0..9)
            .filter(|bit| number >> bit & 1 == 1)
            .map(|bit| way.of(Point::new(bit % 3 - 1, bit / 3 - 1)));
        cells.fold(0, |number, Point { x, y }| number | 1 << (3 * y + x + 4))
    };
    prop::collection::vec(prop::bool::weighted(0.3), 512).prop_map(move |answers| {
        let answer =
            |number| answers[Orientation::all().map(|way| turned(number, way)).min().unwrap_or(0)];
        map_of(&Vec::from_iter((0..512).map(answer))).parse().unwrap()
    })
}

/// The same table as a MAP, which the oracle can read.
pub fn spelled_out(rule: Rule) -> Rule {
    let answer = |number: u16| rule.next(Configuration(number.reverse_bits() >> 7));
    map_of(&Vec::from_iter((0..512).map(answer))).parse().unwrap()
}

pub fn any_rule() -> impl Strategy<Value = Rule> {
    prop_oneof![
        3 => Just(Rule::LIFE),
        2 => (0..512u16, 0..512u16).prop_map(|(birth, survival)| Rule::totalistic(birth, survival)),
        2 => isotropic_rules(),
        2 => map_rules(),
    ]
}

/// Sizes on and around the edges of texels, tiles and halos, and any in between.
pub fn sizes() -> impl Strategy<Value = (i64, i64)> {
    let near =
        |edges: &'static [i64]| (prop::sample::select(edges), -1..=1i64).prop_map(|(e, d)| e + d);
    prop_oneof![
        2 => (1..20i64, 1..20i64),
        4 => (near(&[8, 104, 112, 120, 224, 232, 244, 336, 464, 696]), near(&[8, 16, 64, 128, 136, 140, 256])),
        3 => (1..720i64, 1..300i64),
        1 => (9000..9500i64, 1..6i64),
        1 => (1..6i64, 1000..3000i64),
    ]
}

pub fn tori() -> impl Strategy<Value = Topology> {
    let shift = prop_oneof![
        3 => Just((0, 0)),
        1 => prop_oneof![-300..300i64, Just(232)].prop_map(|x| (x, 0)),
        1 => prop_oneof![-300..300i64, Just(128)].prop_map(|y| (0, y)),
    ];
    (sizes(), shift).prop_map(|((width, height), (x, y))| {
        format!("T{width}{x:+},{height}{y:+}").parse().unwrap()
    })
}

pub const WALLS: &[&str] = &["Pw,h"];
pub const TWISTS: &[&str] = &["Kw*,h", "Kw,h*", "Kw*+1,h", "Kw,h*+1", "Cw,h", "Ss", "Ss"];
pub const HALF_INFINITE: &[&str] = &["Pw,0", "P0,h", "Tw,0", "T0,h"];

/// Grids whose suffixes are like one of `shapes`, with `w` and `h` for the sides, and `s` for that of a square.
pub fn grids(
    shapes: &'static [&str],
    sizes: impl Strategy<Value = (i64, i64)>,
) -> impl Strategy<Value = Topology> {
    (prop::sample::select(shapes), sizes).prop_map(|(shape, (width, height))| {
        let sides = [('w', width), ('h', height), ('s', width % 350 + 1)];
        let suffix = sides
            .iter()
            .fold(shape.to_owned(), |it, (letter, side)| it.replace(*letter, &side.to_string()));
        suffix.parse().unwrap()
    })
}

pub fn finite_grids() -> impl Strategy<Value = Topology> {
    prop_oneof![2 => tori(), 1 => grids(WALLS, sizes()), 3 => grids(TWISTS, sizes())]
}

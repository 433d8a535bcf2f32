//! The classes of neighbours that birth and survival are written in: a count, and for an isotropic rule a
//! letter that tells apart the arrangements that no turn or mirroring makes alike.

use std::fmt;
use std::sync::LazyLock;

use super::{Configuration, Neighbourhood};

/// Alan Hensel's letters, each with one arrangement in rows from top to bottom. Five, six and seven live
/// neighbours take the letter of their dead ones.
const SQUARE_LETTERS: [(char, &str); 31] = [
    ('c', "o.. ... ..."),
    ('e', ".o. ... ..."),
    ('a', "oo. ... ..."),
    ('c', "o.o ... ..."),
    ('e', ".o. o.. ..."),
    ('i', "... o.o ..."),
    ('k', "o.. ..o ..."),
    ('n', "..o ... o.."),
    ('a', "oo. o.. ..."),
    ('c', "o.o ... o.."),
    ('e', ".o. o.o ..."),
    ('i', "ooo ... ..."),
    ('j', ".oo o.. ..."),
    ('k', ".o. ..o o.."),
    ('n', "o.o o.. ..."),
    ('q', ".oo ... o.."),
    ('r', "o.. o.o ..."),
    ('y', "o.. ..o o.."),
    ('a', "ooo o.. ..."),
    ('c', "o.o ... o.o"),
    ('e', ".o. o.o .o."),
    ('i', "o.o o.o ..."),
    ('j', ".o. o.o o.."),
    ('k', "oo. ..o o.."),
    ('n', "ooo ... o.."),
    ('q', ".oo ..o o.."),
    ('r', "oo. o.o ..."),
    ('t', "o.. o.o o.."),
    ('w', ".oo o.. o.."),
    ('y', "o.o ..o o.."),
    ('z', "..o o.o o.."),
];

/// Paul Callahan's letters for hexagons, after chemistry's ortho, meta and para. Four live neighbours take
/// the letter of their dead ones.
const HEXAGON_LETTERS: [(char, &str); 6] = [
    ('o', "oo. ... ..."),
    ('m', "o.. ..o ..."),
    ('p', "o.. ... ..o"),
    ('o', "oo. ..o ..."),
    ('m', "oo. ... ..o"),
    ('p', "o.. ..o .o."),
];

/// The arrangements of live neighbours that an isotropic rule cannot tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Class {
    pub count: u32,
    /// A count that has only one class has no letter.
    pub letter: Option<char>,
    /// One of the arrangements, around a dead cell.
    pub example: Configuration,
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.count, String::from_iter(self.letter))
    }
}

struct Classes {
    all: Vec<Class>,
    /// The index in `all` for each arrangement of the neighbours.
    of_arrangement: [u8; Configuration::COUNT],
}

impl Classes {
    fn new(neighbourhood: Neighbourhood, letters: &[(char, &str)]) -> Self {
        let (everyone, size) = (neighbourhood.neighbours(), neighbourhood.size());
        let drawn = letters.iter().map(|&(letter, picture)| {
            let cells = picture.bytes().filter(|&cell| cell != b' ');
            (
                letter,
                Configuration(cells.rfold(0, |bits, cell| bits << 1 | u16::from(cell == b'o'))),
            )
        });
        let inverted = drawn.clone().filter(|(_, example)| 2 * example.population() < size);
        let inverted =
            inverted.map(|(letter, example)| (letter, Configuration(example.0 ^ everyone.0)));
        let lettered = Vec::from_iter(drawn.chain(inverted));

        let (mut all, mut of_arrangement) = (Vec::new(), [0; Configuration::COUNT]);
        for count in 0..=size {
            let arrangements = Vec::from_iter(
                Configuration::all()
                    .filter(|it| it.0 & !everyone.0 == 0 && it.population() == count),
            );
            let first = all.len();
            for &(letter, example) in lettered.iter().filter(|(_, it)| it.population() == count) {
                for way in neighbourhood.lattice().orientations() {
                    of_arrangement[usize::from(example.oriented(way).0)] = all.len() as u8;
                }
                all.push(Class { count, letter: Some(letter), example });
            }
            if all.len() == first {
                arrangements.iter().for_each(|it| of_arrangement[usize::from(it.0)] = first as u8);
                all.push(Class { count, letter: None, example: arrangements[0] });
            }
        }
        Self { all, of_arrangement }
    }
}

impl Neighbourhood {
    fn table_of_classes(self) -> &'static Classes {
        use Neighbourhood::{Hexagonal, Moore, VonNeumann};
        static MOORE: LazyLock<Classes> = LazyLock::new(|| Classes::new(Moore, &SQUARE_LETTERS));
        static HEXAGONAL: LazyLock<Classes> =
            LazyLock::new(|| Classes::new(Hexagonal, &HEXAGON_LETTERS));
        static VON_NEUMANN: LazyLock<Classes> = LazyLock::new(|| Classes::new(VonNeumann, &[]));
        match self {
            Moore => &MOORE,
            Hexagonal => &HEXAGONAL,
            VonNeumann => &VON_NEUMANN,
        }
    }

    /// All the classes, in the order in which a rule lists them. Von Neumann's have no letters.
    pub fn classes(self) -> &'static [Class] {
        &self.table_of_classes().all
    }

    /// The classes that have this count.
    pub fn classes_of(self, count: u32) -> impl Iterator<Item = Class> + Clone {
        self.classes().iter().copied().filter(move |class| class.count == count)
    }

    pub fn class_of(self, cells: Configuration) -> Class {
        let Classes { all, of_arrangement } = self.table_of_classes();
        all[usize::from(of_arrangement[usize::from(cells.0 & self.neighbours().0)])]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_arrangement_is_its_class_turned_or_mirrored() {
        for (neighbourhood, classes) in [(Neighbourhood::Moore, 51), (Neighbourhood::Hexagonal, 13)]
        {
            assert_eq!(neighbourhood.classes().len(), classes);
            for cells in Configuration::all() {
                let example = neighbourhood.class_of(cells).example;
                let mut ways = neighbourhood.lattice().orientations();
                assert!(
                    ways.any(
                        |way| example.oriented(way).0 == cells.0 & neighbourhood.neighbours().0
                    )
                );
            }
        }
    }
}

//! Random starting boards. A cell depends on the seed, the density and its place alone, so every engine
//! makes the same soup; `shaders/shared/soup.wgsl` is the GPU version of `Soup::words`.

use std::ops::Range;

use sha2::{Digest, Sha256};

use crate::geometry::{Point, Rect};
use crate::pattern::{Cells, StateWord, States, Word};
use crate::rule::AnyRule;

/// Returns the 16 by 16 soup that Catagolue makes of a seed and a number: their SHA-256, two bytes to a
/// row, highest bit on the left. Its top-left cell is at the origin.
pub fn numbered(seed: &str, number: u64) -> impl Iterator<Item = Word> + use<> {
    let hash = Sha256::new().chain_update(seed).chain_update(number.to_string()).finalize();
    (0..16).map(move |y| {
        let row = u16::from_be_bytes([hash[2 * y], hash[2 * y + 1]]);
        Word { x: 0, y: y as i64, bits: row.reverse_bits().into() }
    })
}

/// A recipe for a random board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Soup {
    pub(crate) key: [u32; 2],
    /// The chance that a cell is alive, out of 65,536.
    pub(crate) chance: u32,
    /// Whether a rule may choose another chance.
    is_adaptable: bool,
}

impl Soup {
    /// `density` is rounded to a multiple of 1/65,536 from 0 to 1.
    pub fn new(seed: &str, density: f64) -> Self {
        let key = [0x243f_6a88, 0x1319_8a2e]
            .map(|start| seed.bytes().fold(start, |key, byte| mix(key ^ u32::from(byte))));
        Self {
            key,
            chance: (density.clamp(0.0, 1.0) * 65536.0).round() as u32,
            is_adaptable: false,
        }
    }

    /// Makes a soup that is half alive, unless it is suited to a rule that needs another density.
    pub fn of_usual_density(seed: &str) -> Self {
        Self { is_adaptable: true, ..Self::new(seed, 0.5) }
    }

    pub(crate) fn suited_to(self, rule: &AnyRule) -> Self {
        match rule {
            AnyRule::LargerThanLife(rule) if self.is_adaptable => {
                Self { key: self.key, ..Self::new("", rule.soup_density()) }
            }
            _ => self,
        }
    }

    /// Whether a soup of this rule has states besides 1. Only a table's states are all of a kind.
    pub(crate) fn mixes_states_under(rule: &AnyRule) -> bool {
        matches!(rule, AnyRule::Table(_)) && rule.states() > 2
    }

    /// Returns the state of a soup's live cell for each value of a random byte. WireWorld's are mostly wire, and another
    /// table's are of each state about as often.
    pub(crate) fn states_under(rule: &AnyRule) -> [u8; 256] {
        let is_wireworld = matches!(rule, AnyRule::Table(table) if table.plays_wireworld());
        std::array::from_fn(|byte| match byte {
            _ if !Self::mixes_states_under(rule) => 1,
            0..16 if is_wireworld => 1 + byte as u8 % 2,
            _ if is_wireworld => 3,
            _ => (1 + byte * (rule.states() - 1) / 256) as u8,
        })
    }

    /// Gives states to the live `cells` of a soup.
    pub(crate) fn with_states(&self, cells: Cells, rule: &AnyRule) -> States {
        if !Self::mixes_states_under(rule) {
            return cells.into();
        }
        let states_of = Self::states_under(rule);
        let with_states = |&Word { x, y, bits }: &Word| {
            let row = mix(y as u32 ^ self.key[0]).wrapping_add(x as u32 / 4);
            let random: [u32; 16] =
                std::array::from_fn(|k| mix(mix(row.wrapping_add(k as u32)) ^ self.key[1]));
            let bytes = random.map(u32::to_le_bytes);
            let states: [u8; 64] =
                std::array::from_fn(|k| states_of[usize::from(bytes[k / 4][k % 4])]);
            let word = StateWord::of_states(Point::new(x, y), &states);
            StateWord { digits: word.digits.map(|digit| digit & bits), ..word }
        };
        cells.words().iter().map(with_states).collect()
    }

    /// Whether the cell `x` east and `y` south of the board's top-left corner starts alive.
    pub fn is_alive(&self, x: u32, y: u32) -> bool {
        self.words::<1>(x / 128 * 4 + x % 4, y)[0] >> (x / 4 % 32) & 1 == 1
    }

    /// Returns the soup's cells in `rows` of a board with these `bounds`.
    pub(crate) fn cells(&self, bounds: Rect, rows: Range<i64>) -> Cells {
        let mut words = Vec::new();
        for y in rows {
            for (texel, left) in (0..).zip(bounds.columns().step_by(128)) {
                let quarters: [u32; 4] = self.words(4 * texel, (y - bounds.y) as u32);
                let is_alive = |x: usize| u128::from(quarters[x % 4] >> (x / 4) & 1);
                let cells = (0..128).fold(0, |cells, x| cells | is_alive(x) << x);
                let halves = [0, 64].map(|x| Word { x: left + x, y, bits: (cells >> x) as u64 });
                words.extend(halves.map(|word| word.clipped(bounds.columns())));
            }
        }
        words.into_iter().collect()
    }

    /// Returns `N` words of 32 cells from row `y`, starting at word `first`. Each four words hold 128
    /// cells, interleaved as the engines store them.
    #[inline(always)]
    pub(crate) fn words<const N: usize>(&self, first: u32, y: u32) -> [u32; N] {
        let mut places = [0; N];
        for (index, place) in (first..).zip(&mut places) {
            *place = mix(mix(index ^ self.key[0]).wrapping_add(y));
        }
        let row = mix(y ^ self.key[1]);
        let mut words = [if self.chance > 0xffff { !0 } else { 0 }; N];
        // Each binary digit of the chance, lowest first, halves the odds so far (AND with a fair
        // coin) or halves their complement (OR).
        for digit in self.chance.trailing_zeros()..16 {
            for (cells, place) in words.iter_mut().zip(places) {
                let random_bits = mix(place ^ row.wrapping_add(digit.wrapping_mul(0x9e37_79b9)));
                *cells = if self.chance >> digit & 1 == 1 {
                    *cells | random_bits
                } else {
                    *cells & random_bits
                };
            }
        }
        words
    }
}

/// A bijective integer hash, with the constants of Chris Wellons's `lowbias32`.
#[inline(always)]
pub(crate) fn mix(x: u32) -> u32 {
    let x = (x ^ x >> 16).wrapping_mul(0x7feb_352d);
    let x = (x ^ x >> 15).wrapping_mul(0x846c_a68b);
    x ^ x >> 16
}

#[cfg(test)]
mod tests {
    use super::*;

    fn share(test: impl Fn(u32, u32) -> bool) -> f64 {
        (0..1 << 18).filter(|i| test(i % 512, i / 512)).count() as f64 / f64::from(1 << 18)
    }

    #[test]
    fn the_density_is_what_was_asked_for() {
        for density in [0.0, 0.01, 0.37, 0.5, 0.9, 1.0] {
            let soup = Soup::new("abc", density);
            assert!((share(|x, y| soup.is_alive(x, y)) - density).abs() < 0.004, "{density}");
        }
    }

    #[test]
    fn neighbours_and_seeds_are_independent() {
        let (soup, other) = (Soup::new("1", 0.5), Soup::new("2", 0.5));
        for (dx, dy) in [(1, 0), (4, 0), (128, 0), (0, 1), (1, 1)] {
            let agree = share(|x, y| soup.is_alive(x, y) == soup.is_alive(x + dx, y + dy));
            assert!((agree - 0.5).abs() < 0.004, "({dx}, {dy})");
        }
        assert!((share(|x, y| soup.is_alive(x, y) == other.is_alive(x, y)) - 0.5).abs() < 0.004);
    }
}

//! Golly's names for grids, which follow a colon after the rule: `T30+5,20`, `K30*,20` or `S30`.

use std::str::FromStr;

use super::{Edges, GridKind, Topology, TopologyError};
use crate::geometry::Point;

/// A grid's name that was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct MisspeltGrid {
    /// The offset of the fault in the text, in bytes.
    pub at: usize,
    pub cause: TopologyError,
}

impl Topology {
    /// Returns what names this grid after a rule, such as `:T30+5,20`. It is empty for the plane.
    pub fn suffix(self) -> String {
        let kind = self.kind();
        let side = |axis: usize, shift: i64| {
            let is_starred = kind == GridKind::KleinBottle && self.edges.twists()[axis];
            let shift = if shift == 0 { String::new() } else { format!("{shift:+}") };
            format!("{}{}{shift}", self.sides[axis].unwrap_or(0), if is_starred { "*" } else { "" })
        };
        let (width, height) = (side(0, self.edges.shift().x), side(1, self.edges.shift().y));
        let letter = match kind {
            GridKind::Plane => return String::new(),
            GridKind::Sphere => return format!(":S{width}"),
            GridKind::WalledPlane | GridKind::Strip => 'P',
            GridKind::Torus | GridKind::Tube => 'T',
            GridKind::KleinBottle => 'K',
            GridKind::CrossSurface => 'C',
        };
        format!(":{letter}{width},{height}")
    }
}

/// One side as it was written, with the offset of each of its parts.
#[derive(Clone, Copy)]
struct Side {
    at: usize,
    cells: i64,
    star: Option<usize>,
    shift: Option<(usize, i64)>,
}

struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
}

impl Reader<'_> {
    /// Skips spaces, and returns the offset of what comes next.
    fn offset(&mut self) -> usize {
        self.rest = self.rest.trim_start();
        self.text.len() - self.rest.len()
    }

    /// Reads `sign` if it comes next, and returns its offset.
    fn take(&mut self, sign: char) -> Option<usize> {
        let at = self.offset();
        self.rest = self.rest.strip_prefix(sign)?;
        Some(at)
    }

    /// Reads a number. As in Golly, a missing one is 0.
    fn number(&mut self) -> Result<i64, MisspeltGrid> {
        let at = self.offset();
        let end = self.rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(self.rest.len());
        let digits = self.rest.split_at(end).0;
        self.rest = &self.rest[end..];
        let number = if digits.is_empty() { Some(0) } else { digits.parse().ok() };
        let number = number.filter(|&number| number <= Topology::MAX_SIDE);
        number.ok_or(MisspeltGrid { at, cause: TopologyError::Side })
    }

    fn side(&mut self) -> Result<Side, MisspeltGrid> {
        let (at, cells, star) = (self.offset(), self.number()?, self.take('*'));
        let sign = self.take('+').map(|at| (at, 1)).or_else(|| Some((self.take('-')?, -1)));
        let shift = sign.map(|(at, sign)| Ok((at, sign * self.number()?))).transpose()?;
        Ok(Side { at, cells, star, shift })
    }
}

/// Reads what follows the colon in a rule.
impl FromStr for Topology {
    type Err = MisspeltGrid;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let fault = |at, cause| Err(MisspeltGrid { at, cause });
        let mut reader = Reader { text, rest: text };
        let at = reader.offset();
        let letter = match reader.rest.chars().next().map(|letter| letter.to_ascii_uppercase()) {
            None => return Ok(Self::PLANE),
            Some(letter @ ('P' | 'T' | 'K' | 'C' | 'S')) => letter,
            Some(_) => return fault(at, TopologyError::Kind),
        };
        reader.rest = &reader.rest[1..];
        let across = reader.side()?;
        let has_height = reader.take(',').is_some() && reader.offset() < text.len();
        let down =
            if has_height { reader.side()? } else { Side { star: None, shift: None, ..across } };
        if reader.offset() < text.len() {
            return fault(reader.offset(), TopologyError::Suffix);
        }
        if let Some(at) = across.star.into_iter().chain(down.star).nth(usize::from(letter == 'K')) {
            return fault(at, TopologyError::Twist);
        }

        let last_shift = down.shift.or(across.shift).map(|(at, _)| at);
        let [x, y] = [across, down].map(|side| side.shift.map_or(0, |(_, shift)| shift));
        let joined = |twists| Edges::Joined { shift: Point::new(x, y), twists };
        let edges = match (letter, last_shift) {
            ('P', Some(at)) => return fault(at, TopologyError::Shift(GridKind::WalledPlane)),
            ('S', Some(at)) => return fault(at, TopologyError::Shift(GridKind::Sphere)),
            ('P', _) => Edges::Walls,
            ('S', _) => Edges::Sphere,
            ('T', _) => joined([false; 2]),
            ('C', _) => joined([true; 2]),
            _ => joined([across.star.is_some(), across.star.is_none()]),
        };
        let sides = [across, down].map(|side| Some(side.cells).filter(|&cells| cells > 0));
        Self::new(sides, edges).or_else(|cause| match cause {
            TopologyError::Infinite(_) if across.cells == 0 => fault(across.at, cause),
            TopologyError::Infinite(_) | TopologyError::UnevenSphere => fault(down.at, cause),
            _ => fault(last_shift.unwrap_or(at), cause),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn grids_are_written_back_as_golly_writes_them() {
        for (text, canonical) in [
            ("t64", ":T64,64"),
            ("T30+35,20", ":T30+5,20"),
            ("T30, 20-5", ":T30,20-5"),
            ("T30,", ":T30,30"),
            ("T0,7", ":T0,7"),
            ("p30,0", ":P30,0"),
            ("K10,20", ":K10,20*"),
            ("K10*-3,20", ":K10*+1,20"),
            ("K11*+1,20", ":K11*,20"),
            ("C5", ":C5,5"),
            ("S9", ":S9"),
            ("P0,0", ""),
            ("", ""),
        ] {
            assert_eq!(text.parse().map(Topology::suffix), Ok(canonical.into()), "{text}");
        }
    }

    #[test]
    fn a_fault_has_its_place_and_its_cause() {
        use TopologyError::*;
        for (text, at, cause) in [
            ("Q9", 0, Kind),
            ("T9x9", 2, Suffix),
            ("T9+1,9+1", 6, TwoShifts),
            ("T9*,9", 2, Twist),
            ("K9*,9*", 5, Twist),
            ("K8*,8+1", 5, UntwistedShift),
            ("K8,0", 3, Infinite(GridKind::KleinBottle)),
            ("S0", 1, Infinite(GridKind::Sphere)),
            ("S8,9", 3, UnevenSphere),
            ("P8+1,8", 2, Shift(GridKind::WalledPlane)),
            ("C8+1,8", 2, Shift(GridKind::CrossSurface)),
            ("T0,8+1", 4, Shift(GridKind::Tube)),
            ("T8,99999999999999999999", 3, Side),
        ] {
            assert_eq!(text.parse::<Topology>(), Err(MisspeltGrid { at, cause }), "{text}");
        }
    }
}

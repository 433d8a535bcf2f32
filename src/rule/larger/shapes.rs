//! The neighbourhoods of Larger than Life, by the letter that follows a rule's `N`.

use super::WeightedRun;
use crate::geometry::Lattice;

/// A neighbourhood.
#[derive(Clone, Debug)]
pub struct Shape {
    pub range: i64,
    pub runs: Vec<WeightedRun>,
    pub lattice: Lattice,
    pub has_triangles: bool,
    /// What a cell of each state multiplies its weight by. States that are not listed have 0.
    pub state_factors: Vec<i64>,
}

impl Shape {
    /// Reads the text after the `N`, which is in capitals.
    pub fn read(text: &str, r: i64, states: usize) -> Result<Self, &'static str> {
        const UNKNOWN: &str = "expected a neighbourhood: one of M N C 2 B D + X * # H A 3 L G, or @ or W with its digits";
        let only = |is_inside: &dyn Fn(i64, i64) -> bool| {
            Self::of_weights(r, |x, y| (is_inside(x, y) || (x, y) == (0, 0)).into())
        };
        let on_hexagons = |shape| Self { lattice: Lattice::Hexagonal, ..shape };
        Ok(match text {
            "M" => only(&|_, _| true),
            "N" => only(&|x, y| x.abs() + y.abs() <= r),
            "C" => only(&|x, y| x * x + y * y <= r * r + r),
            "2" => only(&|x, y| x * x + y * y <= r * r),
            "B" => only(&|x, y| (x + y) & 1 == 1),
            "D" => only(&|x, y| (x + y) & 1 == 0),
            "+" => only(&|x, y| x == 0 || y == 0),
            "X" => only(&|x, y| x.abs() == y.abs()),
            "*" => only(&|x, y| x == 0 || y == 0 || x.abs() == y.abs()),
            "#" => only(&|x, y| x.abs() == 1 || y.abs() == 1),
            "H" => on_hexagons(only(&|x, y| (x - y).abs() <= r)),
            "A" => on_hexagons(only(&|x, y| x == 0 || y == 0 || x == y)),
            "3" => on_hexagons(only(&|x, y| x.max(y) == 0 && x * y == 0 || x == y && x > 0)),
            "L" if r > 250 => return Err("a triangular neighbourhood has a range of at most 250"),
            "L" => {
                let is_inside = |x: i64, y: i64| y.abs() <= r && x.abs() <= 2 * r - y.max(-1 - y);
                Self {
                    has_triangles: true,
                    ..Self::of_weights(2 * r, |x, y| is_inside(x, y).into())
                }
            }
            "G" if r > 50 => return Err("a Gaussian neighbourhood has a range of at most 50"),
            "G" => Self::of_weights(r, |x, y| {
                (r + 1 - x.abs()) * (r + 1 - y.abs()) + i64::from((x, y) == (0, 0))
            }),
            _ => {
                let digits = text.get(1..).ok_or(UNKNOWN)?.trim_end_matches(['H', 'L']);
                let shape = match text.as_bytes()[0] {
                    b'@' => Self::custom(digits, r)?,
                    b'W' => Self::weighted(digits, r, states)?,
                    _ => return Err(UNKNOWN),
                };
                match &text[1 + digits.len()..] {
                    "" => shape,
                    "H" => on_hexagons(shape),
                    "L" => Self { has_triangles: true, ..shape },
                    _ => return Err(UNKNOWN),
                }
            }
        })
    }

    /// Reads a bit for each cell but the middle one, in reading order.
    fn custom(text: &str, r: i64) -> Result<Self, &'static str> {
        let middle = 2 * r * (r + 1);
        let digits = hexadecimal(text).filter(|digits| 2 * digits.len() as i64 == middle);
        let digits = digits
            .ok_or("a custom neighbourhood has a hexadecimal digit for every four neighbours")?;
        Ok(Self::of_weights(r, |x, y| {
            let place = y * (2 * r + 1) + x;
            let bit = (middle + place - i64::from(place > 0)) as usize;
            if place == 0 { 1 } else { digits[bit / 4] >> (3 - bit % 4) & 1 }
        }))
    }

    /// Reads one digit or two for each cell, with a sign in the top bit, and then perhaps one for each state.
    fn weighted(text: &str, r: i64, states: usize) -> Result<Self, &'static str> {
        let (cells, (weights, factors)) =
            ((2 * r + 1).pow(2) as usize, text.split_once(',').unzip());
        let digits = hexadecimal(weights.unwrap_or(text))
            .filter(|it| [cells, 2 * cells].contains(&it.len()));
        let digits = digits
            .ok_or("a weighted neighbourhood has one hexadecimal digit for each cell, or two")?;
        let each = digits.len() / cells;
        let mut shape = Self::of_weights(r, |x, y| {
            let own = &digits[((y + r) * (2 * r + 1) + x + r) as usize * each..][..each];
            let size = own[1..].iter().fold(own[0] & 7, |size, digit| size << 4 | digit);
            if own[0] & 8 == 0 { size } else { -size }
        });
        if let Some(factors) = factors {
            let factors = hexadecimal(factors).filter(|factors| factors.len() == states);
            shape.state_factors = factors.ok_or("expected a hexadecimal digit for each state")?;
        }
        Ok(shape)
    }

    fn of_weights(range: i64, weight: impl Fn(i64, i64) -> i64) -> Self {
        let mut runs: Vec<WeightedRun> = Vec::new();
        for y in -range..=range {
            for x in -range..=range {
                match (weight(x, y), runs.last_mut()) {
                    (0, _) => {}
                    (weight, Some(run))
                        if (run.y, run.columns.end, run.weight) == (y, x, weight) =>
                    {
                        run.columns.end += 1;
                    }
                    (weight, _) => runs.push(WeightedRun { columns: x..x + 1, y, weight }),
                }
            }
        }
        Self {
            range,
            runs,
            lattice: Lattice::Square,
            has_triangles: false,
            state_factors: vec![0, 1],
        }
    }

    pub fn total_weight(&self) -> i64 {
        self.runs.iter().map(|run| run.weight * (run.columns.end - run.columns.start)).sum()
    }

    /// The highest count that a cell can have.
    pub fn highest_count(&self) -> i64 {
        let positive =
            self.runs.iter().map(|run| run.weight.max(0) * (run.columns.end - run.columns.start));
        positive.sum::<i64>() * self.state_factors.iter().copied().max().unwrap_or(1)
    }
}

fn hexadecimal(text: &str) -> Option<Vec<i64>> {
    text.chars().map(|digit| digit.to_digit(16).map(i64::from)).collect()
}

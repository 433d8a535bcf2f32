//! Amounts of memory, how much of it this machine can spare, and the budget that shares that out.

mod budget;
mod heap;
mod system;

use std::fmt;
use std::str::FromStr;

pub(crate) use budget::Buffer;
pub use budget::{Budget, Ledger, OverBudget, Reservation};

/// A number of bytes. It reads and displays with binary units: `512M`, `1.5 GiB`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bytes(pub u64);

const UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];

impl Bytes {
    /// Returns four fifths of the main memory that is free now, within this process's limits.
    pub fn spare() -> Self {
        system::SystemMemory::now().spare
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.max(1).ilog2() / 10 {
            0 => write!(f, "{} B", self.0),
            unit => {
                write!(
                    f,
                    "{:.1} {}",
                    self.0 as f64 / 1024f64.powi(unit as i32),
                    UNITS[unit as usize]
                )
            }
        }
    }
}

impl FromStr for Bytes {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const USAGE: &str = "expected an amount with its unit, such as 512M or 8G";
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).ok_or(USAGE)?);
        let number: f64 = number.trim().parse().ok().filter(|&n| n > 0.0).ok_or(USAGE)?;
        let is_spelling_of = |name: &&str| {
            [name, &name[..1], &name.replace('i', "")].iter().any(|s| s.eq_ignore_ascii_case(unit))
        };
        let unit = UNITS.iter().position(is_spelling_of).ok_or(USAGE)?;
        Ok(Self((number * 1024f64.powi(unit as i32)) as u64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_are_binary_and_required() {
        for text in ["1.5G", "1.5 GiB", "1536mb"] {
            assert_eq!(text.parse(), Ok(Bytes(3 << 29)));
        }
        assert_eq!(Bytes(3 << 29).to_string(), "1.5 GiB");
        for text in ["512", "-1G", "G", "3 parsecs"] {
            assert!(text.parse::<Bytes>().is_err(), "{text}");
        }
    }
}

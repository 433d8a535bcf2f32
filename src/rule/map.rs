//! The two notations that spell a table out: MAP, in base64, and Wolfram's numbers.

use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::{Engine, alphabet};

use super::error::{Fault, Misspelling};
use super::{Configuration, Neighbourhood, Notation, Rule};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_padding_mode(DecodePaddingMode::RequireNone)
        .with_decode_allow_trailing_bits(true),
);

/// The cells of a [`Configuration`] that make up the number of a MAP's entry, highest digit first. Golly
/// reads hexagons from the bottom row up.
fn digits(neighbourhood: Neighbourhood) -> &'static [u8] {
    match neighbourhood {
        Neighbourhood::Moore => &[0, 1, 2, 3, 4, 5, 6, 7, 8],
        Neighbourhood::Hexagonal => &[7, 8, 3, 4, 5, 0, 1],
        Neighbourhood::VonNeumann => &[1, 3, 4, 5, 7],
    }
}

/// Returns the byte and the bit of a MAP that hold the entry for `cells`.
fn entry(neighbourhood: Neighbourhood, cells: Configuration) -> (usize, u8) {
    let number =
        digits(neighbourhood).iter().fold(0, |number, bit| number << 1 | cells.0 >> bit & 1);
    (usize::from(number / 8), 0x80 >> (number % 8))
}

fn entries(neighbourhood: Neighbourhood) -> usize {
    2 << neighbourhood.size()
}

/// Reads what follows `MAP`.
pub fn read_map(text: &str) -> Result<Rule, Fault> {
    let text = text.strip_suffix("==").unwrap_or(text);
    let is_digit = |digit: char| alphabet::STANDARD.as_str().contains(digit);
    if let Some((at, stray)) = text.char_indices().find(|&(_, digit)| !is_digit(digit)) {
        return Err((at, Misspelling::Unexpected(stray)));
    }
    let fits = |it: &Neighbourhood| entries(*it).div_ceil(6) == text.len();
    let found = Neighbourhood::ALL.into_iter().find(fits).zip(BASE64.decode(text).ok());
    let (neighbourhood, bytes) = found.ok_or((0, Misspelling::MapLength(text.len())))?;
    Ok(Rule::from_fn(neighbourhood, |cells| {
        let (byte, bit) = entry(neighbourhood, cells);
        bytes[byte] & bit != 0
    }))
}

pub fn write_map(rule: &Rule) -> String {
    let mut bytes = vec![0; entries(rule.neighbourhood) / 8];
    for cells in Configuration::all().filter(|&cells| rule.next(cells)) {
        let (byte, bit) = entry(rule.neighbourhood, cells);
        bytes[byte] |= bit;
    }
    format!("MAP{}", BASE64.encode(bytes))
}

/// Reads what follows `W`. Each row is born from the row above, and no cell dies, so the plane fills with
/// the history of one line.
pub fn read_wolfram(text: &str) -> Result<Rule, Fault> {
    if let Some((at, stray)) = text.char_indices().find(|(_, digit)| !digit.is_ascii_digit()) {
        return Err((at, Misspelling::Unexpected(stray)));
    }
    let number = text.parse().ok().filter(|number: &u8| number.is_multiple_of(2));
    let number = number.ok_or((0, Misspelling::WolframNumber))?;
    let lives = |cells: Configuration| {
        let above = cells.0.reverse_bits() >> 13;
        cells.is_alive() || number >> above & 1 == 1
    };
    Ok(Rule { notation: Notation::Wolfram(number), ..Rule::from_fn(Neighbourhood::Moore, lives) })
}

//! The most cell updates that a card's arithmetic allows, for the cards where that is known.

/// NVIDIA's cards since Volta each do 64 three-input logic operations a clock on a multiprocessor.
const OPERATIONS_PER_CLOCK: f64 = 64.0;
/// Life takes 8 of those for a word of 32 cells.
const CELLS_PER_OPERATION: f64 = 32.0 / 8.0;

/// The name that the driver gives after "NVIDIA", the multiprocessors, and the boost clock in MHz.
const CARDS: [(&str, u32, u32); 14] = [
    ("H100 80GB HBM3", 132, 1980),
    ("H100 PCIe", 114, 1755),
    ("H200", 132, 1980),
    ("A100-SXM4-40GB", 108, 1410),
    ("A100-SXM4-80GB", 108, 1410),
    ("A100 80GB PCIe", 108, 1410),
    ("L4", 58, 2040),
    ("L40S", 142, 2520),
    ("GeForce RTX 3070", 46, 1725),
    ("GeForce RTX 3090", 82, 1695),
    ("GeForce RTX 4060", 24, 2460),
    ("GeForce RTX 4070", 46, 2475),
    ("GeForce RTX 4080", 76, 2505),
    ("GeForce RTX 4090", 128, 2520),
];

/// Returns a known card's raw updates a second under Life, if nothing were spent on halos, loads or sleep.
pub fn of(adapter_name: &str) -> Option<f64> {
    let name = adapter_name.strip_prefix("NVIDIA ")?;
    let &(_, multiprocessors, megahertz) = CARDS.iter().find(|card| card.0 == name)?;
    let clocks = f64::from(multiprocessors) * f64::from(megahertz) * 1e6;
    Some(clocks * OPERATIONS_PER_CLOCK * CELLS_PER_OPERATION)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// NVIDIA gives an H100 66.9 T floating-point operations a second, which is 256 a clock on each
    /// multiprocessor. The ceiling is also 256 cells a clock on each, so the two figures must be equal.
    #[test]
    fn only_a_card_that_is_named_exactly_has_a_ceiling() {
        assert_eq!(of("NVIDIA H100 80GB HBM3").map(|rate| (rate / 1e11).round()), Some(669.0));
        assert_eq!(of("NVIDIA GeForce RTX 4090 Laptop GPU"), None);
    }
}

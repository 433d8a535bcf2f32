//! The colours in a block of cells, as a sum that any engine can add up in its own order.

use std::ops::{Add, Mul};

use crate::rule::AnyRule;

/// Red, green and blue from 0 to 1, and then a 1, summed over the cells that are not empty. For a block of a view
/// the sum is divided by its area, so the last number is the share of such cells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tint(pub [f32; 4]);

impl Tint {
    /// Returns the tint of one cell of each state. Without an appearance, a cell is white.
    pub(super) fn palette(rule: &AnyRule) -> [Self; 256] {
        let appearance = rule.appearance();
        std::array::from_fn(|state| {
            let colour = appearance.as_ref().and_then(|it| it.colours.get(state).copied());
            let [r, g, b] = colour.unwrap_or([255; 3]).map(|channel| f32::from(channel) / 255.0);
            if state == 0 { Self::default() } else { Self([r, g, b, 1.0]) }
        })
    }

    pub fn density(self) -> f32 {
        self.0[3]
    }

    /// Packs a block as [`Channels::States`](crate::view::Channels::States) has it.
    pub(super) fn texel(self) -> u32 {
        let Self([r, g, b, share]) = self;
        if share == 0.0 {
            return 0;
        }
        let [r, g, b] = [r, g, b].map(|sum| (sum / share * 255.0 + 0.5) as u8);
        u32::from_le_bytes([r, g, b, ((share.sqrt() * 255.0 + 0.5) as u8).max(1)])
    }
}

impl Add for Tint {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|k| self.0[k] + other.0[k]))
    }
}

impl Mul<f32> for Tint {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self(self.0.map(|sum| sum * factor))
    }
}

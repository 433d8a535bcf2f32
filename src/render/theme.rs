//! The colours of the board.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A colour scheme for Life's cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    #[default]
    Dark,
    Light,
    /// What has just changed glows, and cools as it ages.
    Heat,
    /// Cells that have died fade slowly.
    Trails,
}

/// Colours as `0xRRGGBBAA`, in sRGB.
pub(super) struct Palette {
    /// The colours from an empty block to a fully live one.
    pub ramp: [u32; 5],
    pub young: u32,
    pub trail: u32,
    pub grid: u32,
    /// The colour of a twisted seam.
    pub twist: u32,
}

const NIGHT: Palette = Palette {
    ramp: [0x0a0d14ff, 0x16305cff, 0x1f7a9eff, 0x6fdcc8ff, 0xf6f4e0ff],
    young: 0,
    trail: 0,
    grid: 0x161d2aff,
    twist: 0xd98f4bff,
};

impl Theme {
    pub const ALL: [Self; 4] = [Self::Dark, Self::Light, Self::Heat, Self::Trails];

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }

    /// Whether a picture depends on those before it.
    pub fn has_memory(self) -> bool {
        matches!(self, Self::Heat | Self::Trails)
    }

    /// The colours of empty space and of text on it.
    pub(crate) fn background_and_text(self) -> [egui::Color32; 2] {
        let ink = if self == Self::Light { self.palette().ramp[4] } else { NIGHT.ramp[4] };
        [self.palette().ramp[0], ink]
            .map(u32::to_be_bytes)
            .map(|[r, g, b, _]| egui::Color32::from_rgb(r, g, b))
    }

    pub(super) fn palette(self) -> Palette {
        match self {
            Self::Dark => NIGHT,
            Self::Light => Palette {
                ramp: [0xfaf8f2ff, 0xc9dbe6ff, 0x6fa3c4ff, 0x2f5f94ff, 0x14213dff],
                grid: 0xe6e3daff,
                ..NIGHT
            },
            Self::Heat => Palette {
                ramp: [0x0a0d14ff, 0x171d45ff, 0x27367dff, 0x3a56b4ff, 0x5b82e0ff],
                young: 0xffc46bff,
                trail: 0x8a2a3a70,
                ..NIGHT
            },
            Self::Trails => Palette { trail: 0x1f8fb8c0, ..NIGHT },
        }
    }
}

pub(super) fn rgba(colour: u32) -> [f32; 4] {
    colour.to_be_bytes().map(|channel| f32::from(channel) / 255.0)
}

impl fmt::Display for Theme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl FromStr for Theme {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let found =
            Self::ALL.into_iter().find(|theme| theme.to_string().eq_ignore_ascii_case(name));
        found.ok_or("expected dark, light, heat or trails")
    }
}

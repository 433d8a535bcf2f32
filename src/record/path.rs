//! Where the camera is, and how fast the board runs, at each frame.

use std::str::FromStr;

use crate::geometry::Rect;
use crate::render::{Camera, Pixels};

/// What the user asks the camera to do.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Direction {
    /// Frame a gun and some of its stream, follow a spaceship, or else fit.
    #[default]
    Auto,
    /// Hold still, with everything that happens in view.
    Fit,
    Region(Rect),
    /// Keep what is alive in the middle.
    Follow,
    Keys(Vec<Key>),
    /// From one glider inside a metapixel out to the whole outer board.
    ZoomOut,
}

/// The camera and the speed at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key {
    pub seconds: f64,
    /// The middle of the picture.
    pub centre: [f64; 2],
    /// The cells across the picture.
    pub width: f64,
    /// Generations a frame, if not the recording's usual number.
    pub step: Option<f64>,
}

/// Reads `SECONDS:X,Y,WIDTH` or `SECONDS:X,Y,WIDTH,STEP`.
impl FromStr for Key {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers: Option<Vec<f64>> = text
            .split([':', ','])
            .map(|part| part.trim().parse().ok().filter(|n: &f64| n.abs() < 1e18))
            .collect();
        match numbers.as_deref() {
            Some(&[seconds, x, y, width, ref step @ ..])
                if seconds >= 0.0
                    && width >= 1.0
                    && step.len() < 2
                    && step.iter().all(|&step| step > 0.0) =>
            {
                Ok(Self { seconds, centre: [x, y], width, step: step.first().copied() })
            }
            _ => Err(
                "expected SECONDS:X,Y,WIDTH or SECONDS:X,Y,WIDTH,STEP, with a positive width and step",
            ),
        }
    }
}

impl Key {
    /// Interpolates `keys`, which are in order, at the time `seconds`. Zoom and speed ease in their
    /// logarithms, along a curve that passes through keys without stopping or overshooting.
    pub fn between(keys: &[Self], seconds: f64, usual_step: f64) -> Self {
        let next = keys.partition_point(|key| key.seconds <= seconds);
        let [before, from, to, after] = [2, 1, 0, -1]
            .map(|back| keys[(next as i64 - back).clamp(0, keys.len() as i64 - 1) as usize]);
        let span = to.seconds - from.seconds;
        let t = if span > 0.0 { (seconds - from.seconds) / span } else { 0.0 };
        let ease = |value: &dyn Fn(&Self) -> f64| {
            let slope = |a: &Self, b: &Self| {
                if b.seconds > a.seconds {
                    (value(b) - value(a)) / (b.seconds - a.seconds) * span
                } else {
                    0.0
                }
            };
            // The slope at a key is the harmonic mean of those on either side, or 0 if their signs differ.
            let through = |a: f64, b: f64| if a * b > 0.0 { 2.0 * a * b / (a + b) } else { 0.0 };
            let rise = value(&to) - value(&from);
            let out = through(slope(&before, &from), rise);
            let into = through(rise, slope(&to, &after));
            value(&from)
                + rise * t * t * (3.0 - 2.0 * t)
                + t * (1.0 - t) * (out * (1.0 - t) - into * t)
        };
        let width = ease(&|key| key.width.ln()).exp();
        // In a zoom the centre moves with the width, or it would race out of the close end's picture.
        let is_zoom = (to.width / from.width).ln().abs() > 0.1;
        let centre = [0, 1].map(|axis| match is_zoom {
            true => {
                from.centre[axis]
                    + (to.centre[axis] - from.centre[axis]) * (width - from.width)
                        / (to.width - from.width)
            }
            false => ease(&|key| key.centre[axis]),
        });
        Self {
            seconds,
            centre,
            width,
            step: Some(ease(&|key| key.step.unwrap_or(usual_step).ln()).exp()),
        }
    }

    pub fn camera(&self, size: Pixels) -> Camera {
        Camera::at(self.centre, size[0] / self.width)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_met_exactly_and_zoom_and_speed_ease_in_logarithms() {
        let keys = ["1:0,0,10,1", "3:990,0,1000,100"].map(|key| key.parse::<Key>().unwrap());
        let at = |seconds| {
            let key = Key::between(&keys, seconds, 1.0);
            [key.centre[0], key.width, key.step.unwrap()].map(|value| (value * 1e6).round() / 1e6)
        };
        assert_eq!(
            [at(0.0), at(2.0), at(9.0)],
            [[0.0, 10.0, 1.0], [90.0, 100.0, 10.0], [990.0, 1000.0, 100.0]]
        );
        assert!(at(1.01)[1] < 10.01, "it starts from rest");
    }
}

//! How the states of a rule look: their colours, names and icons.

use crate::geometry::Point;

/// Red, green and blue, in sRGB.
pub type Rgb = [u8; 3];

/// The colour, the name and the icon of each state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Appearance {
    /// The first is the colour of empty space.
    pub colours: Vec<Rgb>,
    /// A state with no name has an empty one.
    pub names: Vec<String>,
    pub icons: Option<Icons>,
}

/// A square picture for each state, that of state 0 included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Icons {
    pub side: usize,
    /// The pictures, one above the other, in reading order.
    pub pixels: Vec<Rgb>,
}

/// A shape that can be drawn as an icon.
#[derive(Clone, Copy)]
pub(super) enum IconShape {
    Square,
    Circle,
    Diamond,
    Hexagon,
    /// An arrow with this heading.
    Arrow(Point),
    /// The half of a square that lies towards this corner.
    Triangle(Point),
}

impl IconShape {
    /// Returns how far a place is outside the shape, in a cell that runs from -1 to 1.
    fn distance(self, x: f32, y: f32) -> f32 {
        let along = |way: Point| x * way.x as f32 + y * way.y as f32;
        match self {
            Self::Square => -1.0,
            Self::Circle => x.hypot(y) - 0.92,
            Self::Diamond => (x.abs() + y.abs() - 1.0) * 0.7,
            Self::Hexagon => (x.abs().max(y.abs()) - 0.94).max(((x - y).abs() - 1.0) * 0.7),
            Self::Arrow(way) => {
                let (ahead, aside) = (along(way), along(Point::new(way.y, way.x)).abs());
                let head = ((ahead + aside - 0.98) * 0.7).max(0.05 - ahead);
                head.min((aside - 0.32).max((ahead + 0.35).abs() - 0.55))
            }
            Self::Triangle(corner) => 0.03 - along(corner) * 0.7,
        }
    }
}

pub(super) fn mixed(from: Rgb, to: Rgb, share: f32) -> Rgb {
    std::array::from_fn(|k| {
        (f32::from(from[k]) * (1.0 - share) + f32::from(to[k]) * share).round() as u8
    })
}

/// Returns the colour that is `share` of the way along evenly spaced `stops`.
pub(super) fn along(stops: &[Rgb], share: f32) -> Rgb {
    let place = share * (stops.len() - 1) as f32;
    let first = (place as usize).min(stops.len() - 2);
    mixed(stops[first], stops[first + 1], place - first as f32)
}

impl Appearance {
    /// The colour of empty space, unless a rule needs its own.
    pub const NIGHT: Rgb = [0x0a, 0x0d, 0x14];

    fn of_colours(states: usize, colour: impl Fn(usize) -> Rgb) -> Self {
        let colours = [Self::NIGHT].into_iter().chain((1..states).map(colour)).collect();
        Self { colours, names: vec![String::new(); states], icons: None }
    }

    /// Makes live cells bright, and lets dying ones cool like embers.
    pub fn fading(states: usize) -> Self {
        const EMBERS: [Rgb; 5] =
            [[255, 190, 84], [240, 106, 72], [176, 54, 122], [92, 50, 156], [36, 44, 108]];
        const AFTERGLOW: [Rgb; 3] = [[64, 200, 216], [44, 116, 208], [44, 52, 136]];
        Self::of_colours(states, |state| match state {
            1 => [246, 244, 224],
            // A short life reads better as one hue that darkens.
            _ if states <= 5 => along(&AFTERGLOW, (state as f32 - 1.5) / (states - 2) as f32),
            _ => along(&EMBERS, (state - 2) as f32 / (states - 3) as f32),
        })
    }

    /// Gives states that have nothing to do with each other colours that are easy to tell apart.
    pub(super) fn distinct(states: usize) -> Self {
        const WHEEL: [Rgb; 7] = [
            [111, 220, 200],
            [84, 140, 245],
            [190, 120, 245],
            [245, 105, 130],
            [250, 180, 80],
            [190, 225, 95],
            [111, 220, 200],
        ];
        // Steps of the golden ratio never come back to one place, and keep neighbours far apart.
        Self::of_colours(states, |state| along(&WHEEL, ((state - 1) as f32 * 0.618_034).fract()))
    }

    /// Reads the first `states` lines of a built-in list, each a colour in hexadecimal and a name.
    pub(super) fn listed(list: &str, states: usize) -> Self {
        let state = |line: &str| {
            let [_, colour @ ..] =
                u32::from_str_radix(&line[..6], 16).expect("a colour").to_be_bytes();
            (colour, line[7..].to_owned())
        };
        let (colours, names) = list.lines().take(states).map(state).unzip();
        Self { colours, names, icons: None }
    }

    /// Draws each state but the empty one as a shape in its own colour.
    pub(super) fn with_shapes(self, shape: impl Fn(usize) -> IconShape) -> Self {
        const SIDE: usize = 32;
        let place = |pixel: usize| (2 * (pixel % SIDE) + 1) as f32 / SIDE as f32 - 1.0;
        let mut pixels = vec![self.colours[0]; SIDE * SIDE];
        for (state, &colour) in self.colours.iter().enumerate().skip(1) {
            let shape = shape(state);
            pixels.extend((0..SIDE * SIDE).map(|pixel| {
                let outside = shape.distance(place(pixel), place(pixel / SIDE)) * SIDE as f32 / 2.0;
                mixed(self.colours[0], colour, (0.5 - outside).clamp(0.0, 1.0))
            }));
        }
        Self { icons: Some(Icons { side: SIDE, pixels }), ..self }
    }
}

//! Conway's Game of Life on huge boards, on the GPU and the CPU.
//!
//! [`Simulation`](simulation::Simulation) is the way in. It opens whatever the command line calls
//! SOURCE, on the fastest engine unless [`Settings`](simulation::Settings) say otherwise.
//!
//! ```
//! use toruslife::simulation::{Settings, Simulation};
//!
//! let settings = Settings { size: Some("256x128".parse()?), ..Settings::default() };
//! let mut soup = Simulation::open("soup", &settings)?;
//! soup.step(1000)?;
//! assert!(soup.population()? < 256 * 128 / 10);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Coordinates are Golly's: x grows to the east, y to the south, and a bounded grid is centred on the origin.
//!
//! ```
//! use toruslife::geometry::{Point, Rect};
//! use toruslife::pattern::{Cells, Pattern};
//! use toruslife::simulation::{Settings, Simulation, Start};
//!
//! let row: Cells = (-1..=1).map(|x| Point::new(x, 0)).collect();
//! let mut blinker = Simulation::new(Start::of("mine", Pattern::fixed(row)), &Settings::default())?;
//! blinker.step(1)?;
//! assert_eq!(blinker.cells(Rect::EVERYWHERE)?.bounds(), Some(Rect::new(0, -1, 1, 3)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | edit, save, settle, name or count | the methods of [`Simulation`](simulation::Simulation) |
//! | undo, or go back in time | [`Timeline`](simulation::Timeline) |
//! | run a garden or a weave | [`Source::read`](simulation::Source::read), then [`Origin::open`](simulation::Origin::open) |
//! | make a video or a picture | [`record::record`] |
//! | search Catagolue's soups | [`Classifier::search`](census::Classifier::search) |
//! | find collisions and circuits | [`Lab`](lab::Lab) |
//! | open the window | [`Launch`](app::Launch) |
//!
//! The Cargo features `gpu`, `window` and `cli` are on by default, and each needs the one before.
//!
//! The repository's `examples/` are whole programs, and `docs/architecture.md` maps the code.

#![deny(unsafe_code)]
// Some of the crate's own items are used only by the faces that such a build leaves out.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

#[cfg(feature = "window")]
pub mod app;
mod background;
#[cfg(feature = "gpu")]
mod bench;
pub mod census;
#[cfg(feature = "cli")]
pub mod cli;
mod config;
pub mod engine;
mod figures;
pub mod formats;
pub mod garden;
pub mod geometry;
#[cfg_attr(not(feature = "gpu"), path = "gpu/absent.rs")]
pub mod gpu;
pub mod lab;
pub mod library;
pub mod memory;
pub mod meta;
mod panics;
pub mod pattern;
pub mod progress;
#[cfg(feature = "gpu")]
pub mod record;
pub mod remedy;
#[cfg(feature = "gpu")]
pub mod render;
pub mod rule;
pub mod simulation;
pub mod soup;
pub mod topology;
pub mod view;
pub mod weave;

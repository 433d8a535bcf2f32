//! Conway's Game of Life on huge boards, on the GPU and the CPU.
//!
//! [`simulation::Simulation`] is the way in. `docs/architecture.md` maps the rest.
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

#![forbid(unsafe_code)]

pub mod app;
mod bench;
pub mod census;
pub mod cli;
mod config;
pub mod engine;
mod figures;
pub mod formats;
pub mod garden;
pub mod geometry;
pub mod gpu;
pub mod lab;
pub mod library;
pub mod memory;
pub mod meta;
pub mod pattern;
pub mod record;
pub mod render;
pub mod rule;
pub mod simulation;
pub mod soup;
pub mod topology;
pub mod weave;

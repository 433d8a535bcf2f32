//! Small things that many tests do.

use std::io::Cursor;
use std::process::Command;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use toruslife::engine::EngineKind;
use toruslife::formats;
use toruslife::geometry::Rect;
use toruslife::pattern::Cells;
use toruslife::simulation::{Error, Settings, Simulation, Start};

/// Runs `test` on the same `cases` inputs every time.
pub fn check<S: Strategy>(cases: u32, inputs: S, test: impl Fn(S::Value)) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1970),
        failure_persistence: None,
        max_shrink_iters: 40,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&inputs, |input| {
        test(input);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

pub fn on(engine: EngineKind) -> Settings {
    Settings { engine: Some(engine), ..Settings::default() }
}

/// Opens the bytes of a file.
pub fn open_with(bytes: impl Into<Vec<u8>>, settings: &Settings) -> Result<Simulation, Error> {
    let contents = formats::read(Box::new(Cursor::new(bytes.into())))?;
    Simulation::new(
        Start { title: "test".into(), contents: Some(contents), is_meta: false },
        settings,
    )
}

pub fn open(bytes: impl Into<Vec<u8>>) -> Simulation {
    open_with(bytes, &Settings::default()).unwrap_or_else(|error| panic!("{error}"))
}

/// Why a file is refused.
pub fn refusal(bytes: impl Into<Vec<u8>>) -> String {
    open_with(bytes, &Settings::default()).err().expect("a refusal").to_string()
}

pub fn all_cells(simulation: &mut Simulation) -> Cells {
    simulation.cells(Rect::EVERYWHERE).unwrap()
}

/// The program, with arguments that hold no spaces.
pub fn toruslife(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_toruslife"));
    command.args(arguments.split_whitespace());
    command
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    std::io::Write::write_all(&mut packer, bytes).unwrap();
    packer.finish().unwrap()
}

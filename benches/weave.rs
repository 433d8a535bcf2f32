//! Our solver against the `wfc` crate, on the same samples: 3 by 3 windows in all eight orientations,
//! with the sample and the output both wrapping. `cargo bench --bench weave`.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rand::SeedableRng;
use toruslife::weave::{Grid, Overlap, Picture, SAMPLES, Solver};
use wfc::overlapping::OverlappingPatterns;

/// Each side is timed for this many seeds.
const SIDES: [(usize, u64); 2] = [(64, 24), (256, 4)];

/// The mean milliseconds of an attempt, whether it failed or not, and how many did. That favours
/// whoever fails, since a failure ends early.
fn measure(seeds: u64, mut attempt: impl FnMut(u64) -> bool) -> (f64, usize) {
    let started = Instant::now();
    let failures = (0..seeds).filter(|&seed| !attempt(seed)).count();
    (started.elapsed().div_duration_f64(Duration::from_millis(seeds)), failures)
}

fn main() -> anyhow::Result<()> {
    for (name, bytes) in SAMPLES.into_iter().filter(|(_, bytes)| Picture::is_png(bytes)) {
        let sample = Picture::read(bytes)?;
        let tiles = Arc::new(Overlap { window: 3, symmetry: 8, wraps: true }.tiles(&sample)?);
        let size = wfc::Size::new(sample.width as u32, sample.height as u32);
        let pixels =
            grid_2d::Grid::new_fn(size, |place| sample.at(place.x as usize, place.y as usize));
        let statistics =
            OverlappingPatterns::new_all_orientations(pixels, NonZeroU32::try_from(3)?)
                .global_stats();
        for (side, seeds) in SIDES {
            let grid = Grid { width: side, height: side, wraps: true };
            let (ours, our_failures) = measure(seeds, |seed| {
                Solver::new(tiles.clone(), grid, seed)
                    .and_then(|mut solver| solver.finish())
                    .is_ok()
            });
            let (theirs, their_failures) = measure(seeds, |seed| {
                let mut random = rand::rngs::StdRng::seed_from_u64(seed);
                wfc::RunOwn::new(wfc::Size::new(side as u32, side as u32), &statistics, &mut random)
                    .collapse(&mut random)
                    .is_ok()
            });
            println!(
                "{name:8} {:4} tiles, {side:3} a side: ours {ours:7.1} ms, {our_failures}/{seeds} failed; wfc {theirs:7.1} ms, {their_failures}/{seeds} failed; {:.1}x",
                tiles.count(),
                theirs / ours
            );
        }
    }
    Ok(())
}

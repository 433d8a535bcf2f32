//! Races the engines for a moment on one board, as it stands.

use std::time::{Duration, Instant};

use crate::engine::{EngineKind, STRIDE};
use crate::simulation::{Error, Settings, Snapshot};
use crate::topology::Topology;

const TIME: Duration = Duration::from_millis(300);

/// Returns the generations a second of each engine that could hold such a board, or why it could not run.
pub fn quick_race(
    snapshot: &Snapshot,
    topology: Topology,
    is_life: bool,
    settings: &Settings,
) -> Vec<(EngineKind, Result<f64, Error>)> {
    let on_hashlife = is_life && !topology.is_finite();
    let rival = if on_hashlife { EngineKind::HashLife } else { EngineKind::Gpu };
    // A run on a finite board is kept short, because a soup there would thin out and in the end go to sleep.
    let longest = if topology.is_finite() { 300 } else { 1 << 40 };
    let rate = |engine| {
        let mut world =
            snapshot.to_world(&Settings { engine: Some(engine), ..settings.clone() })?;
        // The first pass compiles and wakes everything.
        let mut stride = if is_life { STRIDE } else { 1 };
        world.step(stride)?;
        let (started, mut taken) = (Instant::now(), 0);
        while taken == 0 || started.elapsed() < TIME && taken < longest {
            let more = world.advance(stride, started + TIME)?;
            (taken, stride) = (taken + more, stride << u32::from(more == stride));
        }
        Ok(taken as f64 / started.elapsed().as_secs_f64())
    };
    [rival, EngineKind::Cpu].map(|engine| (engine, rate(engine))).into()
}

//! Times Golly's command-line stepper, if it is installed.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use super::Error;
use crate::geometry::{Lattice, Point};
use crate::pattern::Digest;
use crate::progress::Progress;
use crate::rule::{Rule, Rulestring};
use crate::simulation::{Settings, Simulation};

fn bgolly() -> Command {
    let mut command = Command::new("bgolly");
    command.stdin(Stdio::null()).stderr(Stdio::null());
    command
}

/// Returns bgolly's version, if it runs.
pub fn version() -> Option<String> {
    let banner = String::from_utf8(bgolly().output().ok()?.stdout).ok()?;
    Some(format!("{}, QuickLife", banner.split("bgolly ").nth(1)?.split_whitespace().next()?))
}

/// Returns the seconds that bgolly takes to step the soup of `settings`, without loading, and the resulting
/// digest. bgolly saves no position, so its result is taken to start at `corner`.
pub fn run(settings: &Settings, generations: u64, corner: Point) -> Result<(f64, Digest), Error> {
    let folder = tempfile::tempdir().map_err(Error::Golly)?;
    let (start, end) = (folder.path().join("start.rle"), folder.path().join("end.rle"));
    // bgolly has no letters for hexagons, but reads any table as a MAP.
    let as_a_map = |it: Rulestring| match it.rule.lattice() {
        Lattice::Hexagonal => Rulestring {
            rule: Rule::from_fn(it.rule.neighbourhood(), |cells| it.rule.next(cells)),
            ..it
        },
        Lattice::Square => it,
    };
    let settings = &Settings { rule: settings.rule.map(as_a_map), ..settings.clone() };
    Simulation::open("soup", settings)?.save(&start, Progress::UNWATCHED)?;
    let seconds = time(&start, &end, generations).map_err(Error::Golly)?;
    let found = Simulation::open(end, settings)?.survey()?;
    Ok((
        seconds,
        found.digest * Digest::of_cell(corner - found.bounds.unwrap_or_default().corner()),
    ))
}

fn time(start: &Path, end: &Path, generations: u64) -> io::Result<f64> {
    let generations = generations.to_string();
    // With -b -q it prints a time stamp for each generation, from 0.
    let arguments = ["-b", "-q", "-m", &generations, "-o"];
    let output = bgolly().args(arguments).arg(end).arg(start).output()?;
    let text = String::from_utf8_lossy(&output.stdout);
    let stamps: Vec<f64> =
        text.lines().filter_map(|line| line.split_whitespace().next()?.parse().ok()).collect();
    match stamps[..] {
        [first, .., last] if output.status.success() => Ok(last - first),
        _ => Err(io::Error::other(format!("it printed no time stamps ({})", output.status))),
    }
}

//! Times Golly's command-line stepper, if it is installed.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use super::Error;
use crate::geometry::{Lattice, Point};
use crate::pattern::Digest;
use crate::progress::Progress;
use crate::rule::{AnyRule, Rule};
use crate::simulation::{Settings, Simulation};

fn bgolly() -> Command {
    let mut command = Command::new("bgolly");
    command.stdin(Stdio::null()).stderr(Stdio::null());
    command
}

/// Returns the name of Golly's fastest algorithm for a busy board of this rule.
fn algorithm(rule: &AnyRule) -> &'static str {
    match rule {
        AnyRule::TwoState(_) => "QuickLife",
        AnyRule::Generations(..) => "Generations",
        AnyRule::Marked(..) => "Super",
        AnyRule::Table(table) if ["JvN29", "Nobili32", "Hutton32"].contains(&table.name()) => "JvN",
        AnyRule::Table(_) => "RuleLoader",
        AnyRule::LargerThanLife(_) => "Larger than Life",
    }
}

/// Returns bgolly's version and its algorithm for `rule`, if it runs.
pub fn version(rule: &AnyRule) -> Option<String> {
    let banner = String::from_utf8(bgolly().output().ok()?.stdout).ok()?;
    Some(format!(
        "{}, {}",
        banner.split("bgolly ").nth(1)?.split_whitespace().next()?,
        algorithm(rule)
    ))
}

/// Returns the seconds that bgolly takes to step the soup of `settings`, without loading, and the resulting
/// digest. bgolly saves no position, so its result is taken to start at `corner`.
pub fn run(settings: &Settings, generations: u64, corner: Point) -> Result<(f64, Digest), Error> {
    let folder = tempfile::tempdir().map_err(Error::Golly)?;
    let (start, end) = (folder.path().join("start.rle"), folder.path().join("end.rle"));
    // bgolly has no letters for hexagons, but reads any table as a MAP.
    let mut rulestring = settings.rule.clone().unwrap_or_default();
    if let AnyRule::TwoState(rule) | AnyRule::Generations(rule, _) | AnyRule::Marked(rule, _) =
        &mut rulestring.rule
        && rule.lattice() == Lattice::Hexagonal
    {
        *rule = Rule::from_fn(rule.neighbourhood(), |cells| rule.next(cells));
    }
    let mut command = bgolly();
    command.args(["-a", algorithm(&rulestring.rule), "-s"]).arg(folder.path().join(""));
    if let Some((name, text)) = rulestring.rule.table().and_then(|it| Some((it.name(), it.text()?)))
    {
        std::fs::write(folder.path().join(format!("{name}.rule")), text).map_err(Error::Golly)?;
    }
    let settings = &Settings { rule: Some(rulestring), ..settings.clone() };
    Simulation::open("soup", settings)?.save(&start, Progress::UNWATCHED)?;
    let seconds = time(command, &start, &end, generations).map_err(Error::Golly)?;
    let found = Simulation::open(end, settings)?.survey()?;
    Ok((
        seconds,
        found.digest * Digest::of_cell(corner - found.bounds.unwrap_or_default().corner()),
    ))
}

fn time(mut bgolly: Command, start: &Path, end: &Path, generations: u64) -> io::Result<f64> {
    let generations = generations.to_string();
    // With -b -q it prints a time stamp for each generation, from 0.
    let arguments = ["-b", "-q", "-m", &generations, "-o"];
    let output = bgolly.args(arguments).arg(end).arg(start).output()?;
    let text = String::from_utf8_lossy(&output.stdout);
    let stamps: Vec<f64> =
        text.lines().filter_map(|line| line.split_whitespace().next()?.parse().ok()).collect();
    match stamps[..] {
        [first, .., last] if output.status.success() => Ok(last - first),
        _ => Err(io::Error::other(format!("it printed no time stamps ({})", output.status))),
    }
}

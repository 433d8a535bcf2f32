//! `toruslife census --soups` and `--merge`: runs a soup search, or adds up searches that were run
//! separately.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Context;
use serde::Serialize;

use super::counts::{self, Formatted, Report};
use super::global_args::GlobalArgs;
use super::progress_file::{ProgressFile, Saving};
use super::terminal::Bar;
use super::{saving, signals};
use crate::census::{Classifier, Haul};
use crate::figures::{counted, metric};
use crate::formats::AtomicFile;
use crate::progress::Progress;
use crate::topology::Topology;

#[derive(Serialize)]
struct Search {
    soups: u64,
    #[serde(flatten)]
    haul: Haul,
}

/// How many soups the file at `path` holds that `haul` lacks, if it is of the same search.
fn soups_lost_at(path: &Path, haul: &Haul) -> u64 {
    let old = std::fs::read(path).ok().and_then(|bytes| Haul::read(&bytes).ok());
    let ranges =
        old.filter(|old| old.search() == haul.search()).into_iter().flat_map(|it| it.ranges);
    let gaps = ranges.flat_map(|range| haul.gaps_in(range));
    gaps.fold(0, |sum, gap| sum.saturating_add(gap.end - gap.start))
}

fn check_nothing_is_lost_at(path: Option<&Path>, haul: &Haul) -> anyhow::Result<()> {
    let Some(path) = path else { return Ok(()) };
    let lost = soups_lost_at(path, haul);
    anyhow::ensure!(
        lost == 0,
        "{} holds {} of this search, which saving over it would lose; choose another name, or give --force",
        path.display(),
        counted(lost, "other soup")
    );
    Ok(())
}

/// Searches the soups with these `numbers`. `deliver` is given the result, and the file to save it in.
pub fn run(
    numbers: Range<u64>,
    gens: Option<u64>,
    (output, saving): (Option<&Path>, &Saving),
    shared: &GlobalArgs,
    deliver: impl FnOnce(Formatted, Option<&Path>) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let (settings, rule) = (shared.settings(), shared.rule.clone().unwrap_or_default());
    anyhow::ensure!(
        !rule.topology.has_edges(),
        "Catagolue's soups run on the plane; leave the grid out of --rule"
    );
    let mut classifier =
        Classifier::new(rule.rule, Topology::PLANE, settings.devices.cpu_options());
    classifier.max_period = settings.max_period;
    let blank = classifier.empty_haul(&shared.seed, gens.unwrap_or(Classifier::DEFAULT_LIMIT));
    let (soups, guarded) = (numbers.end - numbers.start, output.filter(|_| !saving.force));
    check_nothing_is_lost_at(guarded, &Haul { ranges: vec![numbers.clone()], ..blank.clone() })?;

    let mut file =
        ProgressFile::beside(output, saving, || Ok(format!("{} {numbers:?}", blank.search())))?;
    let resumed = file
        .resume(&["json"], |path| Ok(blank.clone().merge(Haul::read(&std::fs::read(path)?)?)?))?;
    let mut haul = resumed.unwrap_or(blank);
    let save_progress = |file: &mut ProgressFile, haul: &Haul| {
        file.save(&["json"], |path| AtomicFile::write(path, &serde_json::to_vec(haul)?))
    };
    signals::catch(|_| {})?;
    let (bar, started, before) = (Bar::new(soups, "soups"), Instant::now(), haul.soups());
    let outcome = classifier.search_on(
        &mut haul,
        numbers,
        Progress::new(&|done| bar.show(done)),
        &mut |haul| {
            if file.is_due() {
                save_progress(&mut file, haul);
            }
        },
    );
    drop(bar);
    let (seconds, is_done) = (started.elapsed().as_secs_f64(), haul.soups() >= soups);
    if outcome.is_err() && haul.soups() == 0 {
        return Ok(outcome?);
    } else if !is_done && file.is_worth_keeping() {
        save_progress(&mut file, &haul);
    }

    // A search that stopped early does not replace one that got further.
    let spare = guarded.filter(|path| !is_done && soups_lost_at(path, &haul) > 0).map(|path| {
        let spare = crate::formats::rescued_name(path, "json");
        super::terminal::note(format_args!(
            "{} holds more, so this goes to {}",
            path.display(),
            spare.display()
        ));
        spare
    });
    let timing = SearchTiming { soups: haul.soups() - before, seconds, is_interrupted: !is_done };
    let delivered = deliver(forms(haul, Some(timing))?, spare.as_deref().or(output));
    match &delivered {
        Err(error) if !saving::is_a_closed_pipe(error) => {}
        _ if is_done => file.remove(),
        _ => file.say_how_to_resume(),
    }
    saving::all_of([outcome.map_err(Into::into), delivered])
}

/// The number and the timing of the soups that this process ran, without any that it resumed.
#[derive(Clone, Copy)]
struct SearchTiming {
    soups: u64,
    seconds: f64,
    is_interrupted: bool,
}

/// Adds up the searches saved at `paths`. Fails if the file `guarded` holds soups that the sum lacks.
pub fn merge(paths: &[PathBuf], guarded: Option<&Path>) -> anyhow::Result<Formatted> {
    let mut sum: Option<Haul> = None;
    for path in paths {
        let mut add = || -> anyhow::Result<Haul> {
            let haul = Haul::read(&std::fs::read(path)?)?;
            Ok(sum.take().unwrap_or_else(|| haul.emptied()).merge(haul)?)
        };
        sum = Some(add().with_context(|| format!("cannot merge {}", path.display()))?);
    }
    let sum = sum.context("there is nothing to merge")?;
    check_nothing_is_lost_at(guarded, &sum)?;
    forms(sum, None)
}

fn forms(haul: Haul, timing: Option<SearchTiming>) -> anyhow::Result<Formatted> {
    let (soups, total, interrupted) =
        (haul.soups(), haul.total(), timing.is_some_and(|timing| timing.is_interrupted));
    let source = |number: &u64| format!("soup:{}:{number}", haul.seed);
    let mut text = counts::table(&haul.objects, |all| {
        all.iter().take(2).map(source).collect::<Vec<_>>().join(" ")
    });
    let ranges = haul.ranges.iter().filter(|range| !range.is_empty());
    let ranges: Vec<_> =
        ranges.map(|range| format!("{} to {}", range.start, range.end - 1)).collect();
    text += &format!(
        "\n\n{} from {} of seed {:?}",
        counted(total, "object"),
        counted(soups, "soup"),
        haul.seed
    );
    if !ranges.is_empty() {
        text += &format!(" ({})", ranges.join(", "));
    }
    if let Some(SearchTiming { soups, seconds, .. }) = timing.filter(|timing| timing.soups > 0) {
        text += &format!(" in {seconds:.3} s, {} soups/s", metric(soups as f64 / seconds));
    }
    text += if interrupted { " (interrupted)" } else { "" };
    let csv = counts::csv(&haul.objects, 0, source)?;
    let report = Report {
        subject: Search { soups, haul },
        total,
        seconds: timing.map_or(0.0, |timing| timing.seconds),
        interrupted,
    };
    Ok(Formatted {
        text: text.trim_start_matches('\n').to_owned(),
        json: serde_json::to_string(&report)?,
        csv,
    })
}

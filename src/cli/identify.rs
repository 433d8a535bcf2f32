//! `toruslife identify`.

use std::path::PathBuf;

use serde::Serialize;

use super::global_args::{GlobalArgs, SOURCE_HELP};
use super::terminal::{self, Bar};
use crate::census::PatternKind;
use crate::census::{self, Behaviour, Classifier, Count, Growth, GrowthKind, Identity, Place};
use crate::engine::EngineKind;
use crate::figures::{counted, grouped, parse_count};
use crate::geometry::Lattice;
use crate::progress::Progress;
use crate::simulation::Simulation;

#[derive(clap::Args)]
pub struct IdentifyArgs {
    #[arg(help = SOURCE_HELP)]
    source: PathBuf,
    /// How long to wait for it to settle or to grow steadily
    #[arg(long, short, value_name = "N", value_parser = parse_count, default_value_t = Classifier::DEFAULT_LIMIT)]
    gens: u64,
}

#[derive(Default, Serialize)]
struct Report {
    kind: PatternKind,
    period: Option<u64>,
    dx: Option<i64>,
    dy: Option<i64>,
    speed: Option<String>,
    apgcode: Option<String>,
    name: Option<&'static str>,
    lifespan: Option<u64>,
    population: u128,
    growth: Option<Growth>,
    /// The objects that the pattern is made of, or that it leaves.
    objects: Vec<Count<Place>>,
}

pub fn run(args: &IdentifyArgs, shared: &GlobalArgs) -> anyhow::Result<()> {
    let settings = shared.settings();
    if settings.engine == Some(EngineKind::Gpu) {
        shared.given.refuse(&["engine"], "gpu cannot be used with identify")?;
    }
    let start = shared.given.read(&args.source, &settings)?.into_life()?;
    let mut simulation = Simulation::new(start, &settings)?;
    let bar = Bar::new(args.gens, "generations");
    let Identity { behaviour, entry } =
        simulation.identify(args.gens, Progress::new(&|done| bar.show(done)))?;
    drop(bar);

    let mut report = Report {
        kind: behaviour.kind(),
        name: entry.map(|entry| entry.name),
        population: simulation.population()?,
        ..Report::default()
    };
    let (summary, heading) = report.fill(behaviour, simulation.header().rule.lattice());
    let credit = entry.and_then(|entry| Some(format!("{}, {}", entry.discoverer?, entry.year?)));
    let lines = [
        ("name", report.name.map(str::to_owned)),
        ("kind", Some(summary)),
        ("apgcode", report.apgcode.clone()),
        ("population", Some(grouped(report.population))),
        ("found by", credit),
    ];
    let mut text =
        terminal::facts(lines.into_iter().filter_map(|(name, value)| Some((name, value?))));
    if !report.objects.is_empty() {
        text +=
            &format!("\n\n{heading}\n{}", super::counts::table(&report.objects, |_| String::new()));
    }
    Ok(terminal::say(terminal::either(shared.json, &report, text)?)?)
}

impl Report {
    /// Fills in the report from `behaviour`. Returns a summary in words, and a heading for the table of
    /// objects.
    fn fill(&mut self, behaviour: Behaviour, lattice: Lattice) -> (String, &'static str) {
        match behaviour {
            Behaviour::Repeats { motion, apgcode, parts } => {
                let (period, shift) = (grouped(motion.period), motion.shift);
                self.period = Some(motion.period);
                self.dx = Some(shift.x);
                self.dy = Some(shift.y);
                (self.apgcode, self.objects) = (Some(apgcode), parts.unwrap_or_default().objects);
                self.speed = motion.is_ship().then(|| motion.speed(lattice));
                let summary = match self.kind {
                    PatternKind::Spaceship => format!(
                        "spaceship, {}: ({}, {}) every {period} generations",
                        motion.speed(lattice),
                        shift.x,
                        shift.y
                    ),
                    PatternKind::StillLife => "still life".into(),
                    _ => format!("oscillator, period {period}"),
                };
                (summary, "It is made of:")
            }
            Behaviour::Grows(growth) => {
                self.growth = Some(growth);
                self.name = self.name.or(census::name_of(&growth.apgcode()));
                let (cells, period) = (grouped(growth.cells), grouped(growth.period));
                let rise = format!("{cells} more cells every {period} generations");
                let summary = match growth.habit {
                    GrowthKind::Gun => {
                        self.period = Some(growth.period);
                        format!("gun, period {period}: {cells} more cells each time")
                    }
                    GrowthKind::Rake => format!("rake: {rise}"),
                    GrowthKind::Puffer => format!("puffer: {rise}"),
                    GrowthKind::Stretcher => format!("steady growth: {rise}"),
                    GrowthKind::Quadratic => "quadratic growth".into(),
                };
                (summary, "")
            }
            Behaviour::Settles { settled, census } => {
                self.objects = census.objects;
                let generation = grouped(settled.generation);
                let summary = match self.kind {
                    PatternKind::Dies => format!("dies at generation {generation}"),
                    PatternKind::Methuselah => {
                        format!("methuselah: settles at generation {generation}")
                    }
                    _ => {
                        return ("several objects, which do not repeat as one".into(), "They are:");
                    }
                };
                self.lifespan = Some(settled.generation);
                (summary, "It leaves:")
            }
            Behaviour::Unknown { generations } => {
                let generations = counted(generations, "generation");
                (
                    format!(
                        "unknown: it has not repeated, settled or grown steadily in {generations}"
                    ),
                    "",
                )
            }
        }
    }
}

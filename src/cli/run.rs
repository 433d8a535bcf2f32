//! `toruslife run`.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Instant;

use serde::Serialize;

use super::args::{Run, Shared};
use super::terminal::{self, Progress};
use crate::engine::{EngineError, EngineKind, Survey};
use crate::figures::{grouped, metric};
use crate::formats::{AtomicFile, Format};
use crate::geometry::Rect;
use crate::pattern::Generation;
use crate::rule::{Rule, Rulestring};
use crate::simulation::{Error, Settings, Simulation};
use crate::topology::Topology;

#[derive(Serialize)]
struct Report {
    generation: Generation,
    #[serde(flatten)]
    survey: Survey,
    rule: String,
    /// The rule with its torus, as a file would name them.
    rulestring: String,
    engine: EngineKind,
    adapter: Option<String>,
    processor: String,
    /// The generations stepped in this run.
    steps: u64,
    seconds: f64,
    interrupted: bool,
}

pub fn run(args: &Run, shared: &Shared) -> anyhow::Result<()> {
    let to_stdout = args.output.as_deref() == Some(Path::new("-"));
    let file = args.output.as_deref().filter(|_| !to_stdout);
    if let Some(path) = file {
        // Better to learn now than after the run that nothing can be written there.
        AtomicFile::create(path).map_err(|cause| Error::Save { path: path.to_owned(), cause })?;
    }
    let settings = Settings { horizon: Some(args.gens), ..shared.settings() };
    let mut simulation = Simulation::open(&args.source, &settings)?;
    terminal::catch_interrupts()?;

    let mut progress = Progress::new(args.gens, "generations");
    let started = Instant::now();
    let outcome = simulation.run(args.gens, |done| progress.update(done));
    let seconds = started.elapsed().as_secs_f64();
    drop(progress);
    let steps = outcome?;

    if let Some(path) = file {
        if steps < args.gens {
            terminal::note(format_args!(
                "saving {}; press Ctrl-C again to give that up",
                path.display()
            ));
        }
        simulation.save(path, &|| terminal::interrupts() > 1)?;
    } else if to_stdout {
        let mut out = BufWriter::new(io::stdout().lock());
        match simulation.write(Format::Rle, &mut out) {
            Err(EngineError::Sink(cause)) => return Err(cause.into()),
            outcome => outcome?,
        }
        out.flush()?;
    }

    let (engine, header) = (simulation.engine_kind(), simulation.header().clone());
    let report = Report {
        generation: header.generation,
        survey: simulation.survey()?,
        rule: header.rule.to_string(),
        rulestring: Rulestring::of(&header).to_string(),
        engine,
        adapter: (engine == EngineKind::Gpu).then(|| simulation.processor()),
        processor: simulation.processor(),
        steps,
        seconds,
        interrupted: steps < args.gens,
    };
    let text = terminal::either(shared.json, &report, report.text(header.rule, header.topology))?;
    match to_stdout {
        true => terminal::note(text),
        false => terminal::say(text)?,
    }
    Ok(())
}

impl Report {
    fn text(&self, rule: Rule, topology: Topology) -> String {
        let bounds = self.survey.bounds.map_or("none".into(), |Rect { x, y, width, height }| {
            format!("{width}x{height} at ({x}, {y})")
        });
        let mut time = format!("{:.3} s", self.seconds);
        if self.steps > 0 && self.seconds > 0.0 {
            let rate = self.steps as f64 / self.seconds;
            time += &format!(", {} generations/s", metric(rate));
            if let Some(torus) = topology.torus() {
                time += &format!(
                    ", {} effective cell updates/s",
                    metric(rate * torus.bounds().area() as f64)
                );
            }
        }
        let lines = [
            (
                "generation",
                grouped(self.generation.0) + if self.interrupted { " (interrupted)" } else { "" },
            ),
            ("population", grouped(self.survey.population)),
            ("bounds", bounds),
            ("digest", self.survey.digest.to_string()),
            ("board", format!("{rule}, {topology}")),
            ("engine", format!("{}: {}", self.engine, self.processor)),
            ("time", time),
        ];
        terminal::table(&lines.map(|(name, value)| vec![name.to_owned(), value]), 2)
    }
}

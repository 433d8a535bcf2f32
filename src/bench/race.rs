//! Runs every contender on the same soups, and compares their results.

use std::time::Instant;

use sysinfo::{CpuRefreshKind, RefreshKind, System};

use super::naive::NaiveBoard;
use super::{BenchPlan, Ceiling, Error, Measurement, Phase, Rates, Report, contender, golly, time};
use crate::engine::cpu::Workers;
use crate::engine::{EngineError, EngineKind};
use crate::gpu::Gpu;
use crate::pattern::Digest;
use crate::rule::{AnyRule, Parity, Rule, Rulestring};
use crate::simulation::{Devices, Settings};
use crate::topology::{FiniteGrid, Topology};

/// The generations in the fresh phase.
const FRESH: u64 = 240;
/// Soups of many states change their nature quickly, so their fresh phase is one that bgolly has time to match.
const FRESH_WITH_STATES: u64 = 48;
const SETTLING: u64 = 20_000;
/// A short case is run again and again until one timing has taken this many seconds.
const LEAST_SECONDS: f64 = 0.05;
/// The naive stepper and bgolly get boards of up to this many cells, and about this many cell updates.
const PEER_CELLS: u128 = 1 << 24;
const PEER_UPDATES: u128 = 1 << 29;
/// bgolly is much slower with any other rule than with a two-state one.
const PEER_UPDATES_WITH_STATES: u128 = 3 << 24;

/// Carries out `plan`, telling `progress` what is being timed.
pub fn race(plan: &BenchPlan, progress: &mut dyn FnMut(&str)) -> Result<Report, Error> {
    let settings = &plan.settings;
    let mut skipped = Vec::new();
    let gpu = match settings.engine {
        Some(EngineKind::Gpu) => Some(settings.devices.open_gpu()?),
        None => {
            settings.devices.open_gpu().map_err(|error| skipped.push(format!("GPU: {error}"))).ok()
        }
        _ => None,
    };
    let cpus =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    let processor =
        cpus.ok().and_then(|system| Some(system.cpus().first()?.brand().trim().to_owned()));
    let rule = &settings.rule.clone().unwrap_or_default().rule;
    let bgolly = golly::version(rule);
    skipped.extend(bgolly.is_none().then(|| "bgolly: it is not installed".to_owned()));
    let mut report = Report {
        processor: processor.unwrap_or_else(|| "unknown processor".into()),
        instructions: settings.devices.workers.instructions(),
        adapter: gpu.as_ref().map(|gpu| gpu.facts.clone()),
        shape: gpu.as_ref().map(|gpu| settings.devices.gpu_options(gpu).shape.to_string()),
        bgolly,
        results: Vec::new(),
        ceiling: None,
        gardens: Vec::new(),
        skipped,
    };
    for &grid in &plan.sizes {
        let mut round =
            BoardRound { plan, grid, rule, references: Vec::new(), report: &mut report, progress };
        round.run(gpu.as_ref())?;
    }
    report.results.sort_by_key(|result| result.phase);
    let for_life =
        gpu.as_ref().filter(|_| rule.two_state().is_some_and(|it| it.plays_as(&Rule::LIFE)));
    report.ceiling =
        for_life.and_then(|gpu| ceiling(gpu, &settings.devices.workers, &report.results));
    report.gardens = super::gardens::race(plan, gpu.as_ref(), progress)?;
    Ok(report)
}

fn ceiling(gpu: &Gpu, workers: &Workers, results: &[Measurement]) -> Option<Ceiling> {
    let (rate, name) = (super::ceiling::of(&gpu.facts.name)?, contender(Some(gpu), workers));
    let raw = results.iter().filter(|it| it.phase == Phase::Fresh && it.contender == name);
    let best = raw.filter_map(|result| Some(result.rates?.median)).reduce(f64::max)?;
    Some(Ceiling { rate, share: best / rate })
}

/// The part of the benchmark that times every contender on one board.
struct BoardRound<'a> {
    plan: &'a BenchPlan,
    grid: FiniteGrid,
    rule: &'a AnyRule,
    /// The expected digest after some numbers of generations. The first contender to get there, the CPU, sets
    /// it.
    references: Vec<(u64, Digest)>,
    report: &'a mut Report,
    progress: &'a mut dyn FnMut(&str),
}

impl BoardRound<'_> {
    fn run(&mut self, gpu: Option<&Gpu>) -> Result<(), Error> {
        let devices = &self.plan.settings.devices;
        let one = (devices.workers.threads() > 1).then(|| Workers::new(Some(1)));
        for workers in [devices.workers.clone()].into_iter().chain(one) {
            let devices = Devices { workers, ..devices.clone() };
            self.engine(&contender(None, &devices.workers), &devices, None)?;
        }
        if let Some(gpu) = gpu {
            let name = &contender(Some(gpu), &devices.workers);
            match self.engine(name, devices, Some(gpu)) {
                Err(error @ (EngineError::TooBig { .. } | EngineError::TooBigForDevice { .. })) => {
                    self.skip(name, &error.to_string())
                }
                outcome => outcome?,
            }
        }
        self.peers()
    }

    fn fresh_generations(&self) -> u64 {
        if self.rule.two_state().is_some() { FRESH } else { FRESH_WITH_STATES }
    }

    fn size(&self) -> String {
        format!("{}x{}", self.grid.width(), self.grid.height())
    }

    fn rate(&self, generations: u64, seconds: f64) -> f64 {
        self.grid.bounds().area() as f64 * generations as f64 / seconds.max(1e-9)
    }

    fn skip(&mut self, what: &str, why: &str) {
        self.report.skipped.push(format!("{what} at {}: {why}", self.size()));
    }

    fn engine(
        &mut self,
        name: &str,
        devices: &Devices,
        gpu: Option<&Gpu>,
    ) -> Result<(), EngineError> {
        let (soup, fresh) = (&self.plan.settings.soup, self.fresh_generations());
        self.announce(name);
        // A raw rate counts only cells that were computed, and some rules' soups die or freeze at once.
        let awake = Devices { sleep: false, ..devices.clone() };
        let mut engine = awake.engine_on(gpu, self.rule, self.grid)?;
        // The warm-up finds the GPU's batch size.
        engine.fill_with_soup(soup)?;
        engine.step(25)?;
        let mut rates = Vec::new();
        for _ in 0..self.plan.repeats {
            let (mut seconds, mut generations) = (0.0, 0);
            while seconds < LEAST_SECONDS {
                engine.fill_with_soup(soup)?;
                seconds += time(&mut *engine, fresh)?;
                generations += fresh;
            }
            rates.push(self.rate(generations, seconds));
        }
        // The forecast is in seconds. It assumes that sleeping tiles save about three quarters of the work
        // under a two-state rule. Most soups of other rules stay busy.
        let forecast =
            self.rate(SETTLING, if self.rule.two_state().is_some() { 4.0 } else { 1.0 } * rates[0]);
        self.record(Phase::Fresh, name, fresh, engine.survey()?.digest, rates);
        if forecast > self.plan.time_limit_seconds {
            self.skip(
                &format!("Settling on {name}"),
                &format!("about {forecast:.0} s; name the size to run it"),
            );
            return Ok(());
        }

        drop(engine);
        let mut engine = devices.engine_on(gpu, self.rule, self.grid)?;
        let (start, mut rates) = (Instant::now(), Vec::new());
        while rates.is_empty()
            || rates.len() < self.plan.repeats as usize
                && start.elapsed().as_secs_f64() + forecast < self.plan.time_limit_seconds
        {
            engine.fill_with_soup(soup)?;
            rates.push(self.rate(SETTLING, time(&mut *engine, SETTLING)?));
        }
        self.record(Phase::Settling, name, SETTLING, engine.survey()?.digest, rates);
        Ok(())
    }

    fn peers(&mut self) -> Result<(), Error> {
        let cells = self.grid.bounds().area();
        if cells > PEER_CELLS {
            self.skip("The naive stepper and bgolly", "too slow");
            return Ok(());
        }
        let settings = Settings {
            size: Some(self.grid),
            rule: Some(Rulestring {
                rule: self.rule.clone(),
                topology: self.grid.topology(),
                ..Rulestring::default()
            }),
            engine: Some(EngineKind::Cpu),
            ..self.plan.settings.clone()
        };
        let updates =
            if self.rule.two_state().is_some() { PEER_UPDATES } else { PEER_UPDATES_WITH_STATES };
        // The count is even, because Golly inverts odd generations under B0.
        let generations = self.fresh_generations().min((updates / cells) as u64).max(2) / 2 * 2;
        let mut reference = settings.devices.engine_on(None, self.rule, self.grid)?;
        reference.fill_with_soup(&settings.soup)?;
        reference.step(generations)?;
        let expected = reference.survey()?;
        self.references.push((generations, expected.digest));

        let (rule, grid) = (self.rule, self.grid);
        if let Some(rule) = rule.two_state() {
            self.peer("naive, 1 thread", generations, || {
                let mut board = NaiveBoard::new(rule, grid, &settings.soup);
                let start = Instant::now();
                board.step(generations);
                Ok((start.elapsed().as_secs_f64(), board.digest()))
            })?;
        }
        // Under B0 bgolly would start from another background.
        if self.report.bgolly.is_some() && !rule.holds_dead_cells(Topology::PLANE, Parity::Odd) {
            let corner = expected.bounds.unwrap_or_default().corner();
            self.peer("bgolly", generations, || golly::run(&settings, generations, corner))?;
        }
        Ok(())
    }

    fn peer(
        &mut self,
        name: &str,
        generations: u64,
        run: impl Fn() -> Result<(f64, Digest), Error>,
    ) -> Result<(), Error> {
        self.announce(name);
        let runs = (0..self.plan.repeats).map(|_| run()).collect::<Result<Vec<_>, _>>()?;
        let rates = runs.iter().map(|&(seconds, _)| self.rate(generations, seconds)).collect();
        self.record(Phase::Fresh, name, generations, runs[0].1, rates);
        Ok(())
    }

    fn announce(&mut self, name: &str) {
        let message = format!("{}: {name}", self.size());
        (self.progress)(&message);
    }

    /// Adds a result to the report. Each of `rates` comes from runs of `generations` on a fresh soup.
    fn record(
        &mut self,
        phase: Phase,
        name: &str,
        generations: u64,
        digest: Digest,
        rates: Vec<f64>,
    ) {
        self.references.push((generations, digest));
        let is_right = self.references.iter().find(|&&(at, _)| at == generations)
            == Some(&(generations, digest));
        self.report.results.push(Measurement {
            phase,
            rate_kind: phase.rate_kind(),
            size: self.size(),
            contender: name.to_owned(),
            generations,
            digest,
            rates: is_right.then(|| Rates::of(rates)),
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Point;

    #[test]
    fn a_contender_with_another_digest_gets_no_rate() {
        let settings = Settings { engine: Some(EngineKind::Cpu), ..Settings::default() };
        let plan = BenchPlan { settings, sizes: Vec::new(), repeats: 1, time_limit_seconds: 0.0 };
        let mut report = race(&plan, &mut |_| {}).unwrap();
        let grid = FiniteGrid::torus(8, 8).unwrap();
        let mut round = BoardRound {
            plan: &plan,
            grid,
            rule: &AnyRule::LIFE,
            references: Vec::new(),
            report: &mut report,
            progress: &mut |_| {},
        };
        for x in [1, 2, 1] {
            round.record(
                Phase::Fresh,
                "",
                9,
                Digest::of_cell(Point::new(x, 0)),
                vec![3.0, 1.0, 8.0],
            );
        }
        let medians: Vec<_> =
            report.results.iter().map(|result| Some(result.rates?.median)).collect();
        assert_eq!(medians, [Some(3.0), None, Some(3.0)]);
    }
}

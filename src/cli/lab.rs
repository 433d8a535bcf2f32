//! `toruslife lab`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::{Subcommand, ValueEnum};
use serde::Serialize;
use serde_json::json;

use super::global_args::GlobalArgs;
use super::saving;
use super::terminal::{self, Bar};
use super::unused_options::ENGINE_OPTIONS;
use crate::census::{Behaviour, Classifier};
use crate::engine::EngineKind;
use crate::figures::{counted, grouped};
use crate::formats::{self, FileKind};
use crate::lab::{Circuit, Collision, Gate, Geometry, Lab, Meeting, Move, Operation, Register};
use crate::pattern::{Cells, Pattern};
use crate::progress::Progress;
use crate::rule::Rule;
use crate::simulation::{Settings, Simulation, Start};

/// The number of generations after its warm-up for which a circuit must stay steady.
const TRIAL: u64 = 3000;
/// The most operations in one command. Each takes longer the further the block is.
const OPERATIONS: usize = 2000;

#[derive(clap::Args)]
pub struct LabArgs {
    #[command(subcommand)]
    experiment: Experiment,
    /// Save the board: a collision, the first recipe, a circuit, or the register afterwards
    #[arg(long, short, global = true, value_name = "FILE", value_parser = super::values::path(FileKind::of))]
    output: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Experiment {
    /// Run every meeting of two gliders, or one of them, or search for a recipe
    Collide {
        /// Search for two or three gliders that make this: a name, an apgcode or a file
        #[arg(long, value_name = "OBJECT", conflicts_with_all = ["lane", "phase", "head_on"])]
        find: Option<PathBuf>,
        /// Run only the meeting on this lane
        #[arg(long, value_parser = clap::value_parser!(i64).range(0..Geometry::HeadOn.lanes()))]
        lane: Option<i64>,
        #[arg(long, requires = "lane", default_value_t = 0, value_parser = clap::value_parser!(i64).range(0..Meeting::PHASES))]
        phase: i64,
        /// Not at a right angle
        #[arg(long, requires = "lane")]
        head_on: bool,
    },
    /// Build a circuit of guns and eaters, run it, and read its lamp
    Gate {
        gate: Gate,
        /// A digit for each input: 1 takes its eater off its stream [default: all 1]
        #[arg(long, value_name = "BITS", value_parser = |text: &str| symbols(text, ['0', '1']))]
        inputs: Option<Symbols>,
    },
    /// Try every pair of gliders on a block, and list those that move it cleanly
    Salvo,
    /// Keep a number as the place of a block
    Register {
        /// + pushes the block, and - pulls it
        #[arg(long, value_name = "OPS", allow_hyphen_values = true, value_parser = |text: &str| symbols(text, ['-', '+']))]
        ops: Symbols,
    },
}

impl ValueEnum for Gate {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
        Some(self.name().into())
    }
}

/// A string over two symbols, with `true` for each occurrence of the second.
#[derive(Clone)]
struct Symbols(Vec<bool>);

fn symbols(text: &str, [no, yes]: [char; 2]) -> Result<Symbols, String> {
    let symbols = text.chars().filter(|symbol| !" ,".contains(*symbol));
    let values = symbols.map(|symbol| [no, yes].contains(&symbol).then_some(symbol == yes));
    let values = values.collect::<Option<Vec<_>>>().filter(|values| values.len() <= OPERATIONS);
    values
        .map(Symbols)
        .ok_or_else(|| format!("expected only {no} and {yes}, and at most {OPERATIONS} of them"))
}

/// An experiment's report, and the board that `-o` would save.
struct Outcome {
    json: serde_json::Value,
    text: String,
    board: Option<Cells>,
}

pub fn run(args: &LabArgs, shared: &GlobalArgs) -> anyhow::Result<()> {
    let settings = shared.headless_settings();
    if !matches!(args.experiment, Experiment::Gate { .. } | Experiment::Register { .. }) {
        shared.given.refuse(ENGINE_OPTIONS, "is for `lab gate` and `lab register`")?;
    } else if settings.engine != Some(EngineKind::Gpu) {
        shared.given.refuse(&["adapter", "no_sleep"], "is for --engine gpu")?;
    }
    saving::check_writable(args.output.as_deref())?;
    ensure!(
        settings.size.is_none()
            && settings.rule.as_ref().is_none_or(|rule| *rule == Default::default()),
        "the lab works in Life, on the plane; leave out --rule and --size"
    );
    let has_many_boards = matches!(
        args.experiment,
        Experiment::Salvo | Experiment::Collide { find: None, lane: None, .. }
    );
    ensure!(
        !has_many_boards || args.output.is_none(),
        "there is no one board to save; for a collision, give --lane and --phase"
    );
    let lab = Lab(settings.devices.cpu_options());
    let outcome = match &args.experiment {
        Experiment::Collide { find: Some(object), .. } => find(&lab, object, &settings)?,
        &Experiment::Collide { lane: Some(lane), phase, head_on, .. } => {
            let meeting = Meeting {
                geometry: if head_on { Geometry::HeadOn } else { Geometry::RightAngle },
                lane,
                phase,
            };
            Outcome { board: Some(meeting.cells()), ..collisions(&[lab.collide(meeting)?]) }
        }
        Experiment::Collide { .. } => collisions(&lab.collisions()?),
        Experiment::Gate { gate, inputs } => try_gate(
            &lab,
            *gate,
            inputs.clone().map_or(vec![true; gate.inputs()], |inputs| inputs.0),
            &settings,
        )?,
        Experiment::Salvo => salvo(&lab.salvo()?),
        Experiment::Register { ops } => register(&lab, &ops.0, &settings)?,
    };
    ensure!(
        args.output.is_none() || outcome.board.is_some(),
        "nothing was saved. {}",
        outcome.text
    );
    let saved = args.output.as_ref().zip(outcome.board).map_or(Ok(()), |(path, board)| {
        saving::save_life(&mut open(board, &settings.for_another_board())?, path)
    });
    let printed = terminal::say(terminal::either(shared.json, &outcome.json, outcome.text)?);
    saving::all_of([saved, printed.map_err(Into::into)])
}

fn open(cells: Cells, settings: &Settings) -> anyhow::Result<Simulation> {
    Ok(Simulation::new(Start::of("lab", Pattern::fixed(cells)), settings)?)
}

fn collisions(collisions: &[Collision]) -> Outcome {
    #[derive(Serialize)]
    struct Row<'a> {
        #[serde(flatten)]
        collision: &'a Collision,
        outcome: String,
        rle: String,
    }
    let rle = |collision: &Collision| formats::rle_of(collision.meeting.cells(), Rule::LIFE);
    let rows: Vec<_> = collisions
        .iter()
        .map(|collision| Row { collision, outcome: collision.outcome(), rle: rle(collision) })
        .collect();
    let mut table = vec![
        ["geometry", "lane", "phase", "settles after contact", "leaves"].map(String::from).to_vec(),
    ];
    table.extend(rows.iter().map(|Row { collision, outcome, .. }| {
        let Meeting { geometry, lane, phase } = collision.meeting;
        let geometry = if geometry == Geometry::HeadOn { "head-on" } else { "right angle" };
        vec![
            geometry.into(),
            lane.to_string(),
            phase.to_string(),
            collision.generations.map(grouped).unwrap_or_default(),
            outcome.clone(),
        ]
    }));
    let head_on = collisions
        .iter()
        .filter(|collision| collision.meeting.geometry == Geometry::HeadOn)
        .count();
    let footer = match &rows[..] {
        [only] => only.rle.trim_end().to_owned(),
        _ => format!(
            "{} collisions: {} at a right angle, {head_on} head-on",
            rows.len(),
            rows.len() - head_on
        ),
    };
    Outcome {
        text: format!("{}\n\n{footer}", terminal::table(&table, 5)),
        json: json!({ "collisions": rows }),
        board: None,
    }
}

fn find(lab: &Lab, object: &Path, settings: &Settings) -> anyhow::Result<Outcome> {
    let identity = Simulation::open(object, &settings.for_another_board())?
        .identify(Classifier::DEFAULT_LIMIT, Progress::UNWATCHED)?;
    let Behaviour::Repeats { apgcode, parts: None, .. } = identity.behaviour else {
        anyhow::bail!("{} is not one still life, oscillator or spaceship", object.display());
    };
    let bar = Bar::new(1, "rounds");
    let recipes = lab.recipes(&apgcode, Progress::new(&|done| bar.show(done)))?;
    drop(bar);
    let name = identity.entry.map_or(&*apgcode, |entry| entry.name);
    let rles: Vec<_> =
        recipes.iter().map(|recipe| formats::rle_of(recipe.cells(), Rule::LIFE)).collect();
    let gliders = recipes.first().map(|recipe| recipe.gliders.len());
    let text = match (gliders, rles.first()) {
        (Some(gliders), Some(rle)) => format!(
            "{} of {gliders} gliders for the {name}. The first:\n\n{}",
            counted(rles.len() as u64, "recipe"),
            rle.trim_end()
        ),
        _ => format!("No recipe of two or three gliders was found for the {name}."),
    };
    Ok(Outcome {
        json: json!({ "apgcode": apgcode, "gliders": gliders, "recipes": rles }),
        text,
        board: recipes.first().map(|recipe| recipe.cells()),
    })
}

fn try_gate(
    lab: &Lab,
    gate: Gate,
    inputs: Vec<bool>,
    settings: &Settings,
) -> anyhow::Result<Outcome> {
    let wiring = lab.wire()?;
    let circuit = wiring.circuit(gate, &inputs)?;
    let board = open(
        circuit.cells(),
        &Settings { horizon: Some(Circuit::DEFAULT_LIMIT + TRIAL + 60), ..settings.clone() },
    )?;
    let (engine, processor) = (board.engine_kind(), board.processor());
    let reading = circuit.trial(&mut *board.into_engine(), TRIAL)?;
    let eater = wiring.eater_place();
    let nudge = wiring.nudge;
    let digits = String::from_iter(inputs.iter().map(|&is_on| if is_on { '1' } else { '0' }));
    let lines = [
        ("circuit", format!("{} {digits}", gate.name())),
        ("lamp", if reading.lamp { "lit" } else { "dark" }.into()),
        (
            "warm-up",
            format!(
                "{} generations; then steady and clean for {}",
                reading.warm_up,
                grouped(TRIAL)
            ),
        ),
        (
            "found",
            format!(
                "an eater at ({}, {}) from its gun; a mirrored gun nudged by ({}, {})",
                eater.x, eater.y, nudge.x, nudge.y
            ),
        ),
        ("engine", format!("{engine}: {processor}")),
    ];
    let json = json!({
        "gate": gate.name(),
        "inputs": inputs,
        "lamp": reading.lamp,
        "warm_up": reading.warm_up,
        "generations": TRIAL,
        "engine": engine,
    });
    Ok(Outcome { json, text: terminal::facts(lines), board: Some(circuit.cells()) })
}

fn salvo(moves: &[Move]) -> Outcome {
    let mut by_shift: BTreeMap<_, Vec<&Move>> = BTreeMap::new();
    moves.iter().for_each(|found| by_shift.entry((found.dx, found.dy)).or_default().push(found));
    let mut rows = vec![
        ["moves it", "pairs", "the quickest: lanes", "gap", "phase", "generations"]
            .map(String::from)
            .to_vec(),
    ];
    rows.extend(by_shift.iter().filter_map(|((dx, dy), moves)| {
        let Move { lanes: [first, second], gap, phase, generations, .. } =
            moves.iter().min_by_key(|found| found.generations)?;
        Some(vec![
            format!("({dx}, {dy})"),
            moves.len().to_string(),
            format!("{first}, {second}"),
            gap.to_string(),
            phase.to_string(),
            generations.to_string(),
        ])
    }));
    let text = format!(
        "{}\n\n{} of {} pairs leave only a block",
        terminal::table(&rows, 1),
        grouped(moves.len() as u64),
        grouped(Lab::pairs() as u64)
    );
    Outcome { json: json!({ "pairs": Lab::pairs(), "moves": moves }), text, board: None }
}

fn register(lab: &Lab, pushes: &[bool], settings: &Settings) -> anyhow::Result<Outcome> {
    let register = lab.register()?;
    let operations =
        pushes.iter().map(|&is_push| if is_push { Operation::Push } else { Operation::Pull });
    // No operation takes longer than one on a block that has been pushed every time.
    let horizon = operations
        .clone()
        .map(|operation| register.generations(operation, pushes.len() as u64))
        .sum();
    let mut engine =
        open(Register::holding(0), &Settings { horizon: Some(horizon), ..settings.clone() })?
            .into_engine();
    let values = (1..).zip(operations).map(|(number, operation)| {
        register.operate(operation, &mut *engine).with_context(|| format!("operation {number}"))
    });
    let values = values.collect::<anyhow::Result<Vec<_>>>()?;
    let value = values.last().copied().unwrap_or(0);
    let board = engine.cells(crate::geometry::Rect::EVERYWHERE)?;
    let block = board.bounds().unwrap_or_default();
    let [push, pull] = register.legs.map(|[first, second]| {
        format!("({}, {}), then ({}, {})", first.dx, first.dy, second.dx, second.dy)
    });
    let lines = [
        ("value", value.to_string()),
        ("block", format!("at ({}, {})", block.x, block.y)),
        ("push", push),
        ("pull", pull),
    ];
    let json = json!({
        "value": value,
        "values": values,
        "block": block,
        "push": register.legs[0],
        "pull": register.legs[1],
    });
    Ok(Outcome { json, text: terminal::facts(lines), board: Some(board) })
}

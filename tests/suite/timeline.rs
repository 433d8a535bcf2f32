//! Scrubbing, undo and forks give back exactly the boards that were seen.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use proptest::prelude::*;
use toruslife::engine::EngineKind;
use toruslife::garden::{Kind, Placeable};
use toruslife::geometry::{Orientation, Point, Rect};
use toruslife::memory::Bytes;
use toruslife::pattern::{Cells, Generation};
use toruslife::rule::Rule;
use toruslife::simulation::{Edit, Fork, Settings, Simulation, Source, Timeline};
use toruslife::soup::Soup;
use toruslife::topology::{FiniteGrid, Topology};

use crate::naive::{self, drawn};
use crate::needs;
use crate::support::{all_cells, check, on};

fn timeline(source: &str, settings: Settings) -> Timeline {
    Timeline::new(Source::from(source).read().unwrap().open(&settings).unwrap(), settings).unwrap()
}

fn go(timeline: &mut Timeline, generation: u128) {
    timeline.seek(Generation(generation));
    timeline.reach_goal().unwrap();
}

/// A board and its rule.
type Board = (Cells, Rule);

fn board(timeline: &mut Timeline) -> Board {
    timeline.reach_goal().unwrap();
    let life = timeline.world().life().unwrap();
    (all_cells(life), life.header().rule.two_state().unwrap())
}

#[derive(Clone, Debug)]
enum EditRecord {
    Run(u128),
    /// To a share of the history.
    Scrub(f64),
    Edit(Edit),
    Undo,
    Redo,
}

fn records() -> impl Strategy<Value = Vec<EditRecord>> {
    let place = || (-40..40i64, -30..30i64).prop_map(|(x, y)| Point::new(x, y));
    let region = move || {
        (place(), 1..30i64, 1..30i64)
            .prop_map(|(at, width, height)| Rect::new(at.x, at.y, width, height))
    };
    let edit = prop_oneof![
        4 => (place(), any::<bool>()).prop_map(|(at, alive)| Edit::Paint(Arc::new(drawn(".oo oo. .o.", at.x, at.y)), alive)),
        2 => region().prop_map(Edit::Erase),
        2 => (region(), 0..8usize, place()).prop_map(|(region, way, to)| Edit::Move(region, Orientation::all().nth(way).unwrap(), to)),
        1 => Just(Edit::Clear),
        1 => prop::sample::select(vec![Rule::LIFE, "B36/S23".parse().unwrap()]).prop_map(|rule| Edit::Rule(rule.into())),
    ];
    let record = prop_oneof![
        4 => (1..70u128).prop_map(EditRecord::Run),
        3 => (0.0..1.0).prop_map(EditRecord::Scrub),
        4 => edit.prop_map(EditRecord::Edit),
        2 => Just(EditRecord::Undo),
        1 => Just(EditRecord::Redo),
    ];
    prop::collection::vec(record, 8..28)
}

/// What an edit does, a cell at a time.
fn edited((cells, rule): &Board, edit: &Edit, topology: Topology) -> Board {
    let wrap = |cell| topology.wrap(cell).unwrap();
    let (mut live, mut rule): (std::collections::HashSet<_>, _) = (cells.points().collect(), *rule);
    match edit {
        Edit::Paint(cells, true) => live.extend(cells.points().map(wrap)),
        Edit::Paint(cells, false) => cells.points().for_each(|cell| _ = live.remove(&wrap(cell))),
        Edit::Erase(region) => region.points().for_each(|cell| _ = live.remove(&wrap(cell))),
        Edit::Move(region, way, to) => {
            let lifted: Vec<_> = region.points().filter(|&cell| live.remove(&wrap(cell))).collect();
            let corner = region
                .points()
                .map(|cell| way.of(cell))
                .collect::<Cells>()
                .bounds()
                .unwrap()
                .corner();
            live.extend(lifted.into_iter().map(|cell| wrap(way.of(cell) - corner + *to)));
        }
        Edit::Rule(new) => rule = new.two_state().unwrap(),
        _ => live.clear(),
    }
    (live.into_iter().collect(), rule)
}

/// Every board of a history, and the generation that it stands at.
#[derive(Clone)]
struct Model(Vec<Board>, usize);

fn play(records: Vec<EditRecord>, source: &str, settings: Settings) {
    let mut timeline = timeline(source, settings);
    let topology = timeline.world().topology();
    let mut model = Model(vec![board(&mut timeline)], 0);
    // The history before each edit, and after each that has been undone.
    let (mut undo, mut redo) = (Vec::<(Model, Model)>::new(), Vec::new());
    for record in records {
        match record {
            EditRecord::Run(generations) => {
                model.1 += generations as usize;
                while model.0.len() <= model.1 {
                    let (cells, rule) = model.0.last().unwrap();
                    model.0.push((naive::step(cells, *rule, topology, 1), *rule));
                }
                while timeline.generation().0 < model.1 as u128 {
                    let left = model.1 as u64 - timeline.generation().0 as u64;
                    timeline.advance(left, Instant::now() + Duration::from_millis(1)).unwrap();
                }
            }
            EditRecord::Scrub(share) => {
                model.1 = (share * model.0.len() as f64) as usize;
                timeline.seek(Generation(model.1 as u128));
            }
            EditRecord::Edit(edit) => {
                let before = model.clone();
                model.0.truncate(model.1 + 1);
                model.0[model.1] = edited(&model.0[model.1], &edit, topology);
                undo.push((before, model.clone()));
                redo.clear();
                timeline.edit(edit, false).unwrap();
            }
            EditRecord::Undo => {
                redo.extend(undo.pop().inspect(|(before, _)| model = before.clone()));
                timeline.undo();
            }
            EditRecord::Redo => {
                if let Some((_, after)) = redo.pop() {
                    undo.push((Model(std::mem::take(&mut model.0), after.1), after.clone()));
                    model = after;
                }
                timeline.redo();
            }
        }
        assert_eq!(board(&mut timeline), model.0[model.1]);
        assert_eq!(
            (timeline.generation().0, timeline.status().furthest.0),
            (model.1 as u128, model.0.len() as u128 - 1)
        );
    }
}

#[test]
fn scrubbing_and_undo_restore_the_boards_that_were_seen() {
    let size = Some(FiniteGrid::shifted_torus(50, 37, Point::new(7, 0)).unwrap());
    check(40, records(), |records| play(records, "soup", Settings { size, ..on(EngineKind::Cpu) }));
    for engine in [None, Some(EngineKind::HashLife)] {
        check(15, records(), |records| {
            play(records, "acorn", Settings { engine, ..Settings::default() })
        });
    }
}

#[test]
fn scrubbing_and_undo_restore_the_boards_that_were_seen_on_the_gpu() {
    let Some(gpu) = needs::gpu() else { return };
    let settings =
        Settings { size: FiniteGrid::torus(130, 45).ok(), ..on(EngineKind::Gpu) }.with_gpu(gpu);
    check(6, records(), |records| play(records, "soup", settings.clone()));
}

#[test]
fn the_past_stays_within_its_budget_and_all_of_it_can_be_reached() {
    let memory = Bytes(3 << 20);
    let mut timeline = timeline(
        "soup",
        Settings { size: FiniteGrid::torus(1500, 1500).ok(), ..on(EngineKind::Cpu) }
            .with_memory(memory),
    );
    let mut seen = BTreeMap::new();
    for generation in (0..1200).step_by(100) {
        // Single steps are slow enough that moments are kept.
        (generation..generation + 100).for_each(|next| go(&mut timeline, next));
        seen.insert(generation + 99, timeline.world().life().unwrap().survey().unwrap());
        assert!(timeline.memory().0 <= memory.0 / 4);
    }
    for (generation, survey) in seen.into_iter().rev() {
        go(&mut timeline, generation);
        assert_eq!(timeline.world().life().unwrap().survey().unwrap(), survey);
    }
}

#[test]
fn a_stroke_over_many_generations_is_one_undo_and_a_failed_edit_is_none() {
    let mut timeline = timeline("glider", Settings::default());
    let first = board(&mut timeline);
    for (step, x) in [20, 30, 40].into_iter().enumerate() {
        timeline.edit(Edit::Paint(Arc::new(drawn("oo oo", x, 0)), true), step > 0).unwrap();
        go(&mut timeline, step as u128 + 1);
    }
    let last = board(&mut timeline);
    assert!(
        timeline
            .edit(Edit::Fill(Rect::new(0, 0, 1 << 20, 1 << 20), Soup::new("", 0.5)), false)
            .is_err()
    );
    assert_eq!(board(&mut timeline), last);
    timeline.undo();
    assert_eq!((board(&mut timeline), timeline.status().can_undo), (first, false));
    timeline.redo();
    go(&mut timeline, 3);
    assert_eq!(board(&mut timeline), last);
}

#[test]
fn a_fill_stays_in_its_region_and_has_its_density() {
    let mut timeline = timeline("glider", Settings::default());
    let region = Rect::new(-70, -50, 300, 200);
    timeline.edit(Edit::Fill(region, Soup::new("x", 0.25)), false).unwrap();
    let (cells, _) = board(&mut timeline);
    assert!(cells.bounds() == Some(region) && (14_500..15_500).contains(&cells.population()));
}

#[test]
fn a_fork_counts_the_cells_that_differ_across_seams_and_back_in_time() {
    let torus = FiniteGrid::torus(90, 70).unwrap();
    let (topology, cell) = (torus.topology(), Point::new(44, -35));
    let mut first = timeline("soup", Settings { size: Some(torus), ..Settings::default() });
    go(&mut first, 5);
    let (ours, flip) = (board(&mut first).0, [cell].into_iter().collect::<Cells>());
    let theirs = ours.without(&flip).union(&flip.without(&ours));
    let mut fork = Fork::new(&mut first, cell).unwrap().unwrap();
    for generations in [0, 1, 9, 40, 300, 17] {
        go(&mut first, 5 + u128::from(generations));
        let [ours, theirs] =
            [&ours, &theirs].map(|cells| naive::step(cells, Rule::LIFE, topology, generations));
        let expected = [ours.without(&theirs), theirs.without(&ours)];
        assert_eq!(
            fork.compare(&mut first).unwrap(),
            Some(expected[0].population() + expected[1].population())
        );
        assert_eq!(fork.differences(), &expected);
    }
}

#[test]
fn a_board_moves_between_engines_with_its_past() {
    let mut timeline = timeline("glider", Settings::default());
    let first = board(&mut timeline).0;
    for (engine, generation) in
        [(EngineKind::HashLife, 40), (EngineKind::Cpu, 90), (EngineKind::HashLife, 7)]
    {
        timeline.switch_engine(on(engine)).unwrap();
        go(&mut timeline, generation);
        let expected = naive::step(&first, Rule::LIFE, Topology::PLANE, generation as u64);
        assert_eq!((timeline.world().engine_kind(), board(&mut timeline).0), (engine, expected));
    }
    assert!(timeline.switch_engine(on(EngineKind::Gpu)).is_err());
}

#[test]
fn a_garden_steps_back_hundreds_of_generations_through_its_edits() {
    let mut timeline = timeline("garden:ecosystem", Settings::default());
    let digest = |timeline: &mut Timeline| timeline.world().garden().unwrap().digest().unwrap();
    let mut seen = Vec::new();
    for generation in 0..300 {
        go(&mut timeline, generation);
        if generation % 70 == 3 {
            timeline
                .edit(
                    Edit::Place(Arc::new(drawn("ooo", 4, 9)), Placeable::Animal(Kind::Fox)),
                    false,
                )
                .unwrap();
        }
        seen.push(digest(&mut timeline));
    }
    for (generation, expected) in seen.into_iter().enumerate().rev() {
        go(&mut timeline, generation as u128);
        assert_eq!(digest(&mut timeline), expected);
    }
}

#[test]
fn a_checkpoint_is_untouched_by_what_shares_its_tiles() {
    let settings = Settings { size: Some("1000x700".parse().unwrap()), ..on(EngineKind::Cpu) };
    let mut acorn = Simulation::open("acorn", &settings).unwrap();
    let kept = Vec::from_iter((0..12).map(|_| {
        acorn.step(96).unwrap();
        (acorn.snapshot().unwrap(), all_cells(&mut acorn))
    }));
    for (snapshot, cells) in kept.iter().rev() {
        acorn.restore(snapshot).unwrap();
        acorn.step(96).unwrap();
        let later = acorn.snapshot().unwrap();
        assert!(later.size() < Bytes(20_000));
        for (snapshot, cells) in [(snapshot, cells), (&later, &all_cells(&mut acorn))] {
            assert_eq!(all_cells(snapshot.to_world(&settings).unwrap().life().unwrap()), *cells);
        }
    }
}

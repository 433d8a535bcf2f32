//! The lab finds the known answers, and what it finds holds under a naive stepper and on every engine.

use std::collections::HashSet;

use proptest::prelude::*;
use toruslife::engine::{Engine, EngineKind};
use toruslife::geometry::{Point, Rect};
use toruslife::lab::{Circuit, Error, Gate, Geometry, Lab, Operation, Register};
use toruslife::pattern::{Cells, Pattern};
use toruslife::progress::Progress;
use toruslife::rule::Rule;
use toruslife::simulation::{Settings, Simulation, Start};
use toruslife::topology::Topology;

use crate::support::{all_cells, assert_fails, check, on, open, report, toruslife};
use crate::{naive, needs};

fn later(cells: &Cells, generations: u64) -> Cells {
    naive::step(cells, Rule::LIFE, Topology::PLANE, generations)
}

fn engine_with(cells: Cells, settings: &Settings) -> Box<dyn Engine> {
    Simulation::new(Start::of("test", Pattern::fixed(cells)), settings).unwrap().into_engine()
}

#[test]
fn two_gliders_meet_in_71_ways() {
    let all = Lab::default().collisions().unwrap();
    let count =
        |geometry| all.iter().filter(|collision| collision.meeting.geometry == geometry).count();
    assert_eq!((count(Geometry::RightAngle), count(Geometry::HeadOn)), (38, 33));
    // As the Life Lexicon counts them.
    for (outcome, published) in [
        ("nothing", 28),
        ("1 block", 6),
        ("4 beehive", 5),
        ("1 pond", 2),
        ("1 boat", 1),
        ("1 eater 1", 1),
        ("1 glider", 2),
    ] {
        assert_eq!(
            all.iter().filter(|collision| collision.outcome() == outcome).count(),
            published,
            "{outcome}"
        );
    }
    for collision in all {
        let left =
            later(&collision.meeting.cells(), 96 + collision.generations.unwrap()).population();
        assert_eq!(
            left,
            collision.objects.iter().map(|kind| u128::from(kind.cells)).sum(),
            "{collision:?}"
        );
    }
}

#[test]
fn a_collision_is_saved_and_a_recipe_makes_its_object_from_afar() {
    let folder = tempfile::tempdir().unwrap();
    let one = report(toruslife("lab collide --lane 0 --phase 2 -o two.rle").current_dir(&folder));
    let mut saved = open(std::fs::read(folder.path().join("two.rle")).unwrap());
    assert_eq!(
        (one["collisions"][0]["outcome"].as_str(), later(&all_cells(&mut saved), 100).population()),
        (Some("1 blinker"), 3)
    );

    let pond = toruslife::library::find("pond").unwrap().cells();
    let recipes = Lab::default().recipes("xs8_6996", Progress::UNWATCHED).unwrap();
    assert!(
        !recipes.is_empty()
            && recipes.iter().all(|recipe| later(&recipe.cells(), 200).at_origin() == pond)
    );
    let recipe = &Lab::default().recipes("xs6_356", Progress::UNWATCHED).unwrap()[0];
    let afar = toruslife::lab::Glider::all_at(&recipe.gliders, -600);
    assert_eq!((afar.population(), later(&afar, 1200).population()), (15, 6));
    assert_fails(&mut toruslife("lab collide --find acorn"), 1, "not one still life");
}

#[test]
fn both_truth_tables_hold_for_3000_generations_on_the_cpu_and_the_gpu() {
    let wiring = Lab::default().wire().unwrap();
    let gpu = needs::gpu()
        .map(|gpu| Settings { horizon: Some(4000), ..on(EngineKind::Gpu) }.with_gpu(gpu));
    let rows: [(_, &[bool], _); 8] = [
        (Gate::Stream, &[], true),
        (Gate::Cancel, &[], false),
        (Gate::Not, &[false], true),
        (Gate::Not, &[true], false),
        (Gate::And, &[false, false], false),
        (Gate::And, &[false, true], false),
        (Gate::And, &[true, false], false),
        (Gate::And, &[true, true], true),
    ];
    for (gate, inputs, lamp) in rows {
        let circuit = wiring.circuit(gate, inputs).unwrap();
        for settings in [on(EngineKind::Cpu)].iter().chain(&gpu) {
            let reading =
                circuit.trial(&mut *engine_with(circuit.cells(), settings), 3000).unwrap();
            let warm = later(&circuit.cells(), reading.warm_up - 1);
            assert!(later(&warm, 30) != warm && later(&warm, 31) == later(&warm, 1));
            assert_eq!(reading.lamp, lamp, "{gate:?} {inputs:?}");
        }
    }
    assert_eq!(report(&mut toruslife("lab gate and --inputs 10"))["lamp"], false);
    assert_fails(&mut toruslife("lab gate not --inputs 10"), 1, "one input");
}

#[test]
fn moving_any_gun_by_one_cell_breaks_the_truth_table() {
    let (lab, wiring) = (Lab::default(), Lab::default().wire().unwrap());
    let inputs = [[false, false], [false, true], [true, false], [true, true]];
    for (gun, by) in (0..3)
        .flat_map(|gun| [(1, 0), (-1, 0), (0, 1), (0, -1)].map(|(x, y)| (gun, Point::new(x, y))))
    {
        let holds = |inputs: &[bool; 2]| {
            let mut circuit: Circuit = wiring.circuit(Gate::And, inputs).unwrap();
            let part = circuit.parts.iter_mut().filter(|part| part.is_gun()).nth(gun).unwrap();
            part.cells = part.cells.moved(by);
            lab.read(&circuit).is_ok_and(|reading| reading.lamp == (inputs[0] && inputs[1]))
        };
        assert!(!inputs.iter().all(holds), "gun {gun} by {by:?}");
    }
}

#[test]
fn pairs_pull_a_block_along_the_diagonal_but_never_push_it() {
    let moves = Lab::default().salvo().unwrap();
    let shifts: HashSet<_> = moves.iter().map(|found| (found.dx, found.dy)).collect();
    let diagonal: HashSet<_> = shifts.iter().filter(|(x, y)| x == y).map(|&(x, _)| x).collect();
    assert_eq!(diagonal, [-1, -3, -4].into());
    assert!(shifts.contains(&(2, 0)) && shifts.contains(&(0, 2)));
    for found in moves.iter().step_by(5) {
        assert_eq!(
            later(&found.cells(), found.generations),
            Rect::new(found.dx, found.dy, 2, 2).points().collect(),
            "{found:?}"
        );
    }
}

#[test]
fn fifty_random_operations_leave_one_block_at_the_right_place() {
    let register = Lab::default().register().unwrap();
    check(20, prop::collection::vec(prop::bool::weighted(0.6), 50), |pushes| {
        let mut engine = engine_with(Register::holding(0), &on(EngineKind::Cpu));
        let mut value = 0u64;
        for is_push in pushes {
            let outcome = register
                .operate(if is_push { Operation::Push } else { Operation::Pull }, &mut *engine);
            assert_eq!(matches!(outcome, Err(Error::Empty)), !is_push && value == 0);
            value = if is_push { value + 1 } else { value.saturating_sub(1) };
            assert_eq!(
                engine.cells(Rect::EVERYWHERE).unwrap(),
                Rect::new(2 * value as i64, 2 * value as i64, 2, 2).points().collect()
            );
        }
    });
    assert_eq!(register.salvo(Operation::Push, 500).unwrap().population(), 20);
    assert_eq!(report(&mut toruslife("lab register --ops ++-+"))["value"], 2);
    assert_fails(&mut toruslife("lab register --ops +--"), 1, "operation 3: the register holds 0");
}

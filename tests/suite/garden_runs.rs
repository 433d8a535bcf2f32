//! Whole gardens: that their steppers agree, that their chains hold, and their files.

use toruslife::engine::cpu::Workers;
use toruslife::garden::{GardenOptions, GardenShape, Plan};
use toruslife::geometry::Rect;
use toruslife::gpu::Canvas;
use toruslife::view::View;

use crate::garden::{cpu, homes, planted, step};
use crate::needs;
use crate::support::{assert_fails, report, stdout, toruslife};

#[test]
fn the_gpu_and_the_cpu_agree_for_a_thousand_generations_and_shade_alike() {
    let Some(gpu) = needs::gpu() else { return };
    for ground in [
        GardenShape::Fenced,
        GardenShape::Torus([16, 16]),
        GardenShape::Torus([80, 48]),
        GardenShape::Torus([128, 160]),
    ] {
        let every_level = Workers::new(Some(3))
            .at_every_level()
            .into_iter()
            .map(|workers| GardenOptions { workers, ..cpu() });
        let outcomes = homes().chain(every_level).map(|home| {
            let mut garden = planted(&Plan::preset("food-chain").unwrap(), ground, 7, &home);
            let (tallies, mut canvas) = (step(&mut garden, 1000), Canvas::new(gpu));
            let views = [0, 1, 3].map(|level| {
                garden
                    .shade(&View { level, blocks: Rect::new(-3, -2, 40, 30) }, &mut canvas)
                    .unwrap();
                canvas.read::<u32>().unwrap()
            });
            (tallies, garden.digest().unwrap(), views)
        });
        let outcomes: Vec<_> = outcomes.collect();
        assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]), "{ground:?}");
    }
}

#[test]
fn the_food_chain_holds_for_ten_thousand_generations_from_ten_seeds() {
    let reports: Vec<_> = (0..10)
        .map(|seed| {
            std::thread::spawn(move || {
                report(&mut toruslife(&format!(
                    "run garden:food-chain --size 256 --gens 10000 --seed {seed}"
                )))
            })
        })
        .collect();
    for report in reports.into_iter().map(|thread| thread.join().unwrap()) {
        for (kind, least) in [("bees", 300), ("rabbits", 400), ("foxes", 150)] {
            assert!(
                report[kind].as_u64() >= Some(least)
                    && report["births"][kind].as_u64() > report["arrivals"][kind].as_u64(),
                "{report}"
            );
        }
    }
}

#[test]
fn bees_use_up_blooms_and_sow_the_meadow_and_foxes_guard_it() {
    let means = |text: &str| {
        let mut garden = planted(
            &Plan::parse(text.as_bytes()).unwrap(),
            GardenShape::Torus([128; 2]),
            0,
            &cpu(),
        );
        let tallies = step(&mut garden, 1500).split_off(500);
        [0, 1, 3].map(|what| tallies.iter().map(|tally| tally.populations()[what]).sum::<u32>())
    };
    let [plants, blooms, rabbits] = means("preset = 'food-chain'");
    let [grazed, _, unchecked] = means("preset = 'no-predator'");
    let [_, unvisited, _] = means("preset = 'food-chain'\nstart.bees = 0");
    assert!(unchecked > 2 * rabbits && grazed < plants, "{unchecked} {rabbits} {grazed} {plants}");
    assert!(unvisited > 2 * blooms, "{unvisited} {blooms}");
    // Crowding, not seed, limits a full meadow. A thin one fills sooner with bees.
    let [alone, pollinated] =
        ["start.grass = 0.02", "start = { grass = 0.02, bees = 0.1 }"].map(|text| {
            step(
                &mut planted(
                    &Plan::parse(text.as_bytes()).unwrap(),
                    GardenShape::Torus([128; 2]),
                    0,
                    &cpu(),
                ),
                6,
            )[5]
            .plants()
        });
    assert!(2 * pollinated > 3 * alone, "{pollinated} {alone}");
}

#[test]
fn a_garden_that_is_saved_and_continued_equals_one_that_was_not() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| {
        let mut report = report(toruslife(&format!("run {arguments}")).current_dir(&folder));
        ["steps", "seconds"].into_iter().for_each(|key| report[key] = 0.into());
        report
    };
    std::fs::write(
        folder.path().join("my.toml"),
        "\u{feff}preset = 'ecosystem'\r\n[fox]\r\nsees = 2\r\n",
    )
    .unwrap();
    for source in ["garden:my.toml --seed x", "garden:food-chain --size 64x32"] {
        run(&format!("{source} --gens 77 -o half.tlife"));
        assert_eq!(run("half.tlife --gens 123"), run(&format!("{source} --gens 200")));
    }
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/version-2.tlife");
    assert_eq!(
        report(toruslife("run --gens 50").arg(fixture))["digest"],
        run("garden:ecosystem --gens 75")["digest"]
    );
    let whole = std::fs::read(fixture).unwrap();
    std::fs::write(folder.path().join("cut.tlife"), &whole[..whole.len() - 3]).unwrap();
    assert_fails(
        toruslife("run cut.tlife -g 1").current_dir(&folder),
        1,
        "cut.tlife: the snapshot is damaged",
    );
}

#[test]
fn the_series_has_a_row_for_each_generation() {
    let text = stdout(&mut toruslife("run garden:ecosystem -g 300 --csv"));
    let last = report(&mut toruslife("run garden:ecosystem -g 300"));
    let rows: Vec<_> = text.lines().collect();
    assert_eq!(rows.len(), 302);
    assert_eq!(
        rows[301],
        rows[0].split(',').map(|key| last[key].to_string()).collect::<Vec<_>>().join(",")
    );
}

#[test]
fn bad_settings_and_sizes_are_refused_by_name() {
    assert!(Plan::presets().all(|name| Plan::preset(name).is_some()));
    for (text, cause) in [
        ("[rabbit]\nsees = 9", "rabbit.sees must be a whole number from 0 to 5"),
        ("bee.meal = 'lots'", "bee.meal must be"),
        ("plants.arrives = nan", "plants.arrives must be"),
        ("fox.sies = 3", "did you mean fox.sees?"),
        ("start.picture = 'gxg'", "start.picture must be"),
        ("preset = 'moor'", "no garden called"),
        ("[bee", "line 1"),
    ] {
        let message = Plan::parse(text.as_bytes()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_fails(
        &mut toruslife("run garden:meadow -g 1 --size 100x3"),
        1,
        "the nearest size is 96x16",
    );
    assert_fails(&mut toruslife("run garden:meadow -g 1 --size 4096 --memory 1M"), 1, "budget");
    assert_fails(&mut toruslife("identify garden:meadow"), 1, "this needs Life");
}

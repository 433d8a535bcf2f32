//! Weaves, checked by looking at their pixels and knowing nothing of the solver.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use egui::{Key, pos2};
use proptest::prelude::*;
use tempfile::TempDir;
use toruslife::geometry::{Point, Rect};
use toruslife::rule::Rule;
use toruslife::simulation::{Settings, Simulation};
use toruslife::weave::{
    Colour, Design, Error, Grid, Overlap, Picture, SAMPLES, Solver, StillLife, TileSet,
};

use crate::boards::spelled_out;
use crate::desk::Desk;
use crate::support::{all_cells, assert_fails, check, decoded, report, stdout, toruslife};
use crate::{naive, needs};

fn sample(name: &str) -> &'static [u8] {
    SAMPLES.iter().find(|(known, _)| *known == name).unwrap().1
}

fn woven(tiles: TileSet, grid: Grid, seed: u64) -> Result<Picture, Error> {
    let mut solver = Solver::new(tiles.into(), grid, seed)?;
    solver.finish()?;
    solver.picture()
}

fn windows(picture: &Picture, side: usize, wraps: bool) -> HashSet<Vec<Colour>> {
    let Picture { width, height, pixels } = picture;
    let places = |length: usize| 0..if wraps { length } else { length + 1 - side };
    let window = |x: usize, y: usize| {
        let place = |at: usize| (y + at / side) % height * width + (x + at % side) % width;
        Vec::from_iter((0..side * side).map(|at| pixels[place(at)]))
    };
    places(*height).flat_map(|y| places(*width).map(move |x| window(x, y))).collect()
}

/// The windows of a sample, each in every orientation that is asked for.
fn allowed(
    sample: &Picture,
    Overlap { window: side, symmetry, wraps }: Overlap,
) -> HashSet<Vec<Colour>> {
    let moved = |window: &Vec<Colour>, from: &dyn Fn(usize, usize) -> usize| {
        Vec::from_iter((0..side * side).map(|at| window[from(at % side, at / side)]))
    };
    let mut all = windows(sample, side, wraps);
    for _ in 0..if symmetry >= 4 { 3 } else { 0 } {
        all.extend(all.clone().iter().map(|old| moved(old, &|x, y| x * side + side - 1 - y)));
    }
    if symmetry == 2 || symmetry == 8 {
        all.extend(all.clone().iter().map(|old| moved(old, &|x, y| y * side + side - 1 - x)));
    }
    all
}

#[test]
fn every_window_of_a_weave_of_a_built_in_sample_is_in_the_sample() {
    let names = prop::sample::select(vec!["islands", "rooms", "wires", "hedges"]);
    let symmetries = prop::sample::select(vec![1, 2, 4, 8]);
    let inputs =
        (names, 2..=3usize, symmetries, [16..40usize, 16..40], any::<bool>(), any::<u64>());
    check(48, inputs, |(name, window, symmetry, [width, height], wraps, seed)| {
        let sample = Picture::read(sample(name)).unwrap();
        let overlap = Overlap { window, symmetry, wraps: false };
        let picture =
            woven(overlap.tiles(&sample).unwrap(), Grid { width, height, wraps }, seed).unwrap();
        assert_eq!((picture.width, picture.height), (width, height));
        assert!(windows(&picture, window, wraps).is_subset(&allowed(&sample, overlap)));
    });
}

#[test]
fn a_random_sample_weaves_validly_or_says_why_not() {
    let outcomes = std::cell::Cell::new([0, 0]);
    let shades = prop::collection::vec(0..3u8, 36);
    let inputs = (shades, 2..=3usize, any::<[bool; 3]>(), [3..14usize, 3..14], any::<u64>());
    check(120, inputs, |(shades, window, [turns, sample_wraps, wraps], [width, height], seed)| {
        let sample = Picture::from_fn(6, 6, |x, y| [shades[6 * y + x], 0, 0, 0xff]);
        let overlap = Overlap { window, symmetry: if turns { 8 } else { 1 }, wraps: sample_wraps };
        let [made, refused] = outcomes.get();
        match woven(overlap.tiles(&sample).unwrap(), Grid { width, height, wraps }, seed) {
            Ok(picture) => {
                assert!(windows(&picture, window, wraps).is_subset(&allowed(&sample, overlap)));
                outcomes.set([made + 1, refused]);
            }
            Err(Error::CannotTile { .. }) => {
                assert!(wraps || !sample_wraps, "repeating the sample would have done");
                outcomes.set([made, refused + 1]);
            }
            Err(error) => assert!(matches!(error, Error::GaveUp(_)), "{error}"),
        }
    });
    assert!(outcomes.get().iter().all(|&count| count > 15), "{outcomes:?}");
}

#[test]
fn every_two_tiles_that_touch_are_allowed_to() {
    let made = std::cell::Cell::new(0);
    let lists = || prop::collection::vec(prop::collection::btree_set(0..6u8, 2..5), 6);
    let inputs = (lists(), lists(), [1..20usize, 1..20], any::<bool>(), any::<u64>());
    check(80, inputs, |(east, south, [width, height], wraps, seed)| {
        let names =
            |list| Vec::from_iter(std::collections::BTreeSet::iter(list).map(u8::to_string));
        let colours = (0..6).map(|tile| format!("{tile} = '#0{tile}0000'\n"));
        let tiles = (0..6).map(|tile| {
            let (east, south) = (names(&east[tile]), names(&south[tile]));
            format!("[[tile]]\nname = '{tile}'\npicture = '{tile}'\neast = {east:?}\nsouth = {south:?}\n")
        });
        let file = format!("[colours]\n{}", String::from_iter(colours.chain(tiles)));
        let tiles = TileSet::parse(file.as_bytes(), Path::new("")).unwrap();
        let Ok(picture) = woven(tiles, Grid { width, height, wraps }, seed) else { return };
        made.set(made.get() + 1);
        let tile = |x: usize, y: usize| picture.at(x % width, y % height)[0];
        for (x, y) in (0..width * height).map(|at| (at % width, at / width)) {
            let own = usize::from(tile(x, y));
            assert!(!wraps && x + 1 == width || east[own].contains(&tile(x + 1, y)));
            assert!(!wraps && y + 1 == height || south[own].contains(&tile(x, y + 1)));
        }
    });
    assert!(made.get() > 60, "{made:?}");
}

/// A torus of odd area has no perfect matching, and no look at a few cells can show that.
#[test]
fn dominoes_that_cannot_cover_a_torus_are_given_up_on() {
    let halves = ["'v', '', '', ''", "'', 'h', '', ''", "'', '', 'v', ''", "'', '', '', 'h'"];
    let tiles = halves.iter().enumerate().map(|(half, sides)| {
        format!("[[tile]]\nname = '{half}'\npicture = 'a'\nsides = [{sides}]\n")
    });
    let file = format!("colours.a = '#000000'\n{}", String::from_iter(tiles));
    let dominoes = |side| {
        let tiles = TileSet::parse(file.as_bytes(), Path::new("")).unwrap();
        woven(tiles, Grid { width: side, height: side, wraps: true }, 1)
    };
    assert_eq!(dominoes(8).unwrap().width, 8);
    assert!(matches!(dominoes(9), Err(Error::GaveUp(_))));
}

/// Tarmac or water on one side of a tile's edge has the same on the other.
fn assert_roads_and_canals_join(town: &Picture) {
    let way = |x: usize, y: usize| match town.at(x % town.width, y % town.height) {
        [0x56, 0x5c, 0x68, _] | [0xe8, 0xe2, 0xc8, _] => "road",
        [0x2f, 0x86, 0xb8, _] | [0x6f, 0xc0, 0xe0, _] => "canal",
        _ => "land",
    };
    let edges = (6..town.width - 1).step_by(7);
    for (edge, middle) in
        edges.flat_map(|edge| (3..town.width).step_by(7).map(move |at| (edge, at)))
    {
        assert_eq!(way(edge, middle), way(edge + 1, middle));
        assert_eq!(way(middle, edge), way(middle, edge + 1));
    }
}

#[test]
fn a_town_stays_whole_wherever_tiles_are_placed_in_it() {
    let tiles = std::sync::Arc::new(TileSet::parse(sample("town"), Path::new("")).unwrap());
    let pins = prop::collection::vec(0..tiles.brushes.len(), 4);
    check(24, (pins, any::<u64>()), |(pins, seed)| {
        let mut solver =
            Solver::new(tiles.clone(), Grid { width: 16, height: 16, wraps: false }, seed).unwrap();
        for (at, &brush) in (2..).step_by(4).zip(&pins) {
            solver.pin(Point::new(at, at), brush).unwrap();
            solver.finish().unwrap();
        }
        let town = solver.picture().unwrap();
        assert_roads_and_canals_join(&town);
        for (at, &brush) in (2..).step_by(4).zip(&pins) {
            let placed = Picture::from_fn(7, 7, |x, y| town.at(7 * at + x, 7 * at + y));
            assert_eq!(placed.pixels, tiles.brushes[brush].picture.pixels);
        }
    });
}

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn run(&self, arguments: &str) -> Command {
        let mut command = toruslife(arguments);
        command.current_dir(&self.0);
        command
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn picture(&self, arguments: &str) -> Picture {
        stdout(&mut self.run(&format!("weave {arguments} -o out.png")));
        Picture::read(&fs::read(self.0.path().join("out.png")).unwrap()).unwrap()
    }

    fn board(&self, arguments: &str) -> Simulation {
        stdout(&mut self.run(&format!("weave {arguments} -o out.rle")));
        Simulation::open(self.0.path().join("out.rle"), &Settings::default()).unwrap()
    }
}

#[test]
fn a_seed_gives_the_same_weave_again_and_pins_are_kept() {
    let folder = Folder::new();
    let pixels = |seed| folder.picture(&format!("islands --size 40x24 --seed {seed}")).pixels;
    assert!(pixels("a") == pixels("a") && pixels("a") != pixels("b"));
    let pinned =
        folder.picture("still-life --size 20 --pin 4,5=alive --pin 5,5=alive --pin 9,9=dead");
    assert_eq!(
        [(4, 5), (5, 5), (9, 9)].map(|(x, y)| pinned.at(x, y)),
        [1, 1, 0].map(|at| Picture::LIFE[at])
    );
}

#[test]
fn life_has_284_stable_neighbourhoods() {
    assert_eq!(StillLife::neighbourhoods(Rule::LIFE).len(), 284);
}

#[test]
fn a_woven_still_life_is_still_and_as_dense_as_was_asked() {
    let rules =
        prop::sample::select(vec!["B3/S23", "B3/S23", "B36/S23", "B3/S12345", "tlife", "B3/S234H"]);
    let inputs = (rules, 0.1..0.35, [40..64usize, 40..64], any::<bool>(), any::<u64>());
    check(20, inputs, |(rule, density, [width, height], wraps, seed)| {
        let rule = rule.parse::<toruslife::rule::Rulestring>().unwrap().rule.two_state().unwrap();
        let design = Design::StillLife(StillLife { rule, density, mask: None });
        let mut solver = design.loom(Grid { width, height, wraps }, seed).unwrap();
        solver.finish().unwrap();
        let topology = solver.topology();
        let cells = solver.cells().unwrap();
        let cells = if wraps { cells.moved(topology.anchor()) } else { cells };
        assert_eq!(naive::step(&cells, spelled_out(rule), topology, 1), cells);
        let got = cells.population() as f64 / (width * height) as f64;
        assert!((got - density).abs() <= 0.03, "{got}");
    });
}

#[test]
fn a_still_life_of_a_million_cells_is_still_here_and_in_golly_until_it_is_poked() {
    let folder = Folder::new();
    let mut board = folder.board("still-life --size 1024 --density 0.35");
    let woven = all_cells(&mut board);
    assert!((woven.population() as f64 / 1024f64.powi(2) - 0.35).abs() <= 0.03);
    board.step(1).unwrap();
    assert_eq!(all_cells(&mut board), woven);

    let corner: toruslife::pattern::Cells =
        woven.points().filter(|cell| cell.x < 64 && cell.y < 64).collect();
    let poke = Rect::new(32, 32, 8, 8).points().find(|&cell| !corner.contains(cell)).unwrap();
    let poked = corner.union(&[poke].into_iter().collect());
    let later = |cells| naive::step(cells, Rule::LIFE, board.header().topology, 20);
    assert_ne!(later(&poked), later(&corner));

    let Some(bgolly) = needs::program("bgolly") else { return };
    let after = |generations: &str| {
        let arguments = ["-q", "-q", "-m", generations, "-o", "golly.rle", "out.rle"];
        stdout(Command::new(&bgolly).args(arguments).current_dir(&folder.0));
        let text = fs::read_to_string(folder.0.path().join("golly.rle")).unwrap();
        String::from_iter(text.lines().filter(|line| !line.starts_with('#')))
    };
    assert!(after("1") == after("2") && after("1").len() > 300_000);
    let mut theirs = crate::support::open(fs::read(folder.0.path().join("golly.rle")).unwrap());
    assert_eq!(theirs.population().unwrap(), woven.population());
}

#[test]
fn a_mask_or_a_text_shapes_a_still_life() {
    let folder = Folder::new();
    let left = Picture::from_fn(2, 2, |x, _| if x == 0 { [0, 0, 0, 0xff] } else { [0xff; 4] });
    folder.write("left.png", left.to_png().unwrap());
    let cells = all_cells(&mut folder.board("still-life --size 48 --mask left.png"));
    assert!(cells.population() > 250 && cells.points().all(|cell| cell.x < 24));

    // A hyphen is the fourth of a letter's eight rows.
    let mut board = folder.board("still-life --size 128x64 --text=--");
    let cells = all_cells(&mut board);
    assert!(cells.population() > 100 && cells.points().all(|cell| (24..32).contains(&cell.y)));
    board.step(1).unwrap();
    assert_eq!(all_cells(&mut board), cells);
}

#[test]
fn what_cannot_be_woven_is_refused_with_its_cause_and_leaves_no_file() {
    let folder = Folder::new();
    let ramp = Picture::from_fn(8, 8, |x, y| [x as u8, y as u8, 0, 0xff]);
    let photograph = Picture::from_fn(200, 200, |x, y| [x as u8, y as u8, (x * y) as u8, 0xff]);
    folder.write("ramp.png", ramp.to_png().unwrap());
    folder.write("photograph.png", photograph.to_png().unwrap());
    folder.write("cut.png", &sample("rooms")[..60]);
    let tile = |name: &str, other: &str| {
        format!(
            "[[tile]]\nname = '{name}'\npicture = 'a'\neast = ['{other}']\nsouth = ['{other}']\n"
        )
    };
    let file = |tiles: &[String]| format!("[colours]\na = '#102030'\n{}", tiles.concat());
    folder.write("missing.toml", file(&[tile("sea", "coast")]));
    folder.write("chess.toml", file(&[tile("black", "white"), tile("white", "black")]));
    folder.write("later.toml", "version = 2");
    for (arguments, cause) in [
        ("ramp.png --size 20", "cannot fill a grid of this size"),
        ("chess.toml --size 9 --wrap", "fill"),
        ("photograph.png", "as a photograph would"),
        ("cut.png", "cannot be read"),
        ("missing.toml", "names a neighbour \"coast\""),
        ("later.toml", "version 2"),
        ("town --pin 1,1=road --pin 1,2=grass", "the pin at (1, 2) contradicts"),
        ("town --pin 1,1=road --pin 1,1=grass", "the pin at (1, 1) contradicts"),
        ("town --pin 1,1=moat", "nothing called \"moat\""),
        ("town --size 8 --pin 8,0=road", "outside the grid"),
        ("still-life --rule B3/S23:T30+5,20", "with a shift"),
        ("rooms --size 100000", "at most 2^24 cells"),
        ("still-life --rule B2/S", "no still lifes"),
        ("still-life --size 24 --rule B2/S34H", "came out empty"),
        ("still-life --size 16 --text Life", "at least 96x24"),
    ] {
        assert_fails(&mut folder.run(&format!("weave {arguments} -o out.png")), 1, cause);
        assert!(!folder.0.path().join("out.png").exists());
    }
    assert_eq!(report(&mut folder.run("weave chess.toml --size 10 --wrap -o out.png"))["tiles"], 2);
}

#[test]
fn a_garden_has_the_rocks_of_its_woven_terrain() {
    let folder = Folder::new();
    let grass = |terrain: &str| {
        let arguments = format!("run garden:full.toml --size 64 --gens 0 --terrain {terrain}");
        report(&mut folder.run(&arguments))["plants"].as_u64().unwrap()
    };
    folder.write("full.toml", "[start]\ngrass = 1");
    folder.write("stone.png", Picture::from_fn(4, 4, |_, _| [0, 0, 0, 0xff]).to_png().unwrap());
    assert_eq!(grass("stone.png"), 0);
    assert_eq!(grass("open"), 64 * 64);
    assert!((64 * 48..64 * 63).contains(&grass("woven")));
}

#[test]
fn a_film_of_a_weave_goes_from_a_blend_to_a_picture() {
    let (Some(_), Some(_)) = (needs::gpu(), needs::program("ffmpeg")) else { return };
    let folder = Folder::new();
    stdout(
        &mut folder.run(
            "record weave:rooms --size 30 --resolution 120x120 --frames 13 --step 50 -o w.mp4",
        ),
    );
    let frames = decoded(&folder.0.path().join("w.mp4"), 120 * 120);
    let contrast = |frame: &Vec<u8>| {
        let row = (40..80).flat_map(|y| &frame[y * 120 + 40..][..40]);
        row.clone().max().unwrap() - row.min().unwrap()
    };
    assert!(contrast(&frames[0]) < 10 && contrast(frames.last().unwrap()) > 60);
}

#[test]
fn the_window_weaves_takes_a_tile_and_brings_a_still_life_to_life() {
    let Some(mut desk) = Desk::open("glider") else { return };
    let finished = |desk: &mut Desk| {
        desk.press(&[Key::Tab; 8]);
        desk.world().weave().unwrap().solver.picture().unwrap()
    };
    desk.press(&[Key::W]);
    desk.click("Town");
    desk.assert_tidy();
    let before = finished(&mut desk);
    desk.click("bridge");
    desk.drag(pos2(400.0, 320.0), pos2(400.0, 320.0));
    let after = finished(&mut desk);
    assert_roads_and_canals_join(&after);
    let changed = before.pixels.iter().zip(&after.pixels).filter(|(old, new)| old != new).count();
    assert!((1..after.pixels.len() / 4).contains(&changed), "{changed}");

    desk.click("Still life");
    desk.click("Discard them");
    let woven = finished(&mut desk).cells(|colour| colour == Picture::LIFE[1]);
    desk.click("Open it as a board, and poke it");
    assert_eq!(desk.cells(), woven);
}

#[test]
fn a_rule_that_names_a_torus_weaves_that_torus() {
    let board = Folder::new().board("still-life --rule B3/S23:T30,20");
    assert_eq!(board.header().topology.bounds(), Rect::new(-15, -10, 30, 20));
}

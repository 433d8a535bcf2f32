//! The workbench's tools, dialogs and panels.

use std::collections::BTreeMap;

use egui::{Event, Key, Pos2, pos2};
use egui_kittest::kittest::Queryable;
use toruslife::engine::EngineKind;
use toruslife::geometry::{Orientation, Point, Rect};
use toruslife::gpu::Gpu;
use toruslife::pattern::Cells;
use toruslife::rule::Rule;
use toruslife::simulation::Settings;
use toruslife::topology::{FiniteGrid, Topology};

use crate::desk::Desk;
use crate::naive::{self, GLIDER, drawn};
use crate::needs;
use crate::support::on;

/// The middle of a cell, while the glider of the library is fitted.
fn at(x: i64, y: i64) -> Pos2 {
    pos2(512.0 + 24.0 * (x - 1) as f32, 320.0 + 24.0 * (y - 1) as f32)
}

fn glider() -> Cells {
    toruslife::library::find("glider").unwrap().cells()
}

#[test]
fn a_fast_stroke_has_no_gaps_and_is_one_undo() {
    let Some(mut desk) = Desk::open("glider") else { return };
    desk.click("Draw");
    desk.drag(at(-6, 5), at(8, 5));
    let drawn = glider().union(&drawn(&"o".repeat(15), -6, 5));
    assert_eq!(desk.cells(), drawn);
    desk.press(&[Key::Num3]);
    desk.drag(at(-4, 5), at(9, 5));
    assert_eq!(desk.cells().population(), 7);
    desk.press(&[Key::R]);
    assert!(desk.cells().is_empty());
    [Key::Z, Key::Z].into_iter().for_each(|key| desk.ctrl(key));
    assert_eq!(desk.cells(), drawn);
    [Key::Z, Key::Y].into_iter().for_each(|key| desk.ctrl(key));
    assert_eq!(desk.cells(), drawn);
}

#[test]
fn a_selection_is_moved_turned_filled_and_erased() {
    let Some(mut desk) = Desk::open("glider") else { return };
    desk.press(&[Key::Num4]);
    desk.drag(at(0, 0), at(2, 2));
    desk.drag(at(1, 1), at(5, -2));
    assert_eq!(desk.cells(), glider().moved(Point::new(4, -3)));
    desk.press(&[Key::Period, Key::X]);
    let turned = glider().oriented(Orientation::CLOCKWISE.then(Orientation::LEFT_TO_RIGHT));
    assert_eq!(desk.cells(), turned.at_origin().moved(Point::new(4, -3)));
    desk.drag(at(-7, -6), at(8, 6));
    desk.ctrl(Key::Num5);
    assert!(
        desk.cells().population() > 50
            && Rect::new(-7, -6, 16, 13).contains(desk.cells().bounds().unwrap())
    );
    desk.press(&[Key::Delete]);
    assert!(desk.cells().is_empty());
}

#[test]
fn a_paste_waits_for_a_click_and_a_bad_one_is_a_message() {
    let Some(mut desk) = Desk::open("glider") else { return };
    desk.0.event(Event::Paste("Look at this:\r\n  x = 3, y = 1, rule = B36/S23\r\n  3o!".into()));
    desk.wait_for("written for B36/S23");
    desk.press(&[Key::Period]);
    desk.drag(at(6, 4), at(6, 4));
    assert_eq!(desk.cells(), glider().union(&drawn("o o o", 6, 3)));
    desk.0.event(Event::Paste("no pattern here".into()));
    desk.wait_for("clipboard: no pattern was found");
    desk.click("Dismiss");
    assert!(!desk.shows("clipboard"));
}

#[test]
fn the_timeline_goes_back_and_forth_by_key_slider_and_number() {
    let Some(mut desk) = Desk::open("acorn") else { return };
    let acorn = desk.cells();
    desk.press(&[Key::G]);
    desk.type_in("2^8");
    desk.press(&[Key::Enter]);
    desk.press(&[Key::ArrowLeft, Key::ArrowLeft]);
    assert_eq!(desk.cells(), naive::step(&acorn, Rule::LIFE, Topology::PLANE, 254));
    desk.click("Timeline");
    assert_eq!(desk.cells(), naive::step(&acorn, Rule::LIFE, Topology::PLANE, 128));
    desk.click("Back to the start");
    assert_eq!(desk.cells(), acorn);
}

#[test]
fn the_library_is_searched_stamped_and_opened_but_not_over_unsaved_edits() {
    let Some(mut desk) = Desk::open("glider") else { return };
    desk.press(&[Key::L]);
    desk.0.get_by_role(egui::Role::TextInput).click();
    desk.settle();
    desk.type_in("pentadecathlon");
    desk.0.get_all_by_label("Stamp").next().unwrap().click();
    desk.settle();
    desk.drag(at(0, 8), at(0, 8));
    let stamped = desk.cells();
    assert!(stamped.population() > 10);
    desk.click("pentadecathlon");
    desk.click("Cancel");
    assert_eq!(desk.cells(), stamped);
    assert!(!desk.0.state_mut().ask_to_close());
    desk.settle();
    desk.click("Cancel");
    desk.click("pentadecathlon");
    desk.click("Discard them");
    assert_eq!(desk.cells(), stamped.without(&glider()).at_origin());
    assert!(desk.0.state_mut().ask_to_close());
}

#[test]
fn a_new_board_and_a_new_rule_are_what_their_dialogs_say() {
    let Some(mut desk) = Desk::open("glider") else { return };
    desk.press(&[Key::U]);
    desk.0.get_by_role(egui::Role::ComboBox).click();
    desk.settle();
    desk.click("Seeds");
    desk.click("Change");
    desk.press(&[Key::ArrowRight]);
    assert_eq!(desk.cells(), naive::step(&glider(), "B2/S".parse().unwrap(), Topology::PLANE, 1));
    desk.ctrl(Key::Z);
    desk.ctrl(Key::N);
    desk.click("16384");
    assert!(desk.shows("MiB of memory"));
    desk.click("64");
    desk.click("Fill it with a random soup");
    desk.click("Create");
    assert!(desk.shows("B3/S23 · 64×64 Torus") && desk.cells().is_empty());
}

#[test]
fn a_rule_is_put_together_from_pictures_and_a_board_is_made_on_any_grid() {
    let Some(mut desk) = Desk::open("glider") else { return };
    desk.press(&[Key::U]);
    ["Survives among", "S2i", "S4q", "Change"].into_iter().for_each(|label| desk.click(label));
    assert!(desk.shows("B3/S2-i34q"));
    desk.ctrl(Key::Z);
    desk.ctrl(Key::N);
    ["Klein bottle", "64", "Create"].into_iter().for_each(|label| desk.click(label));
    assert!(desk.shows("64×64 Klein bottle"));
}

#[test]
fn what_is_drawn_beyond_a_twisted_seam_lands_mirrored_and_beyond_a_wall_nowhere() {
    let Some(gpu) = needs::gpu() else { return };
    for (grid, added) in [("K200*,8", drawn("oooo", -9, -3)), ("P200,8", Cells::default())] {
        let rule = format!("B3/S23:{grid}").parse().ok();
        let mut desk = Desk::on(gpu, "glider", Settings { rule, ..Settings::default() }, None);
        let before = desk.cells();
        desk.click("Draw");
        // On a grid the glider is centred on the origin, so these are the cells from (5, 5) to (8, 5).
        desk.drag(at(6, 6), at(9, 6));
        assert_eq!(desk.cells(), before.union(&added), "{grid}");
    }
}

#[test]
fn a_dropped_file_opens_and_a_bad_one_leaves_the_board() {
    let (Some(mut desk), folder) = (Desk::open("block"), tempfile::tempdir().unwrap()) else {
        return;
    };
    for (text, message, population) in
        [("x = 1, y = 1\n3o%!", "a.rle:2:3", 4), ("bo$2bo$3o!", "a.rle", 5)]
    {
        std::fs::write(folder.path().join("a.rle"), text).unwrap();
        desk.drop_file(folder.path().join("a.rle"));
        desk.wait_for(message);
        assert_eq!(desk.cells().population(), population);
    }
}

#[test]
fn a_cell_is_explained_named_and_forked() {
    let Some(mut desk) = Desk::open("glider") else { return };
    let next = naive::step(&glider(), Rule::LIFE, Topology::PLANE, 1);
    let born = next.without(&glider()).points().next().unwrap();
    let dies = glider().without(&next).points().next().unwrap();
    for (cell, fate) in [(born, "So it will be born."), (dies, "So it will die.")] {
        desk.0.hover_at(at(cell.x, cell.y));
        desk.wait_for(fate);
    }
    desk.drag(at(dies.x, dies.y), at(dies.x, dies.y));
    assert!(desk.shows("Spaceship, c/4") && desk.shows("xq4_153"));
    desk.click("Fork");
    desk.drag(at(5, 5), at(5, 5));
    assert!(desk.shows("Cells that differ") && desk.0.query_by_label("1").is_some());
    desk.click("Overlaid");
    desk.assert_tidy();
}

#[test]
fn a_settled_board_pauses_is_counted_and_fills_the_collection() {
    let Some(mut desk) = Desk::open("r-pentomino") else { return };
    desk.choose("Run", "Pause when settled");
    desk.press(&[Key::Plus; 9]);
    desk.press(&[Key::Space]);
    desk.wait_for("the board has settled");
    assert!((1103..2500).contains(&desk.generation()));
    desk.press(&[Key::C]);
    desk.wait_for("beehive");
    desk.click("beehive");
    desk.wait_for("xs6_696");
    desk.assert_tidy();
    desk.choose("Explore", "Collection");
    assert!(desk.shows("Caught: 7 of the 25") && desk.shows("pond: not yet caught"));
}

#[test]
fn every_panel_fits_a_small_window() {
    for source in ["turing-machine", "garden:ecosystem"] {
        let Some(mut desk) = Desk::open(source) else { return };
        for key in [Key::Tab, Key::L, Key::C, Key::N, Key::E, Key::F1] {
            desk.press(&[key]);
            desk.assert_tidy();
        }
    }
}

#[test]
fn a_garden_takes_animals_and_tells_of_them() {
    let Some(mut desk) = Desk::open("garden:glider") else { return };
    desk.press(&[Key::Space, Key::R, Key::Num4]);
    desk.drag(pos2(450.0, 300.0), pos2(550.0, 300.0));
    desk.0.hover_at(pos2(500.0, 300.0));
    desk.wait_for("Energy 40; splits at 80");
    let populations = BTreeMap::from_iter(desk.world().populations().unwrap());
    assert!(
        populations["plants"] == 0 && (5..=6).contains(&populations["foxes"]),
        "{populations:?}"
    );
}

#[test]
fn preferences_last_and_a_damaged_file_is_set_aside() {
    let (Some(gpu), folder) = (needs::gpu(), tempfile::tempdir().unwrap()) else { return };
    let path = folder.path().join("settings.json");
    let open = || Desk::on(gpu, "glider", Settings::default(), Some(path.clone()));
    std::fs::write(&path, "{ half a").unwrap();
    let mut desk = open();
    assert!(desk.shows("settings.unreadable-1.json"));
    desk.drag(at(1, 1), at(1, 1));
    drop(desk);
    assert_eq!(
        std::fs::read_to_string(folder.path().join("settings.unreadable-1.json")).unwrap(),
        "{ half a"
    );
    for contents in
        [std::fs::read(&path).unwrap(), include_bytes!("../data/settings-1.json").to_vec()]
    {
        std::fs::write(&path, contents).unwrap();
        let mut desk = open();
        desk.choose("Explore", "Collection");
        assert!(desk.shows("glider: caught"));
    }
}

#[test]
fn the_engine_is_changed_in_mid_run_and_a_lost_device_loses_nothing() {
    let (Some(shared), Ok(doomed)) = (needs::gpu(), Gpu::open(None)) else { return };
    let torus = FiniteGrid::torus(64, 64).unwrap();
    let mut desk =
        Desk::on(&doomed, "glider", Settings { size: Some(torus), ..on(EngineKind::Cpu) }, None);
    desk.press(&[Key::Tab, Key::E]);
    desk.click("GPU");
    desk.0.event(Event::Paste("bo$2bo$3o!".into()));
    desk.wait_for("Click to lay it down");
    desk.drag(at(-5, 3), at(-5, 3));
    let edited = desk.cells();
    assert!(desk.shows("GPU: ") && edited.population() == 2 * drawn(GLIDER, 0, 0).population());
    desk.press(&[Key::Tab]);
    doomed.device.destroy();
    desk.0.state_mut().switch_device(shared);
    desk.wait_for("carries on on the CPU");
    assert_eq!(desk.cells(), naive::step(&edited, Rule::LIFE, torus.topology(), 100));
}

#[test]
fn a_census_that_is_under_way_gives_way_to_that_of_the_next_board() {
    let Some(gpu) = needs::gpu() else { return };
    let size = Some(FiniteGrid::torus(4096, 4096).unwrap());
    let mut desk = Desk::on(gpu, "soup", Settings { size, ..on(EngineKind::Cpu) }, None);
    desk.0.key_press(Key::C);
    desk.0.step();
    desk.drop_file("pulsar".into());
    desk.settle();
    desk.wait_for("Count again");
    assert!(desk.0.query_all_by_label("pulsar").count() == 2 && !desk.shows("still active"));
}

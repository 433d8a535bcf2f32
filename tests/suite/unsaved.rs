//! Edits are not lost, and do not land where they were not meant to.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use egui::{Event, Key, Modifiers, pos2};
use egui_kittest::kittest::{NodeT, Queryable};
use toruslife::engine::EngineKind;
use toruslife::engine::auto::Clock;
use toruslife::memory::Bytes;
use toruslife::pattern::Generation;
use toruslife::simulation::{Devices, Edit, Settings, Source, Timeline};

use crate::desk::Desk;
use crate::naive::drawn;
use crate::needs;
use crate::support::{Folder, on, open};

/// A key that arrives in the same frame as whatever else is waiting. A letter also brings its text.
fn push_key(desk: &mut Desk, key: Key) {
    let (physical_key, modifiers) = (None, Modifiers::NONE);
    let [down, up] = [true, false].map(|pressed| Event::Key {
        key,
        physical_key,
        pressed,
        repeat: false,
        modifiers,
    });
    let text = (key.name().len() == 1).then(|| Event::Text(key.name().to_lowercase()));
    desk.0.input_mut().events.extend([Some(down), text, Some(up)].into_iter().flatten());
}

fn push_letters(desk: &mut Desk, letters: &str) {
    letters.chars().for_each(|it| push_key(desk, Key::from_name(&it.to_string()).unwrap()));
}

fn desk_on(folder: &Folder, name: &str) -> Option<Desk> {
    Desk::open(folder.path(name).to_str().unwrap())
}

#[test]
fn undoing_past_a_save_leaves_the_board_unsaved() {
    let (Some(mut desk), folder) = (Desk::open("glider"), tempfile::tempdir().unwrap()) else {
        return;
    };
    desk.press(&[Key::R]);
    desk.0.state_mut().save_as(folder.path().join("glider.rle"));
    desk.settle();
    assert!(!desk.0.state().is_dirty());
    desk.ctrl(Key::Z);
    assert!(desk.0.state().is_dirty());
}

#[test]
fn an_edit_of_one_board_is_not_made_to_the_next() {
    let (Some(mut desk), folder) = (Desk::open("glider"), tempfile::tempdir().unwrap()) else {
        return;
    };
    std::fs::write(folder.path().join("line.rle"), "7o!").unwrap();
    desk.drop_file(folder.path().join("line.rle"));
    push_key(&mut desk, Key::R);
    desk.settle();
    assert_eq!(desk.cells().population(), 7);
}

#[test]
fn a_pinned_weave_is_still_unsaved_when_it_is_brought_to_life() {
    let Some(mut desk) = Desk::open("weave:still-life") else { return };
    desk.drag(pos2(400.0, 320.0), pos2(400.0, 320.0));
    desk.press(&[Key::Tab; 8]);
    desk.click("Open it as a board, and poke it");
    assert!(desk.cells().population() > 1000 && desk.0.state().is_dirty());
}

#[test]
fn a_last_save_is_of_a_generation_that_has_every_edit() {
    let world = Source::from("block").read().unwrap().open(&Settings::default()).unwrap();
    let mut timeline = Timeline::new(world, Settings::default()).unwrap();
    timeline.seek(Generation(100));
    timeline.reach_goal().unwrap();
    timeline.edit(Edit::Paint(Arc::new(drawn("ooo", 10, 10)), true), false).unwrap();
    timeline.seek(Generation(0));
    timeline.reach_every_edit().unwrap();
    assert_eq!(timeline.generation(), Generation(100));
    assert_eq!(timeline.world().population().unwrap(), 7);
}

#[test]
fn a_cleared_board_loses_its_credit_until_that_is_undone() {
    let world = Source::from("acorn").read().unwrap().open(&Settings::default()).unwrap();
    let mut timeline = Timeline::new(world, Settings::default()).unwrap();
    let notes = |timeline: &mut Timeline| {
        timeline.reach_goal().unwrap();
        let header = timeline.world().life().unwrap().header();
        (header.name.clone(), header.comments.concat().contains("Corderman"))
    };
    timeline.edit(Edit::Clear, false).unwrap();
    assert_eq!(notes(&mut timeline), (None, false));
    timeline.undo();
    assert_eq!(notes(&mut timeline), (Some("acorn".into()), true));
}

#[test]
fn a_step_that_was_meant_for_one_board_is_not_taken_by_the_next() {
    let (Some(mut desk), folder) = (Desk::open("glider"), Folder::with("line.rle", "7o!")) else {
        return;
    };
    desk.drop_file(folder.path("line.rle"));
    push_key(&mut desk, Key::Tab);
    desk.settle();
    assert_eq!((desk.generation(), desk.cells().population()), (0, 7));
}

#[test]
fn an_edit_after_a_failed_replay_is_made_or_refused() {
    let settings = on(EngineKind::Cpu).with_memory(Bytes(8 << 20));
    let world = Source::from("block").read().unwrap().open(&settings).unwrap();
    let (budget, mut timeline) = (settings.budget(), Timeline::new(world, settings).unwrap());
    let block_at = |x| Edit::Paint(Arc::new(drawn("oo oo", x, 0)), true);
    let go = |timeline: &mut Timeline, generation| {
        timeline.seek(Generation(generation));
        timeline.reach_goal()
    };
    go(&mut timeline, 100).unwrap();
    timeline.edit(block_at(9000), false).unwrap();
    go(&mut timeline, 99).unwrap();

    // While something else holds the memory, the far block has no room.
    let rest = budget.reserve(budget.available()).unwrap();
    assert!(timeline.advance(1, std::time::Instant::now()).is_err());
    assert!(timeline.edit(block_at(20), false).is_err());
    drop(rest);
    timeline.edit(block_at(20), false).unwrap();
    assert_eq!(timeline.world().population().unwrap(), 12);
}

#[test]
fn an_edit_in_the_past_says_what_it_cuts_off_and_undo_brings_that_back() {
    let Some(mut desk) = Desk::open("block") else { return };
    desk.press(&[Key::Num2, Key::Tab]);
    desk.drag(pos2(400.0, 400.0), pos2(400.0, 400.0));
    desk.drag(pos2(600.0, 400.0), pos2(600.0, 400.0));
    let edited = desk.cells();
    assert!(edited.population() == 6 && !desk.shows("cut off"));
    desk.press(&[Key::Home, Key::R]);
    assert!(desk.shows("2 later edits were cut off"));
    desk.ctrl(Key::Z);
    desk.press(&[Key::Tab]);
    assert_eq!(desk.cells(), edited);
}

#[test]
fn a_panic_in_the_worker_keeps_the_edits_and_the_window() {
    let folder = Folder::with("row.rle", "3o!");
    // The clock is asked about each stretch of stepping, so a fault can be planted in it.
    let is_armed = Arc::new(AtomicBool::new(false));
    let trap = is_armed.clone();
    let clock = Clock::new(move |work| {
        assert!(!trap.swap(false, Ordering::Relaxed), "this panic is part of the test");
        work.elapsed.as_secs_f64()
    });
    let (Some(gpu), path) = (needs::gpu(), folder.path("row.rle")) else { return };
    let mut desk = Desk::on(
        gpu,
        path.to_str().unwrap(),
        Settings { devices: Devices { clock, ..Devices::default() }, ..Settings::default() },
        None,
    );
    desk.press(&[Key::Num2]);
    desk.drag(pos2(400.0, 400.0), pos2(600.0, 400.0));
    let edited = desk.cells();
    is_armed.store(true, Ordering::Relaxed);
    desk.press(&[Key::Tab]);
    desk.wait_for("row.rescued-1.tlife");
    desk.0.state_mut().save_as(folder.path("after.rle"));
    desk.wait_for("Saved ");
    for name in ["row.rescued-1.tlife", "after.rle"] {
        let mut saved = open(std::fs::read(folder.path(name)).unwrap());
        assert_eq!(crate::support::all_cells(&mut saved), edited, "{name}");
    }
}

#[test]
fn typing_in_the_library_searches_it_and_runs_no_shortcut() {
    let Some(mut desk) = Desk::open("glider") else { return };
    let before = desk.cells();
    let typed = |desk: &Desk| desk.0.get_by_role(egui::Role::TextInput).accesskit_node().value();
    // On a slow frame the first letters come together with the key that opens it.
    push_letters(&mut desk, "lpul");
    desk.settle();
    push_letters(&mut desk, "sar");
    desk.settle();
    assert_eq!(typed(&desk).unwrap(), "pulsar");

    // A click takes the focus from the box, and a letter gives it back.
    desk.0.get_all_by_label("Stamp").next().unwrap().click();
    desk.settle();
    push_letters(&mut desk, "r");
    desk.settle();
    assert_eq!((typed(&desk).unwrap(), desk.cells()), ("pulsarr".into(), before));
}

#[test]
fn a_selection_that_is_turned_over_its_neighbours_leaves_them_where_they_are() {
    let folder = Folder::with("bar.rle", "x = 9, y = 9\n4b2o$4b2o3$9o3$4b2o$4b2o!");
    let Some(mut desk) = desk_on(&folder, "bar.rle") else { return };
    let (before, at) = (desk.cells(), |x: f32| pos2(512.0 + 24.0 * (x - 4.0), 320.0));
    desk.press(&[Key::Num4]);
    desk.drag(at(0.0), at(8.0));
    desk.press(&[Key::Period]);
    assert_eq!(desk.cells(), drawn("oo oo o. o. o. o. o. oo oo", 4, 0));
    desk.press(&[Key::Period; 3]);
    assert_eq!(desk.cells(), before);
}

#[test]
fn the_window_asks_before_it_replaces_a_file_with_less() {
    let text = "#CXRLE Gen=-7\nx = 3, y = 1\n3o!";
    let folder = Folder::with("early.rle", text);
    let Some(mut desk) = desk_on(&folder, "early.rle") else { return };
    assert!(desk.shows("Left out: a generation before 0"));
    for (answer, is_kept) in [("Cancel", true), ("Replace the file", false)] {
        desk.0.state_mut().save_as(folder.path("early.rle"));
        desk.wait_for("Replace it with less?");
        desk.click(answer);
        assert_eq!(folder.text("early.rle") == text, is_kept);
    }
    assert!(desk.shows("which leaves out a generation before 0"));
}

#[test]
fn the_rule_dialog_takes_what_is_typed_and_the_same_rule_is_no_edit() {
    let Some(mut desk) = Desk::open("glider") else { return };
    for (letters, is_edited) in [("u", false), ("useeds", true)] {
        push_letters(&mut desk, letters);
        desk.settle();
        desk.press(&[Key::Enter]);
        assert_eq!([desk.0.state().is_dirty(), desk.shows("B2/S ")], [is_edited; 2]);
    }
}

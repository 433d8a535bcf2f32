//! Edits are not lost, and do not land where they were not meant to.

use std::sync::Arc;

use egui::{Event, Key, Modifiers, pos2};
use toruslife::pattern::Generation;
use toruslife::simulation::{Edit, Settings, Source, Timeline};

use crate::desk::Desk;
use crate::naive::drawn;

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
    let (physical_key, modifiers) = (None, Modifiers::NONE);
    let clear = Event::Key { key: Key::R, physical_key, pressed: true, repeat: false, modifiers };
    desk.0.input_mut().events.push(clear);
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
    timeline.arrive().unwrap();
    timeline.edit(Edit::Paint(Arc::new(drawn("ooo", 10, 10)), true), false).unwrap();
    timeline.seek(Generation(0));
    timeline.reach_every_edit().unwrap();
    assert_eq!(timeline.generation(), Generation(100));
    assert_eq!(timeline.world().populations().unwrap(), [7]);
}

#[test]
fn a_cleared_board_loses_its_credit_until_that_is_undone() {
    let world = Source::from("acorn").read().unwrap().open(&Settings::default()).unwrap();
    let mut timeline = Timeline::new(world, Settings::default()).unwrap();
    let notes = |timeline: &mut Timeline| {
        timeline.arrive().unwrap();
        let header = timeline.world().life().unwrap().header();
        (header.name.clone(), header.comments.concat().contains("Corderman"))
    };
    timeline.edit(Edit::Clear, false).unwrap();
    assert_eq!(notes(&mut timeline), (None, false));
    timeline.undo();
    assert_eq!(notes(&mut timeline), (Some("acorn".into()), true));
}

//! The window's parts for rules of many states: the palette, History and the choice among an archive's patterns.

use egui::{Key, pos2};
use toruslife::pattern::States;

use crate::desk::Desk;
use crate::many_states::all_states;
use crate::state_files::zip;
use crate::support::{Folder, eventually};

fn states(desk: &mut Desk) -> States {
    all_states(desk.world().life().unwrap())
}

#[test]
fn the_pen_draws_in_the_state_chosen_from_the_palette_and_undo_takes_it_back() {
    let Some(mut desk) = Desk::open("wireworld-diodes") else { return };
    let before = states(&mut desk);
    desk.click("2 electron tail");
    desk.press(&[Key::Num2]);
    desk.drag(pos2(500.0, 130.0), pos2(600.0, 130.0));
    let after = states(&mut desk);
    let drawn = after.only(&after.differing_from(&before));
    assert!(drawn.population() > 1 && drawn.cells().all(|(_, state)| state == 2));
    desk.ctrl(Key::Z);
    assert!(states(&mut desk) == before);
}

#[test]
fn a_key_turns_history_on_and_off() {
    let Some(mut desk) = Desk::open("glider") else { return };
    let before = desk.cells();
    desk.press(&[Key::J]);
    assert!(desk.shows("LifeHistory") && desk.shows("States"));
    desk.press(&[Key::J]);
    assert!(!desk.shows("LifeHistory"));
    assert_eq!(desk.cells(), before);
}

#[test]
fn an_archive_of_several_patterns_asks_which_to_open() {
    let folder = Folder::with("two.zip", zip(&[("a.rle", b"3o!"), ("more/b.rle", b"2o$2o!")]));
    let Some(mut desk) = Desk::open("glider") else { return };
    desk.drop_file(folder.path("two.zip"));
    desk.wait_for("Choose a pattern");
    desk.click("more/b.rle");
    desk.activate("Open");
    eventually("the block opens", || {
        desk.settle();
        desk.cells().population() == 4
    });
}

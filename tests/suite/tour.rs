//! The tour can be walked in both languages, and neither lacks a message.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use fluent_syntax::ast::{Entry, Expression, InlineExpression, PatternElement};
use toruslife::app::Language;
use toruslife::lab::Register;

use crate::desk::Desk;

/// Each message, with the names of its arguments.
fn messages(language: Language) -> BTreeMap<&'static str, BTreeSet<&'static str>> {
    let entries = fluent_syntax::parser::parse(language.messages()).unwrap().body.into_iter();
    let messages = entries
        .filter_map(|entry| if let Entry::Message(message) = entry { Some(message) } else { None });
    let argument = |element| match element {
        PatternElement::Placeable {
            expression: Expression::Inline(InlineExpression::VariableReference { id }),
        } => Some(id.name),
        _ => None,
    };
    messages
        .map(|message| {
            (
                message.id.name,
                message.value.unwrap().elements.into_iter().filter_map(argument).collect(),
            )
        })
        .collect()
}

fn sources(folder: &Path) -> String {
    let read = |path: std::path::PathBuf| {
        if path.is_dir() { sources(&path) } else { std::fs::read_to_string(path).unwrap() }
    };
    std::fs::read_dir(folder).unwrap().map(|entry| read(entry.unwrap().path())).collect()
}

#[test]
fn every_message_is_in_both_languages_with_the_same_arguments() {
    let english = messages(Language::English);
    assert_eq!(english, messages(Language::Chinese));
    // Names that are put together at run time are met by the tests that open each panel.
    let code = sources(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src/app")));
    let named: Vec<_> = code
        .split(" t!(\"")
        .skip(1)
        .chain(code.split("(t!(\"").skip(1))
        .filter_map(|rest| rest.split('"').next())
        .collect();
    assert!(named.len() > 80);
    assert_eq!(
        Vec::from_iter(named.into_iter().filter(|name| !english.contains_key(name))),
        [""; 0]
    );
    let kinds =
        toruslife::library::entries().map(|entry| format!("kind-{}", entry.kind.replace(' ', "-")));
    let parameters = toruslife::garden::Rules::default()
        .parameters()
        .iter()
        .map(|parameter| format!("parameter-{}", parameter.name.replace('_', "-")))
        .collect::<Vec<_>>();
    assert!(kinds.chain(parameters).all(|name| english.contains_key(&*name)));
}

/// The harness fails a test that draws a letter for which there is no font.
#[test]
fn every_chapter_opens_its_board_in_chinese() {
    let Some(mut desk) = Desk::open("glider") else { return };
    desk.choose("View", "Switch to Chinese");
    desk.choose("探索", "导览");
    for title in ["三条规则", "分叉", "收集", "碰撞", "信号", "记忆", "一台计算机", "细胞之内"]
    {
        desk.wait_for(title);
        desk.assert_tidy();
        desk.click("下一章");
    }
    desk.wait_for("元像素");
    assert!(desk.shows("外层代数"));

    // The glider flies well beyond the metapixels that it started with.
    desk.press(&[egui::Key::G]);
    desk.type_in("1500000");
    desk.press(&[egui::Key::Enter]);
    let outer = desk.world().life().unwrap().outer().unwrap().unwrap();
    assert!(outer.generation >= 42 && outer.cells.population() == 5, "{outer:?}");
}

#[test]
fn the_notebook_fills_the_lamp_lights_and_the_register_counts() {
    let Some(mut desk) = Desk::open("glider") else { return };
    desk.choose("Explore", "Lab");
    desk.click("Lane 0, phase 2");
    desk.wait_for("1 blinker");
    desk.click("Try all");
    desk.wait_for("Tried: 48 of 48");

    desk.click("Signal");
    desk.activate("AND");
    desk.activate("Input A");
    desk.wait_for("The lamp is dark.");
    desk.activate("Input B");
    desk.wait_for("The lamp is lit.");

    desk.activate("Remember");
    desk.wait_for("Push: add 1");
    desk.click("Pull: take 1");
    assert_eq!(desk.cells(), Register::holding(0));
    desk.click("Push: add 1");
    crate::support::eventually("the block has moved", || desk.cells() == Register::holding(1));
    assert!(desk.0.state_mut().ask_to_close());
}

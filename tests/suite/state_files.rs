//! Files of many states, rule files, archives and the other formats that Golly opens.

use std::fs;
use std::io::{Cursor, Write};

use toruslife::formats::Format;
use toruslife::geometry::Rect;
use toruslife::rule::Rulestring;
use toruslife::simulation::Settings;

use crate::many_states::{all_states, board, scattered};
use crate::support::{Folder, assert_fails, open, refusal, stdout};

/// A rule in which a cell of state 1 moves east, and leaves state 2 behind.
const SNAIL: &str = "@RULE Snail\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n\
    var a={0,1,2}\nvar b=a\nvar c=a\nvar d=a\n0,a,b,c,1,1\n1,a,b,c,d,2\n@COLORS\n1 255 0 0\n";
const ONE_SNAIL: &str = "x = 1, y = 1, rule = Snail\nA!\n";

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn every_state_comes_back_from_the_formats_that_have_states() {
    for name in
        ["23/2/256", "LifeHistory:T64,64", "LifeSuper", "Nobili32:K70*,66", "R3,C9,S5-9,B7-8,NH"]
    {
        let Rulestring { rule, topology, .. } = name.parse().unwrap();
        let cells = scattered(&rule, Rect::new(-25, -9, 50, 30), 3);
        let mut simulation = board(&cells, &rule, topology, &Settings::default());
        simulation.step(2).unwrap();
        for format in [Format::Rle, Format::Macrocell, Format::Snapshot] {
            let mut file = Vec::new();
            simulation.write(format, &mut file).unwrap();
            let mut copy = open(file);
            assert_eq!(copy.header(), simulation.header(), "{name} as {format:?}");
            assert!(all_states(&mut copy) == all_states(&mut simulation), "{name} as {format:?}");
        }
    }
}

#[test]
fn a_rule_file_is_found_wherever_people_keep_it() {
    let folder = Folder::with("lost.rle", ONE_SNAIL);
    let in_a_zip =
        zip(&[("Rules/Snail.rule", SNAIL.as_bytes()), ("snail.rle", ONE_SNAIL.as_bytes())]);
    fs::create_dir(folder.path("shell")).unwrap();
    for (name, bytes) in [
        ("shell/Snail.rule", SNAIL.as_bytes()),
        ("shell/beside.rle", ONE_SNAIL.as_bytes()),
        ("followed.rle", format!("{ONE_SNAIL}\n{SNAIL}").replace('\n', "\r\n").as_bytes()),
        ("snail.zip", &in_a_zip),
    ] {
        fs::write(folder.path(name), bytes).unwrap();
    }
    let trail =
        |arguments: &str| folder.report(&format!("run {arguments} -g 9"))["states"].to_string();
    for arguments in ["shell/beside.rle", "lost.rle --rules shell", "followed.rle", "snail.zip"] {
        assert_eq!(trail(arguments), r#"{"1":1,"2":9}"#, "{arguments}");
    }
    assert_fails(&mut folder.toruslife("run lost.rle -g 1"), 1, "Snail.rule");
    // A pattern's own rule is also the one that `--rule` names, whatever lies beside it.
    fs::write(folder.path("shell/own.rle"), format!("{ONE_SNAIL}{}", SNAIL.replace("d,2", "d,0")))
        .unwrap();
    assert_eq!(trail("snail.zip --rule Snail:T40,40"), r#"{"1":1,"2":9}"#);
    assert_eq!(trail("shell/own.rle --rule Snail:T40,40"), r#"{"1":1}"#);
    fs::write(folder.path("shell/Blank.rule"), "").unwrap();
    assert_fails(&mut folder.toruslife("run soup --rules shell --rule Blank -g 1"), 2, "no @TABLE");
    // A rule that came with its pattern stays with it, and a snapshot needs no other file.
    for (source, saved) in
        [("followed.rle", "a.rle"), ("snail.zip", "b.rle"), ("shell/beside.rle", "a.tlife")]
    {
        stdout(&mut folder.toruslife(&format!("run {source} -g 1 -o {saved}")));
        assert_eq!(trail(saved), r#"{"1":1,"2":10}"#, "{saved}");
    }
}

#[test]
fn an_archive_of_several_patterns_lists_them_and_opens_the_chosen_one() {
    let folder = Folder::with(
        "two.zip",
        zip(&[("a.rle", b"3o!"), ("more/b.rle", b"2o$2o!"), ("README.txt", b"Two patterns.")]),
    );
    assert_fails(&mut folder.toruslife("run two.zip -g 0"), 1, "more/b.rle");
    assert_eq!(folder.report("run two.zip/more/b.rle -g 0")["population"], 4);
    assert_fails(&mut folder.toruslife("run two.zip/c.rle -g 0"), 1, "c.rle");
}

#[test]
fn the_other_formats_that_golly_opens_give_their_cells() {
    for (text, rule, population) in [
        (
            "#MCell 4.20\n#GAME Life\n#RULE 23/36\n#BOARD 40x30\n#WRAP 1\n#L .A$..A$3A\n",
            "B36/S23:T40,30",
            5,
        ),
        ("#MCell 4.20\n#GAME Generations\n#RULE 345/2/4\n#L ABC$2A\n", "345/2/4", 5),
        ("! A glider\n.O\n2.O\n3O\n", "B3/S23", 5),
        (".#.\n..#\n###\n", "B3/S23", 5),
        ("x = 3, y = 1, rule = B234\nxyz!", "B234/S", 3),
        ("#CXRLE Gen=-7\nx = 3, y = 1\n3o!", "B3/S23", 3),
        ("x = 4, y = 1, rule = B3/S23History\nABCD!", "LifeHistory", 2),
    ] {
        let mut simulation = open(text);
        let found =
            (simulation.header().rulestring().to_string(), simulation.population().unwrap());
        assert_eq!(found, (rule.to_owned(), population), "{text}");
    }
}

#[test]
fn a_bad_rule_or_state_is_refused_by_name() {
    let with_table = |from: &str, to: &str| format!("{ONE_SNAIL}{}", SNAIL.replace(from, to));
    for (text, cause) in [
        ("x = 1, y = 1, rule = /2/3\nC!".to_owned(), "state 3"),
        ("x = 1, y = 1, rule = /2/257\nA!".to_owned(), "256"),
        ("x = 1, y = 1, rule = R501,C0,S1,B1\no!".to_owned(), "500"),
        ("x = 1, y = 1, rule = R2,C0,S1 2,B1\no!".to_owned(), "comma"),
        ("x = 1, y = 1, rule = R2,R3,C0,S1,B1\no!".to_owned(), "only once"),
        ("#MCell 4.20\n#GAME Generations\n#L ABC\n".to_owned(), "#RULE"),
        ("[M2]\n#FRAMES 2 0 1\n*$\n4 1 0 0 0\n#FRAME 0 2\n".to_owned(), "cut short"),
        (format!("{ONE_SNAIL}@RULE Snail\n@TREE\nnum_neighbors=4\nnum_nodes=1\n1\n"), "num_states"),
        (with_table("n_states:3", "n_states:300"), "256"),
        (with_table("0,a,b,c,1,1", "0,a,b,z,1,1"), "z"),
        (with_table("0,a,b,c,1,1", "0,0,0,0,0,1"), "empty"),
    ] {
        let message = refusal(text);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn damaged_files_of_many_states_never_panic() {
    let with_rule = format!("{ONE_SNAIL}{SNAIL}");
    let mut files = vec![
        zip(&[("a.rle", with_rule.as_bytes())]),
        b"#MCell 4.20\n#GAME Generations\n#RULE 345/2/4\n#L ABC$2A\n".to_vec(),
    ];
    for format in [Format::Rle, Format::Macrocell, Format::Snapshot] {
        let (mut file, mut simulation) = (Vec::new(), open(with_rule.clone()));
        simulation.step(9).unwrap();
        simulation.write(format, &mut file).unwrap();
        files.push(file);
    }
    let (mut random, mut outcomes) = (fastrand::Rng::with_seed(20), [0; 2]);
    for mut file in files.iter().cycle().take(1500).cloned() {
        let at = random.usize(..file.len());
        file[at] = if random.bool() { random.u8(..) } else { random.alphanumeric() as u8 };
        let stepped =
            crate::support::open_with(file, &Settings::default()).and_then(|mut it| it.step(2));
        outcomes[usize::from(stepped.is_ok())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

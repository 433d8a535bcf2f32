//! A save keeps all that was read or says what it drops, and finished work outlives a failed one.

use std::fs;
use std::io::Cursor;

use proptest::prelude::*;
use toruslife::formats::Format;
use toruslife::pattern::{Header, LeftOut, Pattern};
use toruslife::progress::Progress;
use toruslife::simulation::{Edit, Error, Settings, Simulation, Start};

use crate::naive::drawn;
use crate::support::{Folder, assert_fails, check, open, stderr, stdout};

const FORMATS: [Format; 5] =
    [Format::Rle, Format::Plaintext, Format::Life106, Format::Macrocell, Format::Snapshot];
const WITH_A_LATER_PASTE: &str = "x = 3, y = 1\n3o!\n[[ PASTET 50 PASTE 2o$2o! 9 9 ]]\n";

fn through(simulation: &mut Simulation, format: Format) -> Simulation {
    let mut file = Cursor::new(Vec::new());
    simulation.write(format, &mut file).unwrap();
    open(file.into_inner())
}

#[test]
fn tags_and_the_words_after_the_cells_come_back_from_every_format() {
    let above = "#N Row\n#O Ann Other\n#CSYNTH xp2_7 costs 2 gliders\n#C\n#C  Indented\n";
    let mut row = open(format!("{above}x = 3, y = 1\n3o! It turns.\n\n#C [[ ZOOM 8 ]]\nThe end\n"));
    let expected = format!(
        "#CXRLE Pos=0,0\n{above}#C It turns.\n#C\n#C [[ ZOOM 8 ]]\n#C The end\nx = 3, y = 1, rule = B3/S23\n3o!\n"
    );
    for format in FORMATS {
        let mut text = Vec::new();
        through(&mut row, format).write(Format::Rle, &mut text).unwrap();
        assert_eq!(String::from_utf8(text).unwrap(), expected, "{format:?}");
    }
}

#[test]
fn a_comment_stays_a_comment_whatever_it_looks_like() {
    let comments = [
        "toruslife rule: B36/S23",
        "Rule: B2/S",
        "R 23/36",
        "Name: another",
        "#N another",
        "#R 23/36",
        "#r 23/36",
        "#P 5 5",
        "#G 70",
        "#CXRLE Pos=9,9 Gen=4",
        "#Life 1.05",
        "#I :block 3 3",
        "#B block",
        "#D words",
        "#O someone",
        "[M2]",
        "x = 1, y = 1, rule = B2/S",
        "2o$2o!",
        "OO.O",
        "",
    ];
    let comments = prop::collection::vec(prop::sample::select(comments.to_vec()), 1..4);
    check(300, (comments, any::<bool>()), |(comments, has_a_name)| {
        let comments = ["First"].iter().chain(&comments).map(|it| it.to_string()).collect();
        let header =
            Header { name: has_a_name.then(|| "Row".into()), comments, ..Header::default() };
        let pattern = Pattern { header: header.clone(), ..Pattern::fixed(drawn("ooo", 0, 0)) };
        let mut row = Simulation::new(Start::of("row", pattern), &Settings::default()).unwrap();
        for format in FORMATS {
            let mut copy = through(&mut row, format);
            // Words that would be a setting in this format come back behind a comment's tag.
            let mut found = copy.header().clone();
            found.comments.iter_mut().for_each(|it| *it = it.trim_start_matches("#C ").into());
            assert_eq!(found, header, "{format:?}");
            assert_eq!(copy.survey().unwrap(), row.survey().unwrap(), "{format:?}");
        }
    });
}

#[test]
fn a_file_is_not_replaced_with_less_unless_the_user_says_so() {
    for (name, text, what) in [
        ("a.cells", WITH_A_LATER_PASTE.as_bytes(), "LifeViewer pastes"),
        ("a.lif", b"#B row\n#P 0 0\n***\n#E\n#I :row\n", "named blocks"),
        ("a.rle", b"#C caf\xe9\n3o!", "not UTF-8"),
    ] {
        let folder = Folder::with(name, text);
        assert_fails(&mut folder.toruslife(&format!("run {name} -g 0 -o ./{name}")), 1, what);
        let mut piped = folder.toruslife(&format!("run - -g 0 -o {name}"));
        assert_fails(piped.stdin(fs::File::open(folder.path(name)).unwrap()), 1, "--force");
        assert_eq!(fs::read(folder.path(name)).unwrap(), text);

        for output in ["b.tlife", "-", &format!("{name} --force")] {
            let notes = stderr(&mut folder.toruslife(&format!("run {name} -g 0 -o {output}")));
            assert!(notes.contains("leaves out") && notes.contains(what), "{notes}");
        }
        assert_eq!(folder.report(&format!("run {name} -g 0"))["population"], 3);
    }
}

#[test]
fn the_library_does_not_replace_a_file_with_less_either() {
    let folder = Folder::with("a.rle", WITH_A_LATER_PASTE);
    let mut simulation = Simulation::open(folder.path("a.rle"), &Settings::default()).unwrap();
    let refusal = simulation.save(&folder.path("a.rle"), Progress::UNWATCHED).unwrap_err();
    assert!(
        matches!(refusal, Error::WouldLose { left_out, .. } if left_out == [LeftOut::Pastes].into())
    );
    assert_eq!(folder.text("a.rle"), WITH_A_LATER_PASTE);
}

#[test]
fn a_format_that_has_no_place_for_something_says_so() {
    let folder = Folder::new();
    let notes = |name: &str| stderr(&mut folder.toruslife(&format!("run glider -g 40 -o {name}")));
    assert!(notes("a.cells").contains("a.cells leaves out the generation and the position"));
    assert!(notes("a.lif").ends_with("a.lif leaves out the generation\n"));
    assert_eq!(notes("a.rle"), "");
}

#[test]
fn a_search_is_not_replaced_with_fewer_of_its_soups() {
    let folder = Folder::new();
    folder.report("census --soups 50 -o a.json");
    assert_fails(&mut folder.toruslife("census --soups 5 -o a.json"), 1, "holds 45 other soups");
    let mut next_shard = folder.toruslife("census --soups 100 --shard 2/2 -o a.json");
    assert_fails(&mut next_shard, 1, "holds 50 other soups");
    assert_eq!(folder.report("census --merge a.json")["soups"], 50);
    folder.report("census --soups 5 -o a.json --force");
    assert_eq!(folder.report("census --merge a.json")["soups"], 5);
}

/// A folder that takes the file's name while it is written makes the last step, the rename, fail.
#[test]
fn a_file_that_cannot_take_its_name_is_kept_under_another() {
    let (folder, mut glider) = (Folder::new(), open("bo$2bo$3o!"));
    let error = glider.save(
        &folder.path("a.rle"),
        Progress::new(&|_| {
            _ = fs::create_dir(folder.path("a.rle"));
            true
        }),
    );
    assert!(error.unwrap_err().to_string().ends_with("a.rescued-1.rle"));
    assert_eq!(folder.names(), ["a.rescued-1.rle", "a.rle"]);
    assert_eq!(open(folder.text("a.rescued-1.rle")).survey().unwrap(), glider.survey().unwrap());
}

/// The limit on a file's size lets the small output through, and not the large one.
#[cfg(target_os = "linux")]
#[test]
fn an_output_that_fails_does_not_take_the_other_with_it() {
    for (options, kept) in [("--size 512 --gens 9", "a.csv"), ("--size 16 --gens 9000", "a.tlife")]
    {
        let (folder, job) =
            (Folder::new(), format!("run garden:meadow {options} -o a.tlife --csv a.csv"));
        let limited = crate::support::limited("trap '' XFSZ; ulimit -f 16", &job);
        assert_fails(&mut folder.holding(limited), 1, "cannot save a.");
        let unbroken = Folder::new();
        unbroken.report(&job);
        assert!(fs::read(folder.path(kept)).unwrap() == fs::read(unbroken.path(kept)).unwrap());
    }
}

#[test]
fn an_edited_pattern_does_not_pass_for_the_original() {
    let paint = Edit::Paint(drawn("oo oo", 30, 30).into(), true);
    let mut acorn = Simulation::open("acorn", &Settings::default()).unwrap();
    // A built-in pattern is known again after it has been in a file.
    for edited in [&mut through(&mut acorn, Format::Rle), &mut acorn] {
        edited.edit(&paint).unwrap();
        let Header { name, comments, .. } = through(edited, Format::Rle).header().clone();
        assert_eq!((name, comments), (None, vec!["Edited from a built-in pattern: acorn.".into()]));
    }
    let mut row = open("#O Ann Other\n3o!");
    [&paint, &paint].into_iter().for_each(|edit| row.edit(edit).unwrap());
    assert_eq!(
        row.header().comments,
        ["Edited since the notes here were written.", "#O Ann Other"]
    );
}

#[test]
fn escape_codes_reach_a_file_but_never_standard_output() {
    const CODES: &str = "\x1b]0;title\x07\u{9b}2J";
    let folder = Folder::with("a.rle", format!("#N {CODES}\n#C {CODES}\n3o!"));
    stdout(folder.toruslife("census --soups 2 -o a.json --seed").arg(CODES));
    for arguments in [
        "run a.rle -g 0 -o -",
        "run a.rle -g 0 --json",
        "census --merge a.json",
        "census --merge a.json --csv",
        "census --merge a.json --json",
    ] {
        let printed = stdout(&mut folder.toruslife(arguments));
        assert!(!printed.contains(['\x1b', '\x07', '\u{9b}']), "{arguments}: {printed:?}");
    }
    folder.report("run a.rle -g 0 -o b.rle");
    assert_eq!(folder.text("b.rle").matches(CODES).count(), 2);
}

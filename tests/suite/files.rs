//! Files that open: every format, as people really save and paste it, and everything we write.

use proptest::prelude::*;
use toruslife::engine::EngineKind;
use toruslife::formats::{self, Format};
use toruslife::geometry::{Point, Rect};
use toruslife::pattern::{Cells, Generation};
use toruslife::rule::Rule;
use toruslife::simulation::{Settings, Simulation};

use crate::naive::{self, GLIDER, drawn};
use crate::support::{all_cells, check, gzip, on, open, open_with};

const GLIDERS: [&str; 9] = [
    "#N glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
    "bo$2bo$3o!\n",
    "x=0,y=0,rule=LifeHistory\nBA$B.C$2AE!\n",
    "!Name: glider\n!\n.O\n..O\nOOO\n",
    ":glider: It walks.\n\t.*.\n\t..*\n\t***\n   It keeps walking...\n",
    "#Life 1.05\n#N\n#P -1 -1\n.*\n..*\n#P -1 1\n***\n",
    "#Life 1.06\n1 1\n0 -1\n1 0\n-1 1\n0 1\n",
    "[M2] (by hand)\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1\n",
    "xq4_456\n",
];

fn at_the_origin(cells: &Cells) -> Cells {
    cells.moved(-cells.bounds().unwrap_or_default().corner())
}

#[test]
fn every_format_reads_the_same_however_it_was_saved_or_pasted() {
    let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(order).collect()
    };
    for text in GLIDERS {
        let each_line = |before: &str, after: &str| -> Vec<u8> {
            text.lines().flat_map(|line| format!("{before}{line}{after}").into_bytes()).collect()
        };
        let variants = [
            text.into(),
            text.trim_end().into(),
            each_line("", "\r\n"),
            each_line("", "\r"),
            each_line("    ", " \t\n"),
            each_line("\u{a0}", "\n"),
            format!("\u{feff}{text}").into(),
            format!("\n\n{text}\n\n").into(),
            format!("Look what I found, a box of 2!\n\n{text}").into(),
            format!("[code]{}[/code]", text.trim_end()).into(),
            format!("```rle\n{text}```\n").into(),
            utf16(text, u16::to_le_bytes),
            utf16(text, u16::to_be_bytes),
            gzip(text.as_bytes()),
        ];
        for bytes in variants {
            let shown = String::from_utf8_lossy(&bytes).into_owned();
            let mut simulation =
                open_with(bytes, &Settings::default()).unwrap_or_else(|e| panic!("{shown:?}: {e}"));
            assert_eq!(
                at_the_origin(&all_cells(&mut simulation)),
                drawn(GLIDER, 0, 0),
                "{shown:?}"
            );
        }
    }
}

#[test]
fn rle_is_read_as_leniently_as_it_is_written() {
    let cases = [
        ("x = 1, y = 1\n1\n2o$1\n1\nb o!", "oooooooooooo ...........o"),
        ("x = 2, y = 2\n$x2$yA", ". o . oo"),
        ("x = 3, y = 3, rule = B3/S23 bo$2bo$3o!", GLIDER),
        ("x = 3, y = 1\n3o!\nx = 1, y = 1\no$o!", "ooo"),
        ("o$o!\nx = 3, y = 1\n3o!", "o o"),
        ("3o!", "ooo"),
        ("`bo$2bo$3o!`", GLIDER),
        ("x = 3, y = 3\n`bo$2bo$`\n`3o!`", GLIDER),
        ("My glider: bo$2bo$3o! Nice, no?", GLIDER),
        ("Try this (bo$2\nbo$\n3o!)", GLIDER),
        ("bo\n$2\nbo\n$3\no!", GLIDER),
        ("Ann wrote:\n> x = 3, y = 3\n> bo$2bo$\n> 3o!\nThanks!", GLIDER),
        ("> > [code]bo$2bo$3o![/code]", GLIDER),
        (">.O.\r\n>..O\r\n>OOO", GLIDER),
        ("> x = 1, y = 1\n> o!\nI get:\nx = 3, y = 3\nbo$2bo$3o!", GLIDER),
        ("x = 3, y = 3, rule =\nbo$2bo$3o!", GLIDER),
        ("Glider\n1970\nbo$2bo$3o!", GLIDER),
        ("US$5\nNice find!\nx = 3, y = 3\nbo$2bo$3o!", GLIDER),
        ("!Name: nothing\n!\n", ""),
        ("x = 99999999999999999999999, y = -1\no\n#C a note\n0bo!", "oo"),
        ("x = 0, y = 0\n!", ""),
    ];
    for (text, picture) in cases {
        assert_eq!(all_cells(&mut open(text)), drawn(picture, 0, 0), "{text:?}");
    }
    assert_eq!(all_cells(&mut open(&b"#C caf\xe9\nx = 1, y = 1\no!"[..])), drawn("o", 0, 0));
    assert_eq!(open("#r 23/36\nx = 1, y = 1\no!").header().rule.to_string(), "B36/S23");
}

#[test]
fn a_rule_is_found_wherever_it_was_put() {
    for text in [
        "Look: [code]x = 3, y = 1, rule = B36/S23\n3o![/code]",
        "```x = 3, y = 1, rule = B36/S23\n3o!```",
        "x = 3, y = 1\n#r 23/36\n3o!",
        "x = 3, y = 1, rule =\r\nB36/S23\r\n3o!",
        "x = 3, y = 1, rule\n= HighLife\n3o!",
        "x = 3, y = 1,\nrule = B36/S23\n3o!",
        "> #r 23/36\n> 3o$!",
        "#N row\n#R 23/36\n***\n",
        "#R 23/36\n#Life 1.05 row\n***\n",
        "!Rule: B36/S23\nOOO\n",
    ] {
        let mut simulation = open(text);
        assert_eq!(simulation.header().rule.to_string(), "B36/S23", "{text:?}");
        assert_eq!(all_cells(&mut simulation), drawn("ooo", 0, 0), "{text:?}");
    }
    assert_eq!(
        open(gzip(include_bytes!("../data/version-1.tlife"))).generation(),
        Generation(1205)
    );
}

#[test]
fn blocks_includes_and_pastes_are_put_in_their_places() {
    let (row, pair) = (drawn("ooo", 0, 0), drawn("oo o.", 0, 0));
    let placed = |parts: &[(&Cells, i64, i64)]| -> Cells {
        parts
            .iter()
            .flat_map(|&(cells, x, y)| Vec::from_iter(cells.moved(Point::new(x, y)).points()))
            .collect()
    };
    let script = |commands: &str| format!("x = 3, y = 1\n3o!\n#C [[ {commands} ]]");
    let cases = [
        ("#P-9,-4\n***\n#P7,2\n**\n*.\n".into(), placed(&[(&row, -9, -4), (&pair, 7, 2)])),
        ("#R\n0 0\n5 -2\n".into(), drawn(".....o . o", 0, -2)),
        (
            "#I :row 10 0\n#B row\n#P 0 0\n***\n#E\n#I :row -5 7\n".into(),
            placed(&[(&row, 10, 0), (&row, -5, 7)]),
        ),
        (
            "#B row\n#P 0 0\n***\n#E\n#B two\n#I :row\n#I :row 0 4\n#E\n#I :two 20 0 1\n".into(),
            drawn("o...o o...o o...o", 16, 0),
        ),
        (
            script("RLE a 2o$o! PASTE a 10 5 PASTE a -6 0"),
            placed(&[(&row, 0, 0), (&pair, 10, 5), (&pair, -6, 0)]),
        ),
        (script("PASTE 2o$o! 10 5 FLIPX"), row.union(&drawn("oo .o", 9, 5))),
        (script("PASTEMODE XOR PASTE 2o! 2 0"), drawn("oo.o", 0, 0)),
        (script("LABEL 0 0 1 \"a PASTE 2o! 9 9\""), row.clone()),
        // These only look like Xlife's.
        ("#Life 1.06\n#P 0 0\n0 0\n1 0\n2 0\n".into(), row.clone()),
        ("#Life 1.05\n#BLINKER\n#INFO\n#P 0 0\n***\n".into(), row.clone()),
        ("x = 3, y = 1\n3o!\n#I :wonder\n".into(), row.clone()),
        // A pattern that is whole needs no `!`.
        ("x = 2, y = 2\n2o$o".into(), pair.clone()),
    ];
    for (text, expected) in cases {
        let mut simulation = open(text.clone());
        assert_eq!(all_cells(&mut simulation), expected, "{text:?}");
        let saved = written(&mut simulation, Format::Rle);
        assert_eq!(all_cells(&mut open(saved)), expected, "{text:?} is not pasted twice");
    }
}

#[test]
fn cells_land_where_golly_puts_them() {
    let cases = [
        ("x = 3, y = 1\n3o!", 0, 0),
        ("#CXRLE Pos=-17,40 Gen=5\nx = 3, y = 1\n3o!", -17, 40),
        ("#R -3 -2\nx = 3, y = 1\n3o!", -3, -2),
        ("x = 3, y = 1, rule = B3/S23:T59,44\n3o!", -1, 0),
        ("x = 0, y = 0, rule = B3/S23:T59,44\n3o!", -29, -22),
        ("#CXRLE Pos=60,45\nx = 3, y = 1, rule = B3/S23:T59,44\n3o!", 1, 1),
        ("[M2]\n***$\n4 0 0 0 1\n", 0, 1),
        ("[M2]\n$***$\n", -4, -2),
    ];
    for (text, x, y) in cases {
        assert_eq!(all_cells(&mut open(text)), drawn("ooo", x, y), "{text:?}");
    }
}

fn written(simulation: &mut Simulation, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    simulation.write(format, &mut bytes).unwrap();
    bytes
}

#[test]
fn rle_is_written_as_golly_writes_it() {
    let mut simulation =
        open("#N Name\n#O Someone\n#CXRLE Pos=5,-9 Gen=7\nx = 0, y = 0\n$2b200o3b3$3bo!");
    let expected =
        "#CXRLE Pos=7,-8 Gen=7\n#N Name\n#O Someone\nx = 200, y = 4, rule = B3/S23\n200o3$bo!\n";
    assert_eq!(String::from_utf8(written(&mut simulation, Format::Rle)).unwrap(), expected);

    let mut soup =
        Simulation::open("soup", &Settings { size: "300".parse().ok(), ..Settings::default() })
            .unwrap();
    soup.step(50).unwrap();
    let text = String::from_utf8(written(&mut soup, Format::Rle)).unwrap();
    assert!(text.lines().skip(2).all(|line| line.len() <= 70 && !line.ends_with(char::is_numeric)));
    assert!(!text.replace('\n', "").contains("b$"));
}

#[test]
fn whatever_is_written_reads_back_the_same() {
    let rules = [
        "B3/S23",
        "B36/S23",
        "B3/S23:T201,90",
        "B3/S23:T130+7,130",
        "B017/S1:T130,91",
        "B0123478/S01234678:T140,90",
    ];
    let runs = prop::collection::vec((-64..0i64, -45..45i64, 1..65i64), 0..30);
    let far = prop::sample::select(&[0, 1000, -(1 << 40), 1 << 59][..]);
    check(
        120,
        (prop::sample::select(rules.to_vec()), runs, far, 0..4u64, any::<bool>()),
        |(rule, runs, far, steps, on_tree)| {
            let far = if rule.contains(':') { 0 } else { far };
            let points = runs
                .iter()
                .flat_map(|&(x, y, length)| Rect::new(x + far, y - far, length, 1).points());
            let list: String = points.map(|Point { x, y }| format!("{x} {y}\n")).collect();
            let file = format!(
                "#Life 1.06\n#D Name: Né 1\n#D x = 1 $ o!\n#D\n#D  indented\n#R {rule}\n{list}"
            );
            let engine =
                if on_tree && !rule.contains(':') { EngineKind::HashLife } else { EngineKind::Cpu };
            let mut original = open_with(file, &on(engine)).unwrap();
            original.step(steps).unwrap();
            let cells = all_cells(&mut original);
            for format in [
                Format::Rle,
                Format::Plaintext,
                Format::Life106,
                Format::Macrocell,
                Format::Snapshot,
            ] {
                let mut copy = open(written(&mut original, format));
                let mut header = original.header().clone();
                if !format.keeps_generation() {
                    header.generation = Generation(0);
                }
                assert_eq!(copy.header(), &header, "{format:?}");
                match format {
                    // A picture has no position, and under B0 neither have its holes.
                    Format::Plaintext if header.rule.two_state().unwrap().has_b0() => {
                        assert_eq!(copy.population().unwrap(), cells.population())
                    }
                    Format::Plaintext => {
                        assert_eq!(at_the_origin(&all_cells(&mut copy)), at_the_origin(&cells))
                    }
                    _ => assert!(all_cells(&mut copy) == cells, "{format:?}"),
                }
            }
        },
    );
}

#[test]
fn b0_files_hold_the_dead_cells_while_the_background_is_alive() {
    let board = Rect::new(-4, -4, 8, 8);
    let holes = drawn(GLIDER, -1, -1);
    let mut anti_life = open("x = 3, y = 3, rule = B0123478/S01234678:T8\nbo$2bo$3o!");
    assert_eq!(all_cells(&mut anti_life), holes.complement(board));
    let topology = anti_life.header().topology;
    anti_life.step(3).unwrap();
    assert_eq!(
        all_cells(&mut anti_life),
        naive::step(&holes, Rule::LIFE, topology, 3).complement(board)
    );

    for (generation, expected) in [(4, holes.clone()), (5, holes.complement(board))] {
        let file = format!("#CXRLE Gen={generation}\nx = 3, y = 3, rule = B017/S1:T8\nbo$2bo$3o!");
        assert_eq!(all_cells(&mut open(file)), expected);
    }
}

/// What users have stored must open in every later release, so these bytes never change.
#[test]
fn a_version_1_snapshot_opens() {
    let mut simulation = open(&include_bytes!("../data/version-1.tlife")[..]);
    let header = simulation.header().clone();
    assert_eq!(
        (header.name.as_deref(), &header.comments[..]),
        (Some("Kept"), &["for good".to_owned()][..])
    );
    assert_eq!(header.topology.suffix(), ":T300+5,20");
    assert_eq!((header.rule.to_string(), header.generation), ("B36/S23".into(), Generation(1205)));
    assert_eq!(all_cells(&mut simulation), drawn(GLIDER, 63, -2));
}

#[test]
fn a_version_3_snapshot_opens() {
    let mut simulation = open(&include_bytes!("../data/version-3.tlife")[..]);
    let header = simulation.header().clone();
    assert_eq!(
        (header.rule.to_string(), header.topology.suffix()),
        ("345/2/6".into(), ":T70,20".into())
    );
    assert_eq!((header.name.as_deref(), header.generation), (Some("Kept"), Generation(7)));
    let cells = Vec::from_iter(simulation.states(Rect::EVERYWHERE).unwrap().cells());
    let expected = [(-2, 1, 1), (-1, 1, 2), (1, 1, 5), (-2, 2, 4), (0, 2, 3)];
    assert_eq!(cells, expected.map(|(x, y, state)| (Point::new(x, y), state)));
}

#[test]
fn a_macrocell_of_a_quintillion_cells_is_counted_not_expanded() {
    let forks: String =
        (4..=31).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    let blocks = format!("[M2]\n**..**$**..**$$$**..**$**..**$\n{forks}");
    assert_eq!(formats::parse(blocks.as_bytes()).unwrap().body.population(), 1 << 60);
    let mut simulation = open(blocks.clone());
    simulation.step(1 << 40).unwrap();
    assert_eq!(simulation.survey().unwrap().population, 1 << 60);
    assert_eq!(
        open(written(&mut simulation, Format::Macrocell)).survey().unwrap(),
        simulation.survey().unwrap()
    );

    assert!(
        simulation.write(Format::Rle, &mut Vec::new()).unwrap_err().to_string().contains(".mc")
    );
    assert!(
        open_with(blocks, &on(EngineKind::Cpu)).err().unwrap().to_string().contains("too many")
    );
}

//! Files that are refused: by name, at the right place, and never with a panic.

use proptest::prelude::*;
use toruslife::formats::Format;
use toruslife::memory::Bytes;
use toruslife::simulation::{Settings, Simulation};

use crate::support::{check, gzip, open_with, refusal};

#[test]
fn a_refusal_names_its_cause() {
    let cases = [
        ("", "empty"),
        (" \n\n", "empty"),
        ("Dear Sir,\n...\nno cells here.", "no pattern"),
        ("x = 3, y = 1\n2o?!", "pattern:2:3: unexpected \"?\""),
        ("#C one\r#C two\r\nx = 3, y = 1, rule = NoSuchRule\no!", "pattern:3:22: "),
        ("x = 3, y = 1, rule = B3/S23:K10*,0\no!", "a Klein bottle cannot have an infinite side"),
        ("x = 3, y = 1, rule = B3/S2x\no!", "column 6 of the rule"),
        ("#CXRLE Pos=5,0\nx = 1, y = 1, rule = B3/S23:P9\no!", "beyond the walls"),
        ("!Rule: B9/S23\n.O", "only 8 neighbours"),
        ("x = 3, y = 1, rule = LifeHistory\nAG!", "state 7"),
        ("x = 3, y = 1\noB!", "has only 2 states"),
        ("x = three, y = 1\no!", "expected a number"),
        ("x = 1, y = 1\no\nx = 1, y = 1\no!", "second header"),
        ("x = 9, y = 1, rule = B3/S23:T8\n9o!", "does not fit"),
        ("x = 1, y = 1\n1000000000000000000o!", "run count"),
        ("x = 1, y = 1\n99999999999999999999999999b!", "run count"),
        ("x = 1, y = 1\n1000000000o$1000000000o!", "pattern:2:13: this run count"),
        ("#CXRLE Pos=9223372036854775807,0\nx = 1, y = 1\no!", "coordinate"),
        ("#CXRLE Gen=soon\nx = 1, y = 1\no!", "generation"),
        ("!Name: slip\n.O.\n..0\nOOO\n", "pattern:3:3: unexpected \"0\""),
        (".O.\n..O\nOOX\n", "unexpected \"X\""),
        (" O\n  O\nOOO\n", "indented"),
        (":two:\n\t**\n\t**\nand\n\t***\n", "second picture"),
        ("!n\nOO\n OO\n", "indented"),
        ("!n\n.O.\n..O\nOOO glider\n", "unexpected"),
        ("O O\n.O.\nOOO\n", "unexpected"),
        ("XX.\nO.O\n.OO\n", "unexpected"),
        ("\t.*.\n\t..*\n\t*x*\n", "unexpected"),
        ("= 3, y = 1, rule = B36/S23\no$o!", "not a whole header"),
        ("bob\nbo$2bo$3o!", "pattern:1:1: this may be a name"),
        ("x = 3, y = 3\nbo$2bo$3o\n\nbob\n", "pattern:4:1: this may be a name"),
        ("> x = 3, y = 1\n> 2o?!", "pattern:2:5: unexpected \"?\""),
        ("3B2A\n2A$A!", "has only 2 states"),
        ("Hello\n2024!\n", "no pattern"),
        ("price\n$5!\n", "no pattern"),
        ("This is prose\nboo!\n", "no pattern"),
        ("some text\n...\n\n...\n", "no pattern"),
        ("#Life 1.06\n0 0\n1\n", "pattern:3:1: expected two coordinates"),
        ("[M2]\n*$\n4 0 0 0 2\n", "earlier node"),
        ("[M2]\n*$\n5 0 0 0 1\n", "one level down"),
        ("[M2]\n*********$\n", "leaf"),
        ("[M2]\n*$\n4 1 0 0 0\n**$\n4 3 0 0 0\n", "cut short"),
        ("[M2]\n*$\n99 0 0 0 0\n", "too large"),
        ("x = 3, y = 9\nbo$2bo$3o", "only 3 of the 9 rows"),
        ("x = 30, y = 1\n3o2", "stops in a run count"),
        ("x = 3, y = 2\n3o$2b", "middle of a row"),
        ("x = 30, y = 1\n3ob2o", "only 6 of the 30 columns"),
        ("#B a\n**\n#E\n#B b\n*.*\n#E\n", "places none"),
        ("#P 0 0\n**\n#I gun.l 9 9\n", "another file"),
        ("#B a\n#P 0 0\n**\n#E\n#I :b 9 9\n", "no #B block"),
        ("#B a\n#P 0 0\n**\n#E\n#I :a 9 9 0 1 30\n", "after some generations"),
        ("#B a\n#I :a 1 1\n#E\n#I :a\n", "includes itself"),
        ("#I :a\n#B a\n#P 0 0\n**\n", "no #E"),
        ("xs4_3y", "no length"),
        ("#MCell 4.00\n#GAME Margolus\n#RULE MS,D0\n#L 3A", "MCell"),
    ];
    let message = |text| {
        open_with(text, &Settings::default()).err().map(|it| it.to_string()).unwrap_or_default()
    };
    let wrong = cases
        .map(|(text, cause)| (message(text), cause))
        .into_iter()
        .filter(|(it, cause)| !it.contains(cause));
    assert_eq!(Vec::from_iter(wrong), []);
}

#[test]
fn an_error_shows_the_text_around_it_however_long_the_line() {
    let message =
        refusal(format!("x = 1, y = 1\n{}é{}!", "bo".repeat(50_000), "2o".repeat(50_000)));
    assert!(
        message.contains(":2:100001:") && message.contains("boé2o") && message.len() < 500,
        "{message}"
    );
}

#[test]
fn gzip_that_is_damaged_or_unpacks_too_far_is_refused() {
    let packed = gzip("x = 3, y = 3\nbo$2bo$3o!".as_bytes());
    for length in 2..packed.len() {
        assert!(refusal(&packed[..length]).contains("gzip"), "{length}");
    }
    assert!(refusal(gzip(&[b'b'; 1 << 20]).repeat(300)).contains("limit of 256.0 MiB"));
}

#[test]
fn a_small_file_cannot_copy_cells_without_end() {
    let doubling =
        (1..50).map(|n| format!("#B b{n}\n#I :b{0}\n#I :b{0} {1} 0\n#E\n", n - 1, 1u64 << n));
    let file = format!("#B b0\n#P 0 0\n*\n#E\n{}#I :b49\n", String::from_iter(doubling));
    assert!(refusal(file).contains("limit of 2^21"));
}

#[test]
fn an_rle_file_that_is_cut_before_its_last_row_is_refused() {
    let whole = sample(Format::Rle);
    let first_row = whole.iter().position(|&byte| byte == b'$').unwrap();
    for length in first_row..=whole.iter().rposition(|&byte| byte == b'$').unwrap() {
        refusal(&whole[..length]);
    }
}

fn sample(format: Format) -> Vec<u8> {
    let settings = Settings { size: "70x9".parse().ok(), ..Settings::default() };
    let mut bytes = Vec::new();
    Simulation::open("soup", &settings).unwrap().write(format, &mut bytes).unwrap();
    bytes
}

#[test]
fn no_cut_or_flipped_bit_in_a_snapshot_goes_unnoticed() {
    let whole = sample(Format::Snapshot);
    for at in 0..whole.len() {
        refusal(&whole[..at]);
        let mut flipped = whole.clone();
        flipped[at] ^= 1 << (at % 8);
        refusal(flipped);
    }
    let mut newer = whole;
    newer[8] = 4;
    assert!(refusal(newer).contains("version 4"));
}

#[test]
fn mangled_files_never_panic() {
    let mut seeds: Vec<_> =
        [Format::Rle, Format::Plaintext, Format::Life106, Format::Macrocell].map(sample).into();
    seeds.extend(
        [
            "xp30_w33z8kqrqk8zzzx33",
            "#Life 1.05\n#P 1 -2\n.*\n#R 23/3\n**",
            "#B a\n#P 1 2\n**\n#E\n#B b\n#I :a 9 -9 1 -1\n#E\n#I :b 3 3\n#R\n4 5",
            "x = 1, y = 1\no!\n[[ RLE a 3o$o! 1 2 RCW PASTEMODE XOR PASTE a 3 4 PASTET 5 PASTE 2o! ]]",
            "[M2]\n#R LifeHistory\n1 0 1 3 2\n2 1 0 0 1\n3 2 2 0 0\n",
        ]
        .map(Vec::from),
    );
    let splices = [
        "",
        "\n",
        "\r",
        "#",
        "!",
        "$",
        "é",
        "-",
        "=",
        ",",
        " ",
        ":T",
        "0",
        "9999",
        "1152921504606846975",
        "#P ",
        "x = ",
        "[M2]\n",
        "\u{feff}",
    ];
    let edit =
        (prop_oneof![0..90usize, 0..2000usize], 0..4usize, prop::sample::select(splices.to_vec()));
    let settings = Settings::default().with_memory(Bytes(64 << 20));
    check(
        6000,
        (prop::sample::select(seeds), prop::collection::vec(edit, 1..4)),
        |(mut bytes, edits)| {
            for (at, length, splice) in edits {
                let at = at % (bytes.len() + 1);
                bytes.splice(at..bytes.len().min(at + length), splice.bytes());
            }
            match open_with(bytes, &settings) {
                Ok(mut simulation) => assert_eq!(
                    simulation.survey().unwrap().population,
                    simulation.population().unwrap()
                ),
                Err(error) => assert!(!error.to_string().is_empty()),
            }
        },
    );
}

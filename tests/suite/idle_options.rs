//! An option is used or refused.

use crate::needs;
use crate::support::{Folder, assert_fails, decoded, toruslife};

#[test]
fn an_option_that_could_do_nothing_or_do_harm_is_refused() {
    for (arguments, code, cause) in [
        ("run garden:meadow -g 1 --csv saved.tlife", 2, "must end in .csv"),
        ("run garden:meadow -g 1 --density 0.9", 2, "--density"),
        ("identify glider --outer", 2, "--outer cannot be used with identify"),
        ("census glider --outer", 2, "needs metapixels"),
        ("--size 64 census --soups 5", 2, "--size cannot be used with --soups"),
        ("census --merge a.json --seed b", 2, "--seed cannot be used with --merge"),
        ("run tests/data/version-2.tlife -g 1 --seed b", 2, "once it is planted"),
        ("run glider -g 1 --terrain open", 2, "--terrain is for gardens"),
        ("weave town --text A -o a.png", 2, "--text is for still-life"),
        ("weave town --window 4 -o a.png", 2, "--window is for a picture or a pattern"),
        ("weave town --rule HighLife -o a.png", 2, "--rule is for a weave of Life"),
        ("bench -o results.json", 2, "must end in .svg"),
        ("--theme heat record glider -o a.gif", 2, "--theme must come after"),
        ("--json census block --csv", 1, "either"),
        ("lab collide --find block --head-on", 2, "cannot be used with"),
        ("run glider -g 1 --seed b", 2, "--seed is for a soup"),
        ("run glider -g 1 --density 0.2", 2, "--density is for a soup"),
        ("run soup:a:1 -g 1 --density 0.2", 2, "--density is for a soup"),
        ("run glider -g 1 --ring 2", 2, "--ring needs metapixels"),
        ("run meta:block -g 1 --size 4 --ring 2", 2, "--ring is for the plane"),
        ("run glider -g 1 --no-sleep", 2, "--no-sleep is for a finite grid"),
        ("run glider -g 1 --max-period 99", 2, "--max-period is for --until-settled"),
        ("run glider -g 1 --save-every 9", 2, "--save-every needs a file"),
        ("run glider -g 1 --engine cpu --adapter 0", 2, "--adapter is for --engine gpu"),
        ("glider --seed b", 2, "--seed is for a soup"),
        ("tour --size 64", 2, "--size cannot be used with tour"),
        ("identify glider --seed b", 2, "--seed is for a soup"),
        ("identify glider --engine gpu", 2, "cannot be used with identify"),
        ("record glider --density 0.2 -o a.gif", 2, "--density is for a soup"),
        ("record glider --fps 9 -o a.png", 2, "--fps is for a moving picture"),
        ("record weave:town --density 0.2 -o a.gif", 2, "--density is for still-life"),
        ("census --merge a.json --max-period 99", 2, "--max-period cannot be used with --merge"),
        ("lab collide --engine cpu", 2, "--engine is for `lab gate`"),
        ("patterns --rule HighLife", 2, "--rule cannot be used with a listing"),
        ("lab salvo -o salvo.rle", 1, "no one board"),
    ] {
        assert_fails(&mut toruslife(arguments), code, cause);
    }
}

#[test]
fn a_recorded_still_life_has_the_density_that_is_asked_for() {
    let (Some(_), Some(_), folder) = (needs::gpu(), needs::program("ffmpeg"), Folder::new()) else {
        return;
    };
    let [thin, thick] = ["0.1", "0.4"].map(|density| {
        folder.report(&format!(
            "record weave:still-life --size 40 --density {density} --start 1e6 --region 0,0,40,40 \
             --resolution 160x160 -o a.png"
        ));
        let pixels = decoded(&folder.path("a.png"), 160 * 160).remove(0);
        pixels.into_iter().filter(|&tone| tone > 160).count()
    });
    assert!(thin > 0 && thick > thin * 3 / 2, "{thin} and {thick}");
}

#[test]
fn searches_that_looked_for_other_periods_are_not_merged() {
    let folder = Folder::new();
    folder.report("census --soups 20 --shard 1/2 -o usual.json");
    folder.report("census --soups 20 --shard 2/2 --max-period 20 -o short.json");
    let mut merge = folder.toruslife("census --merge usual.json short.json");
    assert_fails(&mut merge, 1, "with periods to 20, and the others");
}

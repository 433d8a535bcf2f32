//! Recordings, checked by decoding them with ffmpeg.

use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;
use toruslife::geometry::{Point, Rect};
use toruslife::pattern::Cells;
use toruslife::progress::Progress;
use toruslife::record::{self, Medium, Output, Request};
use toruslife::render::Theme;
use toruslife::rule::Rule;
use toruslife::simulation::{Settings, Simulation, World};

use crate::support::{all_cells, assert_fails, decoded, report, stdout, toruslife};
use crate::{naive, needs};

const WIDTH: usize = 160;
const PIXELS: usize = WIDTH * 120;

struct Studio(TempDir);

impl Studio {
    fn new() -> Option<Self> {
        needs::gpu().and(needs::program("ffmpeg")).map(|_| Self(tempfile::tempdir().unwrap()))
    }

    fn command(&self, arguments: &str, name: &str) -> Command {
        let mut command = toruslife(&format!("record {arguments} --resolution 160x120 -o"));
        command.arg(name).current_dir(&self.0);
        command
    }

    fn record(&self, arguments: &str, name: &str) -> (Value, Vec<Vec<u8>>) {
        let found = report(&mut self.command(arguments, name));
        let frames = decoded(&self.0.path().join(name), PIXELS);
        assert_eq!(found["frames"], frames.len(), "{name}");
        (found, frames)
    }

    fn files(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }
}

/// The brightness in the middle of a cell, in a frame of `--region -2,-2,20,15`.
fn at(frame: &[u8], cell: Point) -> u8 {
    frame[((cell.y + 2) * 8 + 4) as usize * WIDTH + ((cell.x + 2) * 8 + 4) as usize]
}

fn lit(frame: &[u8]) -> Cells {
    Rect::new(-2, -2, 20, 15).points().filter(|&cell| at(frame, cell) > 160).collect()
}

fn after(name: &str, generations: u64) -> Cells {
    let start = all_cells(&mut Simulation::open(name, &Settings::default()).unwrap());
    naive::step(&start, Rule::LIFE, Default::default(), generations)
}

#[test]
fn every_medium_holds_the_right_cells_in_every_frame() {
    let Some(studio) = Studio::new() else { return };
    for name in ["a.mp4", "a.webm", "a.gif", "a.apng", "a.png", "a-%03d.png", "-a b: c.mp4"] {
        let (_, frames) =
            studio.record("xq4_456 --region -2,-2,20,15 --start 2 --step 3 --frames 7", name);
        let expected: Vec<_> = (0..7).map(|frame| after("xq4_456", 2 + 3 * frame)).collect();
        assert_eq!(frames.iter().map(|frame| lit(frame)).collect::<Vec<_>>(), expected, "{name}");
    }
    assert_eq!(studio.record("glider", "still.png").1.len(), 1);
    stdout(&mut studio.command("blinker", "100%done.png"));
    assert!(studio.0.path().join("100%done.png").exists());
}

#[test]
fn video_has_the_rate_asked_for_and_an_even_size() {
    let Some(studio) = Studio::new() else { return };
    stdout(
        toruslife("record glider --resolution 101x77 --fps 24 --frames 12 -o a.mp4")
            .current_dir(&studio.0),
    );
    let arguments = "-v error -show_entries stream=width,height,pix_fmt,color_space,color_transfer,color_primaries,r_frame_rate,nb_frames -of csv=p=0 a.mp4";
    let probe = stdout(Command::new("ffprobe").args(arguments.split(' ')).current_dir(&studio.0));
    assert_eq!(probe.trim(), "102,78,yuv420p,bt709,iec61966-2-1,bt709,24/1,12");
}

#[test]
fn guns_oscillators_and_spaceships_loop_seamlessly() {
    let Some(studio) = Studio::new() else { return };
    let cases = [
        ("gosper-glider-gun", 30),
        ("new-gun", 46),
        ("gosper-glider-gun --step 4", 15),
        ("pulsar --step 0.5", 6),
        ("lwss", 4),
        ("glider --theme trails", 4),
        ("xq5_27 --rule tlife", 5),
        ("xq4_3oe --rule B2o/S2m34H", 4),
        ("xp4_16 --rule B013468/S02", 4),
    ];
    for (arguments, length) in cases {
        let (found, frames) = studio.record(arguments, "loop.apng");
        assert_eq!((frames.len(), &found["loops"]), (length, &Value::Bool(true)), "{arguments}");
        let (_, longer) =
            studio.record(&format!("{arguments} --frames {}", length + 1), "longer.apng");
        let differ = |a: &[u8], b: &[u8]| a.iter().zip(b).any(|(a, b)| a.abs_diff(*b) > 1);
        assert!(longer[..length] == frames, "the same arguments give the same frames");
        assert!(
            !differ(&longer[length], &frames[0]) && differ(&frames[length - 1], &frames[0]),
            "{arguments}"
        );
    }
    assert_eq!(studio.record("glider --size 5", "a.gif").0["frames"], 20);
    fs::write(studio.0.path().join("hit.rle"), "x = 0, y = 0\nbo$2bo$3o38$40b3o!").unwrap();
    assert_eq!(
        studio.record("hit.rle --region 33,35,18,12 --frames 300", "a.gif").0["loops"],
        false
    );
    assert_eq!(studio.record("r-pentomino --frames 3", "a.gif").0["loops"], false);
}

#[test]
fn the_engine_makes_no_difference_to_the_frames() {
    let Some(studio) = Studio::new() else { return };
    let frames =
        |arguments: String| studio.record(&format!("{arguments} --frames 3 --step 40"), "a.apng").1;
    assert!(
        frames("soup --size 700x500 --engine gpu".into())
            == frames("soup --size 700x500 --engine cpu".into())
    );
    assert!(frames("breeder --engine hashlife".into()) == frames("breeder --engine cpu".into()));
}

#[test]
fn themes_averages_and_captions_show() {
    let Some(studio) = Studio::new() else { return };
    let last = |options: &str| {
        studio
            .record(&format!("blinker --region -2,-2,20,15 --frames 2 {options}"), "a.apng")
            .1
            .remove(1)
    };
    // After one step the blinker has a cell that stayed, one just born, one just dead, and space.
    let cells = [(1, 0), (1, 1), (0, 0), (9, 5)].map(|(x, y)| Point::new(x, y));
    let tones = |options: &str| {
        let frame = last(options);
        cells.map(|cell| at(&frame, cell))
    };
    let [stayed, born, dead, space] = tones("--start 0");
    assert!(stayed == born && dead == space && born > 200 && space < 30);
    let [stayed, _, _, space] = tones("--start 0 --theme light");
    assert!(stayed < 60 && space > 200);
    let [_, born, dead, space] = tones("--start 0 --theme trails");
    assert!(born > dead && dead > space + 30);
    let [stayed, born, ..] = tones("--start 0 --theme heat");
    assert!(born > stayed + 30);
    let [stayed, upright, flat, space] = tones("--step 2 --average 2");
    assert!(upright == flat && stayed > flat + 30 && flat > space + 30);
    assert_ne!(last("--caption")[100 * WIDTH..], last("")[100 * WIDTH..]);
}

#[test]
fn keyframes_zoom_and_speed_up_and_follow_keeps_up() {
    let Some(studio) = Studio::new() else { return };
    let bright = |frame: &Vec<u8>| frame.iter().filter(|&&tone| tone > 160).count();
    let (found, frames) =
        studio.record("block --fps 10 --key 0:1,1,8,1 --key 1:1,1,80,100", "a.apng");
    assert_eq!((frames.len(), bright(&frames[10])), (11, 16));
    assert!(
        frames.windows(2).all(|pair| bright(&pair[0]) >= bright(&pair[1]))
            && found["generation"].as_u64() > Some(200)
    );
    let (_, frames) =
        studio.record("xq4_456y9456 --follow --step 9 --frames 30 --start 1", "b.apng");
    assert!(bright(&frames[29]) * 2 > bright(&frames[0]));
}

#[test]
fn a_key_can_count_outer_generations() {
    let Some(studio) = Studio::new() else { return };
    let (found, _) = studio
        .record("meta:blinker --outer --fps 10 --key 0:0,0,9000,1 --key 0.2:0,0,9000,1", "a.apng");
    assert_eq!(found["generation"], 3 * 35_328);
}

#[test]
fn the_zoom_starts_on_one_glider_and_ends_on_the_outer_board() {
    let Some(studio) = Studio::new() else { return };
    let (found, frames) = studio.record("meta:blinker --zoom-out --fps 1", "a.apng");
    assert!(frames.len() == 26 && found["generation"].as_u64() > Some(4 * 35_328));
    let middle = Rect::new(56, 36, 48, 48)
        .points()
        .filter(|p| frames[0][p.y as usize * WIDTH + p.x as usize] > 128);
    let cell_area = (WIDTH as f64 / 30.0).powi(2);
    assert_eq!((middle.count() as f64 / cell_area).round(), 5.0);
}

/// A folder for the `PATH`, with a shell script in the place of ffmpeg. `$REAL` is the real one.
#[cfg(target_os = "linux")]
fn impostor(script: &str) -> TempDir {
    let (tools, real) = (tempfile::tempdir().unwrap(), needs::program("ffmpeg").unwrap());
    let script = format!("#!/bin/sh\nREAL={}\nPATH=/usr/bin:/bin\n{script}", real.display());
    // Another thread's child could inherit a file that is open here, and keep it from being run.
    let mut writer = Command::new("sh");
    writer.args(["-c", "printf '%s\\n' \"$0\" > ffmpeg && chmod +x ffmpeg", &script]);
    stdout(writer.current_dir(&tools));
    tools
}

#[cfg(target_os = "linux")]
#[test]
fn a_complaint_from_ffmpeg_costs_no_frames_that_it_has_written() {
    let Some(studio) = Studio::new() else { return };
    let mut record = studio.command("glider --frames 6", "a.mp4");
    let chatty = impostor("echo 'a plugin could not be loaded' >&2; exec $REAL \"$@\"");
    stdout(record.env("PATH", chatty.path()));
    let whole = decoded(&studio.0.path().join("a.mp4"), PIXELS);
    assert_eq!((whole.len(), studio.files()), (6, 1));

    // This one loses all but two frames, and still exits with 0.
    let lossy = impostor(&format!(
        "case \"$*\" in *rawvideo*) echo 'No space left' >&2; \
         head -c {} | $REAL \"$@\"; cat > /dev/null;; *) exec $REAL \"$@\";; esac",
        2 * 4 * PIXELS
    ));
    assert_fails(record.env("PATH", lossy.path()), 1, "a.rescued-1.mp4");
    assert_eq!(decoded(&studio.0.path().join("a.rescued-1.mp4"), PIXELS).len(), 2);
    assert!(decoded(&studio.0.path().join("a.mp4"), PIXELS) == whole);
}

#[cfg(target_os = "linux")]
#[test]
fn video_is_made_with_the_h264_encoder_that_ffmpeg_has() {
    let Some(studio) = Studio::new() else { return };
    // It lists some encoders, has only libopenh264, and lets the real libx264 do that one's work.
    let listing = |names: &str| {
        impostor(&format!(
            "case \"$*\" in *-encoders*) echo Encoders: {names};; \
             *libopenh264*) exec $REAL $(echo \"$*\" | sed s/libopenh264/libx264/);; \
             *) echo Unknown encoder >&2; exit 1;; esac"
        ))
    };
    let mut record = studio.command("glider --frames 6", "a.mp4");
    stdout(record.env("PATH", listing("h264_nvenc libopenh264").path()));
    assert_eq!(decoded(&studio.0.path().join("a.mp4"), PIXELS).len(), 6);
    assert_fails(record.env("PATH", listing("h264_nvenc mpeg4").path()), 1, "try .webm");
}

#[test]
fn a_recording_whose_board_fails_keeps_its_frames_under_another_name() {
    for extension in ["mp4", "gif", "apng"] {
        let Some(studio) = Studio::new() else { return };
        let mut record = studio.command(
            "spacefiller --engine cpu --memory 2M --region 0,0,99,99 --step 500 --frames 999",
            &format!("a.{extension}"),
        );
        let kept = format!("a.rescued-1.{extension}");
        assert_fails(&mut record, 1, &kept);
        assert!(decoded(&studio.0.path().join(kept), PIXELS).len() > 1 && studio.files() == 1);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_missing_or_dying_ffmpeg_is_named_and_the_old_file_survives() {
    let Some(studio) = Studio::new() else { return };
    let (old, tools) = (studio.0.path().join("old.mp4"), tempfile::tempdir().unwrap());
    fs::write(&old, "precious").unwrap();
    assert_fails(
        studio.command("glider", "old.mp4").env("PATH", tools.path()),
        1,
        ".gif, .apng and .png",
    );
    let tools = impostor("echo No space left on device >&2; exit 1");
    assert_fails(studio.command("glider", "old.mp4").env("PATH", tools.path()), 1, "No space left");
    assert_fails(&mut studio.command("glider --fps 60", "a.gif"), 1, "50 frames");
    assert_fails(&mut studio.command("blinker --step 1e15", "a.gif"), 1, "2^53");
    assert_fails(&mut studio.command("glider", "a.avi"), 2, ".mp4");
    assert_fails(&mut studio.command("glider --zoom-out", "a.gif"), 2, "meta:");
    assert_eq!((fs::read_to_string(old).unwrap().as_str(), studio.files()), ("precious", 1));
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_leaves_a_playable_file() {
    for name in ["a.mp4", "a.gif", "a.apng"] {
        let Some(studio) = Studio::new() else { return };
        let mut command = studio.command("pulsar --frames 1000000000 --json", name);
        let child = command.stdout(std::process::Stdio::piped()).spawn().unwrap();
        crate::support::signal(&child, "INT", || {
            fs::read_dir(&studio.0)
                .unwrap()
                .flatten()
                .any(|file| file.metadata().is_ok_and(|file| file.len() > 1000))
        });
        let output = child.wait_with_output().unwrap();
        let found: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!((output.status.code(), studio.files()), (Some(130), 1));
        assert_eq!(found["frames"], decoded(&studio.0.path().join(name), PIXELS).len());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_before_the_first_frame_leaves_the_old_file() {
    let Some(studio) = Studio::new() else { return };
    let old = studio.0.path().join("old.gif");
    fs::write(&old, "precious").unwrap();
    for arguments in ["soup --rule B2/S --start 1e15", "glider --size 3000 --step 1e12 --fit"] {
        let mut child = studio
            .command(arguments, "old.gif")
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap();
        crate::support::signal(&child, "INT", || true);
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert_eq!((fs::read_to_string(&old).unwrap().as_str(), studio.files()), ("precious", 1));
    }
}

/// A software adapter redraws only what has changed, and a still is drawn whole.
#[test]
fn the_last_frame_of_a_clip_is_the_still_of_its_generation() {
    let Some(studio) = Studio::new() else { return };
    for source in [
        "acorn --region -9,-7,23,17",
        "soup --size 13x9 --region -11,-8,21,15",
        "garden:ecosystem --region 3,3,13,11",
    ] {
        let (_, frames) = studio.record(&format!("{source} --start 0 --frames 12"), "a.apng");
        let (_, still) = studio.record(&format!("{source} --start 11"), "a.png");
        assert!(frames[11] == still[0] && frames[10] != still[0], "{source}");
    }
}

#[test]
fn a_step_of_no_generations_holds_the_board_still_under_a_theme_with_memory() {
    let (Some(gpu), folder) = (needs::gpu(), tempfile::tempdir().unwrap()) else { return };
    let output = Output::new(folder.path().join("held.gif"), Medium::Gif, [64, 64], 25.0);
    let request = Request {
        step: 0.0,
        start: Some(5),
        frames: Some(3),
        theme: Theme::Trails,
        ..Request::new(output)
    };
    let mut world = World::Life(Simulation::open("glider", &Settings::default()).unwrap());
    let encoder = request.output.open().unwrap();
    record::record(&mut world, gpu, &request, encoder, Progress::UNWATCHED).unwrap();
    assert_eq!(world.generation().0, 5);
}

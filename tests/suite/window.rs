//! The real window, under Xvfb: driven with xdotool and checked by its pixels.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use toruslife::geometry::{Point, Rect};
use toruslife::pattern::Cells;
use toruslife::rule::Rule;

use crate::naive::{self, GLIDER, drawn};
use crate::needs;
use crate::support::{eventually, toruslife};

const WIDTH: usize = 1280;
const HEIGHT: usize = 800;

struct Killed(Child);

impl Drop for Killed {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Desktop {
    app: Killed,
    display: String,
    window: String,
    _server: Killed,
    /// Its home and its working folder.
    folder: tempfile::TempDir,
}

/// The brightness of each pixel.
#[derive(PartialEq)]
struct Screenshot(Vec<u8>);

impl Desktop {
    pub fn open(arguments: &str, input: &str) -> Option<Self> {
        needs::gpu().and(needs::program("xdotool")).and(needs::program("ffmpeg"))?;
        let mut server = Command::new(needs::program("Xvfb")?);
        server.args([
            "-displayfd",
            "1",
            "-noreset",
            "-screen",
            "0",
            &format!("{WIDTH}x{HEIGHT}x24"),
        ]);
        let mut server =
            Killed(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");

        let (mut app, folder) = (toruslife(arguments), tempfile::tempdir().unwrap());
        app.current_dir(&folder).env("HOME", folder.path()).env("XDG_CONFIG_HOME", folder.path());
        // The explanation of the rule would cover the cells under the pointer.
        std::fs::create_dir(folder.path().join("toruslife")).unwrap();
        std::fs::write(
            folder.path().join("toruslife/settings.json"),
            r#"{"version":1,"explainer":false,"language":"english"}"#,
        )
        .unwrap();
        // With no desktop to ask, the window asks for file names itself.
        app.env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
        app.env("DISPLAY", &display)
            .env_remove("WAYLAND_DISPLAY")
            .env("WINIT_X11_SCALE_FACTOR", "1");
        let mut app = Killed(app.stdin(Stdio::piped()).spawn().unwrap());
        std::io::Write::write_all(&mut app.0.stdin.take().unwrap(), input.as_bytes()).unwrap();
        let mut desktop = Self { app, display, window: String::new(), _server: server, folder };
        eventually("the window opens", || {
            desktop.window = desktop.xdotool("search --onlyvisible --name toruslife");
            !desktop.window.is_empty()
        });
        desktop.xdotool(&format!("windowfocus --sync {} mousemove 640 400", desktop.window));
        Some(desktop)
    }

    fn xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool")
            .args(arguments.split(' '))
            .env("DISPLAY", &self.display)
            .output();
        String::from_utf8(output.unwrap().stdout).unwrap().trim().to_owned()
    }

    fn screenshot(&self) -> Screenshot {
        let arguments = format!(
            "-f x11grab -draw_mouse 0 -i {} -frames:v 1 -pix_fmt gray -f rawvideo -",
            self.display
        );
        let pixels = Command::new("ffmpeg").args(arguments.split(' ')).output().unwrap().stdout;
        assert_eq!(pixels.len(), WIDTH * HEIGHT);
        Screenshot(pixels)
    }

    fn wait_to_see(&self, what: &str, is_right: impl Fn(&Screenshot) -> bool) {
        eventually(what, || is_right(&self.screenshot()));
    }

    /// Until something is drawn, in many shades.
    pub fn wait_for_a_picture(&self) {
        self.wait_to_see("a picture", |Screenshot(pixels)| {
            std::collections::HashSet::<_>::from_iter(pixels).len() > 64
        });
    }

    fn wait_for_title(&self, title: &str) {
        eventually(title, || self.xdotool(&format!("getwindowname {}", self.window)) == title);
    }

    /// Clock ticks of processor time.
    fn busy_time(&self) -> u64 {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.app.0.id())).unwrap();
        stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
    }
}

impl Screenshot {
    fn at(&self, Point { x, y }: Point) -> u8 {
        self.0[y as usize * WIDTH + x as usize]
    }

    fn brighter_than(&self, level: u8, area: Rect) -> usize {
        area.points().filter(|&pixel| self.at(pixel) > level).count()
    }

    /// The lit cells of `cells`, where cell (0, 0) starts at `origin` and each is `scale` pixels wide.
    fn cells(&self, cells: Rect, origin: Point, scale: i64) -> Cells {
        let middle = |cell: &Point| {
            origin + Point::new(cell.x * scale + scale / 2, cell.y * scale + scale / 2)
        };
        cells.points().filter(|cell| self.at(middle(cell)) > 200).collect()
    }
}

const OVERLAY: Rect = Rect::new(20, 20, 250, 150);

#[test]
fn a_glider_is_drawn_stepped_dragged_across_the_seam_and_fitted() {
    for engine in ["gpu", "cpu"] {
        let file = "#CXRLE Pos=47,-1\nx = 3, y = 3, rule = B3/S23:T100,80\nbo$2bo$3o!";
        let Some(desktop) = Desktop::open(&format!("- --engine {engine}"), file) else { return };
        desktop.wait_for_title("toruslife - standard input");
        // Fitted, a cell is 24 pixels and the glider's middle cell is the window's.
        let (area, origin) = (Rect::new(-4, -4, 11, 11), Point::new(640 - 36, 400 - 36));
        let after = |generations| {
            naive::step(&drawn(GLIDER, 0, 0), Rule::LIFE, Default::default(), generations)
        };
        desktop.wait_to_see("the glider and the overlay", |shot| {
            shot.cells(area, origin, 24) == after(0) && shot.brighter_than(120, OVERLAY) > 300
        });
        let shot = desktop.screenshot();
        assert!(
            shot.at(origin + Point::new(-48, 12)) > shot.at(origin + Point::new(-36, 12)),
            "grid lines"
        );

        desktop.xdotool("key Right Right Right Right Right");
        desktop.wait_to_see("five steps, over the seam", |shot| {
            shot.cells(area, origin, 24) == after(5)
        });
        desktop.xdotool("mousedown 1 sleep 0.2 mousemove 600 420 sleep 0.2 mousemove 540 450 sleep 0.2 mouseup 1");
        let origin = origin + Point::new(-100, 50);
        desktop.wait_to_see("the drag", |shot| shot.cells(area, origin, 24) == after(5));
        desktop.xdotool("key bracketleft");
        let origin = Point::new(540 - 18, 450 - 18);
        desktop.wait_to_see("a zoom about the pointer", |shot| {
            shot.cells(area, origin, 12) == after(5)
        });

        desktop.xdotool("key h");
        desktop.wait_to_see("no overlay", |shot| shot.brighter_than(120, OVERLAY) == 0);
        desktop.xdotool("key f");
        desktop.wait_to_see("the glider, fitted anew", |shot| {
            shot.cells(area, origin, 12) != after(5)
        });
    }
}

#[test]
fn a_soup_starts_running_and_a_paused_window_is_idle() {
    let Some(desktop) = Desktop::open("soup --size 3000 --engine gpu", "") else { return };
    let board = Rect::new(400, 200, 400, 400);
    desktop.wait_to_see("a soup", |shot| shot.brighter_than(40, board) > 50_000);
    let first = desktop.screenshot();
    desktop.wait_to_see("motion", |shot| {
        board.points().filter(|&p| shot.at(p) != first.at(p)).count() > 20_000
    });
    desktop.xdotool("key plus plus plus plus plus plus plus space");
    eventually("a whole second without work", || {
        let before = desktop.busy_time();
        std::thread::sleep(Duration::from_secs(1));
        desktop.busy_time() == before
    });
    let paused = desktop.screenshot();
    desktop.xdotool("key space");
    desktop.wait_to_see("motion again", |shot| {
        board.points().any(|pixel| shot.at(pixel) != paused.at(pixel))
    });
}

#[test]
fn ctrl_c_closes_the_window_and_finishes_its_video() {
    let Some(mut desktop) = Desktop::open("pulsar", "") else { return };
    desktop.wait_to_see("the overlay", |shot| shot.brighter_than(120, OVERLAY) > 300);
    desktop.xdotool("key v");
    desktop.wait_to_see("the notice", |shot| {
        shot.brighter_than(120, Rect::new(540, 66, 200, 30)) > 50
    });
    crate::support::signal(&desktop.app.0, "INT", || true);
    assert_eq!(desktop.app.0.wait().unwrap().code(), Some(130));
    let video = desktop.folder.path().join("toruslife-1.mp4");
    assert!(!crate::support::decoded(&video, WIDTH * HEIGHT).is_empty());
}

#[test]
fn a_lone_glider_stays_visible_on_a_giant_board() {
    let Some(desktop) = Desktop::open("glider --size 16384 --engine gpu", "") else { return };
    let middle = Rect::new(620, 380, 40, 40);
    desktop.wait_to_see("the glider", |shot| shot.brighter_than(200, middle) > 100);
    desktop.xdotool(&format!("key{}", " bracketleft".repeat(12)));
    desktop.wait_to_see("a dot", |shot| (1..=25).contains(&shot.brighter_than(70, middle)));
}

#[test]
fn keys_change_the_theme_and_save_a_picture_and_a_video_without_the_overlay() {
    let Some(desktop) = Desktop::open("pulsar", "") else { return };
    let middle = Rect::new(480, 240, 320, 320);
    desktop.wait_to_see("the pulsar", |shot| shot.brighter_than(200, middle) > 20_000);
    desktop.xdotool("key p v space sleep 1 key v t");
    desktop.wait_to_see("the light theme", |shot| shot.at(Point::new(1100, 500)) > 200);
    for (name, least_frames) in [("toruslife-1.png", 1), ("toruslife-2.mp4", 2)] {
        let path = desktop.folder.path().join(name);
        eventually(name, || path.exists());
        let frames = crate::support::decoded(&path, WIDTH * HEIGHT);
        assert!(frames.len() >= least_frames);
        for frame in frames.into_iter().map(Screenshot) {
            assert!(
                frame.brighter_than(200, middle) > 20_000 && frame.brighter_than(120, OVERLAY) == 0
            );
        }
    }
}

#[test]
fn a_glider_is_drawn_run_stepped_back_undone_pasted_forked_and_saved() {
    for engine in ["gpu", "cpu"] {
        let file = "#CXRLE Pos=0,0\nx = 2, y = 2, rule = B3/S23:T200,200\n2o$2o!";
        let Some(desktop) = Desktop::open(&format!("- --engine {engine}"), file) else { return };
        // Fitted, a cell is 24 pixels and the block's middle is the window's.
        let (area, origin) = (Rect::new(-12, -8, 26, 18), Point::new(640 - 24, 400 - 24));
        let over = |x: i64, y: i64| {
            format!("mousemove {} {} sleep 0.1", origin.x + 24 * x + 12, origin.y + 24 * y + 12)
        };
        let expect = |what, cells: &Cells| {
            desktop.wait_to_see(what, |shot| shot.cells(area, origin, 24) == *cells)
        };
        let after = |cells: &Cells, generations| {
            naive::step(cells, Rule::LIFE, Default::default(), generations)
        };
        let block = drawn("oo oo", 0, 0);
        expect("the block", &block);

        desktop.xdotool(&format!("key 2 {} click 1 {} click 1", over(-9, -5), over(-8, -4)));
        desktop.xdotool(&format!("{} mousedown 1 {} mouseup 1", over(-10, -3), over(-8, -3)));
        let drawing = block.union(&drawn(GLIDER, -10, -5));
        expect("a glider", &drawing);
        desktop.wait_for_title("toruslife - standard input *");
        desktop.xdotool("key Return sleep 1 key space Home Right Right Right Right Right Right");
        expect("six steps", &after(&drawing, 6));
        desktop.xdotool("key Left Left");
        expect("two back", &after(&drawing, 4));
        desktop.xdotool("key ctrl+z");
        expect("the stroke undone", &block.union(&drawn(".o. ..o", -10, -5)));
        desktop.xdotool("key ctrl+y");
        expect("and redone", &drawing);

        desktop.xdotool(&format!(
            "key 4 {} mousedown 1 {} mouseup 1 key ctrl+x",
            over(-11, -6),
            over(-7, -2)
        ));
        expect("the glider cut", &block);
        desktop.wait_to_see("the copy", |shot| {
            shot.brighter_than(120, Rect::new(540, 66, 200, 30)) > 50
        });
        desktop.xdotool(&format!("key 1 {} key ctrl+v", over(6, 4)));
        desktop.wait_to_see("its ghost", |shot| {
            shot.at(origin + Point::new(6 * 24 + 12, 3 * 24 + 12)) > 120
        });
        desktop.xdotool("click 1");
        let pasted = block.union(&drawn(GLIDER, 5, 3));
        expect("the glider pasted", &pasted);

        // Each half is centred on the cell that was flipped. The block loses it and heals.
        desktop.xdotool(&format!("key 5 {} click 1", over(0, 0)));
        let near = Rect::new(-1, -1, 12, 9);
        let halves = [320, 960].map(|x| Point::new(x - 12, 400 - 12));
        let marked = pasted.without(&drawn("o", 0, 0));
        desktop.wait_to_see("the fork", |shot| {
            halves.iter().all(|&half| shot.cells(near, half, 24) == marked)
                && shot.at(Point::new(320, 400)) > 100
        });
        desktop.xdotool("key Right");
        desktop.wait_to_see("both a step on", |shot| {
            halves.iter().all(|&half| shot.cells(near, half, 24) == after(&pasted, 1))
        });

        desktop.xdotool("key ctrl+s");
        desktop.wait_to_see("the dialog", |shot| shot.cells(near, halves[0], 24).is_empty());
        desktop.xdotool("type mine.rle");
        desktop.xdotool("key Return");
        desktop.wait_for_title("toruslife - mine.rle");
        let mut saved =
            crate::support::open(std::fs::read(desktop.folder.path().join("mine.rle")).unwrap());
        assert_eq!(crate::support::all_cells(&mut saved), after(&pasted, 1));

        // The next save offers the same name.
        desktop.xdotool("key r");
        desktop.wait_for_title("toruslife - mine.rle *");
        let undimmed = desktop.screenshot().brighter_than(120, OVERLAY);
        desktop.xdotool("key ctrl+s");
        desktop.wait_to_see("the dialog", |shot| shot.brighter_than(120, OVERLAY) < undimmed / 2);
        desktop.xdotool("key Return");
        desktop.wait_for_title("toruslife - mine.rle");
    }
}

#[test]
fn the_window_opens_on_the_region_that_is_asked_for() {
    let far_apart = "#CXRLE Pos=0,0\nx = 0, y = 0\n2o$2o9000$9000b2o$9000b2o!";
    let Some(desktop) = Desktop::open("- --region 8996,8997,10,10", far_apart) else { return };
    let middle = Rect::new(630, 390, 20, 20);
    desktop.wait_to_see("a block", |shot| shot.brighter_than(160, middle) > 250);
}

#[test]
fn a_hidden_window_comes_back_and_one_that_is_taken_away_keeps_its_edits() {
    let Some(mut desktop) = Desktop::open("block", "") else { return };
    desktop.wait_for_a_picture();
    // The overlay counts as a picture, and is drawn before the board is there to be edited.
    desktop.wait_for_title("toruslife - block");
    desktop.xdotool("sleep 1 key 2 sleep 1 mousemove 800 500 sleep 1 click 1");
    desktop.wait_for_title("toruslife - block *");
    let window = desktop.window.clone();
    desktop.xdotool(&format!("key v windowunmap --sync {window} sleep 1"));
    desktop.wait_to_see("nothing", |shot| shot.brighter_than(0, OVERLAY) == 0);
    desktop.xdotool(&format!("windowmap --sync {window}"));
    desktop.wait_for_a_picture();

    desktop.xdotool(&format!("windowclose {window}"));
    assert_eq!(desktop.app.0.wait().unwrap().code(), Some(1));
    let mut rescued = toruslife("run toruslife-rescued-1.tlife --gens 0");
    assert_eq!(crate::support::report(rescued.current_dir(&desktop.folder))["population"], 5);
}

#[test]
fn a_logout_keeps_the_edits_and_asks_nothing() {
    let Some(mut desktop) = Desktop::open("block", "") else { return };
    desktop.wait_for_a_picture();
    desktop.wait_for_title("toruslife - block");
    desktop.xdotool("sleep 1 key 2 sleep 1 mousemove 800 500 sleep 1 click 1");
    desktop.wait_for_title("toruslife - block *");
    crate::support::signal(&desktop.app.0, "TERM", || true);
    assert_eq!(desktop.app.0.wait().unwrap().code(), Some(143));
    let mut rescued = toruslife("run toruslife-rescued-1.tlife --gens 0");
    assert_eq!(crate::support::report(rescued.current_dir(&desktop.folder))["population"], 5);
}

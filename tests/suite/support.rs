//! Small things that many tests do.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::Value;
use toruslife::engine::EngineKind;
use toruslife::formats;
use toruslife::geometry::Rect;
use toruslife::pattern::Cells;
use toruslife::simulation::{Error, Settings, Simulation, Start};

/// Runs `test` on the same `cases` inputs every time.
pub fn check<S: Strategy>(cases: u32, inputs: S, test: impl Fn(S::Value)) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1970),
        failure_persistence: None,
        max_shrink_iters: 40,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&inputs, |input| {
        test(input);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

pub fn on(engine: EngineKind) -> Settings {
    Settings { engine: Some(engine), ..Settings::default() }
}

/// Opens the bytes of a file.
pub fn open_with(bytes: impl Into<Vec<u8>>, settings: &Settings) -> Result<Simulation, Error> {
    let contents = formats::read(Box::new(Cursor::new(bytes.into())))?;
    Simulation::new(
        Start { title: "test".into(), contents: Some(contents), is_meta: false },
        settings,
    )
}

pub fn open(bytes: impl Into<Vec<u8>>) -> Simulation {
    open_with(bytes, &Settings::default()).unwrap_or_else(|error| panic!("{error}"))
}

/// Why a file is refused.
pub fn refusal(bytes: impl Into<Vec<u8>>) -> String {
    open_with(bytes, &Settings::default()).err().expect("a refusal").to_string()
}

pub fn all_cells(simulation: &mut Simulation) -> Cells {
    simulation.cells(Rect::EVERYWHERE).unwrap()
}

/// The program, with arguments that hold no spaces.
pub fn toruslife(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_toruslife"));
    command.args(arguments.split_whitespace());
    command
}

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// The program, after some shell commands that set its limits.
pub fn limited(limits: &str, arguments: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{limits}; exec \"$0\" \"$@\""), env!("CARGO_BIN_EXE_toruslife")]);
    shell.args(arguments.split(' '));
    shell
}

/// A temporary folder to run the program in.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        std::fs::write(folder.path(name), contents).unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names of what is in it, in order.
    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(&self.0).unwrap();
        let mut names = Vec::from_iter(entries.map(|it| it.unwrap().file_name()));
        names.sort();
        names.into_iter().map(|name| name.into_string().unwrap()).collect()
    }

    /// Makes this the current and the temporary folder of `command`.
    pub fn holding(&self, mut command: Command) -> Command {
        command.current_dir(&self.0).env("TMPDIR", self.0.path());
        command
    }

    pub fn toruslife(&self, arguments: &str) -> Command {
        self.holding(toruslife(arguments))
    }

    pub fn report(&self, arguments: &str) -> Value {
        report(&mut self.toruslife(arguments))
    }
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    std::io::Write::write_all(&mut packer, bytes).unwrap();
    packer.finish().unwrap()
}

pub fn stdout(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

/// What a command that succeeds has to say beside its result.
pub fn stderr(command: &mut Command) -> String {
    let Output { status, stderr, .. } = command.output().unwrap();
    let notes = String::from_utf8(stderr).unwrap();
    assert!(status.success(), "{notes}");
    notes
}

pub fn report(command: &mut Command) -> Value {
    serde_json::from_str(&stdout(command.arg("--json"))).unwrap()
}

pub fn assert_fails(command: &mut Command, code: i32, cause: &str) {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let message = String::from_utf8_lossy(&stderr);
    assert_eq!((status.code(), &stdout[..]), (Some(code), &[][..]), "{message}");
    assert!(message.contains(cause) && !message.contains("panicked"), "{message}");
}

/// Waits for something that takes as long as the machine needs.
pub fn eventually(what: &str, mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < Duration::from_secs(90), "never happened: {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// Sends a signal such as `INT`, once the program is listening for Ctrl-C and `is_time`.
#[cfg(target_os = "linux")]
pub fn signal(child: &std::process::Child, name: &str, is_time: impl Fn() -> bool) {
    eventually("Ctrl-C is caught", || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        u64::from_str_radix(caught.trim(), 16).unwrap() & 2 != 0 && is_time()
    });
    std::thread::sleep(Duration::from_millis(100));
    stdout(Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]));
}

/// The brightness of each of the `pixels` of each frame, as ffmpeg reads them.
pub fn decoded(path: &Path, pixels: usize) -> Vec<Vec<u8>> {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg
        .args(["-v", "error", "-i"])
        .arg(path)
        .args("-fps_mode passthrough -pix_fmt gray -f rawvideo -".split(' '));
    let Output { status, stdout, stderr } = ffmpeg.output().unwrap();
    assert!(
        status.success() && stdout.len().is_multiple_of(pixels),
        "{}",
        String::from_utf8_lossy(&stderr)
    );
    stdout.chunks(pixels).map(Vec::from).collect()
}

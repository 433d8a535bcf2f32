//! Reads the values of options.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PathBufValueParser, TypedValueParser};

use crate::figures::parse_count;
use crate::formats::{self, FileKind};
use crate::geometry::Rect;
use crate::record::Output;
use crate::topology::FiniteGrid;

pub fn density(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let share = number.parse::<f64>().ok().map(|number| number / whole);
    share
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a share from 0 to 1, or a percentage such as 37%")
}

pub fn step(text: &str) -> Result<f64, &'static str> {
    let step = parse_count(text).map(|count| count as f64).ok().or(text.parse().ok());
    step.filter(|step| (1e-3..=1e15).contains(step)).ok_or("expected a number from 0.001 to 1e15")
}

pub fn frame_rate(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|fps| (0.1..=240.0).contains(fps))
        .ok_or("expected a rate from 0.1 to 240")
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=1e9).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds, such as 60")
}

pub fn resolution(text: &str) -> Result<[u32; 2], &'static str> {
    let size = text
        .parse::<FiniteGrid>()
        .ok()
        .map(|size| [size.width(), size.height()].map(|side| side as u32));
    size.filter(|size| size.iter().all(|side| (16..=Output::MAX_SIDE).contains(side)))
        .ok_or("expected a size such as 1920x1080, from 16 to 4096 a side")
}

pub fn region(text: &str) -> Result<Rect, &'static str> {
    let in_range = |number: &i64| number.unsigned_abs() < 1 << 58;
    let numbers: Option<Vec<i64>> =
        text.split([',', 'x']).map(|part| part.trim().parse().ok().filter(in_range)).collect();
    match numbers.as_deref() {
        Some(&[x, y, width, height]) if width > 0 && height > 0 => Ok(Rect { x, y, width, height }),
        _ => Err("expected a corner and a size, such as -20,-10,80,45"),
    }
}

/// Returns a parser for paths that `check` accepts.
pub fn path<T: 'static, E: ToString + 'static>(
    check: fn(&Path) -> Result<T, E>,
) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new()
        .try_map(move |path| check(&path).map(|_| path).map_err(|cause| cause.to_string()))
}

pub fn is_stdout(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn board_or_stdout(path: &Path) -> Result<(), formats::UnknownExtension> {
    if is_stdout(path) { Ok(()) } else { FileKind::of(path).map(drop) }
}

/// Accepts `-` or a `.csv` name. Any other name is probably a board's, given in the wrong place.
pub fn csv_or_stdout(path: &Path) -> Result<(), &'static str> {
    let is_fine = is_stdout(path) || formats::extension(path) == "csv";
    is_fine.then_some(()).ok_or("the name must end in .csv")
}

pub fn svg(path: &Path) -> Result<(), &'static str> {
    (formats::extension(path) == "svg").then_some(()).ok_or("the name must end in .svg")
}

pub fn folder(text: &str) -> Result<std::path::PathBuf, String> {
    Some(Path::new(text))
        .filter(|it| it.is_dir())
        .map(Path::to_owned)
        .ok_or("there is no such folder".into())
}

//! Counts of objects as a table, as JSON and as CSV.

use serde::Serialize;

use super::terminal;
use crate::census::Count;
use crate::figures::grouped;
use crate::formats::apgcode;
use crate::geometry::{Point, div_ceil};

/// A kind is rare, and its examples are shown, if its share is below `RARE_SHARE` or its count is at most
/// `RARE_COUNT`.
const RARE_SHARE: f64 = 1e-3;
const RARE_COUNT: u64 = 3;
/// The characters of an apgcode that are shown, and the dots along the side of a picture.
const CODE_WIDTH: usize = 44;
const PICTURE_SIDE: i64 = 16;

/// The JSON report of a census: its subject's fields, the total of objects and the time taken.
#[derive(Serialize)]
pub struct Report<T> {
    #[serde(flatten)]
    pub subject: T,
    pub total: u64,
    pub seconds: f64,
    pub interrupted: bool,
}

/// A result in each form that it may be asked for.
pub struct Formatted {
    pub text: String,
    pub json: String,
    pub csv: Vec<u8>,
}

fn shares<E>(objects: &[Count<E>]) -> impl Iterator<Item = (&Count<E>, f64)> {
    let total: f64 = objects.iter().map(|kind| kind.count as f64).sum();
    objects.iter().map(move |kind| (kind, kind.count as f64 / total))
}

/// Returns a table with a row for each kind of object. `examples` formats the examples of the rare ones.
pub fn table<E>(objects: &[Count<E>], examples: impl Fn(&[E]) -> String) -> String {
    let (mut rows, mut notes) = (Vec::new(), Vec::new());
    for (kind, share) in shares(objects) {
        let code = match kind.apgcode.char_indices().nth(CODE_WIDTH) {
            Some((end, _)) => format!("{}…", &kind.apgcode[..end]),
            None => kind.apgcode.clone(),
        };
        let name = kind.name.clone().unwrap_or_default();
        let percent = crate::figures::percent(share);
        let mut picture = picture(&kind.apgcode).into_iter();
        rows.push(vec![
            picture.next().unwrap_or_default(),
            name,
            code,
            grouped(kind.count),
            percent,
        ]);
        notes.push(if share < RARE_SHARE || kind.count <= RARE_COUNT {
            examples(&kind.examples)
        } else {
            String::new()
        });
        rows.extend(picture.map(|line| vec![line]));
        notes.resize(rows.len(), String::new());
    }
    if !rows.is_empty() {
        rows.insert(0, ["", "name", "apgcode", "count", "share"].map(str::to_owned).to_vec());
        notes.insert(0, if notes.iter().all(String::is_empty) { "" } else { "examples" }.into());
    }
    let table = terminal::table(&rows, 3);
    let lines = table
        .lines()
        .zip(notes)
        .map(|(line, note)| format!("{line}  {note}").trim_end().to_owned());
    lines.collect::<Vec<_>>().join("\n")
}

/// Draws an object in Braille dots, on its side if it is tall. In a large one, a dot covers several cells.
fn picture(code: &str) -> Vec<String> {
    const DOTS: [[u32; 4]; 2] = [[0x01, 0x02, 0x04, 0x40], [0x08, 0x10, 0x20, 0x80]];
    let cells = apgcode::cells(code).unwrap_or_default().at_origin();
    let bounds = cells.bounds().unwrap_or_default();
    let (long, short) = (bounds.width.max(bounds.height), bounds.width.min(bounds.height));
    let scale = div_ceil(long, PICTURE_SIDE).max(1);
    let mut lines =
        vec![vec![0x2800; div_ceil(long, 2 * scale) as usize]; div_ceil(short, 4 * scale) as usize];
    for Point { x, y } in cells.points() {
        let [x, y] = if bounds.height > bounds.width { [y, x] } else { [x, y] }
            .map(|cells| (cells / scale) as usize);
        lines[y / 4][x / 2] |= DOTS[x % 2][y % 4];
    }
    lines.into_iter().map(|line| line.into_iter().filter_map(char::from_u32).collect()).collect()
}

/// Escapes a CSV field, so that text from a seed or a merged file cannot act as a terminal control code or a
/// spreadsheet formula.
fn as_text(field: &str) -> String {
    let is_a_formula = field.trim_start().starts_with(['=', '+', '-', '@']);
    terminal::without_control_characters(format_args!(
        "{}{field}",
        if is_a_formula { "'" } else { "" }
    ))
}

pub fn csv<E>(
    objects: &[Count<E>],
    active_cells: u64,
    example: impl Fn(&E) -> String,
) -> anyhow::Result<Vec<u8>> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(["apgcode", "name", "count", "share", "cells", "examples"])?;
    for (kind, share) in shares(objects) {
        let examples: Vec<_> = kind.examples.iter().map(&example).collect();
        csv.serialize((
            as_text(&kind.apgcode),
            &kind.name,
            kind.count,
            share,
            kind.cells,
            as_text(&examples.join(" ")),
        ))?;
    }
    if active_cells > 0 {
        csv.write_record(["", "still active", "", "", &active_cells.to_string(), ""])?;
    }
    Ok(csv.into_inner()?)
}

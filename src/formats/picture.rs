//! Reads the pictures that are not plaintext: PNG, David Bell's dblife, and text with other signs for the cells.

use super::text::{self, Fields};
use super::{FormatError, limits, notes, png};
use crate::geometry::Point;
use crate::memory::{Bytes, OverBudget};
use crate::pattern::{CellsBuilder, Header, Pattern, Word};

/// Reads a PNG, a cell to a pixel. As in Golly, white and clear pixels are dead and all others alive. In a picture
/// that has neither, the colour of the first pixel is dead.
pub fn read_png(bytes: &[u8], room: Bytes) -> Result<Pattern, FormatError> {
    let picture =
        png::decode(bytes, limits::PICTURE_PIXELS.min((room.0 / 4).into())).map_err(|cause| {
            FormatError::new(format!("the PNG picture is damaged or truncated ({cause})"))
        })?;
    let picture = picture.ok_or_else(|| match u128::from(room.0 / 4) < limits::PICTURE_PIXELS {
        true => OverBudget(room).into(),
        false => FormatError::new("the picture has more than the limit of 2^28 pixels"),
    })?;
    let is_paper = |colour| colour == [255; 4] || colour == [0; 4];
    let background = picture.pixels().next().filter(|_| !picture.pixels().any(is_paper));
    let (mut cells, mut pixels) = (CellsBuilder::default(), picture.pixels());
    for y in 0..picture.height as i64 {
        for x in (0..picture.width).step_by(64) {
            let some = pixels.by_ref().take(64.min(picture.width - x)).enumerate();
            let bits = some.fold(0, |bits, (at, it)| {
                bits | u64::from(!is_paper(it) && Some(it) != background) << at
            });
            cells.add(Word { x: x as i64, y, bits });
        }
    }
    Ok(Pattern::floating(cells.finish()))
}

/// The pairs of signs for a dead cell and a live one.
const SIGNS: [(&str, char); 6] =
    [(". -_", '#'), ("0. ", '1'), (". -_", 'X'), (". -_", 'x'), (". -_", '@'), (". □", '■')];

/// Reads a text that is nothing but rows of one of the [`SIGNS`], and perhaps comments after `!`.
pub fn read_signs(fields: Fields) -> Result<Option<Pattern>, FormatError> {
    let lines = || text::raw_lines(fields.text).zip(text::lines(fields.text));
    let rows = || lines().filter(|(_, line)| !line.starts_with('!'));
    let fits = |&(dead, live): &(&str, char)| {
        let is_a_row = |line: &str| line.chars().all(|sign| sign == live || dead.contains(sign));
        // Lines such as `1 0` are the coordinates of cells, and a line of `#` alone is a comment.
        let has_spaces = || rows().any(|(_, line)| line.contains(' '));
        rows().all(|(_, line)| is_a_row(line))
            && rows().filter(|(_, line)| line.contains(live)).count() >= 1
            && (rows().any(|(_, line)| line.contains(|it| dead.contains(it)))
                || rows().filter(|it| it.1.len() > 1).count() > 1)
            && !(live == '1' && has_spaces())
    };
    let Some((dead, live)) = SIGNS.into_iter().find(fits) else { return Ok(None) };
    // Spaces at the start of a row are dead cells, unless the picture has another sign for those.
    let keeps_spaces = !rows().any(|(_, line)| line.contains(|it| it != ' ' && dead.contains(it)));
    let (mut header, mut cells) = (Header::default(), CellsBuilder::default());
    for (_, line) in lines().filter(|(_, line)| line.starts_with('!')) {
        notes::keep_comment(fields, &line[1..], &mut header)?;
    }
    for (y, (raw, line)) in (0..).zip(rows()) {
        let indent = if keeps_spaces { raw.len() - raw.trim_start_matches(' ').len() } else { 0 };
        let columns = (indent as i64..).zip(line.chars()).filter(|&(_, sign)| sign == live);
        cells.extend(columns.map(|(x, _)| Word { x, y, bits: 1 }));
        fields.check_room(cells.bytes())?;
    }
    Ok(Some(Pattern { header, ..Pattern::floating(cells.finish().at_origin()) }))
}

/// Reads dblife, whose rows are dots and the letter O, each perhaps after a count. A line such as `5k10h@!` moves the
/// cursor of its editor, and holds no cells. Returns `None` unless the text has a count and nothing else.
pub fn read_dblife(fields: Fields) -> Result<Option<Pattern>, FormatError> {
    let is_a_row = |line: &str| {
        line.chars().all(|sign| matches!(sign, '0'..='9' | '.' | 'O'))
            && !line.ends_with(|it: char| it.is_ascii_digit())
    };
    let is_a_move = |line: &str| {
        line.ends_with("@!") && line.chars().all(|it| it.is_ascii_digit() || "hjkl@!".contains(it))
    };
    let lines = || text::lines(fields.text).filter(|line| !line.starts_with(['!', '#']));
    let rows = || lines().filter(|line| !is_a_move(line));
    // In a plain picture, a 0 is a slip for an O.
    let has_a_count = rows().any(|row| row.contains(|sign| matches!(sign, '1'..='9')));
    if !rows().all(is_a_row)
        || !rows().any(|row| row.contains('O'))
        || !has_a_count && !lines().any(is_a_move)
    {
        return Ok(None);
    }
    let (mut header, mut cells, mut allowance) =
        (Header::default(), CellsBuilder::default(), limits::RUN_CELLS);
    for line in text::lines(fields.text).filter(|line| line.starts_with(['!', '#'])) {
        notes::keep_comment(
            fields,
            line.strip_prefix('!').unwrap_or(line).trim_start(),
            &mut header,
        )?;
    }
    for (y, row) in (0..).zip(rows()) {
        let mut pen = Point::new(0, y);
        for item in row.split_inclusive(['.', 'O']) {
            let (digits, sign) = item.split_at(item.len() - 1);
            let count =
                if digits.is_empty() { Some(1) } else { digits.parse::<u32>().ok().map(i64::from) };
            allowance -=
                count.filter(|&count| sign == "O" && count >= limits::LONG_RUN).unwrap_or(0);
            let count = count
                .filter(|_| allowance >= 0)
                .ok_or_else(|| fields.error(digits, "this run count is too large"))?;
            if sign == "O" {
                fields.check_room(cells.bytes() + count as u64 / 2)?;
                cells.add_run(pen.x..pen.x + count, y);
            }
            pen.x += count;
        }
    }
    Ok(Some(Pattern { header, ..Pattern::floating(cells.finish().at_origin()) }))
}

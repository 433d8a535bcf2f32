//! Finds where an RLE pattern starts among the titles, chat and tags that get pasted with it.

use crate::formats::error::offset_in;
use crate::formats::text;

/// Returns the header up to the end of its line or, if there is no header, the first line of data.
pub fn start(text: &str) -> Option<&str> {
    let lines = text::lines(text).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let content = lines.filter(|line| !line.starts_with('!'));
    // Whatever follows a whole pattern is ignored, even a header.
    let opening = content.clone().take_while(|line| is_data(line));
    let is_whole =
        opening.clone().any(|line| line.contains('!')) && opening.clone().any(has_live_cells);
    if is_whole && opening.clone().any(|line| line.contains('$')) {
        return opening.clone().find(|line| !is_number(line));
    }
    let header = content.clone().find(|line| is_header(line));
    header.or_else(|| content.clone().find_map(header_within)).or_else(|| {
        let mut run_start = None;
        for line in content.clone() {
            if let Some(data) = data_within(line) {
                return Some(data);
            }
            // A title can be made of these letters too, but it has no `$`.
            if items(line).contains('$') && (is_data(line) || !items(line).contains(' ')) {
                let start = run_start.unwrap_or(line);
                return has_live_cells(&text[offset_in(text, start)..]).then_some(start);
            }
            run_start = (is_data(line) && !is_number(line)).then(|| run_start.unwrap_or(line));
        }
        opening.clone().next().filter(|_| is_whole)
    })
}

pub fn is_header(line: &str) -> bool {
    line.strip_prefix(['x', 'X']).is_some_and(|rest| rest.trim_start().starts_with('='))
}

/// Whether a line is surely a header, and no prose or formula.
pub fn is_whole_header(line: &str) -> bool {
    is_header(line) && line.replace(' ', "").contains(",y=")
}

/// Finds a header that has a tag or some words before it on its line.
fn header_within(line: &str) -> Option<&str> {
    let mut tails =
        line.match_indices('x').map(|(at, _)| &line[at..]).filter(|tail| is_header(tail));
    tails.next().filter(|tail| {
        tail.split_once('y').is_some_and(|(_, rest)| rest.trim_start().starts_with('='))
    })
}

/// Finds data that has some words or a mark before it on its line. Quoted lines are left for later.
fn data_within(line: &str) -> Option<&str> {
    let (words, _) = line.split_once('$').filter(|_| !is_data(line) && !line.starts_with('>'))?;
    let data = &line[words.rfind([' ', ':', '`', '"', '('])? + 1..];
    (is_data(&items(data).replace('`', "")) && items(data).contains('o')).then_some(data)
}

/// Returns the part of a line before any `!`.
fn items(line: &str) -> &str {
    line.split('!').next().unwrap_or(line)
}

fn is_data(line: &str) -> bool {
    items(line)
        .chars()
        .all(|c| matches!(c, '0'..='9' | 'b' | 'o' | '$' | '.' | 'A'..='F' | 'x'..='z' | ' '))
}

/// Whether a line is only digits, such as a year under a title. No line of data is a count alone.
fn is_number(line: &str) -> bool {
    line.bytes().all(|byte| byte.is_ascii_digit())
}

fn has_live_cells(text: &str) -> bool {
    items(text).contains(['o', 'A', 'C', 'E', 'x', 'y'])
}

/// Finds a word such as `bob` that could be either someone's name or cells. It looks above data that has
/// no header, and below data that has no `!`.
pub fn possible_name(data: &str, has_header: bool) -> Option<&str> {
    let is_a_word = |line: &&str| line.len() <= 8 && line.chars().all(char::is_alphabetic);
    let mut lines = text::lines(data);
    // Wrapping never leaves the first line shorter than the second.
    let (first, second) = (lines.next()?, lines.find(|line| !line.is_empty())?);
    if !has_header && is_a_word(&first) && first.len() < second.len() {
        return Some(first);
    }
    if data.contains('!') {
        return None;
    }
    let pairs = text::lines(data).zip(text::lines(data).skip(1));
    let (above, last) = pairs.filter(|(_, line)| !line.is_empty()).last()?;
    Some(last).filter(|last| above.is_empty() && is_a_word(last) && is_data(last))
}

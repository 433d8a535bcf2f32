//! Runs the LifeViewer script commands that add cells: `RLE` names a pattern, and `PASTE` places one.
//!
//! A script stands in the comments, between `[[` and `]]`. A paste at generation 0 becomes part of the
//! pattern. It is then moved out of the script, so that a saved file does not apply the paste a second
//! time.

use std::collections::HashMap;
use std::iter::Peekable;
use std::ops::Range;

use super::copies::CopyCounter;
use super::text::Fields;
use super::{FormatError, rle};
use crate::formats::error::offset_in;
use crate::geometry::{Orientation, Point};
use crate::memory::Bytes;
use crate::pattern::{Body, Cells, CellsBuilder, Header, LeftOut, Pattern};

/// A paste's mode is a truth table. These are its bits for a cell that is alive in the paste and on
/// the board, only in the paste, and only on the board.
const IN_BOTH: u8 = 1;
const IN_PASTE: u8 = 2;
const ON_BOARD: u8 = 4;
const OR: u8 = IN_BOTH | IN_PASTE | ON_BOARD;
/// The names of the modes that leave empty space empty, in the order of their numbers.
const MODES: [&str; 8] = ["ZERO", "AND", "0010", "X", "DIFF", "Y", "XOR", "OR"];

#[derive(Clone)]
struct Token<'a> {
    text: &'a str,
    /// The index of the comment that holds the token, and the token's byte range in that comment.
    place: (usize, Range<usize>),
}

/// Returns the words of the scripts in `comments`, except those in quotation marks.
fn tokens(comments: &[String]) -> Vec<Token<'_>> {
    let (mut is_in_script, mut is_in_string, mut tokens) = (false, false, Vec::new());
    // What follows another header, or is quoted from another post, belongs to another pattern.
    let own = comments.iter().enumerate().take_while(|(_, line)| !is_a_whole_header(line));
    for (number, line) in own.filter(|(_, line)| !line.starts_with('>')) {
        for text in line.split_whitespace() {
            let has_quotes = is_in_script && text.contains('"');
            match text {
                _ if has_quotes => {
                    is_in_string ^=
                        (text.matches('"').count() - text.matches("\\\"").count()) % 2 == 1
                }
                _ if is_in_string => {}
                "[[" | "]]" => is_in_script = text == "[[",
                _ if is_in_script && !text.starts_with('#') => {
                    let start = offset_in(line, text);
                    tokens.push(Token { text, place: (number, start..start + text.len()) });
                }
                _ => {}
            }
        }
    }
    tokens
}

fn is_a_whole_header(line: &str) -> bool {
    rle::is_header(line) && line.replace(' ', "").contains(",y=")
}

fn orientation(name: &str) -> Option<Orientation> {
    let [right, across, down] =
        [Orientation::CLOCKWISE, Orientation::LEFT_TO_RIGHT, Orientation::TOP_TO_BOTTOM];
    Some(match name {
        "IDENTITY" => Orientation::IDENTITY,
        "FLIP" => across.then(down),
        "FLIPX" => across,
        "FLIPY" => down,
        "SWAPXY" => right.then(across),
        "SWAPXYFLIP" => right.then(down),
        "RCW" => right,
        "RCCW" => right.then(right).then(right),
        _ => return None,
    })
}

struct ViewerScript<'a> {
    tokens: Peekable<std::vec::IntoIter<Token<'a>>>,
    /// The tokens of the command that is being read.
    command: Vec<Token<'a>>,
    /// The patterns that `RLE` commands have named. A pattern that cannot be made here is `None`.
    named: HashMap<&'a str, Option<Cells>>,
    copier: CopyCounter,
    is_history: bool,
}

impl<'a> ViewerScript<'a> {
    /// Takes the next token, if `read` returns a value for it.
    fn take<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let value = read(self.tokens.peek()?.text)?;
        self.command.extend(self.tokens.next());
        Some(value)
    }

    fn number(&mut self) -> Option<i64> {
        self.take(|text| Fields::of(text).coordinate(text).ok())
    }

    /// Reads a name or some RLE, then perhaps a place, then perhaps an orientation. Returns `None` if the
    /// cells are random, must be run first, or cannot be read.
    fn cells(&mut self) -> Result<Option<Cells>, &'static str> {
        let Some(first) = self.take(Some) else { return Ok(None) };
        let mut data = first.to_owned();
        while !self.named.contains_key(first)
            && !data.ends_with('!')
            && let Some(more) = self.take(|text| continues_rle(text).then_some(text))
        {
            data.push_str(more);
        }
        let place = Point::new(self.number().unwrap_or(0), self.number().unwrap_or(0));
        let orientation = self.take(orientation).unwrap_or(Orientation::IDENTITY);
        let written = || {
            let fields = Fields { text: &data, room: Bytes(32 << 20) };
            let mut header = Header::default();
            rle::read_data(fields, &data, Point::default(), self.is_history, &mut header).ok()
        };
        let written = (!self.named.contains_key(first)).then(written).flatten();
        let cells = self.named.get(first).and_then(Option::as_ref);
        let cells = cells.or(written.as_ref().map(|data| &data.cells));
        cells.map(|cells| self.copier.copy(cells, orientation, place)).transpose()
    }
}

/// Whether a token continues RLE that was broken by spaces or lines. A command or a number does not.
fn continues_rle(text: &str) -> bool {
    text.chars().all(|symbol| matches!(symbol, '0'..='9' | 'b' | 'o' | 'A'..='F' | '.' | '$' | '!'))
        && text.parse::<f64>().is_err()
}

/// Lays `paste` on `board`. Outside the paste's box nothing changes.
fn combine(board: &Cells, paste: &Cells, mode: u8) -> Cells {
    let bounds = paste.bounds().unwrap_or_default();
    let under: Cells =
        board.rows(bounds.rows()).iter().map(|word| word.clipped(bounds.columns())).collect();
    let only_pasted = paste.without(&under);
    let parts = [
        (IN_BOTH, paste.without(&only_pasted)),
        (IN_PASTE, only_pasted),
        (ON_BOARD, under.without(paste)),
    ];
    let kept = parts.iter().filter(|(bit, _)| mode & bit != 0);
    kept.fold(board.without(&under), |all, (_, part)| all.union(part))
}

/// Applies the pastes of generation 0, and notes any others as left out. `bytes` is the file's length.
pub fn apply_pastes(pattern: &mut Pattern, bytes: usize) -> Result<(), FormatError> {
    let Pattern { header, body, .. } = pattern;
    let mut script = ViewerScript {
        tokens: tokens(&header.comments).into_iter().peekable(),
        command: Vec::new(),
        named: HashMap::new(),
        copier: CopyCounter::new(bytes),
        is_history: header.left_out.contains(&LeftOut::HistoryMarks),
    };
    let (mut mode, mut is_at_the_start) = (Some(OR), true);
    // Pastes in the usual mode are gathered, and laid on the board together.
    let (mut played, mut gathered) = (Vec::new(), CellsBuilder::default());
    while let Some(keyword) = script.take(Some) {
        match keyword {
            "COLOR" | "COLOUR" => _ = script.take(Some),
            "RANDOMIZE" | "RANDOMIZE2" => _ = header.left_out.insert(LeftOut::Pastes),
            "PASTET" => {
                is_at_the_start = script.number() == Some(0);
                let is_a_delay = |text: &str| text.contains(|it: char| !it.is_ascii_uppercase());
                is_at_the_start &= script.take(|text| is_a_delay(text).then_some(())).is_none();
            }
            "PASTEMODE" => {
                let name = script.take(Some).map(|name| if name == "COPY" { "X" } else { name });
                mode = (0..8).find(|&mode| {
                    let spellings =
                        [MODES[mode as usize], &mode.to_string(), &format!("{mode:04b}")];
                    name.is_some_and(|name| spellings.contains(&name))
                });
            }
            "RLE" => {
                let Some(name) = script.take(Some) else { break };
                let cells = script.cells().map_err(FormatError::new)?;
                script.named.entry(name).or_insert(cells);
            }
            "PASTE" => {
                let paste = script.cells().map_err(FormatError::new)?;
                let is_a_salvo =
                    script.take(|it| matches!(it, "XT" | "YT").then_some(())).is_some();
                match (paste.filter(|_| is_at_the_start && !is_a_salvo), mode, &mut *body) {
                    (Some(paste), Some(OR), Body::Cells(_)) => {
                        gathered.extend(paste.words().iter().copied())
                    }
                    (Some(paste), Some(mode), Body::Cells(board)) => {
                        let before = board.union(&std::mem::take(&mut gathered).finish());
                        script
                            .copier
                            .spend(before.words().len() as u128)
                            .map_err(FormatError::new)?;
                        *board = combine(&before, &paste, mode);
                    }
                    _ => {
                        header.left_out.insert(LeftOut::Pastes);
                        script.command.clear();
                    }
                }
                played.push(std::mem::take(&mut script.command));
            }
            _ => {}
        }
        script.command.clear();
    }
    played.retain(|command| !command.is_empty());
    if let (Body::Cells(board), false) = (body, played.is_empty()) {
        *board = board.union(&gathered.finish());
        header.comments = without_commands(&header.comments, &played);
    }
    Ok(())
}

/// Returns `comments` with `commands` moved out of their scripts, to lines of their own at the end.
fn without_commands(comments: &[String], commands: &[Vec<Token>]) -> Vec<String> {
    let mut tokens = commands.iter().flatten().peekable();
    let lines = comments.iter().enumerate().map(|(number, line)| {
        let (mut kept, mut from) = (String::new(), 0);
        while let Some(Token { place: (_, bytes), .. }) = tokens.next_if(|it| it.place.0 == number)
        {
            kept.push_str(line[from..bytes.start].trim_end());
            from = bytes.end;
        }
        kept + &line[from..]
    });
    let records = commands.iter().map(|command| {
        let words = Vec::from_iter(command.iter().map(|token| token.text));
        format!("Already among the cells: {}", words.join(" "))
    });
    lines.chain(records).collect()
}

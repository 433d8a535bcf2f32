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
use crate::pattern::{Body, Cells, Header, LeftOut, Pattern, States};
use crate::rule::AnyRule;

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
    let own = comments.iter().enumerate().take_while(|(_, line)| !rle::is_whole_header(line));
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
    named: HashMap<&'a str, Option<States>>,
    copier: CopyCounter,
    rule: AnyRule,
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
    fn cells(&mut self) -> Result<Option<States>, &'static str> {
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
            let fields = Fields { room: Bytes(32 << 20), ..Fields::of(&data) };
            let mut header = Header { rule: self.rule.clone(), ..Header::default() };
            rle::read_data(fields, &data, Point::default(), &mut header).ok()
        };
        let written = (!self.named.contains_key(first)).then(written).flatten();
        let cells = self.named.get(first).and_then(Option::as_ref);
        let cells = cells.or(written.as_ref().map(|data| &data.cells));
        let copy = |cells: &States| {
            let digits =
                cells.digits().iter().map(|digit| self.copier.copy(digit, orientation, place));
            digits.collect::<Result<Vec<_>, _>>().map(States::of_digits)
        };
        cells.map(copy).transpose()
    }
}

/// Whether a token continues RLE that was broken by spaces or lines. A command or a number does not.
fn continues_rle(text: &str) -> bool {
    text.chars().all(|symbol| matches!(symbol, '0'..='9' | 'b' | 'o' | 'A'..='F' | '.' | '$' | '!'))
        && text.parse::<f64>().is_err()
}

/// Lays `paste` on `board`. Outside the paste's box nothing changes.
fn combine(board: &States, paste: &States, mode: u8) -> States {
    let (bounds, pasted) = (paste.bounds().unwrap_or_default(), paste.occupied());
    let under: Cells = board
        .occupied()
        .rows(bounds.rows())
        .iter()
        .map(|word| word.clipped(bounds.columns()))
        .collect();
    let parts = [
        (IN_BOTH, paste.only(&under)),
        (IN_PASTE, paste.without(&under)),
        (ON_BOARD, board.only(&under).without(&pasted)),
    ];
    let kept = parts.iter().filter(|(bit, _)| mode & bit != 0);
    kept.fold(board.without(&under), |all, (_, part)| part.over(&all))
}

/// Lays pastes on `board` in order. They are joined in pairs, so that many small ones do not each copy the whole.
fn lay_all(board: States, pastes: Vec<States>) -> States {
    let mut layers = Vec::from_iter([board].into_iter().chain(pastes));
    while layers.len() > 1 {
        layers = layers.chunks(2).map(|pair| pair[pair.len() - 1].over(&pair[0])).collect();
    }
    layers.swap_remove(0)
}

/// Applies the pastes of generation 0, and notes any others as left out. `bytes` is the file's length.
pub fn apply_pastes(pattern: &mut Pattern, bytes: usize) -> Result<(), FormatError> {
    let Pattern { header, body, .. } = pattern;
    let mut script = ViewerScript {
        tokens: tokens(&header.comments).into_iter().peekable(),
        command: Vec::new(),
        named: HashMap::new(),
        copier: CopyCounter::new(bytes),
        rule: header.rule.clone(),
    };
    let (mut mode, mut is_at_the_start) = (Some(OR), true);
    // Pastes in the usual mode are gathered, and laid on the board together.
    let (mut played, mut gathered) = (Vec::new(), Vec::new());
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
                let is_playable = is_at_the_start && !is_a_salvo && !matches!(body, Body::Tree(_));
                match (paste.filter(|_| is_playable), mode) {
                    (Some(paste), Some(OR)) => gathered.push(paste),
                    (Some(paste), Some(mode)) => {
                        let before = lay_all(
                            std::mem::take(body).into_states(),
                            std::mem::take(&mut gathered),
                        );
                        script
                            .copier
                            .spend(before.words().count() as u128)
                            .map_err(FormatError::new)?;
                        *body = combine(&before, &paste, mode).into();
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
    if !played.is_empty() {
        *body = lay_all(std::mem::take(body).into_states(), gathered).into();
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

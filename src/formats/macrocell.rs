//! Golly's macrocell format: a quadtree, one node to a line.

use std::io::{self, Write};

use super::FormatError;
use super::notes::{self, Style};
use super::text::{self, Fields};
use crate::pattern::{Body, Branch, Generation, Header, LeftOut, Pattern, Tree};

pub const MAGIC: &str = "[M2]";

/// The frames of a timeline, each of which is a root among the file's nodes.
#[derive(Default)]
struct Frames {
    /// The generation of the first frame, and those from one to the next.
    first: u128,
    interval: u128,
    /// The number of frames that the file says it has.
    promised: u128,
    roots: Vec<u32>,
}

pub fn read(fields: Fields) -> Result<Pattern, FormatError> {
    let mut pattern = Pattern::default();
    let (mut tree, mut frames, header) = (Tree::default(), Frames::default(), &mut pattern.header);
    let mut lines = text::lines(fields.text);
    for title in lines.by_ref().take_while(|line| !line.starts_with(MAGIC)) {
        notes::keep_line(fields, title, header)?;
    }
    header.rule = fields.assumed_rule.cloned().unwrap_or_default();
    for line in lines.filter(|line| !line.is_empty()) {
        fields.check_room(tree.bytes())?;
        match text::hash_line(line) {
            Some(('R', rule)) => fields.rule(rule, header)?,
            Some(('G', generation)) => fields.generation(generation, header)?,
            Some(_) if line.starts_with("#FRAME") => frames.read(fields, line, &tree)?,
            Some(_) => notes::keep_line(fields, line, header)?,
            None => {
                _ = tree
                    .push(branch(fields, line, header)?)
                    .ok_or_else(|| fields.error(line, BAD_QUARTER))?
            }
        }
    }
    if (frames.roots.len() as u128) < frames.promised {
        return Err(FormatError::new(
            "the macrocell file is cut short: it has fewer frames than its #FRAMES line says",
        ));
    }
    match frames.choose(header) {
        Some(root) => tree = tree.under(root),
        None => check_complete(&tree)?,
    }
    pattern.body = Body::Tree(tree.into_form(header.rule.two_state().is_none()));
    Ok(pattern)
}

fn branch(fields: Fields, line: &str, header: &Header) -> Result<Branch, FormatError> {
    if line.starts_with(['.', '*', '$']) {
        return leaf(fields, line).map(Branch::Leaf);
    }
    Ok(match numbers(fields, line)? {
        (1, states) => {
            let [nw, ne, sw, se] = states.map(|state| fields.state(line, state, &header.rule));
            Branch::States([nw?, ne?, sw?, se?])
        }
        (level, parts) => {
            Branch::Fork { level, quarters: parts.map(|it| it.try_into().unwrap_or(u32::MAX)) }
        }
    })
}

impl Frames {
    /// Reads `#FRAMES COUNT FIRST INTERVAL`, whose interval may be a power such as `2^3`, or `#FRAME INDEX NODE`.
    fn read(&mut self, fields: Fields, line: &str, tree: &Tree) -> Result<(), FormatError> {
        let number = |word: &str| {
            let (base, power) = word.split_once('^').unwrap_or((word, "1"));
            base.replace(',', "").parse::<u128>().ok()?.checked_pow(power.parse().ok()?)
        };
        let numbers: Option<Vec<u128>> = line.split_whitespace().skip(1).map(number).collect();
        match numbers.as_deref() {
            Some(&[count, first, interval]) if line.starts_with("#FRAMES") => {
                (self.promised, self.first, self.interval) = (count, first, interval)
            }
            Some(&[_, root]) if root <= tree.branches().len() as u128 => {
                self.roots.push(root as u32)
            }
            _ => return Err(fields.error(
                line,
                "expected #FRAMES with three numbers, or #FRAME with an index and an earlier node",
            )),
        }
        Ok(())
    }

    /// Returns the root of the frame that is at the header's generation or, if none is, moves that to the last frame.
    fn choose(&self, header: &mut Header) -> Option<u32> {
        let generation_of = |index: usize| {
            Generation(self.first.saturating_add(self.interval.saturating_mul(index as u128)))
        };
        let last = self.roots.len().checked_sub(1)?;
        let index =
            (0..last).find(|&index| generation_of(index) == header.generation).unwrap_or(last);
        header.generation = generation_of(index).min(Generation::LIMIT);
        header.left_out.extend((last > 0).then_some(LeftOut::Frames));
        Some(self.roots[index])
    }
}

const BAD_QUARTER: &str = "each quarter must be 0 or an earlier node one level down";

/// Refuses a tree whose last node is not higher than all the others. A truncated file would otherwise be
/// read as whichever node happens to be last.
fn check_complete(tree: &Tree) -> Result<(), FormatError> {
    match tree.branches() {
        [.., root] if root.level() < 3 => Err(FormatError::new(
            "the macrocell file is cut short: its last node is less than 8 cells wide",
        )),
        [earlier @ .., root] if earlier.iter().any(|branch| branch.level() >= root.level()) => Err(
            FormatError::new("the macrocell file is cut short: its last node is not its largest"),
        ),
        _ => Ok(()),
    }
}

fn leaf(fields: Fields, line: &str) -> Result<u64, FormatError> {
    let (mut bits, mut x, mut y) = (0, 0, 0);
    for (at, symbol) in line.bytes().enumerate() {
        match symbol {
            b'$' => (x, y) = (0, y + 1),
            b'.' | b'*' if x < 8 && y < 8 => {
                bits |= u64::from(symbol == b'*') << (8 * y + x);
                x += 1;
            }
            _ => {
                return Err(fields
                    .unexpected(&line[at..], "in a leaf, which is 8 rows of 8 dots and stars"));
            }
        }
    }
    Ok(bits)
}

/// Parses a node's line into its level and its four quarters.
fn numbers(fields: Fields, line: &str) -> Result<(u8, [usize; 4]), FormatError> {
    let mut words = line.split_ascii_whitespace();
    let mut numbers = [0; 5];
    let malformed = || fields.error(line, "expected a level and four node numbers");
    for number in &mut numbers {
        *number = words.next().and_then(|word| word.parse().ok()).ok_or_else(malformed)?;
    }
    match numbers {
        [0, ..] => Err(malformed()),
        _ if words.next().is_some() => Err(malformed()),
        [level, parts @ ..] if level <= Tree::MAX_LEVEL.into() => Ok((level as u8, parts)),
        _ => Err(fields.error(line, "this node is too large: coordinates stop at 2^60")),
    }
}

pub fn write_header(out: &mut dyn Write, header: &Header) -> io::Result<()> {
    writeln!(out, "{MAGIC} (toruslife)\n#R {}", header.rulestring())?;
    if header.generation.0 > 0 {
        writeln!(out, "#G {}", header.generation)?;
    }
    write!(out, "{}", Style::MACROCELL.lines(header))
}

pub fn write_branch(out: &mut dyn Write, branch: Branch) -> io::Result<()> {
    match branch {
        Branch::Fork { level, quarters: [nw, ne, sw, se] } => {
            writeln!(out, "{level} {nw} {ne} {sw} {se}")
        }
        Branch::States([nw, ne, sw, se]) => writeln!(out, "1 {nw} {ne} {sw} {se}"),
        Branch::Leaf(bits) => {
            let mut line = Vec::with_capacity(73);
            for row in &bits.to_le_bytes()[..8 - bits.leading_zeros().min(56) as usize / 8] {
                line.extend((0..8 - row.leading_zeros()).map(|x| b".*"[usize::from(row >> x & 1)]));
                line.push(b'$');
            }
            line.push(b'\n');
            out.write_all(&line)
        }
    }
}

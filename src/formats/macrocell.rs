//! Golly's macrocell format: a quadtree, one node to a line.

use std::io::{self, Write};

use super::FormatError;
use super::notes::{self, Style};
use super::text::{self, Fields};
use crate::pattern::{Body, Branch, Header, Pattern, Tree};

pub const MAGIC: &str = "[M2]";

/// The node that one line of the file defines.
#[derive(Clone, Copy)]
enum Node {
    /// A square smaller than a leaf, laid out like one. Only multi-state files have them.
    Small {
        level: u8,
        bits: u64,
    },
    Branch(u32),
}

pub fn read(fields: Fields) -> Result<Pattern, FormatError> {
    let mut pattern = Pattern::default();
    let (mut tree, mut nodes, mut history) = (Tree::default(), Vec::new(), false);
    let mut lines = text::lines(fields.text);
    for title in lines.by_ref().take_while(|line| !line.starts_with(MAGIC)) {
        notes::keep_line(fields, title, &mut pattern.header)?;
    }
    for line in lines.filter(|line| !line.is_empty()) {
        fields.check_room(tree.bytes() + size_of_val(&*nodes) as u64)?;
        let branch = match text::hash_line(line) {
            Some(('R', rule)) => {
                history = fields.rule(rule, &mut pattern.header)?.history;
                continue;
            }
            Some(('G', generation)) => {
                pattern.header.generation = fields.generation(generation)?;
                continue;
            }
            Some(_) if line.starts_with("#FRAME") => {
                return Err(fields.error(line, "a timeline of several frames is not supported"));
            }
            Some(_) => {
                notes::keep_line(fields, line, &mut pattern.header)?;
                continue;
            }
            None if line.starts_with(['.', '*', '$']) => Branch::Leaf(leaf(fields, line)?),
            None => match numbers(fields, line)? {
                (level @ 1..=3, parts) => {
                    let bits = small_square(fields, line, (level, parts), &nodes, history)?;
                    if level < 3 {
                        nodes.push(Node::Small { level, bits });
                        continue;
                    }
                    Branch::Leaf(bits)
                }
                (level, parts) => {
                    let quarters =
                        parts.map(|part| match part.checked_sub(1).map(|at| nodes.get(at)) {
                            None => 0,
                            Some(Some(&Node::Branch(number))) => number,
                            Some(_) => u32::MAX,
                        });
                    Branch::Fork { level, quarters }
                }
            },
        };
        nodes.push(Node::Branch(tree.push(branch).ok_or_else(|| fields.error(line, BAD_QUARTER))?));
    }
    if let Some(Node::Small { .. }) = nodes.last() {
        return Err(FormatError::new(
            "the macrocell file is cut short: its last node is less than 8 cells wide",
        ));
    }
    check_complete(&tree)?;
    pattern.body = Body::Tree(tree);
    Ok(pattern)
}

const BAD_QUARTER: &str = "each quarter must be 0 or an earlier node one level down";

/// Refuses a tree whose last node is not higher than all the others. A truncated file would otherwise be
/// read as whichever node happens to be last.
fn check_complete(tree: &Tree) -> Result<(), FormatError> {
    match tree.branches() {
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

/// Returns the cells of a node of level 1 to 3, laid out like a leaf. At level 1, `parts` are the states
/// of four cells; above that they are node numbers.
fn small_square(
    fields: Fields,
    line: &str,
    (level, parts): (u8, [usize; 4]),
    nodes: &[Node],
    history: bool,
) -> Result<u64, FormatError> {
    let half = 1 << (level - 1);
    (0..4).zip(parts).try_fold(0, |square, (quarter, part)| {
        let bits = match (level, part, nodes.get(part.wrapping_sub(1))) {
            (_, 0, _) => 0,
            (1, state, _) => fields.state(line, state, history)?.into(),
            (_, _, Some(&Node::Small { level: below, bits })) if below + 1 == level => bits,
            _ => return Err(fields.error(line, BAD_QUARTER)),
        };
        Ok(square | bits << (8 * (quarter / 2 * half) + quarter % 2 * half))
    })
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

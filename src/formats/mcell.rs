//! Reads MCell's `.mcl` files: settings and comments on `#` lines, and run-length encoded cells on `#L` lines.

use super::text::{self, Fields};
use super::{FormatError, notes, rle};
use crate::geometry::Point;
use crate::pattern::{Header, Pattern, Placement};
use crate::rule::{AnyRule, Marks, Rule};
use crate::topology::{Edges, Topology};

pub const MAGIC: &str = "#MCell";

/// The games whose rules are written as ours are.
const GAMES: [&str; 3] = ["life", "generations", "larger than life"];
/// How MCell's tables for Life with a history, and for Life itself, begin.
const HISTORY: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";
const LIFE: &str = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1";

pub fn read(fields: Fields) -> Result<Pattern, FormatError> {
    let (mut header, mut data) = (Header::default(), Vec::new());
    let (mut game, mut rule, mut golly_rule, mut board, mut wraps) =
        (None, None, None, None, false);
    for line in text::lines(fields.text) {
        let (key, value) = line.split_once(text::is_blank).unwrap_or((line, ""));
        match (key, value.trim_start()) {
            ("#L", items) => data.push(items),
            ("#D", _) => notes::keep_comment(fields, value, &mut header)?,
            ("#GAME", name) => game = Some(name),
            ("#RULE", text) => rule = rule.or(Some(text)),
            ("#GOLLY", name) => golly_rule = Some(name),
            ("#BOARD", size) => board = Some(size),
            ("#WRAP", flag) => wraps = flag == "1",
            _ if !line.starts_with('#') => notes::keep_line(fields, line, &mut header)?,
            _ => {}
        }
    }
    let mut map: [u8; 256] = std::array::from_fn(|state| state as u8);
    match (golly_rule, rule, game) {
        (None, Some(table), _) if table.starts_with(HISTORY) => {
            header.rule = AnyRule::Marked(Rule::LIFE, Marks::History);
            // Brice Due's longer table numbers the marked states in another way.
            if table.len() > HISTORY.len() {
                (map[3], map[5], map[8]) = (5, 3, 4);
            }
        }
        (None, Some(LIFE), _) | (None, None, None) => {}
        (None, None, Some(game)) if game.eq_ignore_ascii_case("life") => {}
        (None, _, Some(game)) if !GAMES.contains(&&*game.to_lowercase()) => {
            let cause = "of MCell's games only Life, Generations and Larger than Life can be read; \
                         for another, name a rule file on a line such as #GOLLY WireWorld";
            return Err(fields.error(game, cause));
        }
        (None, None, Some(game)) => return Err(fields.error(game, "this game needs a #RULE line")),
        (Some(rule), ..) | (_, Some(rule), _) => fields.rule(rule, &mut header)?,
    }
    // MCell shows a state that the rule lacks as a live cell.
    map.iter_mut()
        .filter(|state| usize::from(**state) >= header.rule.states())
        .for_each(|state| *state = 1);
    let cells = rle::read_mcell_data(fields, &data)?.mapped(&map);
    let Some(size) = board else {
        let extent = cells.bounds().unwrap_or_default();
        let placement = Placement::Floating { width: extent.right(), height: extent.bottom() };
        return Ok(Pattern { header, body: cells.into(), placement });
    };
    let least = if let AnyRule::LargerThanLife(rule) = &header.rule { 2 * rule.range() } else { 0 };
    let side = |text: &str| Some(text.trim().parse::<i64>().ok()?.max(least));
    let sides =
        size.split_once(['x', 'X']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    let [width, height] =
        sides.ok_or_else(|| fields.error(size, "expected a size such as 100x80"))?;
    let edges = if wraps { Edges::TORUS } else { Edges::Walls };
    header.topology = Topology::new([Some(width), Some(height)], edges)
        .map_err(|cause| fields.error(size, cause))?;
    // The cells are centred as MCell does it, which rounds towards the bottom right.
    let live = cells.bounds().unwrap_or_default();
    let margin = Point::new((width + 1 - live.width) / 2, (height + 1 - live.height) / 2);
    let cells = cells.moved(header.topology.corner() + margin - live.corner());
    Ok(Pattern { header, body: cells.into(), placement: Placement::Fixed })
}

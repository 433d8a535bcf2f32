//! Reads the `@TREE` section of a rule file, which lists a decision tree's nodes from the leaves up.

use super::sections::{LineFault, Lines};
use crate::geometry::Point;
use crate::rule::RuleTree;

/// The order in which a tree looks at the cells. One with four neighbours starts at the fifth.
const ORDER: [(i64, i64); 9] =
    [(-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1), (0, 0)];

pub fn read(lines: Lines) -> Result<RuleTree, LineFault> {
    let (mut states, mut depth, mut promised) = (0, 0, 0);
    // The nodes of each depth, and for each node of the file, its depth and its number among those.
    let (mut levels, mut nodes) = (vec![Vec::new(); ORDER.len()], Vec::new());
    for (number, line) in lines.into_iter().filter(|(_, line)| !line.starts_with('#')) {
        let fault = |cause: &str| LineFault::at(number, cause);
        if let Some((key, value)) = line.split_once('=').filter(|_| nodes.is_empty()) {
            match (key.trim(), value.trim().parse()) {
                ("num_states", Ok(count @ 2..=256)) => states = count,
                ("num_neighbors", Ok(count @ (4 | 8))) => depth = count + 1,
                ("num_nodes", Ok(count)) => promised = count,
                _ => {
                    return Err(fault(
                        "expected num_states from 2 to 256, num_neighbors of 4 or 8, or num_nodes",
                    ));
                }
            }
            continue;
        }
        let numbers: Result<Vec<usize>, _> = line.split_whitespace().map(str::parse).collect();
        let numbers = numbers
            .ok()
            .filter(|it| states > 0 && it.len() == states + 1 && (1..=depth).contains(&it[0]));
        let numbers = numbers.ok_or_else(|| {
            fault(
                "expected a depth and a number for each state, after num_states and num_neighbors",
            )
        })?;
        let level = &mut levels[numbers[0] - 1];
        for &child in &numbers[1..] {
            level.push(match (numbers[0], nodes.get(child)) {
                (1, _) if child < states => child as u32,
                (1, _) => return Err(fault("the rule has no such state")),
                (above, Some(&(below, node))) if below + 1 == above => node,
                _ => return Err(fault("each child must be an earlier node one level down")),
            });
        }
        nodes.push((numbers[0], (level.len() / states - 1) as u32));
    }
    if nodes.len() != promised || nodes.last().is_none_or(|root| root.0 != depth) {
        return Err(LineFault::of_the_whole(
            "its tree is cut short, or has not as many nodes as num_nodes says",
        ));
    }
    levels.truncate(depth);
    levels.reverse();
    levels[0] = levels[0][levels[0].len() - states..].to_vec();
    let order = ORDER[ORDER.len() - depth..].iter().map(|&(x, y)| Point::new(x, y)).collect();
    Ok(RuleTree::merged(states, order, levels))
}

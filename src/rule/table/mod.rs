//! Rules that come as Golly's `.rule` files: a table of transitions or a tree, with colours, names and icons.

mod icons;
mod looks;
mod sections;
mod table_text;
mod transitions;
mod tree_text;

use std::sync::Arc;

use super::{Appearance, RuleError, RuleTree};
use crate::geometry::Lattice;
use sections::LineFault;
pub(crate) use sections::{has_transitions, looks_missing_from};

/// A rule of any number of states that is known by its name.
#[derive(Clone, Debug)]
pub struct RuleTable {
    name: String,
    tree: Arc<RuleTree>,
    lattice: Lattice,
    appearance: Arc<Appearance>,
    /// The text of its file, unless it is made by code.
    text: Option<String>,
    home: Home,
}

/// Where a table's file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Home {
    BuiltIn,
    InAFolder,
    InAPattern,
}

/// Two tables are equal if they have one name and do the same.
impl PartialEq for RuleTable {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.tree == other.tree
    }
}

impl Eq for RuleTable {}

impl RuleTable {
    /// The most bytes in a rule file.
    pub const MAX_BYTES: usize = 32 << 20;

    /// Reads the text of a `.rule` file. As in Golly, its first table or tree is the rule.
    pub fn read(name: &str, text: &str) -> Result<Self, RuleError> {
        let failed = |LineFault { line, cause }| RuleError::File { name: name.into(), line, cause };
        let whole = |cause: &str| failed(LineFault { line: None, cause: cause.into() });
        if text.len() > Self::MAX_BYTES {
            return Err(whole("it is larger than the limit of 32 MiB"));
        }
        let (tree, lattice) = match sections::first(text, &["@TABLE", "@TREE"]) {
            Some(("@TABLE", lines)) => table_text::read(lines).map_err(failed)?,
            Some((_, lines)) => (tree_text::read(lines).map_err(failed)?, Lattice::Square),
            None => return Err(whole("it has no @TABLE or @TREE")),
        };
        if tree.next(|_| 0) != 0 {
            return Err(whole("it changes empty space, which must stay in state 0"));
        }
        let appearance = looks::read(text, tree.states());
        Ok(Self {
            lattice,
            text: Some(text.into()),
            home: Home::InAFolder,
            ..Self::of_tree(name, tree, appearance)
        })
    }

    pub(super) fn of_tree(name: &str, tree: RuleTree, appearance: Appearance) -> Self {
        Self {
            name: name.into(),
            tree: tree.into(),
            lattice: Lattice::Square,
            appearance: appearance.into(),
            text: None,
            home: Home::BuiltIn,
        }
    }

    pub(super) fn built_in(self) -> Self {
        Self { home: Home::BuiltIn, ..self }
    }

    /// Notes that the table came inside a pattern's own file, and so may be nowhere else.
    pub(crate) fn enclosed(self) -> Self {
        Self { home: Home::InAPattern, ..self }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn tree(&self) -> &Arc<RuleTree> {
        &self.tree
    }

    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    pub fn appearance(&self) -> &Arc<Appearance> {
        &self.appearance
    }

    pub fn is_built_in(&self) -> bool {
        self.home == Home::BuiltIn
    }

    /// The text of the rule's file. Some built-in rules have none.
    pub fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    /// The text of the rule's file, if that came inside a pattern's own file and must stay with the pattern.
    pub fn enclosed_text(&self) -> Option<&str> {
        self.text().filter(|_| self.home == Home::InAPattern)
    }
}

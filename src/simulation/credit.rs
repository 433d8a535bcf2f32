//! What becomes of a pattern's name and comments when it is made into something else.

use crate::library;
use crate::pattern::Header;

const EDITED: &str = "Edited since the notes here were written.";

/// If `header` is that of a built-in pattern, replaces its name, kind and discoverer with a line that
/// says where it came from. Returns whether it was.
pub fn replace_library_credit(header: &mut Header) -> bool {
    let Some(entry) = header.name.as_deref().and_then(library::find) else { return false };
    let credit = entry.pattern().header.comments;
    let is_the_entry = credit.iter().all(|line| header.comments.contains(line));
    if is_the_entry {
        header.name = None;
        header.comments.retain(|line| !credit.contains(line));
        header.comments.insert(0, format!("Edited from a built-in pattern: {}.", entry.name));
    }
    is_the_entry
}

/// Notes in `header` that the pattern has been edited. A built-in pattern's credit is replaced. Anyone else's
/// comments are kept, under a line that says they are older than the edit.
pub fn note_edit(header: &mut Header) {
    let is_noted = header.comments.first().is_some_and(|line| line.starts_with("Edited "));
    let has_notes = header.name.is_some() || !header.comments.is_empty();
    if has_notes && !is_noted && !replace_library_credit(header) {
        header.comments.insert(0, EDITED.to_owned());
    }
}

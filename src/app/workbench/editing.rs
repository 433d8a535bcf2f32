//! The selection, the clipboard, and what is held in hand.

use egui::Context;

use super::{Tool, Workbench};
use crate::app::command::{BoardKind, Command};
use crate::app::sketch::Ghost;
use crate::app::text::t;
use crate::app::worker::Subject;
use crate::engine;
use crate::formats;
use crate::geometry::{Orientation, Rect};
use crate::memory::{Budget, Bytes};
use crate::pattern::{Body, LeftOut};
use crate::rule::Rule;
use crate::simulation::{Edit, Error};
use crate::soup::Soup;

/// The most live cells that go through the clipboard, and the memory that a pasted tree may take.
const COPIED_CELLS: u128 = 1 << 25;
const PASTED_TREE: Bytes = Bytes(1 << 30);

impl Workbench {
    /// The selection, or a word on how to make one.
    fn selected(&mut self) -> Option<Rect> {
        if self.selection.is_none() {
            self.say(t!("select-first"));
        }
        self.selection
    }

    pub(super) fn edit_selection(&mut self, edit: impl FnOnce(Rect) -> Edit, context: &Context) {
        if let Some(region) = self.selected() {
            self.obey(Command::Edit(edit(region), false), context);
        }
    }

    pub(super) fn select_all(&mut self) {
        self.tool = Tool::Select;
        self.link.ask(|session| {
            session.carried = None;
            Ok(Some(Command::Select(session.timeline.world().bounds()?)))
        });
    }

    /// Each fill is another soup.
    pub(super) fn fill(&mut self, context: &Context) {
        let soup = Soup::new(&format!("{:?}", std::time::SystemTime::now()), 0.5);
        self.edit_selection(|region| Edit::Fill(region, soup), context);
    }

    /// Turns what is in hand, or else the selection about its middle.
    pub(super) fn turn(&mut self, orientation: Orientation, context: &Context) {
        if let Some(ghost) = &mut self.held {
            *ghost = ghost.oriented(orientation);
        } else if let Some(region) = self.selected() {
            let turned = region.oriented(orientation);
            let turned = turned.moved(region.centre() - turned.centre());
            if self.fits(turned) {
                self.selection = Some(turned);
                self.obey(Command::Carry(region, orientation, turned.corner()), context);
            }
        }
    }

    fn fits(&mut self, region: Rect) -> bool {
        let board = self.eye.topology.bounds();
        let fits = region.width <= board.width && region.height <= board.height;
        if !fits {
            self.say(t!("does-not-fit", width = region.width, height = region.height));
        }
        fits
    }

    /// Nothing is cut unless it has been copied.
    pub(super) fn copy(&mut self, cuts: bool) {
        let Some(region) = self.selected() else { return };
        self.link.ask(move |session| {
            session.timeline.halt()?;
            let Some(life) = session.timeline.world().life() else { return Ok(None) };
            let cells = life.cells_across(region)?;
            if cells.population() > COPIED_CELLS {
                return Err(Error::TooMuchAtOnce);
            }
            let text = formats::rle_of(&cells, life.header().rule);
            if cuts {
                session.edit(Edit::Erase(region), false)?;
            }
            Ok(Some(Command::Copied(text)))
        });
        self.last_edit = if cuts { self.link.sent } else { self.last_edit };
    }

    pub(super) fn paste(&mut self, text: String) {
        if self.kind == BoardKind::Life {
            let courier = self.link.courier.clone();
            self.link.courier.spawn(move || {
                let pattern =
                    formats::parse(text.as_bytes()).map_err(|error| error.in_file("clipboard"))?;
                let cells = match pattern.body {
                    Body::Cells(cells) => cells,
                    Body::Tree(tree) => {
                        engine::with_cells_of(&tree, &Budget::new(PASTED_TREE), Ok)?
                    }
                };
                courier.send(Command::Hold(Ghost::new(&cells), Some(pattern.header.rule)));
                let left_out = pattern.header.left_out;
                Ok(left_out.contains(&LeftOut::Pastes).then_some(Command::NotPasted(left_out)))
            });
        }
    }

    pub(super) fn hold(&mut self, ghost: Ghost, written_for: Option<Rule>) {
        let Some(&Subject::Life { rule, .. }) = self.status().map(|status| &status.subject) else {
            return;
        };
        if self.fits(ghost.bounds) {
            self.held = Some(ghost);
            self.say(match written_for.filter(|&theirs| theirs != rule) {
                Some(theirs) => t!("holding-other-rule", theirs = theirs, ours = rule),
                None => t!("holding"),
            });
        }
    }
}

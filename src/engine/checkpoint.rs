//! A saved copy of a board's cells, which any engine can restore.

use std::any::Any;
use std::sync::Arc;

use super::copying::tree_of;
use super::texels::Patch;
use super::{Engine, Result};
use crate::formats::frame::Container;
use crate::formats::{CellWriter, snapshot};
use crate::geometry::Rect;
use crate::gpu::Backup;
use crate::memory::{Buffer, Bytes, Reservation};
use crate::pattern::{Cells, Tree};
use crate::rule::Parity;
use crate::soup::Soup;
use crate::topology::FiniteGrid;

/// A board's saved cells, shared between clones. The GPU's stay on its device until they are [moved to
/// the host](Self::move_to_host).
#[derive(Clone)]
pub struct Checkpoint {
    form: Form,
    parity: Parity,
}

/// How the cells are stored. Each engine uses the form that is nearest to its own.
#[derive(Clone)]
enum Form {
    Snapshot(Arc<Buffer>),
    Native(Arc<dyn NativeCells>),
    Tree(Arc<(Tree, Reservation)>),
    Soup(Soup),
}

/// The texels of a whole board, in bands from top to bottom.
pub(super) type TexelBands<'a> = Box<dyn Iterator<Item = Result<Vec<Patch>>> + 'a>;

/// Cells in the layout of one engine, which can take them back faster than as a stream.
pub(super) trait NativeCells: Any + Send + Sync {
    /// Returns the most host memory that the cells take.
    fn size(&self) -> Bytes;

    /// Hands `take` the cells, some at a time.
    fn stream(&self, take: &mut dyn FnMut(Cells) -> Result<()>) -> Result<()>;

    /// The copy of the textures, if they come from a device.
    fn backup(&self) -> Option<&Backup> {
        None
    }

    /// The texels, if they are kept as texels and are those of `grid`.
    fn texels(&self, _grid: FiniteGrid) -> Option<TexelBands<'_>> {
        None
    }
}

impl Checkpoint {
    pub(super) fn of(cells: Arc<impl NativeCells>, parity: Parity) -> Self {
        Self { form: Form::Native(cells), parity }
    }

    /// See [`Engine::parity`].
    pub(super) fn parity(&self) -> Parity {
        self.parity
    }

    /// The cells, if they are kept as a `T`.
    pub(super) fn native<T: NativeCells>(&self) -> Option<Arc<T>> {
        let Form::Native(cells) = &self.form else { return None };
        (cells.clone() as Arc<dyn Any + Send + Sync>).downcast().ok()
    }

    /// See [`NativeCells::texels`].
    pub(super) fn texels(&self, grid: FiniteGrid) -> Option<TexelBands<'_>> {
        if let Form::Native(cells) = &self.form { cells.texels(grid) } else { None }
    }

    pub(super) fn packed(engine: &mut (impl Engine + ?Sized)) -> Result<Self> {
        let buffer = Buffer::filled(&engine.budget().clone(), |out| -> Result<()> {
            let mut writer = snapshot::Writer::of_cells_alone(out, engine.rule().digits())?;
            match engine.rule().two_state() {
                Some(_) => engine.read(Rect::EVERYWHERE, &mut |words| Ok(writer.write(words)?)),
                None => {
                    engine.read_states(Rect::EVERYWHERE, &mut |it| Ok(writer.write_states(it)?))
                }
            }?;
            Ok(writer.finish()?)
        });
        Ok(Self { form: Form::Snapshot(buffer??.into()), parity: engine.parity() })
    }

    /// Saves the board as a quadtree, for a board that may have too many cells to list.
    pub(super) fn as_a_tree(engine: &mut impl Engine) -> Result<Self> {
        Ok(Self { form: Form::Tree(tree_of(engine)?.into()), parity: engine.parity() })
    }

    /// Makes the checkpoint of a fresh soup, which takes no memory.
    pub(crate) fn of_soup(soup: Soup) -> Self {
        Self { form: Form::Soup(soup), parity: Parity::Even }
    }

    /// Waits until the cells are in the host's memory, where they outlast a lost device.
    pub fn move_to_host(&self) -> Result<()> {
        Ok(self.backup().map_or(Ok(()), Backup::move_to_host)?)
    }

    /// Returns the copy of the textures, if the GPU engine made this checkpoint.
    pub(crate) fn backup(&self) -> Option<&Backup> {
        if let Form::Native(cells) = &self.form { cells.backup() } else { None }
    }

    /// Returns the most host memory that the checkpoint takes.
    pub fn size(&self) -> Bytes {
        Bytes(match &self.form {
            Form::Snapshot(bytes) => (**bytes).as_ref().len() as u64,
            Form::Native(cells) => cells.size().0,
            Form::Tree(tree) => tree.1.size().0,
            Form::Soup(_) => 0,
        })
    }

    /// Implements [`Engine::restore`] for any form on any engine.
    pub(super) fn stream_into(&self, engine: &mut (impl Engine + ?Sized)) -> Result<()> {
        engine.set_parity(self.parity)?;
        match &self.form {
            Form::Soup(soup) => engine.fill_with_soup(soup),
            Form::Tree(tree) => engine.clear().and_then(|()| engine.load_tree(&tree.0)),
            Form::Native(native) => {
                engine.clear()?;
                native.stream(&mut |cells| engine.set(&cells, true))
            }
            Form::Snapshot(bytes) => {
                engine.clear()?;
                const SOUND: &str = "this snapshot was written here, and has not left memory";
                let reader = Container::of_buffer(bytes.clone()).and_then(snapshot::Reader::new);
                reader.expect(SOUND).stream(|cells| engine.set_states(&cells.expect(SOUND)))
            }
        }
    }
}

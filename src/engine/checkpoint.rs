//! A board's cells, put by so that any engine can take them up again.

use std::sync::Arc;

use super::cpu::Archive;
use super::gpu::TexelCopy;
use super::{Engine, Result};
use crate::formats::frame::Frame;
use crate::formats::{CellWriter, snapshot};
use crate::geometry::Rect;
use crate::gpu::Backup;
use crate::memory::{Buffer, Bytes, Reservation};
use crate::pattern::{Header, Tree};
use crate::soup::Soup;

/// Clones share their cells. The GPU's stay on its device until they are [secured](Self::move_to_host).
#[derive(Clone)]
pub struct Checkpoint(pub(super) Form);

/// Each engine keeps its cells in whichever form is nearest to its own.
#[derive(Clone)]
pub(super) enum Form {
    Snapshot(Arc<Buffer>),
    Tiles(Arc<Archive>),
    Texels(Arc<TexelCopy>),
    Tree(Arc<(Tree, Reservation)>),
    Soup(Soup),
}

impl Checkpoint {
    pub(super) fn packed(engine: &mut (impl Engine + ?Sized)) -> Result<Self> {
        let buffer = Buffer::filled(&engine.budget().clone(), |out| -> Result<()> {
            let mut writer = snapshot::Writer::new(out, &Header::default(), Rect::EVERYWHERE)?;
            engine.read(Rect::EVERYWHERE, &mut |words| Ok(writer.write(words)?))?;
            Ok(writer.finish()?)
        });
        Ok(Self(Form::Snapshot(buffer??.into())))
    }

    /// For a board that may be too large to list.
    pub(super) fn as_a_tree(engine: &mut impl Engine) -> Result<Self> {
        let (mut tree, mut reservation) = (Tree::default(), engine.budget().empty_reservation());
        engine.branches(&mut |branch| {
            tree.push(branch).expect("quarters come first");
            Ok(reservation.resize(Bytes(tree.bytes()))?)
        })?;
        Ok(Self(Form::Tree(Arc::new((tree, reservation)))))
    }

    /// A fresh soup, which takes no room.
    pub(crate) fn of_soup(soup: Soup) -> Self {
        Self(Form::Soup(soup))
    }

    /// Waits until the cells are in the host's memory, where they outlast a lost device.
    pub fn move_to_host(&self) -> Result<()> {
        Ok(self.backup().map_or(Ok(()), Backup::move_to_host)?)
    }

    /// The texels, if it was the GPU that kept it.
    pub(crate) fn backup(&self) -> Option<&Backup> {
        if let Form::Texels(copy) = &self.0 { Some(&copy.backup) } else { None }
    }

    /// The most that it takes in the host's memory.
    pub fn size(&self) -> Bytes {
        Bytes(match &self.0 {
            Form::Snapshot(bytes) => (**bytes).as_ref().len() as u64,
            Form::Tiles(tiles) => tiles.bytes,
            Form::Texels(copy) => copy.backup.size().0,
            Form::Tree(tree) => tree.1.size().0,
            Form::Soup(_) => 0,
        })
    }

    /// [`Engine::restore`], for any form on any engine.
    pub(super) fn stream_into(&self, engine: &mut (impl Engine + ?Sized)) -> Result<()> {
        match &self.0 {
            Form::Soup(soup) => engine.fill_with_soup(soup),
            Form::Tree(tree) => engine.clear().and_then(|()| engine.load_tree(&tree.0)),
            Form::Tiles(tiles) => {
                engine.clear()?;
                tiles.stream(|cells| engine.set(&cells, true))
            }
            Form::Texels(copy) => {
                engine.clear()?;
                copy.stream(|cells| engine.set(&cells, true))
            }
            Form::Snapshot(bytes) => {
                engine.clear()?;
                const SOUND: &str = "this snapshot was written here, and has not left memory";
                let reader = Frame::of_buffer(bytes.clone()).and_then(snapshot::Reader::new);
                reader.expect(SOUND).stream(|cells| engine.set(&cells.expect(SOUND), true))
            }
        }
    }
}

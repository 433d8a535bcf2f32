//! A board's cells, put by so that any engine can take them up again.

use std::io;
use std::sync::Arc;

use super::cpu::Archive;
use super::gpu::TexelCopy;
use super::{Engine, Result};
use crate::formats::frame::Frame;
use crate::formats::{CellWriter, snapshot};
use crate::geometry::Rect;
use crate::gpu::Backup;
use crate::memory::Bytes;
use crate::pattern::{Header, Tree};
use crate::soup::Soup;

/// Clones share their cells. The GPU's stay on its device until they are [secured](Self::secure).
#[derive(Clone)]
pub struct Checkpoint(pub(super) Form);

/// Each engine keeps its cells in whichever form is nearest to its own.
#[derive(Clone)]
pub(super) enum Form {
    Snapshot(Arc<[u8]>),
    Tiles(Arc<Archive>),
    Texels(Arc<TexelCopy>),
    Tree(Arc<Tree>),
    Soup(Soup),
}

impl Checkpoint {
    pub(super) fn packed(engine: &mut (impl Engine + ?Sized)) -> Result<Self> {
        let mut bytes = Vec::new();
        let mut writer = snapshot::Writer::new(&mut bytes, &Header::default(), Rect::EVERYWHERE)?;
        engine.read(Rect::EVERYWHERE, &mut |words| writer.write(words))?;
        writer.finish()?;
        drop(writer);
        Ok(Self(Form::Snapshot(bytes.into())))
    }

    /// A fresh soup, which takes no room.
    pub(crate) fn of_soup(soup: Soup) -> Self {
        Self(Form::Soup(soup))
    }

    /// Waits until the cells are in the host's memory, where they outlast a lost device.
    pub fn secure(&self) -> Result<()> {
        Ok(self.backup().map_or(Ok(()), Backup::secure)?)
    }

    /// The texels, if it was the GPU that kept it.
    pub(crate) fn backup(&self) -> Option<&Backup> {
        if let Form::Texels(copy) = &self.0 { Some(&copy.backup) } else { None }
    }

    /// The most that it takes in the host's memory.
    pub fn size(&self) -> Bytes {
        Bytes(match &self.0 {
            Form::Snapshot(bytes) => bytes.len() as u64,
            Form::Tiles(tiles) => tiles.bytes,
            Form::Texels(copy) => copy.backup.size().0,
            Form::Tree(tree) => tree.bytes(),
            Form::Soup(_) => 0,
        })
    }

    /// [`Engine::restore`], for any form on any engine.
    pub(super) fn pour_into(
        &self,
        engine: &mut (impl Engine + ?Sized),
        memory: Bytes,
    ) -> Result<()> {
        match &self.0 {
            Form::Soup(soup) => engine.sow(soup),
            Form::Tree(tree) => engine.clear().and_then(|()| engine.plant(tree, memory)),
            Form::Tiles(tiles) => {
                engine.clear()?;
                tiles.pour(|cells| engine.set(&cells, true))
            }
            Form::Texels(copy) => {
                engine.clear()?;
                copy.pour(|cells| engine.set(&cells, true))
            }
            Form::Snapshot(bytes) => {
                engine.clear()?;
                let reader = Frame::of_bytes(bytes.clone())
                    .and_then(snapshot::Reader::new)
                    .map_err(io::Error::other)?;
                reader.pour(|cells| engine.set(&cells.map_err(io::Error::other)?, true))
            }
        }
    }
}

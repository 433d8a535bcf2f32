//! A board's cells, put by so that any engine can take them up again.

use std::io;
use std::sync::Arc;

use super::cpu::Archive;
use super::{Engine, Result};
use crate::formats::frame::Frame;
use crate::formats::{CellWriter, snapshot};
use crate::geometry::Rect;
use crate::memory::Bytes;
use crate::pattern::{Header, Tree};
use crate::soup::Soup;

/// It lives in the host's memory, so it outlasts a lost device. Clones share their cells.
#[derive(Clone)]
pub struct Checkpoint(pub(super) Form);

/// Each engine keeps its cells in whichever form is nearest to its own.
#[derive(Clone)]
pub(super) enum Form {
    Snapshot(Arc<[u8]>),
    Tiles(Arc<Archive>),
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

    /// The most that it takes.
    pub fn size(&self) -> Bytes {
        Bytes(match &self.0 {
            Form::Snapshot(bytes) => bytes.len() as u64,
            Form::Tiles(tiles) => tiles.bytes,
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

//! A saved copy of a whole garden, which either the CPU or the GPU can restore.

use std::sync::Arc;

use super::file::Record;
use super::{Error, Garden, GardenShape};
use crate::engine::EngineError;
use crate::formats::frame::Container;
use crate::gpu::Backup;
use crate::memory::{Buffer, Bytes};
use crate::progress::Progress;

/// A garden's state at one generation. Clones share their cells.
#[derive(Clone)]
pub struct Checkpoint {
    pub shape: GardenShape,
    form: Form,
}

#[derive(Clone)]
enum Form {
    Snapshot(Arc<Buffer>),
    Texels(Arc<(Record, Backup)>),
}

impl Checkpoint {
    /// Returns the saved texels, if the checkpoint was made on the GPU.
    pub fn backup(&self) -> Option<&Backup> {
        if let Form::Texels(kept) = &self.form { Some(&kept.1) } else { None }
    }

    /// Returns how much of the host's memory the checkpoint takes.
    pub fn size(&self) -> Bytes {
        match &self.form {
            Form::Snapshot(bytes) => Bytes((**bytes).as_ref().len() as u64),
            Form::Texels(kept) => kept.1.size(),
        }
    }
}

impl Garden {
    pub(crate) fn checkpoint(&mut self) -> Result<Checkpoint, Error> {
        let (stepper, shape) = (self.race.leader(), self.shape());
        let memory = stepper.options.memory.clone();
        let form = match stepper.backend.backup(&stepper.bands(), &memory) {
            Some(backup) => Form::Texels(Arc::new((self.record(), backup?))),
            None => {
                let buffer = Buffer::filled(&memory, |out| self.write(out, Progress::UNWATCHED));
                Form::Snapshot(buffer.map_err(EngineError::from)??.into())
            }
        };
        Ok(Checkpoint { shape, form })
    }

    /// Restores the garden from a checkpoint, which must have the same shape.
    pub(crate) fn restore(&mut self, checkpoint: &Checkpoint) -> Result<(), Error> {
        match &checkpoint.form {
            Form::Snapshot(bytes) => self.reread(Container::of_buffer(bytes.clone())?),
            Form::Texels(kept) => {
                let stepper = self.adopt(&kept.0)?;
                let bands = stepper.bands();
                stepper.backend.restore(&kept.1, &bands)?;
                Ok(stepper.recount()?)
            }
        }
    }
}

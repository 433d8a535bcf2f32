//! Carries on after a lost graphics device or a panic.

use super::Worker;
use crate::app::protocol::{Event, Failure};
use crate::app::worker::unpanicked;
use crate::engine::EngineKind;
use crate::gpu::Gpu;
use crate::simulation::Error;

impl Worker {
    pub fn switch_device(&mut self, gpu: Gpu) -> Result<(), Error> {
        self.publisher.switch_device(&gpu);
        self.settings.devices.gpu = Some(gpu);
        if self.is_on_the_gpu() { self.fall_back() } else { Ok(()) }
    }

    fn is_on_the_gpu(&mut self) -> bool {
        self.timeline.world().engine_kind() == EngineKind::Gpu
    }

    fn fall_back(&mut self) -> Result<(), Error> {
        self.fork = None;
        self.timeline.fall_back()?;
        self.outbox.report(Event::FellBack);
        Ok(())
    }

    /// Recovers from an error so that the board can still be used, and returns what to tell the window.
    pub(super) fn handle_error(&mut self, error: Error) -> Failure {
        if let Error::Panicked(_) = error {
            self.recover_from_panic(error)
        } else if error.is_of_the_device()
            && self.is_on_the_gpu()
            && unpanicked(|| self.fall_back()).is_ok()
        {
            Failure::DeviceLost
        } else {
            Failure::Error(error)
        }
    }

    /// After a panic the world may be in any state, so it is replayed from its last checkpoint. The
    /// fault may strike again, so unsaved edits go to a file as well.
    fn recover_from_panic(&mut self, cause: Error) -> Failure {
        (self.fork, self.moved_selection) = (None, None);
        self.refuse_waiting();
        let now = self.timeline.generation();
        if let Err(error) = unpanicked(|| self.timeline.fall_back()) {
            self.outbox.report(Event::NoBoard(error));
            return Failure::Error(cause);
        }
        let rescued = unpanicked(|| self.rescue());
        self.timeline.seek(now);
        Failure::Panicked { cause: cause.to_string(), rescued }
    }
}

//! Slow work that is done away from the window's thread, and ends in a command.

use std::sync::Arc;

use super::Workbench;
use crate::app::command::{BoardKind, Command, Experiment};
use crate::engine::EngineKind;
use crate::engine::cpu::Workers;
use crate::lab::Lab;
use crate::simulation::Settings;
use crate::{bench, record};

impl Workbench {
    pub(super) fn experiment(&mut self, work: Experiment) {
        self.link.courier.spawn(move || {
            let outcome = work(&Lab::default());
            Ok(Some(outcome.unwrap_or_else(|error| Command::Failed(error.to_string()))))
        });
    }

    pub(super) fn scout_zoom(&mut self) {
        let size = self.eye.pane_size();
        self.link.ask(move |session| {
            let life = session.timeline.world().life();
            let zoom = life.and_then(|life| record::zoom_out(life, size, 1.0).ok());
            Ok(zoom.map(|(keys, _)| Command::Zoom(keys)))
        });
    }

    /// Counts a copy of the board on other threads, while the board runs on.
    pub(super) fn count(&mut self) {
        if self.kind == BoardKind::Life && self.panels.census.begin() {
            self.link.tell(|session| {
                let moment = session.timeline.world().moment()?;
                let settings = session.settings.clone();
                let engine = session.timeline.world().topology().torus().map(|_| EngineKind::Cpu);
                // Threads of its own, or the board would wait its turn for them.
                let workers = Workers::new(Some(settings.workers.threads().div_ceil(2)));
                let (board, lease) = (session.board, Arc::downgrade(&session.lease));
                session.courier.spawn(move || {
                    let is_wanted = || lease.strong_count() > 0;
                    let mut copy = moment.revive(&Settings { engine, workers, ..settings })?;
                    let census = copy.life().map(|life| life.census(&is_wanted));
                    let census = census.filter(|_| is_wanted()).transpose()?;
                    Ok(census.map(|census| Command::Counted(census, moment.generation(), board)))
                });
                Ok(())
            });
        }
    }

    pub(super) fn race(&mut self) {
        self.panels.engines.begin();
        self.link.ask(|session| {
            let world = session.timeline.world();
            let rates = bench::duel(
                &world.moment()?,
                world.topology(),
                world.life().is_some(),
                &session.settings,
            );
            Ok(Some(Command::Raced(rates)))
        });
    }
}

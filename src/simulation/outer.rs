//! Opens `meta:SOURCE`: the source on a board of its own, then that board in metapixels.

use super::{Error, Settings, Simulation, Start};
use crate::engine::EngineKind;
use crate::formats::Contents;
use crate::geometry::{COORDINATE_LIMIT, Point, Rect};
use crate::meta::{self, Machine, Outer};
use crate::pattern::{Body, Header, Pattern};
use crate::topology::{Topology, Torus};

impl Simulation {
    pub(super) fn in_metapixels(start: Start, settings: &Settings) -> Result<Self, Error> {
        let title = start.title.clone();
        let size = settings.size_or(&start, [16, 16]);
        let plain = Settings { engine: Some(EngineKind::Cpu), size, ..settings.clone() };
        let mut outer = Self::new(Start { is_meta: false, ..start }, &plain)?;
        let Header { rule, topology, .. } = outer.header;
        let live = outer.bounds()?.unwrap_or(Rect::new(0, 0, 1, 1));
        let grid = topology.torus().map_or(live.grown(settings.ring.into()), Torus::bounds);
        if rule.has_b0() {
            return Err(Error::Meta("metapixels cannot play a B0 rule".into()));
        }
        if grid.area() > meta::MAX_PIXELS
            || !Rect::default().grown(COORDINATE_LIMIT / meta::PITCH / 2).contains(grid)
        {
            let (width, height) = (grid.width, grid.height);
            return Err(Error::Meta(format!(
                "{width}x{height} metapixels are too many or too far out; the limit is 2^20, near the origin"
            )));
        }
        let (machine, tree) =
            Machine::build(&outer.cells(Rect::EVERYWHERE)?, rule, topology, grid)?;

        let scaled = |torus: Torus| {
            let shift = Point::new(torus.shift().x * meta::PITCH, torus.shift().y * meta::PITCH);
            Torus::shifted(torus.width() * meta::PITCH, torus.height() * meta::PITCH, shift)
                .map(Topology::Torus)
        };
        let header = Header {
            name: Some(title.clone()),
            comments: vec![format!("OTCA metapixels, by Brice Due, playing {rule}.")],
            topology: topology
                .torus()
                .map_or(Ok(Topology::Plane), scaled)
                .map_err(|cause| Error::Meta(cause.to_string()))?,
            ..Header::default()
        };
        let contents = Some(Contents::Pattern(Pattern {
            header,
            body: Body::Tree(tree),
            ..Pattern::default()
        }));
        let inner = Settings { size: None, rule: None, ..settings.clone() };
        Ok(Self {
            machine: Some(machine),
            ..Self::new(Start { title, contents, is_meta: false }, &inner)?
        })
    }

    /// The outer board, if this is one of metapixels.
    pub fn outer(&mut self) -> Result<Option<Outer>, Error> {
        let Header { topology, generation, .. } = self.header;
        let outer = self
            .machine
            .as_mut()
            .map(|machine| machine.decode(&mut *self.engine, topology, generation));
        Ok(outer.transpose()?)
    }
}

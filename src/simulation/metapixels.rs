//! Opens `meta:SOURCE`: the source on a board of its own, then that board in metapixels, whose
//! field grows as it is stepped.

use super::{Error, Settings, Simulation, Start};
use crate::engine::EngineKind;
use crate::formats::Contents;
use crate::geometry::Rect;
use crate::meta::{self, Field, FieldGrowth, Machine, Outer};
use crate::pattern::{Body, Generation, Header, Pattern};
use crate::rule::{Neighbourhood, Rule};
use crate::topology::{FiniteGrid, GridKind, Topology};

fn check_size(grid: Rect) -> Result<(), Error> {
    meta::is_buildable(grid).then_some(()).ok_or(Error::TooManyMetapixels(grid))
}

/// Fails unless metapixels can play this rule on this grid. They count eight neighbours, and all face one way.
fn check_playable(rule: &Rule, topology: Topology) -> Result<(), Error> {
    let refused = match (rule.neighbourhood(), topology.kind()) {
        _ if rule.has_b0() => "a B0 rule".into(),
        (Neighbourhood::Hexagonal, _) => "a hexagonal rule".into(),
        (Neighbourhood::VonNeumann, _) => "a von Neumann rule".into(),
        _ if rule.counts().is_none() && rule.is_isotropic() => {
            "an isotropic non-totalistic rule".into()
        }
        _ if rule.counts().is_none() => "a rule that does more than count neighbours".into(),
        (_, GridKind::Plane | GridKind::Torus) => return Ok(()),
        (_, kind) => format!("on a {kind}"),
    };
    Err(Error::Meta(format!("metapixels cannot play {refused}")))
}

impl Simulation {
    pub(super) fn in_metapixels(start: Start, settings: &Settings) -> Result<Self, Error> {
        let title = start.title.clone();
        let size = start.size_or(settings, [16, 16]);
        let plain = Settings { engine: Some(EngineKind::Cpu), size, ..settings.clone() };
        let mut outer = Self::new(Start { is_meta: false, ..start }, &plain)?;
        let (own, topology) = (&outer.header.rule, outer.header.topology);
        let rule = own
            .of_live_cells()
            .ok_or_else(|| Error::Meta(format!("metapixels cannot play {}", own.family())))?;
        if outer.has_interfering_marks()? {
            return Err(Error::Meta(
                "metapixels cannot play marks that change the cells around them".into(),
            ));
        }
        check_playable(&rule, topology)?;
        check_size(
            topology.finite().map_or(outer.bounds()?.unwrap_or_default(), FiniteGrid::bounds),
        )?;
        let cells = outer.cells(Rect::EVERYWHERE)?;
        let mut field = Field::new(&cells, rule, topology, settings.source_options.rings);
        let horizon = settings.horizon.unwrap_or(0).max(1);
        field.grow_early(Generation(0), horizon, &settings.devices.cpu_options())?;
        field.begin();
        let grid = field.grid_at(Generation(0));
        check_size(grid)?;
        let machine = Machine::new(rule, field);
        let tree = machine.build(&cells, topology, grid);

        let scaled = |torus: FiniteGrid| {
            let shift = torus.edges().shift() * meta::PITCH;
            FiniteGrid::shifted_torus(
                torus.width() * meta::PITCH,
                torus.height() * meta::PITCH,
                shift,
            )
            .map(Topology::from)
        };
        let header = Header {
            name: Some(title.clone()),
            comments: vec![format!("OTCA metapixels, by Brice Due, playing {rule}.")],
            left_out: outer.header.left_out.clone(),
            topology: topology
                .finite()
                .map_or(Ok(Topology::PLANE), scaled)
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

    /// Adds the metapixels that are due now. Returns how many generations may be stepped before more are.
    pub(super) fn grow_field(&mut self) -> Result<u64, Error> {
        let Header { topology, generation: now, .. } = self.header;
        let Some(machine) = &mut self.machine else { return Ok(u64::MAX) };
        machine.field.look_past(now, &self.settings.devices.cpu_options())?;
        let (built, grid) = (machine.field.grid_at(now), machine.field.grid_at(now + 1));
        if grid != built && machine.grown_at != Some(now) {
            check_size(grid)?;
            let FieldGrowth { gained, lost } =
                machine.growth([built, grid], now, &self.settings.devices.cpu_options())?;
            if !topology.bounds().contains(gained.bounds().unwrap_or_default()) {
                return Err(Error::FieldOutgrewGpu);
            }
            self.engine.load_tree(&gained)?;
            self.engine.set(&lost, false)?;
            machine.grown_at = Some(now);
        }
        let ahead = machine.field.next_stop(now).map_or(u128::MAX, |stop| stop.0 - now.0);
        Ok(ahead.try_into().unwrap_or(u64::MAX))
    }

    /// Adds all the metapixels that the next `generations` need, so that nothing has to stop for them.
    pub(crate) fn grow_field_for(&mut self, generations: u64) -> Result<(), Error> {
        let Some(machine) = &mut self.machine else { return Ok(()) };
        let (now, mut field) = (self.header.generation, machine.field.clone());
        let is_enough = field.grow_early(now, generations, &self.settings.devices.cpu_options())?;
        check_size(field.grid_at(now + 1))?;
        if !is_enough {
            return Err(Error::FieldMustGrow);
        }
        (machine.field, machine.grown_at) = (field, None);
        self.grow_field().map(drop)
    }

    /// Returns the outer board that the metapixels show, or `None` if this board is not made of metapixels.
    pub fn outer(&mut self) -> Result<Option<Outer>, Error> {
        let Header { topology, generation, .. } = self.header;
        let Some(machine) = &mut self.machine else { return Ok(None) };
        machine.field.look_past(generation, &self.settings.devices.cpu_options())?;
        Ok(Some(machine.decode(&mut *self.engine, topology, generation)?))
    }
}

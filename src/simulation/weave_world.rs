//! Reads what to weave from, and wraps a solver as a [`World`](super::World). One generation is a batch of
//! the solver's choices.

use std::io;
use std::path::Path;
use std::time::Instant;

use super::{Edit, Error, Settings, Simulation, Start, WorldKind};
use crate::engine::EngineKind;
use crate::formats::{self, AtomicFile};
use crate::garden::Terrain;
use crate::geometry::Rect;
use crate::memory::{Budget, Bytes, Reservation};
use crate::pattern::{Generation, Header, Pattern};
use crate::progress::Progress;
use crate::rule::Rule;
use crate::topology::{Edges, GridKind, Topology};
use crate::view::{ShadeTarget, View};
use crate::weave::{self, Design, Grid, Overlap, Picture, SAMPLES, Solver, StillLife, TileSet};

/// About how many generations a weave takes, whatever its size.
const GENERATIONS: usize = 400;
/// The widest terrain that is woven. A larger garden repeats it.
const TERRAIN_SIDE: u32 = 1024;

/// A weave in progress: a solver that can be stepped like any other world.
pub struct WeaveWorld {
    title: String,
    pub solver: Solver,
    /// The rule of the woven pattern, if it is Life.
    rule: Rule,
    generation: Generation,
    budget: Budget,
    reservation: Reservation,
}

/// Reads the design that `name` gives: `still-life`, a PNG, a tile file, a built-in sample, or any source of
/// Life.
pub fn read_design(name: &Path, overlap: Overlap, settings: &Settings) -> Result<Design, Error> {
    let built_in = SAMPLES.iter().find(|(known, _)| name == Path::new(known) && !name.is_file());
    if name == Path::new("still-life") {
        return Ok(Design::StillLife(StillLife {
            rule: settings.two_state_rule()?,
            density: settings.source_options.still_life_density,
            mask: None,
        }));
    }
    let unopened = |cause| Error::Open { path: name.to_owned(), cause };
    let read = || std::fs::read(name).map_err(unopened);
    let of_picture = |sample: weave::Result<Picture>| overlap.tiles(&sample?);
    let of_file = |bytes: &[u8]| match Picture::is_png(bytes) {
        true => of_picture(Picture::read(bytes)),
        false => TileSet::parse(bytes, name.parent().unwrap_or(name)),
    };
    let tiles = match (built_in, &*formats::extension(name)) {
        (Some((_, bytes)), _) => of_file(bytes),
        (_, "toml") => of_file(&read()?),
        (_, "png") => of_picture(Picture::read(&read()?)),
        (_, "jpg" | "jpeg" | "gif" | "bmp" | "webp") => {
            return Err(unopened(io::Error::other("the only pictures that can be read are PNG")));
        }
        _ => {
            let mut life = Simulation::open(name, &settings.for_another_board())?;
            let live = life.bounds()?.unwrap_or_default();
            of_picture(Picture::of_cells(&life.cells_across(live)?, overlap.window))
        }
    };
    Ok(Design::Tiles(
        tiles.map_err(|cause| Error::Sample { file: name.display().to_string(), cause })?.into(),
    ))
}

/// The grid that `--size` or a rule's torus asks for, or else one that suits `design`.
pub fn grid_for(design: &Design, wraps: bool, settings: &Settings) -> Result<Grid, Error> {
    let asked = settings.topology()?.filter(|grid| grid.has_edges());
    let torus = asked.and_then(Topology::finite).filter(|grid| grid.edges() == Edges::TORUS);
    match asked.filter(|_| torus.is_none()).map(Topology::kind) {
        None => {}
        Some(GridKind::Torus) => return Err(weave::Error::Shifted.into()),
        Some(kind) => return Err(weave::Error::OtherGrid(kind).into()),
    }
    let [width, height] = torus
        .map_or([design.usual_side(); 2], |size| [size.width() as usize, size.height() as usize]);
    let wraps = wraps || settings.rule.as_ref().is_some_and(|rule| rule.topology.has_edges());
    Ok(Grid { width, height, wraps })
}

fn seed_of(settings: &Settings) -> u64 {
    u64::from(settings.soup.key[0]) << 32 | u64::from(settings.soup.key[1])
}

/// Makes the terrain that `name` gives: `hedges`, `open`, `woven`, or a sample whose dark pixels are rock.
pub(super) fn terrain(name: &Path, size: [u32; 2], settings: &Settings) -> Result<Terrain, Error> {
    let sample = match name.to_str() {
        Some("hedges") => return Ok(Terrain::Hedges),
        Some("open") => return Ok(Terrain::Open),
        Some("woven") => Path::new("hedges"),
        _ => name,
    };
    let [width, height] = size.map(|side| {
        (1..=TERRAIN_SIDE).rfind(|&part| side.is_multiple_of(part)).unwrap_or(1) as usize
    });
    let (design, grid) =
        (read_design(sample, Overlap::default(), settings)?, Grid { width, height, wraps: true });
    let _reservation = settings.budget().reserve(Bytes(design.memory_for(grid)))?;
    let mut solver = design.loom(grid, seed_of(settings))?;
    solver.finish()?;
    let picture = solver.picture()?;
    let rocks = if solver.is_life() { solver.cells()? } else { picture.cells(Picture::is_dark) };
    Ok(Terrain::Rocks(rocks, [picture.width as i64, picture.height as i64]))
}

impl WeaveWorld {
    pub fn new(
        title: String,
        design: &Design,
        grid: Grid,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let budget = settings.budget();
        let reservation = budget.reserve(Bytes(design.memory_for(grid)))?;
        let solver = design.loom(grid, seed_of(settings))?;
        let rule = settings.two_state_rule()?;
        Ok(Self { title, solver, rule, generation: Generation(0), budget, reservation })
    }

    pub(crate) fn copy(&self) -> Result<Self, Error> {
        let (budget, reservation) =
            (self.budget.clone(), self.budget.reserve(self.reservation.size())?);
        Ok(Self {
            title: self.title.clone(),
            solver: self.solver.clone(),
            budget,
            reservation,
            ..*self
        })
    }

    pub(super) fn restore(&mut self, earlier: &Self) {
        self.solver.clone_from(&earlier.solver);
        self.generation = earlier.generation;
    }

    /// The finished weave as a board, if it is of live and dead cells.
    pub fn as_life(&self) -> Result<Option<Start>, Error> {
        if !self.solver.is_life() {
            return Ok(None);
        }
        let (topology, cells) = (self.solver.topology(), self.solver.cells()?);
        let cells = if topology.has_edges() { cells.moved(topology.anchor()) } else { cells };
        let header = Header { rule: self.rule.into(), topology, ..Header::default() };
        Ok(Some(Start::of(&self.title, Pattern { header, ..Pattern::fixed(cells) })))
    }
}

/// These are the methods that [`World`](super::World) calls.
impl WeaveWorld {
    pub(super) fn title(&self) -> &str {
        &self.title
    }

    pub(super) fn topology(&self) -> Topology {
        self.solver.topology()
    }

    pub(super) fn generation(&self) -> Generation {
        self.generation
    }

    pub(super) fn engine_kind(&self) -> EngineKind {
        EngineKind::Cpu
    }

    pub(super) fn processor(&self) -> String {
        crate::figures::counted(self.solver.tiles().count() as u64, "tile")
    }

    pub(super) fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64, Error> {
        let (Grid { width, height, .. }, mut taken) = (self.solver.grid(), 0);
        while taken < generations && (taken == 0 || Instant::now() < deadline) {
            // A choice decides about two cells.
            let is_finished = self.solver.undecided() == 0;
            self.solver.advance((width * height).div_ceil(2 * GENERATIONS) as u64)?;
            taken = if is_finished { generations } else { taken + 1 };
        }
        self.generation = self.generation + taken;
        Ok(taken)
    }

    pub(super) fn population(&self) -> Result<u128, Error> {
        Ok(self.solver.undecided() as u128)
    }

    pub(super) fn bounds(&mut self) -> Result<Option<Rect>, Error> {
        Ok(Some(self.solver.bounds()))
    }

    pub(super) fn shade(&mut self, view: &View, target: &mut dyn ShadeTarget) -> Result<(), Error> {
        self.solver.shade(view, target);
        Ok(())
    }

    pub(super) fn edit(&mut self, edit: &Edit) -> Result<(), Error> {
        let &Edit::Pin(pixel, brush) = edit else {
            return Err(Error::WrongKind("that edit", WorldKind::WEAVE));
        };
        Ok(self.solver.cell_at(pixel).map_or(Ok(()), |cell| self.solver.pin(cell, brush))?)
    }

    /// Saves the weave as a PNG or, if it is Life, in any Life format.
    pub(super) fn save(&mut self, path: &Path, progress: Progress) -> Result<(), Error> {
        let failed = Error::saving(path);
        if formats::extension(path) == "png" {
            // The picture is held twice: as pixels, and as the samples of the file.
            let _reservation =
                self.budget.reserve(Bytes(8 * self.solver.bounds().area() as u64))?;
            let png = self.solver.picture()?.to_png();
            return png.and_then(|png| AtomicFile::write(path, &png)).map_err(failed);
        }
        let start = self
            .as_life()?
            .ok_or_else(|| failed(io::Error::other("a picture's name must end in .png")))?;
        Simulation::new(start, &Settings { engine: Some(EngineKind::Cpu), ..Settings::default() })?
            .save(path, progress)
    }
}

//! The GPU engine: bit-packed ping-pong textures, stepped many generations a pass.

pub(crate) mod check;
mod compare;
pub(super) mod immediates;
mod layout;
pub(super) mod listing;
mod passes;
mod pyramid;
pub(super) mod rule_text;
mod seams;
pub mod shaders;
mod shape;
mod sheet;
mod submitter;
mod transfer;
pub(crate) mod trial;
mod variant;

use std::any::Any;
use std::sync::Arc;
use std::time::Instant;

use immediates::{SoupJob, SurveyJob};
use layout::Layout;
pub use layout::Limits;
pub use passes::Counts;
use pyramid::Pyramid;
pub use shape::{Gates, Shape};
use sheet::GpuBoard;
use submitter::PassSubmitter;
use transfer::TexelCopy;
pub use variant::Variant;

use super::checkpoint::Checkpoint;
use super::cpu::{Archive, CpuEngine};
use super::texels::{COLUMN, Patch};
use super::{Engine, EngineKind, Result, Survey, WordSink, reserve_for};
use crate::geometry::Rect;
use crate::gpu::{Canvas, Gpu, Kernel};
use crate::memory::{Budget, Bytes, Ledger, Reservation};
use crate::pattern::{Cells, Digest};
use crate::rule::{AnyRule, Parity, Rule};
use crate::soup::Soup;
use crate::topology::{FiniteGrid, Topology};
use crate::view::{ShadeTarget, View};

/// How a [`GpuEngine`] goes about its work. None of it changes a result.
#[derive(Clone, Debug)]
pub struct GpuOptions {
    pub shape: Shape,
    pub limits: Limits,
    pub memory: Budget,
    /// Whether tiles that have stopped changing are skipped.
    pub sleep: bool,
    /// How many runs of 32 tiles the first batch covers, before there are timings to go by.
    pub first_batch: Option<u32>,
    /// Whether stepping may start, on the team kernel, while the streaming one is being compiled.
    pub starts_early: bool,
}

impl GpuOptions {
    /// Returns the default options for a device, with a memory budget of their own.
    pub fn for_device(gpu: &Gpu) -> Self {
        Self::within(gpu, gpu.facts.budget(&Ledger::default(), None))
    }

    pub fn within(gpu: &Gpu, memory: Budget) -> Self {
        Self {
            shape: Shape::for_adapter(&gpu.facts),
            limits: Limits::of(&gpu.device),
            memory,
            sleep: true,
            first_batch: None,
            starts_early: false,
        }
    }

    fn layout(&self, grid: FiniteGrid) -> Layout {
        Layout::new(grid, self.shape.strip_rows.into(), self.limits)
    }

    /// Returns the device memory that a board would take.
    pub fn memory_for(&self, grid: FiniteGrid) -> Bytes {
        self.layout(grid).memory()
    }
}

/// The engine that steps a finite board on a graphics device.
pub struct GpuEngine {
    rule: AnyRule,
    board: GpuBoard,
    submitter: PassSubmitter,
    /// The block counts, which are made when first needed. A headless run does without them.
    pyramid: Option<Pyramid>,
    memory: Budget,
    /// The memory reserved for the board.
    _reservation: Reservation,
}

impl GpuEngine {
    /// Creates an empty board.
    ///
    /// # Panics
    /// If the shape is not [valid](Shape::is_valid).
    pub fn new(gpu: &Gpu, rule: Rule, grid: FiniteGrid, options: GpuOptions) -> Result<Self> {
        assert!(options.shape.is_valid(), "{:?} is out of range", options.shape);
        let _reservation = reserve_for(grid, &options.memory, |grid| options.memory_for(grid))?;
        let board = GpuBoard::new(gpu, options.layout(grid))?;
        let submitter = PassSubmitter::new(&board, rule, &options)?;
        Ok(Self {
            rule: rule.into(),
            board,
            submitter,
            pyramid: None,
            memory: options.memory,
            _reservation,
        })
    }

    pub fn counts(&self) -> Counts {
        self.submitter.passes.counts
    }

    /// Takes the cells of `other`, which must be of the same grid.
    pub fn copy_from(&mut self, other: &mut dyn Engine) -> Result<()> {
        self.set_parity(other.parity())?;
        // A checkpoint of the CPU's board would take half as much memory again as the board does.
        match other.as_any().and_then(|other| other.downcast_ref::<CpuEngine>()) {
            Some(cpu) => self.fill(|cells| cpu.patch(cells)),
            None => self.restore(&other.checkpoint()?),
        }
    }

    /// Replaces every cell. `patch_of` gives the texels of any part of the board.
    fn fill(&mut self, patch_of: impl Fn(Rect) -> Patch) -> Result<()> {
        transfer::fill(self.start_afresh(), patch_of)
    }

    /// Gets ready for every cell to be replaced, and returns the board.
    fn start_afresh(&mut self) -> &GpuBoard {
        self.submitter.start_afresh(&self.board);
        self.mark_stale();
        &self.board
    }

    fn mark_stale(&mut self) {
        if let Some(pyramid) = &mut self.pyramid {
            pyramid.stale = true;
        }
    }

    fn pyramid(&mut self) -> Result<(&mut Pyramid, &GpuBoard)> {
        let pyramid = match self.pyramid.take() {
            Some(pyramid) => pyramid,
            None => Pyramid::new(&self.board)?,
        };
        Ok((self.pyramid.insert(pyramid), &self.board))
    }
}

impl Engine for GpuEngine {
    fn rule(&self) -> &AnyRule {
        &self.rule
    }

    fn topology(&self) -> Topology {
        self.board.layout.grid.topology()
    }

    fn kind(&self) -> EngineKind {
        EngineKind::Gpu
    }

    fn processor(&self) -> String {
        self.board.gpu.label()
    }

    fn budget(&self) -> &Budget {
        self.memory.host()
    }

    fn as_any(&self) -> Option<&dyn Any> {
        Some(self)
    }

    fn boxes_of_differences(&self, other: &dyn Engine) -> Result<Option<Vec<Rect>>> {
        other.as_any().and_then(|it| it.downcast_ref()).map_or(Ok(None), |it| self.compare(it))
    }

    fn busy_cells(&self) -> u64 {
        self.submitter.passes.busy_tiles().ceil() as u64
            * (COLUMN * self.board.layout.strip_rows) as u64
    }

    fn parity(&self) -> Parity {
        self.submitter.passes.parity
    }

    fn set_parity(&mut self, parity: Parity) -> Result<()> {
        self.submitter.before_edit(&self.board);
        self.submitter.passes.parity = parity;
        Ok(())
    }

    fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64> {
        let taken = self.submitter.advance(&mut self.board, generations, deadline)?;
        if taken > 0 {
            self.mark_stale();
        }
        Ok(taken)
    }

    fn fill_with_soup(&mut self, soup: &Soup) -> Result<()> {
        let board = self.start_afresh();
        let kernel = board.gpu.kernel(&shaders::soup())?;
        let job = |first| SoupJob { first, chance: soup.chance, key: soup.key };
        for sheet in &board.sheets {
            let bindings = kernel.bind(&board.gpu, &[&sheet.uniform, &sheet.textures[board.front]]);
            board.for_each_tile(sheet, &kernel, &bindings, job)?;
        }
        Ok(board.gpu.run(board.gpu.encoder())?)
    }

    fn checkpoint(&mut self) -> Result<Checkpoint> {
        Ok(Checkpoint::of(Arc::new(TexelCopy::new(&self.board, &self.memory)?), self.parity()))
    }

    fn restore(&mut self, cells: &Checkpoint) -> Result<()> {
        self.set_parity(cells.parity())?;
        match (cells.native::<TexelCopy>(), cells.native::<Archive>()) {
            (Some(copy), _) if copy.fits(&self.board) => copy.restore(self.start_afresh()),
            (_, Some(tiles)) if tiles.topology.finite() == Some(self.board.layout.grid) => {
                self.fill(|cells| tiles.patch(cells))
            }
            _ => cells.stream_into(self),
        }
    }

    fn set(&mut self, cells: &Cells, alive: bool) -> Result<()> {
        self.submitter.before_edit(&self.board);
        self.mark_stale();
        transfer::set(&self.board, cells, alive)
    }

    fn read(&mut self, region: Rect, sink: &mut WordSink) -> Result<()> {
        transfer::read(&self.board, region, sink)
    }

    fn population(&mut self) -> Result<u128> {
        let (pyramid, board) = self.pyramid()?;
        Ok(pyramid.population(board)?)
    }

    fn survey(&mut self) -> Result<Survey> {
        let GpuBoard { gpu, layout, sheets, front, .. } = &self.board;
        let kernel = gpu.kernel(&shaders::survey())?;
        let anchor = layout.grid.bounds().corner();
        let mut whole = Survey::default();
        let mut remainders = [0; 2];
        for sheet in sheets {
            let bytes = 32 * u64::from(sheet.tiles.div_ceil(Kernel::WORKGROUP));
            let parts = gpu.buffer("surveys", bytes, wgpu::BufferUsages::empty());
            let bindings = kernel.bind(gpu, &[&sheet.uniform, &sheet.textures[*front], &parts]);
            let job = |first_tile| SurveyJob { first_tile, workgroup: Kernel::WORKGROUP };
            self.board.for_each_tile(sheet, &kernel, &bindings, job)?;
            for part in gpu.read_buffer(gpu.encoder(), &parts, bytes).wait::<[u32; 8]>()? {
                let [left, top, right, bottom, first, second, population, _] = part.map(i64::from);
                let bounds = (population > 0)
                    .then(|| Rect::spanning(left..right, top..bottom).moved(anchor));
                whole = whole.join(Survey {
                    population: population as u128,
                    bounds,
                    ..Survey::default()
                });
                remainders = [remainders[0] + first as u64, remainders[1] + second as u64];
            }
        }
        Ok(Survey {
            digest: Digest::from_remainders(remainders) * Digest::of_cell(anchor),
            ..whole
        })
    }

    fn densities(&mut self, view: &View) -> Result<Vec<f32>> {
        let mut canvas = Canvas::new(&self.board.gpu);
        self.shade(view, &mut canvas)?;
        Ok(canvas.read()?)
    }

    fn shade(&mut self, view: &View, target: &mut dyn ShadeTarget) -> Result<()> {
        let (pyramid, board) = self.pyramid()?;
        Ok(Canvas::shade_on(&board.gpu, view, target, |canvas| pyramid.shade(board, view, canvas))?)
    }
}

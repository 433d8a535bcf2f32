//! The GPU's engine for every rule but the plain two-state ones: bit planes in two buffers, stepped from one to the
//! other. Only the stepping kernel differs between families.

mod check;
mod layout;
mod runs;
mod shaders;
mod stepper;
mod transfer;

use std::time::Instant;

pub(crate) use check::passes_check;
use layout::Layout;
pub use shaders::Program;
use stepper::Stepper;

use super::gpu::GpuOptions;
use super::gpu::immediates::SoupJob;
use super::{
    Engine, EngineError, EngineKind, Result, StateSink, Survey, Tint, WordSink, reading,
    reserve_for,
};
use crate::geometry::Rect;
use crate::gpu::{Gpu, Kernel};
use crate::memory::{Budget, Bytes, Reservation};
use crate::pattern::{Cells, States};
use crate::rule::{AnyRule, Parity};
use crate::soup::Soup;
use crate::topology::{FiniteGrid, Topology};
use crate::view::View;

/// The words of soup that one submission makes.
const SOUP_WORDS: u32 = 1 << 22;
/// The rows that an invocation of `states_count.wgsl` looks at, and the numbers that it gives before the counts'
/// high words.
const COUNTED_ROWS: i64 = 64;
const TOTALS: usize = 260;

/// The engine that steps a finite board of many states, or of a long range, on a graphics device.
pub struct GpuStatesEngine {
    gpu: Gpu,
    rule: AnyRule,
    layout: Layout,
    stepper: Stepper,
    paint: Kernel,
    soup: Kernel,
    count: Kernel,
    shade: Kernel,
    /// The count of each state and the tight box, unless the board has changed since they were found.
    totals: Option<(Vec<u128>, Option<Rect>)>,
    memory: Budget,
    _reservation: Reservation,
}

impl GpuStatesEngine {
    /// Creates an empty board.
    pub fn new(gpu: &Gpu, rule: AnyRule, grid: FiniteGrid, options: GpuOptions) -> Result<Self> {
        if rule.two_state().is_some() {
            return Err(EngineError::WrongFamily { engine: "this engine", family: rule.family() });
        }
        let GpuOptions { shape, memory, .. } = options;
        let Program { helpers, stepping } = Program::of(&rule, grid.edges(), shape);
        let layout_of = |grid| Layout::new(&rule, grid, stepping.kernels[0].0);
        let (layout, limits) = (layout_of(grid), gpu.device.limits());
        // A buffer is bound whole, and the shaders count its bytes in 32 bits.
        let most = Bytes(
            limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(u32::MAX.into()),
        );
        if layout.bytes() > most {
            return Err(EngineError::TooBigForDevice { grid, most });
        }
        let _reservation = reserve_for(grid, &memory, |grid| Bytes(2 * layout_of(grid).bytes().0))?;
        let steps = stepping.kernels.iter().map(|(_, shader)| gpu.kernel(shader));
        let steps = steps.collect::<Result<_, _>>()?;
        let [frame, paint, soup, count, shade] = helpers.map(|shader| gpu.kernel(&shader));
        let (frame, paint, soup, count, shade) = (frame?, paint?, soup?, count?, shade?);
        let stepper = gpu.allocating(Bytes(2 * layout.bytes().0), || {
            Stepper::new(gpu, layout, &stepping, steps, frame, shape)
        })?;
        let (gpu, totals) = (gpu.clone(), None);
        Ok(Self {
            gpu,
            rule,
            layout,
            stepper,
            paint,
            soup,
            count,
            shade,
            totals,
            memory,
            _reservation,
        })
    }

    /// Forgets all that was worked out from the cells. Call it before they are edited.
    fn before_edit(&mut self) {
        self.stepper.abandon_pass();
        self.totals = None;
    }

    /// Binds the board to a kernel, and after it the kernel's `own` buffers.
    fn bind(&self, kernel: &Kernel, own: &[&wgpu::Buffer]) -> wgpu::BindGroup {
        let board = [&self.stepper.uniform, self.stepper.cells()];
        kernel.bind(&self.gpu, &Vec::from_iter(board.iter().chain(own).map(|it| *it as _)))
    }

    fn totals(&mut self) -> Result<&(Vec<u128>, Option<Rect>)> {
        if let Some(totals) = self.totals.take() {
            return Ok(self.totals.insert(totals));
        }
        let (gpu, layout) = (&self.gpu, self.layout);
        let totals = gpu.buffer("totals", 4 * (TOTALS as u64 + 256), wgpu::BufferUsages::empty());
        let bindings = self.bind(&self.count, &[&totals]);
        let strips =
            layout.words_across() * ((layout.grid.height() + COUNTED_ROWS - 1) / COUNTED_ROWS);
        let commands = gpu.compute(|pass| self.count.run(pass, &bindings, (), strips as u32));
        let totals: Vec<u32> = gpu.read_buffer(commands, &totals, totals.size()).wait()?;
        let [right, bottom, left, top] =
            [totals[256], totals[257], !totals[258], !totals[259]].map(i64::from);
        let bounds = (right > 0)
            .then(|| Rect::spanning(left..right, top..bottom).moved(layout.grid.bounds().corner()));
        let count = |state| u128::from(totals[state]) | u128::from(totals[TOTALS + state]) << 32;
        let counts = (0..self.rule.states()).map(count).collect();
        Ok(self.totals.insert((counts, bounds)))
    }
}

impl Engine for GpuStatesEngine {
    fn rule(&self) -> &AnyRule {
        &self.rule
    }

    fn topology(&self) -> Topology {
        self.layout.grid.topology()
    }

    fn kind(&self) -> EngineKind {
        EngineKind::Gpu
    }

    fn processor(&self) -> String {
        self.gpu.label()
    }

    fn budget(&self) -> &Budget {
        self.memory.host()
    }

    fn busy_cells(&self) -> u64 {
        self.layout.grid.bounds().area() as u64
    }

    fn parity(&self) -> Parity {
        self.stepper.parity
    }

    fn set_parity(&mut self, parity: Parity) -> Result<()> {
        self.before_edit();
        self.stepper.parity = parity;
        Ok(())
    }

    fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64> {
        let taken = self.stepper.advance(generations, deadline)?;
        self.totals.take_if(|_| taken > 0);
        Ok(taken)
    }

    fn fill_with_soup(&mut self, soup: &Soup) -> Result<()> {
        self.before_edit();
        let (gpu, Soup { chance, key, .. }) = (&self.gpu, soup.suited_to(&self.rule));
        let states = Soup::states_under(&self.rule).map(u32::from);
        let states = gpu.buffer_of("states", &states, wgpu::BufferUsages::empty());
        let bindings = self.bind(&self.soup, &[&states]);
        let words = (self.layout.words_across() * self.layout.grid.height()) as u32;
        for first in (0..words).step_by(SOUP_WORDS as usize) {
            let (job, count) = (SoupJob { first, chance, key }, SOUP_WORDS.min(words - first));
            gpu.run(gpu.compute(|pass| self.soup.run(pass, &bindings, job, count)))?;
        }
        Ok(())
    }

    fn clear(&mut self) -> Result<()> {
        self.before_edit();
        let mut encoder = self.gpu.encoder();
        encoder.clear_buffer(self.stepper.cells(), 0, None);
        Ok(self.gpu.run(encoder)?)
    }

    fn set(&mut self, cells: &Cells, alive: bool) -> Result<()> {
        self.replace(cells, &States::of(cells, alive.into()))
    }

    fn set_states(&mut self, cells: &States) -> Result<()> {
        self.replace(&cells.occupied(), cells)
    }

    fn read_states(&mut self, region: Rect, sink: &mut StateSink) -> Result<()> {
        self.read_back(region, sink)
    }

    fn state_counts(&mut self) -> Result<Vec<u128>> {
        Ok(self.totals()?.0.clone())
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.totals()?.1)
    }

    fn read(&mut self, region: Rect, sink: &mut WordSink) -> Result<()> {
        reading::live_cells(self, region, sink)
    }

    fn population(&mut self) -> Result<u128> {
        reading::population(self)
    }

    fn survey(&mut self) -> Result<Survey> {
        reading::survey(self)
    }

    fn densities(&mut self, view: &View) -> Result<Vec<f32>> {
        reading::densities(self, view)
    }

    fn tints(&mut self, view: &View) -> Result<Vec<Tint>> {
        let (gpu, bytes, no_usage) =
            (&self.gpu, 8 * view.blocks.area().max(1) as u64, wgpu::BufferUsages::empty());
        let palette =
            gpu.buffer_of("palette", &Tint::palette(&self.rule).map(|tint| tint.0), no_usage);
        let tints = gpu.buffer("tints", bytes, no_usage);
        let bindings = self.bind(&self.shade, &[&palette, &tints]);
        let commands = gpu.compute(|pass| {
            for span in view.spans(self.topology()) {
                let job = span.job(view).in_one_row(view.blocks.width as u32);
                self.shade.run(pass, &bindings, job, span.blocks.area() as u32);
            }
        });
        let blocks: Vec<[u32; 2]> = gpu.read_buffer(commands, &tints, bytes).wait()?;
        let unpacked = |[colour, share]: [u32; 2]| {
            Tint(colour.to_le_bytes().map(|channel| f32::from(channel) / 255.0))
                * f32::from_bits(share)
        };
        Ok(blocks.into_iter().map(unpacked).collect())
    }
}

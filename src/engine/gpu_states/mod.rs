//! The GPU's engine for every rule but the plain two-state ones: bit planes in two buffers, stepped a generation at
//! a time. Only the stepping kernel differs between families.

mod check;
mod layout;
mod runs;
mod shaders;
mod transfer;

use std::time::Instant;

pub(crate) use check::passes_check;
use layout::Layout;
pub use shaders::Program;

use super::copying::paint_soup;
use super::{
    Engine, EngineError, EngineKind, Result, StateSink, Survey, Tint, WordSink, reading,
    reserve_for,
};
use crate::geometry::Rect;
use crate::gpu::{Bindable, Gpu, Kernel, Pacer};
use crate::memory::{Budget, Bytes, Reservation};
use crate::pattern::{Cells, States};
use crate::rule::{AnyRule, Parity};
use crate::soup::Soup;
use crate::topology::{FiniteGrid, Topology};
use crate::view::View;

/// The most dispatches that step in one batch.
const BATCH_DISPATCHES: u32 = 256;
/// The cells that the first batch steps with a circuit, before there are timings to go by.
const FIRST_BATCH_CELLS: u32 = 1 << 24;
/// The rows that an invocation of `states_count.wgsl` looks at, and the numbers that it gives.
const COUNTED_ROWS: i64 = 64;
const TOTALS: u64 = 260;

/// The engine that steps a finite board of many states, or of a long range, on a graphics device.
pub struct GpuStatesEngine {
    gpu: Gpu,
    rule: AnyRule,
    layout: Layout,
    parity: Parity,
    uniform: wgpu::Buffer,
    buffers: [wgpu::Buffer; 2],
    front: usize,
    /// These two kernels have a bind group for either value of `front`.
    step: (Kernel, [wgpu::BindGroup; 2]),
    frame: (Kernel, [wgpu::BindGroup; 2]),
    frame_pieces: u32,
    paint: Kernel,
    count: Kernel,
    shade: Kernel,
    strip_rows: u32,
    /// The workgroups of a generation, and how many of those the one under way has had.
    workgroups: u32,
    done: u32,
    /// Sizes the batches, in workgroups.
    pacer: Pacer,
    /// The count of each state and the tight box, unless the board has changed since they were found.
    totals: Option<(Vec<u128>, Option<Rect>)>,
    memory: Budget,
    _reservation: Reservation,
}

impl GpuStatesEngine {
    /// Creates an empty board. `memory` is the device's budget.
    pub fn new(gpu: &Gpu, rule: AnyRule, grid: FiniteGrid, memory: Budget) -> Result<Self> {
        if rule.two_state().is_some() {
            return Err(EngineError::WrongFamily { engine: "this engine", family: rule.family() });
        }
        let (layout, limits) = (Layout::new(&rule, grid), gpu.device.limits());
        // A buffer is bound whole, and the shaders count its bytes and its cells in 32 bits.
        let most = Bytes(
            limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(u32::MAX.into()),
        );
        if layout.bytes() > most || grid.bounds().area() > u32::MAX.into() {
            return Err(EngineError::TooBigForDevice { grid, most });
        }
        let _reservation =
            reserve_for(grid, &memory, |grid| Bytes(2 * Layout::new(&rule, grid).bytes().0))?;
        let Program { shaders, numbers, strip_rows, cost } = Program::of(&rule);
        let [step, frame, paint, count, shade] = shaders.map(|shader| gpu.kernel(&shader));
        let (step, frame, paint, count, shade) = (step?, frame?, paint?, count?, shade?);
        let strips = layout.words_across() as u32 * (grid.height() as u32).div_ceil(strip_rows);
        let first_batch = (FIRST_BATCH_CELLS / (32 * strip_rows * Kernel::WORKGROUP) / cost).max(1);
        let (mut pieces, no_usage) = (layout.frame_pieces(), wgpu::BufferUsages::empty());
        let frame_pieces = pieces.len() as u32;
        // A buffer cannot be empty.
        pieces.push(Default::default());
        Ok(gpu.allocating(Bytes(2 * layout.bytes().0), || {
            let uniform = gpu.buffer_of("board", &[layout.uniform()], wgpu::BufferUsages::UNIFORM);
            let buffers = [(); 2].map(|()| gpu.buffer("states", layout.bytes().0, no_usage));
            let pieces = gpu.buffer_of("frame", &pieces, no_usage);
            let numbers = numbers.map(|numbers| gpu.buffer_of("rule", &numbers, no_usage));
            let stepping = [0, 1].map(|front| {
                let mut resources: Vec<&dyn Bindable> =
                    vec![&uniform, &buffers[front], &buffers[1 - front]];
                resources.extend(numbers.as_ref().map(|it| it as &dyn Bindable));
                step.bind(gpu, &resources)
            });
            let framing =
                buffers.each_ref().map(|cells| frame.bind(gpu, &[&uniform, cells, &pieces]));
            Self {
                gpu: gpu.clone(),
                rule,
                layout,
                parity: Parity::Even,
                uniform,
                buffers,
                front: 0,
                step: (step, stepping),
                frame: (frame, framing),
                frame_pieces,
                paint,
                count,
                shade,
                strip_rows,
                workgroups: strips.div_ceil(Kernel::WORKGROUP),
                done: 0,
                pacer: Pacer::new(first_batch, 1..1 << 24),
                totals: None,
                memory,
                _reservation,
            }
        })?)
    }

    /// Steps one batch, of at most `generations`, and returns how many it completed.
    fn run_batch(&mut self, generations: u64) -> Result<u64> {
        let (gpu, quota) = (self.gpu.clone(), self.pacer.quota());
        let (mut work, mut taken) = (0, 0);
        let commands = gpu.compute(|pass| {
            for _ in 0..BATCH_DISPATCHES {
                if taken == generations || work == quota {
                    break;
                }
                // Behind walls the frame stays empty.
                if self.done == 0 && self.frame_pieces > 0 {
                    self.frame.0.run(
                        pass,
                        &self.frame.1[self.front],
                        self.frame_pieces,
                        self.layout.frame_words(),
                    );
                }
                let share = (self.workgroups - self.done).min(quota - work);
                let job = [self.done * Kernel::WORKGROUP, self.strip_rows, self.parity as u32];
                self.step.0.run(pass, &self.step.1[self.front], job, share * Kernel::WORKGROUP);
                (work, self.done) = (work + share, self.done + share);
                if self.done == self.workgroups {
                    (self.done, self.front, self.parity) =
                        (0, 1 - self.front, self.parity.after(1));
                    (taken, self.totals) = (taken + 1, None);
                }
            }
        });
        let mut readback = gpu.read_buffer(commands, &self.uniform, 4);
        readback.wait::<u32>()?;
        self.pacer.learn(work, readback.timing());
        Ok(taken)
    }

    fn totals(&mut self) -> Result<&(Vec<u128>, Option<Rect>)> {
        if let Some(totals) = self.totals.take() {
            return Ok(self.totals.insert(totals));
        }
        let (gpu, layout) = (&self.gpu, self.layout);
        let totals = gpu.buffer("totals", 4 * TOTALS, wgpu::BufferUsages::empty());
        let bindings = self.count.bind(gpu, &[&self.uniform, &self.buffers[self.front], &totals]);
        let strips =
            layout.words_across() * ((layout.grid.height() + COUNTED_ROWS - 1) / COUNTED_ROWS);
        let commands = gpu.compute(|pass| self.count.run(pass, &bindings, (), strips as u32));
        let totals: Vec<u32> = gpu.read_buffer(commands, &totals, 4 * TOTALS).wait()?;
        let [right, bottom, left, top] =
            [totals[256], totals[257], !totals[258], !totals[259]].map(i64::from);
        let bounds = (right > 0)
            .then(|| Rect::spanning(left..right, top..bottom).moved(layout.grid.bounds().corner()));
        let counts = totals[..self.rule.states()].iter().map(|&count| count.into()).collect();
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
        self.parity
    }

    fn set_parity(&mut self, parity: Parity) -> Result<()> {
        (self.parity, self.done) = (parity, 0);
        Ok(())
    }

    fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64> {
        let mut taken = 0;
        while taken < generations {
            taken += self.run_batch(generations - taken)?;
            if Instant::now() >= deadline {
                break;
            }
        }
        Ok(taken)
    }

    fn fill_with_soup(&mut self, soup: &Soup) -> Result<()> {
        paint_soup(self, soup)
    }

    fn clear(&mut self) -> Result<()> {
        (self.done, self.totals) = (0, None);
        let mut encoder = self.gpu.encoder();
        encoder.clear_buffer(&self.buffers[self.front], 0, None);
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
        let bindings =
            self.shade.bind(gpu, &[&self.uniform, &self.buffers[self.front], &palette, &tints]);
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

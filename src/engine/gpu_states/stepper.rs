//! Records the passes that step a board of many states, and submits them in batches.

use std::time::Instant;

use bytemuck::{Pod, Zeroable};

use super::layout::Layout;
use super::shaders::Stepping;
use crate::engine::gpu::Shape;
use crate::gpu::{Bindable, Gpu, GpuError, Kernel, Pacer, Readback};
use crate::rule::Parity;

/// The most dispatches that step in one batch.
const BATCH_DISPATCHES: u32 = 256;
/// The cells that the first batch steps with a circuit, before there are timings to go by.
const FIRST_BATCH_CELLS: u32 = 1 << 24;
/// Strips are cut shorter until there are enough to fill the device, but to no less than this share of their height.
const SHORTEST_SHARE: u32 = 16;
/// No device is taken to need more strips than this.
const MOST_STRIPS_NEEDED: u32 = 1 << 16;

/// The immediates of `shared/states_step.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct StepJob {
    first_strip: u32,
    strips: u32,
    strip_rows: u32,
    parity: u32,
}

/// A kernel, with a bind group for each of the two buffers that can be in front.
struct BoundKernel {
    kernel: Kernel,
    bindings: [wgpu::BindGroup; 2],
}

/// The board's two buffers, and all that steps the cells from one to the other.
pub struct Stepper {
    gpu: Gpu,
    pub uniform: wgpu::Buffer,
    buffers: [wgpu::Buffer; 2],
    front: usize,
    pub parity: Parity,
    /// The stepping kernels and their depths, deepest first.
    steps: Vec<(u32, BoundKernel)>,
    frame: BoundKernel,
    frame_pieces: u32,
    frame_words: u32,
    strip_rows: u32,
    /// The workgroups of a pass.
    workgroups: u32,
    /// The depth of the pass that is under way, and how many workgroups it has had.
    unfinished: (u32, u32),
    /// Sizes the batches, in workgroups that each take one generation.
    pacer: Pacer,
}

impl Stepper {
    /// `kernels` are those of `stepping`, compiled.
    pub fn new(
        gpu: &Gpu,
        layout: Layout,
        stepping: &Stepping,
        kernels: Vec<Kernel>,
        frame: Kernel,
        shape: Shape,
    ) -> Self {
        let no_usage = wgpu::BufferUsages::empty();
        let uniform = gpu.buffer_of("board", &[layout.uniform()], wgpu::BufferUsages::UNIFORM);
        let buffers = [(); 2].map(|()| gpu.buffer("states", layout.bytes().0, no_usage));
        let numbers = (!stepping.numbers.is_empty())
            .then(|| gpu.buffer_of("rule", &stepping.numbers, no_usage));
        let bind_step = |kernel: Kernel| {
            let bindings = [0, 1].map(|front| {
                let mut resources: Vec<&dyn Bindable> =
                    vec![&uniform, &buffers[front], &buffers[1 - front]];
                resources.extend(numbers.as_ref().map(|it| it as &dyn Bindable));
                kernel.bind(gpu, &resources)
            });
            BoundKernel { kernel, bindings }
        };
        let depths = stepping.kernels.iter().map(|(depth, _)| *depth);
        let steps = depths.zip(kernels.into_iter().map(bind_step)).collect();

        let mut pieces = layout.frame_pieces();
        let frame_pieces = pieces.len() as u32;
        // A buffer cannot be empty.
        pieces.push(Default::default());
        let pieces = gpu.buffer_of("frame", &pieces, no_usage);
        let bindings = buffers.each_ref().map(|cells| frame.bind(gpu, &[&uniform, cells, &pieces]));

        let Stepping { strip_words, strip_rows: tallest, cost, .. } = *stepping;
        let columns = (layout.words_across() as u32).div_ceil(strip_words);
        let (height, needed) =
            (layout.grid.height() as u32, shape.min_tiles.clamp(1, MOST_STRIPS_NEEDED));
        let strip_rows =
            (columns * height / needed).clamp(tallest.div_ceil(SHORTEST_SHARE), tallest);
        let cells_of_a_workgroup = 32 * strip_words * strip_rows * Kernel::WORKGROUP;
        Self {
            gpu: gpu.clone(),
            uniform,
            buffers,
            front: 0,
            parity: Parity::Even,
            steps,
            frame: BoundKernel { kernel: frame, bindings },
            frame_pieces,
            frame_words: layout.frame_words(),
            strip_rows,
            workgroups: (columns * height.div_ceil(strip_rows)).div_ceil(Kernel::WORKGROUP),
            unfinished: (0, 0),
            pacer: Pacer::new((FIRST_BATCH_CELLS / cells_of_a_workgroup / cost).max(1), 1..1 << 24),
        }
    }

    /// The buffer that has the latest whole generation.
    pub fn cells(&self) -> &wgpu::Buffer {
        &self.buffers[self.front]
    }

    /// Forgets a pass that was begun. Call it when cells are edited.
    pub fn abandon_pass(&mut self) {
        self.unfinished = (0, 0);
    }

    /// Implements [`Engine::advance`](crate::engine::Engine::advance).
    pub fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64, GpuError> {
        let mut remaining = generations;
        // The next batch is recorded while the last one runs.
        let mut running = None;
        while remaining > 0 {
            let next = self.submit(&mut remaining);
            self.finish_batch(running.replace(next))?;
            if Instant::now() + Pacer::BATCH >= deadline {
                break;
            }
        }
        self.finish_batch(running)?;
        Ok(generations - remaining)
    }

    /// Submits passes until the quota or the generations run out. Returns how much of the quota they took.
    fn submit(&mut self, remaining: &mut u64) -> (u32, Readback) {
        let (gpu, quota, mut work) = (self.gpu.clone(), self.pacer.quota(), 0);
        let commands = gpu.compute(|pass| {
            for _ in 0..BATCH_DISPATCHES {
                let fitting = self.steps.iter().find(|(depth, _)| u64::from(*depth) <= *remaining);
                let Some(&(depth, ref step)) = fitting.filter(|_| work < quota) else { break };
                let done = if self.unfinished.0 == depth { self.unfinished.1 } else { 0 };
                let share = (self.workgroups - done).min((quota - work).div_ceil(depth));
                // A short batch is better than a small part of a pass, which cannot fill the GPU.
                if work > 0 && done + share < self.workgroups {
                    break;
                }
                // Behind walls the frame stays empty.
                if done == 0 && self.frame_pieces > 0 {
                    let BoundKernel { kernel, bindings } = &self.frame;
                    kernel.run(pass, &bindings[self.front], self.frame_pieces, self.frame_words);
                }
                let job = StepJob {
                    first_strip: done * Kernel::WORKGROUP,
                    strips: share * Kernel::WORKGROUP,
                    strip_rows: self.strip_rows,
                    parity: self.parity as u32,
                };
                step.kernel.run(pass, &step.bindings[self.front], job, job.strips);
                (work, self.unfinished) = (work + share * depth, (depth, done + share));
                if done + share == self.workgroups {
                    (self.unfinished, self.front) = ((0, 0), 1 - self.front);
                    self.parity = self.parity.after(depth.into());
                    *remaining -= u64::from(depth);
                }
            }
        });
        (work, gpu.read_buffer(commands, &self.uniform, 4))
    }

    fn finish_batch(&mut self, batch: Option<(u32, Readback)>) -> Result<(), GpuError> {
        let Some((work, mut readback)) = batch else { return Ok(()) };
        readback.wait::<u32>()?;
        self.pacer.learn(work, readback.timing());
        Ok(())
    }
}

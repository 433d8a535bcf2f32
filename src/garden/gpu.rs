//! A garden on the GPU. Nothing is read back within a batch of generations, and only tallies after it.

use bytemuck::{Pod, Zeroable};

use super::backend::Backend;
use super::cell::Cell;
use super::table::{GenerationKeys, Table, Tally};
use crate::engine::Result;
use crate::geometry::Rect;
use crate::gpu::{Backup, Canvas, Gpu, Kernel, Pacer, Readback, Region, Shader, shader_text};
use crate::memory::{Budget, Bytes};
use crate::topology::Topology;
use crate::view::{Channels, ShadeTarget, View};

/// The most generations in a batch.
const BATCH: usize = 256;

pub fn shaders() -> [Shader; 4] {
    macro_rules! shader {
        ($name:literal $(, $shared:literal)*) => {
            Shader {
                name: $name,
                text: shader_text!("shared/dispatch", "shared/mix", "shared/garden", $($shared,)* $name)
                    .into(),
            }
        };
    }
    [
        shader!("garden_plants"),
        shader!("garden_turns"),
        shader!("garden_count"),
        shader!("garden_shade", "shared/span"),
    ]
}

/// The backend that keeps a garden's cells in textures and steps them with compute shaders.
pub struct GpuGarden {
    gpu: Gpu,
    size: [u32; 2],
    table: wgpu::Buffer,
    /// The tally before a batch, and then one for each of its generations.
    tallies: wgpu::Buffer,
    textures: [wgpu::TextureView; 2],
    front: usize,
    /// The kernels for plants, turns and counts. Each has a bind group for either value of `front`.
    stages: [(Kernel, [wgpu::BindGroup; 2]); 3],
    shade: Kernel,
    /// Sizes the batches: its quota is the number of generations in the next one.
    pacer: Pacer,
}

/// The parameters of one round of turns. The layout matches `Job` in `garden_turns.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct TurnsJob {
    colour: [u32; 2],
    moving: u32,
    arriving: u32,
    order: u32,
    turn: u32,
    tally: u32,
    padding: u32,
}

impl GpuGarden {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self> {
        let [plants, turns, count, shade] = shaders().map(|shader| gpu.kernel(&shader));
        let (plants, turns, count, shade) = (plants?, turns?, count?, shade?);
        let bytes = Bytes(u64::from(size[0]) * u64::from(size[1]) * super::GPU_BYTES_PER_CELL);
        Ok(gpu.allocating(bytes, || {
            let table = gpu.buffer("table", size_of::<Table>() as u64, wgpu::BufferUsages::UNIFORM);
            let tallies = gpu.buffer(
                "tallies",
                ((BATCH + 1) * size_of::<Tally>()) as u64,
                wgpu::BufferUsages::empty(),
            );
            let textures = [(); 2].map(|()| {
                gpu.texture(
                    "garden",
                    size,
                    wgpu::TextureFormat::R32Uint,
                    wgpu::TextureUsages::STORAGE_BINDING,
                )
            });
            let growing = [0, 1]
                .map(|front| plants.bind(gpu, &[&table, &textures[1 - front], &textures[front]]));
            let [turning, counting] = [&turns, &count].map(|kernel| {
                textures.each_ref().map(|cells| kernel.bind(gpu, &[&table, cells, &tallies]))
            });
            let stages = [(plants, growing), (turns, turning), (count, counting)];
            let pacer = Pacer::new(1, 1..BATCH as u32);
            Self {
                gpu: gpu.clone(),
                size,
                table,
                tallies,
                textures,
                front: 0,
                stages,
                shade,
                pacer,
            }
        })?)
    }

    /// Runs `record`, which fills `count` tallies after `before`, and reads them all.
    fn tallied(
        &mut self,
        table: &Table,
        before: Tally,
        count: usize,
        record: impl FnOnce(&mut Self, &mut wgpu::ComputePass),
    ) -> Readback {
        let (gpu, mut tallies) = (self.gpu.clone(), vec![Tally::default(); count + 1]);
        tallies[0] = before;
        gpu.queue.write_buffer(&self.table, 0, bytemuck::bytes_of(table));
        gpu.queue.write_buffer(&self.tallies, 0, bytemuck::cast_slice(&tallies));
        let commands = gpu.compute(|pass| record(self, pass));
        gpu.read_buffer(commands, &self.tallies, size_of_val(&*tallies) as u64)
    }

    fn run(
        &self,
        pass: &mut wgpu::ComputePass,
        stage: usize,
        job: impl Pod,
        [across, down]: [u32; 2],
    ) {
        let (kernel, bindings) = &self.stages[stage];
        kernel.run(
            pass,
            &bindings[self.front],
            job,
            self.size[0] / across * self.size[1].div_ceil(down),
        );
    }

    fn run_count(&self, pass: &mut wgpu::ComputePass, tally: u32) {
        self.run(pass, 2, tally, [1, 128]);
    }
}

impl Backend for GpuGarden {
    fn batch(&self) -> u64 {
        self.pacer.quota().into()
    }

    fn step(
        &mut self,
        table: &Table,
        before: Tally,
        days: &[GenerationKeys],
    ) -> Result<Vec<Tally>> {
        let mut readback = self.tallied(table, before, days.len(), |backend, pass| {
            for (tally, day) in (1..).zip(days) {
                backend.front ^= 1;
                backend.run(pass, 0, day.sprouting, [1, 16]);
                let GenerationKeys { moving, arriving, order, turn, .. } = *day;
                for colour in day.colours() {
                    let job = TurnsJob { colour, moving, arriving, order, turn, tally, padding: 0 };
                    backend.run(pass, 1, job, [16, 16]);
                }
                backend.run_count(pass, tally);
            }
        });
        let tallies = readback.wait()?.split_off(1);
        self.pacer.learn(days.len() as u32, readback.timing());
        Ok(tallies)
    }

    fn count(&mut self, table: &Table, before: Tally) -> Result<Tally> {
        Ok(self.tallied(table, before, 1, |backend, pass| backend.run_count(pass, 1)).wait()?[1])
    }

    fn read(&mut self, region: Rect) -> Result<Vec<Cell>> {
        let gpu = &self.gpu;
        Ok(gpu.read_texels(gpu.encoder(), &self.textures[self.front], region).wait()?)
    }

    fn write(&mut self, region: Rect, cells: &[Cell]) -> Result<()> {
        self.gpu.write_texels(&self.textures[self.front], region, cells);
        // Uploads wait in memory until they are submitted.
        Ok(self.gpu.run(self.gpu.encoder())?)
    }

    fn backup(&self, bands: &[Rect], budget: &Budget) -> Option<Result<Backup>> {
        let regions = bands.iter().map(|&texels| Region { texture: 0, texels }).collect();
        Some(
            Backup::new(&self.gpu, &[&self.textures[self.front]], regions, budget)
                .map_err(Into::into),
        )
    }

    fn restore(&mut self, backup: &Backup, _: &[Rect]) -> Result<()> {
        Ok(backup.restore::<Cell>(&self.gpu, &[&self.textures[self.front]])?)
    }

    fn shade(
        &mut self,
        table: &Table,
        topology: Topology,
        view: &View,
        target: &mut dyn ShadeTarget,
    ) -> Result<()> {
        let (gpu, cells) = (&self.gpu, &self.textures[self.front]);
        gpu.queue.write_buffer(&self.table, 0, bytemuck::bytes_of(table));
        Ok(Canvas::shade_on(gpu, view, target, |canvas| {
            canvas.prepare(view, Channels::Garden);
            let bindings = self.shade.bind(gpu, &[&self.table, cells, canvas.texture()]);
            gpu.submit(gpu.compute(|pass| {
                for span in view.spans(topology) {
                    self.shade.run(pass, &bindings, span.job(view), span.blocks.area() as u32);
                }
            }));
            gpu.check()
        })?)
    }
}

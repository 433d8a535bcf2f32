//! Records the dispatches of a pass: one that lists the awake tiles, and one that steps them. While
//! most tiles are awake there is no list, and all of them are stepped.
//!
//! A tile whose cells and halo came out of a pass unchanged will come out of the next unchanged, and
//! both textures already hold it, so it is not listed. That holds between passes of one depth only.

use wgpu::{BindGroup, ComputePass};

use super::immediates::{ImportJob, PlanJob, StepJob};
use super::sheet::{GpuBoard, Sheet};
use super::{GpuOptions, Shape, Variant, shaders};
use crate::background::Background;
use crate::engine::texels::HALO;
use crate::gpu::{GpuError, Kernel, Shader};
use crate::rule::{Parity, Rule};

/// The depth of a pass on a quiet board. Pulsars as well as blinkers sleep at this depth, so most ash does.
const QUIET_DEPTH: u32 = 6;
/// When this share of the tiles changes, the rest are mostly their neighbours and awake too.
const MOSTLY_AWAKE: f64 = 0.7;
/// The `dispatch` value of a step that has no list of tiles, as in `shaders/shared/step.wgsl`.
const UNLISTED: u32 = 2;

/// One value for each of the two textures that can be in front.
type ByFront<T> = [T; 2];

/// The kernels and bind groups that step a board, and the progress of the current pass.
pub struct Passes {
    plan: Kernel,
    /// The import kernel, which only a board of several sheets has.
    import: Option<Kernel>,
    team: Step,
    /// The streaming kernel. The team kernel does all the work until this one has been compiled.
    streaming: Option<Step>,
    awaited: Option<Shader>,
    _compiler: Option<Background<()>>,
    bindings: Vec<SheetBindings>,
    shape: Shape,
    sleep: bool,
    rule: Rule,
    /// The most generations that a pass may take.
    deepest: u32,
    /// Whether the cells beyond the walls are dead and alive by turns.
    has_strobing_walls: bool,
    /// The parity of the last whole generation.
    pub parity: Parity,
    tiles: f64,
    /// How many tiles have lately changed in a pass.
    busy_tiles: f64,
    is_quiet: bool,
    /// The depth of the latest pass.
    depth: u32,
    /// The generations of the latest pass at which the walls were alive, a bit for each.
    live_walls: u32,
    unfinished: Option<SlicePlace>,
    pub counts: Counts,
}

/// How much work an engine has given its device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub passes: u64,
    /// The number of dispatches in those passes.
    pub dispatches: u64,
    /// The number of dispatches of the streaming kernel.
    pub streamed: u64,
}

struct Step {
    kernel: Kernel,
    tiles_per_workgroup: u32,
    /// The bind groups of each sheet.
    bindings: Vec<ByFront<BindGroup>>,
}

struct SheetBindings {
    /// The bind groups for each sheet that this one imports from.
    imports: Vec<ByFront<BindGroup>>,
    plan: BindGroup,
    /// Which of its two dispatches the sheet's next list uses.
    dispatch: u32,
}

/// How far a pass has come.
#[derive(Clone, Copy)]
struct SlicePlace {
    sheet: usize,
    word: u32,
    /// Whether the depth or the walls have changed since the last pass, so that sleeping tiles may change too.
    is_unlike_the_last: bool,
}

impl Step {
    fn new(board: &GpuBoard, kernel: Kernel, tiles_per_workgroup: u32) -> Self {
        let GpuBoard { gpu, flags, sheets, .. } = board;
        let bind = |sheet: &Sheet| {
            let Sheet { uniform, work, segments_of_tiles, segments, imports, textures, .. } = sheet;
            [0, 1].map(|front| {
                let (from, to) = (&textures[front], &textures[1 - front]);
                kernel.bind(
                    gpu,
                    &[uniform, flags, work, segments_of_tiles, segments, imports, from, to],
                )
            })
        };
        Self { bindings: sheets.iter().map(bind).collect(), kernel, tiles_per_workgroup }
    }
}

impl Passes {
    pub fn new(board: &GpuBoard, rule: Rule, options: &GpuOptions) -> Result<Self, GpuError> {
        let (GpuBoard { gpu, flags, sheets, .. }, grid) = (board, board.layout.grid);
        let variant = Variant { rule, edges: grid.edges() };
        let shape = variant.fit(options.shape);
        let awaited =
            (board.tiles() >= shape.min_tiles).then(|| shaders::streaming(variant, shape));
        let compiler = gpu.compile_ahead(awaited.iter().cloned().collect());
        let team = Step::new(board, gpu.kernel(&shaders::team(variant, shape))?, 1);
        let plan = gpu.kernel(&shaders::plan())?;
        let import = (sheets.len() > 1).then(|| gpu.kernel(&shaders::import())).transpose()?;
        if let Some(shader) = awaited.as_ref().filter(|_| !options.starts_early) {
            gpu.kernel(shader)?;
        }
        let bind_sheet = |sheet: &Sheet| {
            let bind_source = |import: &Kernel, number: usize| {
                let bind = |from| import.bind(gpu, &[&sheet.import_places, &sheet.imports, from]);
                [bind(&sheets[number].textures[0]), bind(&sheets[number].textures[1])]
            };
            let sources = sheet.sources.iter();
            SheetBindings {
                imports: sources
                    .filter_map(|it| Some(bind_source(import.as_ref()?, it.0)))
                    .collect(),
                plan: plan.bind(gpu, &[&sheet.uniform, flags, &sheet.work]),
                dispatch: 0,
            }
        };
        Ok(Self {
            bindings: sheets.iter().map(bind_sheet).collect(),
            plan,
            import,
            team,
            streaming: None,
            awaited,
            _compiler: compiler,
            shape,
            sleep: options.sleep,
            rule,
            deepest: variant.deepest(),
            has_strobing_walls: rule.depends_on_parity(grid.topology()),
            parity: Parity::Even,
            live_walls: 0,
            tiles: board.tiles().into(),
            busy_tiles: 0.0,
            is_quiet: false,
            depth: 0,
            unfinished: None,
            counts: Counts::default(),
        })
    }

    /// Takes the streaming kernel into use if it has become ready.
    pub fn look_for_kernel(&mut self, board: &GpuBoard) -> Result<(), GpuError> {
        if let Some(kernel) = self.awaited.as_ref().and_then(|it| board.gpu.kernel_if_ready(it)) {
            self.streaming = Some(Step::new(board, kernel?, self.shape.workgroup));
            self.awaited = None;
        }
        Ok(())
    }

    /// Returns the number of tiles that a pass has to step, as far as is known.
    pub fn busy_tiles(&self) -> f64 {
        if self.sleep { self.busy_tiles } else { self.tiles }
    }

    /// Assumes that every tile is busy. Call it when every cell has been replaced.
    pub fn expect_all_busy(&mut self) {
        (self.busy_tiles, self.is_quiet) = (self.tiles, false);
    }

    /// Records how many tiles have lately changed in a pass of `depth`, and whether the board is quiet.
    pub fn adapt(&mut self, depth: u32, changed_tiles: f64) {
        self.busy_tiles = changed_tiles;
        if depth == self.full_depth() {
            // On a small board, one pulsar keeps a large share awake.
            let quiet_share = (0.03 + 16.0 / self.tiles).min(0.2);
            let limit = if self.is_quiet { 0.25 } else { quiet_share };
            self.is_quiet = self.busy_tiles() < limit * self.tiles;
        }
    }

    fn full_depth(&self) -> u32 {
        let depth = match self.is_quiet {
            true => QUIET_DEPTH,
            false if self.tiles >= self.shape.min_tiles.into() => self.shape.depth,
            false => HALO as u32,
        };
        depth.min(self.deepest)
    }

    /// Whether passes of `depth` all do the same to the same cells.
    pub fn are_alike_at(&self, depth: u32) -> bool {
        !self.has_strobing_walls || depth.is_multiple_of(2)
    }

    /// The depth of the latest pass, or 0 before the first.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// The depth of the next pass, when `generations` remain to be taken.
    pub fn depth_for(&self, generations: u64) -> u32 {
        match self.unfinished {
            Some(_) if u64::from(self.depth) <= generations => self.depth,
            _ => generations.min(self.full_depth().into()) as u32,
        }
    }

    pub fn is_between_passes(&self) -> bool {
        self.unfinished.is_none()
    }

    /// Forgets a pass that was begun, and wakes every tile, as that pass cleared the flags of those it
    /// reached.
    pub fn abandon(&mut self, board: &GpuBoard) {
        if self.unfinished.take().is_some() {
            board.wake_all();
        }
    }

    /// Records the next slice of a pass, over at most `quota` words of flags. Returns how many it
    /// covered; if that finishes the pass, the textures change places.
    pub fn record(
        &mut self,
        pass: &mut ComputePass,
        board: &mut GpuBoard,
        depth: u32,
        quota: u32,
    ) -> u32 {
        let mut progress = self.unfinished.take().unwrap_or_else(|| {
            self.record_imports(pass, board);
            let is_alive =
                |taken: &u32| self.rule.is_background_alive(self.parity.after((*taken).into()));
            let live_walls = (0..depth).filter(is_alive).fold(0, |bits, taken| bits | 1 << taken);
            let is_unlike_the_last =
                self.depth != depth || self.has_strobing_walls && self.live_walls != live_walls;
            (self.depth, self.live_walls) = (depth, live_walls);
            SlicePlace { sheet: 0, word: 0, is_unlike_the_last }
        });
        let flag_words = board.sheets[progress.sheet].flag_words();
        let words = (flag_words - progress.word).min(quota);
        self.record_slice(pass, board, progress, words);

        progress.word += words;
        if progress.word == flag_words {
            (progress.sheet, progress.word) = (progress.sheet + 1, 0);
        }
        if progress.sheet < board.sheets.len() {
            self.unfinished = Some(progress);
        } else {
            board.front ^= 1;
            self.parity = self.parity.after(depth.into());
            self.counts.passes += 1;
        }
        words
    }

    fn record_slice(
        &mut self,
        pass: &mut ComputePass,
        board: &GpuBoard,
        at: SlicePlace,
        words: u32,
    ) {
        let busy_tiles = self.busy_tiles();
        let streams = self.depth == self.shape.depth && busy_tiles >= self.shape.min_tiles.into();
        let streaming = self.streaming.as_ref().filter(|_| streams);
        let Step { kernel, tiles_per_workgroup, bindings } = streaming.unwrap_or(&self.team);
        let (bindings, awake_plane) = (&bindings[at.sheet][board.front], board.front as u32);
        self.counts.streamed += u64::from(streaming.is_some());
        self.counts.dispatches += 1;
        let unlisted = StepJob {
            awake_plane,
            depth: self.depth,
            dispatch: UNLISTED,
            first_tile: 32 * at.word,
            tiles: 32 * words,
            live_walls: self.live_walls,
        };
        if busy_tiles >= MOSTLY_AWAKE * self.tiles {
            kernel.select(pass, bindings, unlisted);
            return Kernel::dispatch(pass, (32 * words).div_ceil(*tiles_per_workgroup));
        }

        let SheetBindings { plan, dispatch, .. } = &mut self.bindings[at.sheet];
        let [force_occupied, force_all] =
            [at.is_unlike_the_last, at.is_unlike_the_last && self.rule.has_b0()]
                .map(|is| if is { !0 } else { 0 });
        let job = PlanJob {
            awake_plane,
            dispatch: *dispatch,
            first_word: at.word,
            words,
            tiles_per_workgroup: *tiles_per_workgroup,
            force_occupied,
            force_all,
        };
        self.plan.run(pass, plan, job, words);
        self.counts.dispatches += 1;
        kernel.select(
            pass,
            bindings,
            StepJob { dispatch: *dispatch, first_tile: 0, tiles: 0, ..unlisted },
        );
        let work = &board.sheets[at.sheet].work;
        pass.dispatch_workgroups_indirect(work, Sheet::dispatch_offset(*dispatch));
        *dispatch ^= 1;
    }

    fn record_imports(&mut self, pass: &mut ComputePass, board: &GpuBoard) {
        let Some(import) = &self.import else { return };
        for (sheet, bindings) in board.sheets.iter().zip(&self.bindings) {
            for ((_, range), groups) in sheet.sources.iter().zip(&bindings.imports) {
                import.run(
                    pass,
                    &groups[board.front],
                    ImportJob { first: range.start, end: range.end },
                    range.len() as u32,
                );
                self.counts.dispatches += 1;
            }
        }
    }
}

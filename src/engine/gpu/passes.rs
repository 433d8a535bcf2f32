//! Records the dispatches of a pass: refresh the ghosts, list the awake tiles, step them.
//!
//! A tile whose cells and halo came out of a pass unchanged will come out of the next unchanged, and
//! both textures already hold it, so it is not listed. That holds between passes of one depth only.

use wgpu::{BindGroup, ComputePass};

use super::sheet::{Board, Sheet};
use super::{Shape, shaders};
use crate::gpu::Kernel;
use crate::rule::Rule;

/// Pulsars sleep at this depth as well as blinkers, so with it most ash falls wholly asleep.
const QUIET_DEPTH: u32 = 6;

/// One value for each of the two textures that can be in front.
type ByFront<T> = [T; 2];

pub struct Passes {
    gather: Kernel,
    scatter: Kernel,
    plan: Kernel,
    /// One for each depth that has been needed.
    steps: Vec<Step>,
    bindings: Vec<SheetBindings>,
    shape: Shape,
    sleep: bool,
    rule: Rule,
    /// The depth of a full pass.
    full_depth: u32,
    /// The depth of the latest pass.
    depth: u32,
    unfinished: Option<Progress>,
}

struct Step {
    depth: u32,
    kernel: Kernel,
    /// For each sheet.
    bindings: Vec<ByFront<BindGroup>>,
}

struct SheetBindings {
    /// For each sheet that ghosts come from.
    gather: Vec<(u32, ByFront<BindGroup>)>,
    scatter: BindGroup,
    plan: BindGroup,
    /// Which of its two dispatches the sheet's next slice uses.
    dispatch: u32,
}

/// How far a pass has come.
#[derive(Clone, Copy)]
struct Progress {
    sheet: usize,
    word: u32,
    /// The depth has changed, so sleep proves nothing.
    rouse: bool,
}

impl Passes {
    pub fn new(board: &Board, rule: Rule, shape: Shape, sleep: bool) -> Self {
        let gpu = &board.gpu;
        let [gather, scatter, plan] = [shaders::gather(), shaders::scatter(), shaders::plan()]
            .map(|shader| Kernel::new(gpu, &shader));
        let bind_sheet = |sheet: &Sheet| {
            let Sheet { uniform, flags, work, ghosts, slots, scraps, textures, .. } = sheet;
            let gather_from = |&number: &usize| {
                let Sheet { uniform, flags, textures, .. } = &board.sheets[number];
                let bind =
                    |texture| gather.bind(gpu, &[uniform, flags, ghosts, slots, scraps, texture]);
                (number as u32, [bind(&textures[0]), bind(&textures[1])])
            };
            let [first, second] = textures;
            SheetBindings {
                gather: sheet.sources.iter().map(gather_from).collect(),
                scatter: scatter.bind(gpu, &[uniform, flags, ghosts, slots, first, second]),
                plan: plan.bind(gpu, &[uniform, flags, work]),
                dispatch: 0,
            }
        };
        let bindings = board.sheets.iter().map(bind_sheet).collect();
        let (steps, full_depth) = (Vec::new(), shape.depth);
        let mut passes = Self {
            gather,
            scatter,
            plan,
            steps,
            bindings,
            shape,
            sleep,
            rule,
            full_depth,
            depth: 0,
            unfinished: None,
        };
        for depth in [1, full_depth] {
            passes.step_for(board, depth);
        }
        passes
    }

    /// Compiles the kernel of a depth if it is new, and returns its place in `steps`.
    fn step_for(&mut self, Board { gpu, sheets, .. }: &Board, depth: u32) -> usize {
        self.steps.iter().position(|step| step.depth == depth).unwrap_or_else(|| {
            let kernel = Kernel::new(
                gpu,
                &shaders::step(self.rule, Shape { depth, ..self.shape }, self.sleep),
            );
            let bind = |Sheet { uniform, flags, work, textures, .. }: &Sheet| {
                [0, 1].map(|front| {
                    kernel
                        .bind(gpu, &[uniform, flags, work, &textures[front], &textures[1 - front]])
                })
            };
            let bindings = sheets.iter().map(bind).collect();
            self.steps.push(Step { depth, kernel, bindings });
            self.steps.len() - 1
        })
    }

    /// Chooses the depth of full passes, given the share of tiles that they have lately stepped.
    pub fn adapt(&mut self, board: &Board, awake: f64) {
        // On a small board, one pulsar keeps a large share awake.
        let tiles: f64 = board.sheets.iter().map(|sheet| f64::from(sheet.tiles)).sum();
        if awake < (0.03 + 16.0 / tiles).min(0.2) {
            self.full_depth = QUIET_DEPTH;
        } else if awake > 0.25 {
            self.full_depth = self.shape.depth;
        }
    }

    /// The depth of the latest pass, or 0 before the first.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// The depth of the next pass, when `generations` remain to be taken.
    pub fn depth_for(&self, generations: u64) -> u32 {
        match self.unfinished {
            Some(_) if u64::from(self.depth) <= generations => self.depth,
            _ if u64::from(self.full_depth) <= generations => self.full_depth,
            _ => 1,
        }
    }

    pub fn is_between_passes(&self) -> bool {
        self.unfinished.is_none()
    }

    /// Forgets a pass that was begun. It has used up the flags of the tiles it reached.
    pub fn abandon(&mut self, board: &Board) {
        if self.unfinished.take().is_some() {
            board.wake_all();
        }
    }

    /// Records the next slice of a pass, over at most `quota` words of flags. Returns how many it
    /// covered; if that finishes the pass, the textures change places.
    pub fn record(
        &mut self,
        pass: &mut ComputePass,
        board: &mut Board,
        depth: u32,
        quota: u32,
    ) -> u32 {
        let (front, step) = (board.front, self.step_for(board, depth));
        let mut progress = self.unfinished.take().unwrap_or_else(|| {
            self.refresh_ghosts(pass, board);
            Progress {
                sheet: 0,
                word: 0,
                rouse: std::mem::replace(&mut self.depth, depth) != depth,
            }
        });
        let (sheet, bindings) = (&board.sheets[progress.sheet], &mut self.bindings[progress.sheet]);
        let most = u32::from(u16::MAX) * self.shape.workgroup / 32;
        let words = (sheet.flag_words() - progress.word).min(quota).min(most);

        let all_ones_if = |condition: bool| if condition { !0 } else { 0 };
        let job = [
            front as u32,
            bindings.dispatch,
            progress.word,
            words,
            self.shape.workgroup,
            all_ones_if(progress.rouse),
            all_ones_if(!self.sleep || progress.rouse && self.rule.has_b0()),
        ];
        self.plan.run(pass, &bindings.plan, &job, words);
        let Step { kernel, bindings: groups, .. } = &self.steps[step];
        kernel.select(pass, &groups[progress.sheet][front], &[1 - front as u32, bindings.dispatch]);
        pass.dispatch_workgroups_indirect(&sheet.work, Sheet::dispatch_offset(bindings.dispatch));
        bindings.dispatch ^= 1;

        progress.word += words;
        if progress.word == sheet.flag_words() {
            (progress.sheet, progress.word) = (progress.sheet + 1, 0);
        }
        if progress.sheet < board.sheets.len() {
            self.unfinished = Some(progress);
        } else {
            board.front = 1 - front;
        }
        words
    }

    fn refresh_ghosts(&self, pass: &mut ComputePass, board: &Board) {
        let plane = board.front as u32;
        for (sheet, bindings) in board.sheets.iter().zip(&self.bindings) {
            for (source, groups) in &bindings.gather {
                self.gather.run(pass, &groups[board.front], &[plane, *source], sheet.ghost_count);
            }
        }
        for (sheet, bindings) in board.sheets.iter().zip(&self.bindings) {
            self.scatter.run(pass, &bindings.scatter, &[plane], sheet.ghost_count);
        }
    }
}

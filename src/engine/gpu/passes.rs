//! Records the dispatches of a pass: refresh the ghosts, list the awake tiles, step them.
//!
//! A tile whose cells and halo came out of a pass unchanged will come out of the next unchanged, and
//! both textures already hold it, so it is not listed. That holds between passes of one depth only.

use wgpu::{BindGroup, ComputePass};

use super::sheet::{Board, Sheet};
use super::{Shape, shaders};
use crate::gpu::Kernel;
use crate::rule::Rule;

/// One value for each of the two textures that can be in front.
type ByFront<T> = [T; 2];

pub struct Passes {
    gather: Kernel,
    scatter: Kernel,
    plan: Kernel,
    /// The kernels for a single generation and for the shape's depth.
    steps: [Kernel; 2],
    bindings: Vec<SheetBindings>,
    shape: Shape,
    sleep: bool,
    has_b0: bool,
    /// The depth of the latest pass.
    depth: u32,
    unfinished: Option<Progress>,
}

struct SheetBindings {
    /// For each sheet that ghosts come from.
    gather: Vec<(u32, ByFront<BindGroup>)>,
    scatter: BindGroup,
    plan: BindGroup,
    steps: [ByFront<BindGroup>; 2],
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
        let steps = [1, shape.depth]
            .map(|depth| Kernel::new(gpu, &shaders::step(rule, Shape { depth, ..shape }, sleep)));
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
                steps: steps.each_ref().map(|step| {
                    [(first, second), (second, first)]
                        .map(|(from, to)| step.bind(gpu, &[uniform, flags, work, from, to]))
                }),
                dispatch: 0,
            }
        };
        let bindings = board.sheets.iter().map(bind_sheet).collect();
        let has_b0 = rule.has_b0();
        Self {
            gather,
            scatter,
            plan,
            steps,
            bindings,
            shape,
            sleep,
            has_b0,
            depth: 0,
            unfinished: None,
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
            _ if u64::from(self.shape.depth) <= generations => self.shape.depth,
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
        let front = board.front;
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
            all_ones_if(!self.sleep || progress.rouse && self.has_b0),
        ];
        self.plan.run(pass, &bindings.plan, &job, words);
        let kernel = usize::from(depth > 1);
        let job = [1 - front as u32, bindings.dispatch];
        self.steps[kernel].select(pass, &bindings.steps[kernel][front], &job);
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

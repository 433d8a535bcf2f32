//! The workbench without a window: its panels are found by their labels, and its board is read back.

use std::path::PathBuf;

use egui::{Event, Key, Modifiers, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use toruslife::app::{Launch, Workbench};
use toruslife::gpu::Gpu;
use toruslife::pattern::Cells;
use toruslife::simulation::{Settings, Source, World};

use crate::needs;
use crate::support::{all_cells, eventually};

#[derive(Debug)]
struct Dropped(PathBuf);
impl egui::DroppedFile for Dropped {
    fn path(&self) -> &std::path::Path {
        &self.0
    }
    fn bytes(&self) -> Result<Vec<u8>, String> {
        Err("it is opened by its path".into())
    }
}

pub struct Desk(pub Harness<'static, Workbench>);

impl Desk {
    pub fn open(source: &str) -> Option<Self> {
        Some(Self::on(needs::gpu()?, source, Settings::default(), None))
    }

    pub fn on(gpu: &Gpu, source: &str, settings: Settings, preferences: Option<PathBuf>) -> Self {
        let launch = Launch {
            preferences,
            ..Launch::new(Source::from(source).read().unwrap(), settings, None)
        };
        let update =
            |ui: &mut egui::Ui, workbench: &mut Workbench| workbench.update(ui, [1024.0, 640.0]);
        let builder =
            Harness::builder().with_size([1024.0, 640.0]).with_context_setup(Workbench::style);
        let mut desk = Self(builder.build_ui_state(update, Workbench::new(gpu, launch, || {})));
        desk.settle();
        desk
    }

    /// Until the worker has done everything, and the panels have found their places.
    pub fn settle(&mut self) {
        let mut steady = 0;
        eventually("the workbench catches up", || {
            self.0.run_steps(2);
            steady = if self.0.state().is_up_to_date() { steady + 1 } else { 0 };
            steady == 2
        });
    }

    pub fn press(&mut self, keys: &[Key]) {
        keys.iter().for_each(|&key| self.0.key_press(key));
        self.settle();
    }

    pub fn ctrl(&mut self, key: Key) {
        self.0.key_press_modifiers(Modifiers::COMMAND, key);
        self.settle();
    }

    pub fn click(&mut self, label: &str) {
        self.0.get_all_by_label(label).last().unwrap().click();
        self.settle();
    }

    /// As [`Self::click`], for a control that may move while a board opens behind the test's back.
    pub fn activate(&mut self, label: &str) {
        self.0.get_all_by_label(label).last().unwrap().click_accesskit();
        self.settle();
    }

    pub fn choose(&mut self, menu: &str, item: &str) {
        self.click(menu);
        self.0.get_by_label_contains(item).click();
        self.settle();
    }

    pub fn drop_file(&mut self, path: PathBuf) {
        self.0.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path)));
    }

    pub fn type_in(&mut self, text: &str) {
        self.0.event(Event::Text(text.into()));
        self.settle();
    }

    pub fn wait_for(&mut self, text: &str) {
        eventually(text, || {
            self.0.step();
            self.shows(text)
        });
        self.settle();
    }

    pub fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.0.hover_at(from);
        self.0.drag_at(from);
        self.0.hover_at(to);
        self.0.drop_at(to);
        self.settle();
    }

    /// A copy of the window's world.
    pub fn world(&mut self) -> World {
        self.0.state_mut().snapshot().unwrap().to_world(&Settings::default()).unwrap()
    }

    pub fn cells(&mut self) -> Cells {
        all_cells(self.world().life().unwrap())
    }

    pub fn generation(&mut self) -> u128 {
        self.0.state_mut().snapshot().unwrap().generation().0
    }

    /// Nothing that can be read or pressed sticks out of the window, or runs into another card.
    pub fn assert_tidy(&self) {
        let cards: Vec<_> = ["figures", "transport", "tools", "column", "map"]
            .iter()
            .filter_map(|name| self.0.ctx.memory(|memory| memory.area_rect(egui::Id::unique(name))))
            .collect();
        for (at, card) in cards.iter().enumerate().filter(|(_, card)| card.area() > 0.0) {
            assert!(
                self.0.ctx.content_rect().contains_rect(*card)
                    && cards[..at].iter().all(|other| !other.shrink(1.0).intersects(*card)),
                "{cards:?}"
            );
        }
    }
}

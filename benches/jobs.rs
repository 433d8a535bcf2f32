//! Times everyday jobs through the library and the window, each on a usual input and on one of ten
//! times its area. `cargo bench --bench jobs [library|window]`.

mod offscreen;

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use egui::{Event, Key, Modifiers, pos2};
use offscreen::Offscreen;
use toruslife::census::Classifier;
use toruslife::gpu::Gpu;
use toruslife::progress::Progress;
use toruslife::record::{self, Medium, Output, Request};
use toruslife::simulation::{Settings, Simulation, Source, World};

/// Of a soup, a garden and a weave.
const SIZES: [[&str; 3]; 2] = [["4096", "1024", "128"], ["13001x12907", "3248x3232", "411x399"]];

/// Each job's name, and its milliseconds at each size.
#[derive(Default)]
struct Times(Vec<(String, Vec<f64>)>);

impl Times {
    fn of<T, E: Into<anyhow::Error>>(
        &mut self,
        name: &str,
        job: impl FnOnce() -> Result<T, E>,
    ) -> Result<T> {
        let started = Instant::now();
        let outcome = job().map_err(Into::into).context(name.to_owned())?;
        let time = started.elapsed().as_secs_f64() * 1e3;
        match self.0.iter_mut().find(|(known, _)| known == name) {
            Some((_, times)) => times.push(time),
            None => self.0.push((name.into(), vec![time])),
        }
        Ok(outcome)
    }

    /// From some keys to the frame that shows what they did.
    fn of_keys(
        &mut self,
        name: &str,
        window: &mut Offscreen,
        modifiers: Modifiers,
        keys: &[Key],
    ) -> Result<()> {
        self.of(name, || {
            keys.iter().try_for_each(|&key| window.press(modifiers, key))?;
            window.catch_up()
        })
    }
}

fn sized(size: &str) -> Result<Settings> {
    Ok(Settings { size: Some(size.parse()?), ..Settings::default() })
}

fn open(source: impl Into<Source>, settings: &Settings) -> Result<World> {
    Ok(source.into().read()?.open(settings)?)
}

fn library(times: &mut Times, gpu: &Gpu, sizes: [&str; 3], folder: &Path) -> Result<()> {
    let ([soup, garden, weave], plain) = (sizes, Settings::default());
    let mut life =
        times.of("sow a soup", || anyhow::Ok(Simulation::open("soup", &sized(soup)?)?))?;
    times.of("1,200 generations", || life.step(1200))?;
    times.of("100 single steps, counted", || {
        (0..100).try_for_each(|_| life.step(1).and_then(|()| life.population()).map(drop))
    })?;
    let snapshot = times.of("keep a moment", || life.snapshot())?;
    times.of("go back to it", || life.restore(&snapshot))?;
    let output = Output::new(folder.join("soup.gif"), Medium::Gif, [640, 400], 25.0);
    let request = Request { frames: Some(25), ..Request::new(output) };
    let mut world = World::Life(life);
    times.of("record 25 frames of GIF", || {
        anyhow::Ok(record::record(
            &mut world,
            gpu,
            &request,
            request.output.open()?,
            Progress::UNWATCHED,
        )?)
    })?;
    let life = world.life().expect("the world is a board of Life");
    times.of("settle", || life.settle(Classifier::DEFAULT_LIMIT, Progress::UNWATCHED))?;
    times.of("census", || life.census(Progress::UNWATCHED))?;
    for extension in ["tlife", "rle", "mc"] {
        let path = folder.join("ash").with_extension(extension);
        times.of(&format!("save .{extension}"), || life.save(&path, Progress::UNWATCHED))?;
        times.of(&format!("load .{extension}"), || open(&path, &plain))?;
    }

    let mut world = times.of("plant a garden", || open("garden:food-chain", &sized(garden)?))?;
    times.of("20 generations of it", || world.step(20))?;
    let path = folder.join("garden.tlife");
    times.of("save it", || world.save(&path, Progress::UNWATCHED))?;
    times.of("load it", || open(&path, &plain))?;
    times.of("weave islands", || anyhow::Ok(open("weave:islands", &sized(weave)?)?.step(1 << 20)?))
}

fn window(times: &mut Times, gpu: &Gpu, sizes: [&str; 3], folder: &Path) -> Result<()> {
    let ([soup, garden, weave], plain, ctrl) = (sizes, Modifiers::NONE, Modifiers::COMMAND);
    let open = |source: Source, settings| Offscreen::open(gpu, source.read()?, settings);
    let go_to = |window: &mut Offscreen, generation: &str| {
        window.press(plain, Key::G)?;
        window.frame(vec![Event::Text(generation.into())])?;
        window.press(plain, Key::Enter)?;
        window.catch_up()
    };

    let window = &mut times.of("open a soup", || open(Source::Soup, sized(soup)?))?;
    times.of("go to generation 3,000", || go_to(window, "3000"))?;
    times.of_keys("step back", window, plain, &[Key::ArrowLeft])?;
    times.of("go back to 1,500", || go_to(window, "1500"))?;
    times.of_keys("census", window, plain, &[Key::C])?;
    times.of_keys("select all", window, ctrl, &[Key::A])?;
    times.of_keys("flip it", window, plain, &[Key::X])?;
    times.of_keys("undo", window, ctrl, &[Key::Z])?;
    times.of_keys("fill all", window, ctrl, &[Key::A, Key::Num5])?;
    times.of_keys("race the engines", window, plain, &[Key::E])?;
    window.press(plain, Key::Num5)?;
    times.of("fork", || {
        [true, false].into_iter().try_for_each(|down| window.button(pos2(640.0, 400.0), down))?;
        window.catch_up()
    })?;
    times.of_keys("100 generations of both", window, plain, &[Key::Tab])?;
    let path = folder.join("soup.tlife");
    times.of("save", || {
        window.workbench.save_as(path.clone());
        window.catch_up()
    })?;
    times.of("open that", || open(path.into(), Settings::default()))?;

    let window =
        &mut times.of("open a garden", || open("garden:food-chain".into(), sized(garden)?))?;
    times.of("go to generation 40", || go_to(window, "40"))?;
    times.of_keys("step it back", window, plain, &[Key::ArrowLeft])?;
    let window = &mut times.of("open a weave", || open("weave:islands".into(), sized(weave)?))?;
    times.of("finish it", || go_to(window, "5000"))
}

fn main() -> Result<()> {
    let (gpu, folder) = (Gpu::open(None)?, tempfile::tempdir()?);
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (face, jobs) in [("library", library as fn(&mut _, &_, _, &_) -> _), ("window", window)] {
        if words.iter().all(|word| word == face) {
            let mut times = Times::default();
            SIZES.into_iter().try_for_each(|sizes| jobs(&mut times, &gpu, sizes, folder.path()))?;
            println!("{:<28}{:>10}{:>10}", format!("{face}, ms"), "usual", "10x");
            for (name, times) in times.0 {
                println!("  {name:<26}{:>10.1}{:>10.1}", times[0], times[1]);
            }
        }
    }
    Ok(())
}

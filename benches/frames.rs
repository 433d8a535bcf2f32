//! How long the workbench takes over a frame while it is panned, painted on and scrubbed: on a
//! running 16384x16384 soup, and on an empty 256x256 board. `cargo bench --bench frames [gpu|cpu]`.

mod offscreen;

use egui::{Event, Key, Modifiers, Pos2, Vec2, pos2, vec2};
use offscreen::Offscreen;
use toruslife::engine::EngineKind;
use toruslife::gpu::Gpu;
use toruslife::simulation::{Settings, Start};
use toruslife::soup::Soup;
use toruslife::topology::FiniteGrid;

const FRAMES: u32 = 400;

/// The median and the 99th percentile of the frames of a drag to and fro about `middle`.
fn drag(window: &mut Offscreen, middle: Pos2, reach: Vec2) -> anyhow::Result<String> {
    let place = |frame: u32| {
        middle + reach * vec2((frame as f32 / 25.0).sin(), (frame as f32 / 37.0).sin())
    };
    window.button(middle, true)?;
    let mut times = (1..=FRAMES)
        .map(|frame| window.frame(vec![Event::PointerMoved(place(frame))]))
        .collect::<anyhow::Result<Vec<_>>>()?;
    window.button(place(FRAMES), false)?;
    times.sort();
    let [median, slow] =
        [50, 99].map(|percent| times[times.len() * percent / 100].as_secs_f64() * 1e3);
    Ok(format!("{median:5.1} /{slow:5.1}"))
}

fn main() -> anyhow::Result<()> {
    let gpu = Gpu::open(None)?;
    let engine = std::env::args().find_map(|word| match &*word {
        "gpu" => Some(EngineKind::Gpu),
        "cpu" => Some(EngineKind::Cpu),
        _ => None,
    });
    println!("{}; milliseconds a frame, median / 99th percentile", gpu.facts.label());
    for (side, density) in [(256, 0.0), (16384, 0.5)] {
        let (size, soup) = (Some(FiniteGrid::torus(side, side)?), Soup::new("1", density));
        let settings = Settings { size, soup, engine, ..Settings::default() };
        let window = &mut Offscreen::open(&gpu, Start::soup().into(), settings)?;
        let panning = drag(window, pos2(640.0, 400.0), vec2(300.0, 250.0))?;
        window.press(Modifiers::NONE, Key::Num2)?;
        let painting = drag(window, pos2(640.0, 400.0), vec2(300.0, 250.0))?;
        let scrubbing = drag(window, pos2(640.0, 772.0), vec2(150.0, 0.0))?;
        println!(
            "{side:5} at density {density:.1}: panning {panning}, painting {painting}, scrubbing {scrubbing}"
        );
    }
    Ok(())
}

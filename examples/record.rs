//! Records a gun as a seamless GIF: `cargo run --release --example record -- gun.gif`.

use toruslife::gpu::Gpu;
use toruslife::record::{self, Medium, Output, Request};
use toruslife::render::Theme;
use toruslife::simulation::{Settings, Simulation};

fn main() -> anyhow::Result<()> {
    let path = std::env::args_os().nth(1).unwrap_or("gun.gif".into());
    let output = Output::new(path.into(), Medium::Gif, [480, 300], 25.0);
    let request = Request { theme: Theme::Trails, ..Request::new(output) };
    let mut gun = Simulation::open("gosper-glider-gun", &Settings::default())?;
    let (gpu, encoder) = (Gpu::open(None)?, request.output.open()?);
    let recording = record::record(&mut gun, &gpu, &request, encoder, &mut |_, _| true)?;
    println!("{} frames, which loop: {}", recording.frames, recording.loops);
    Ok(())
}

//! Records a gun as a seamless GIF: `cargo run --release --example record -- gun.gif`.

use toruslife::gpu::Gpu;
use toruslife::progress::Progress;
use toruslife::record::{self, Medium, Output, Request};
use toruslife::render::Theme;
use toruslife::simulation::{Settings, Source};

fn main() -> anyhow::Result<()> {
    let path = std::env::args_os().nth(1).unwrap_or("gun.gif".into());
    let output = Output::new(path.into(), Medium::Gif, [480, 300], 25.0);
    let request = Request { theme: Theme::Trails, ..Request::new(output) };
    let mut gun = Source::from("gosper-glider-gun").read()?.open(&Settings::default())?;
    let (gpu, encoder) = (Gpu::open(None)?, request.output.open()?);
    let recording = record::record(&mut gun, &gpu, &request, encoder, Progress::UNWATCHED)?;
    println!("{} frames, which loop: {}", recording.frames, recording.loops);
    Ok(())
}

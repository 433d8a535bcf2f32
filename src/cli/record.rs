//! `toruslife record`.

use std::path::PathBuf;
use std::time::Instant;

use super::global_args::{GlobalArgs, SOURCE_HELP};
use super::terminal::{self, Bar};
use super::{saving, signals, values};
use crate::engine::EngineKind;
use crate::figures::{counted, grouped, parse_count};
use crate::geometry::Rect;
use crate::gpu::Gpu;
use crate::meta;
use crate::progress::Progress;
use crate::record::{self, Direction, Key, Medium, Output, Request};
use crate::render::Theme;
use crate::simulation::{Origin, Settings, Simulation};

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("camera")))]
pub struct RecordArgs {
    #[arg(help = SOURCE_HELP)]
    source: PathBuf,
    /// .mp4 or .webm (these need ffmpeg), .gif, .apng, a .png still, or frame-%04d.png
    #[arg(long, short, value_name = "FILE", allow_hyphen_values = true, value_parser = values::path(Medium::of))]
    output: PathBuf,
    /// [default: the picture's loop if it has one, or else ten seconds]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1 << 30))]
    frames: Option<u64>,
    /// Generations a frame; 0.25 shows each for four frames
    #[arg(long, value_name = "GENS", default_value_t = 1.0, value_parser = values::step)]
    step: f64,
    /// Generations to step before the first frame [default: until the picture loops]
    #[arg(long, value_name = "GENS", value_parser = parse_count)]
    start: Option<u64>,
    /// [default: 30, or 25 for GIF and APNG]
    #[arg(long, value_name = "F", value_parser = values::frame_rate)]
    fps: Option<f64>,
    /// Up to 4096 a side [default: 1920x1080, or 640x400 for GIF and APNG]
    #[arg(long, value_name = "WxH", value_parser = values::resolution)]
    resolution: Option<[u32; 2]>,
    /// dark, light, heat or trails
    #[arg(long, default_value_t)]
    theme: Theme,
    /// Show the generation, after this text if there is any
    #[arg(long, value_name = "TEXT", num_args = 0..=1, default_missing_value = "")]
    caption: Option<String>,
    /// Make each frame the mean of this many generations, to calm guns that strobe at a large --step
    #[arg(long, value_name = "GENS", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=256))]
    average: u32,
    /// Hold the camera still, with all that happens in view
    #[arg(long, group = "camera")]
    fit: bool,
    /// Hold the camera on these cells
    #[arg(long, group = "camera", value_name = "X,Y,W,H", allow_hyphen_values = true, value_parser = values::region)]
    region: Option<Rect>,
    /// Keep what is alive in the middle
    #[arg(long, group = "camera")]
    follow: bool,
    /// A keyframe: the centre, the cells across, and generations a frame. Give several
    #[arg(long, group = "camera", value_name = "SECONDS:X,Y,WIDTH[,STEP]")]
    key: Vec<Key>,
    /// For meta:SOURCE: from one glider inside the machine out to the whole outer board
    #[arg(long, group = "camera")]
    zoom_out: bool,
}

pub fn run(args: &RecordArgs, shared: &GlobalArgs) -> anyhow::Result<()> {
    let request = request(args)?;
    let request = if shared.outer { in_outer_generations(request)? } else { request };
    if request.output.medium == Medium::Still {
        shared.given.refuse(&["fps"], "is for a moving picture")?;
    }
    let mut settings = shared.settings();
    let origin = shared.given.read(&args.source, &settings)?;
    saving::check_writable(Some(&args.output))?;

    if args.zoom_out && shared.ring.is_none() {
        settings.source_options.rings = meta::Rings::Growing(3);
    }
    let gpu = Gpu::open(settings.devices.adapter.as_deref())?;
    // By default a soup fills the picture, at two pixels a cell.
    let size = match &origin {
        Origin::Life(start) if !start.is_meta => {
            start.size_or(&settings, request.output.size.map(|side| i64::from(side / 2)))
        }
        _ => settings.size,
    };
    let mut world = origin.open(&Settings { size, ..settings }.with_gpu(&gpu))?;
    signals::catch(|_| {})?;
    let encoder =
        request.output.open().map_err(|cause| record::Error::saving(&request.output, cause))?;

    let (started, bar) = (Instant::now(), Bar::new(1, "frames"));
    let show = |done| bar.show(done);
    let recording = record::record(&mut world, &gpu, &request, encoder, Progress::new(&show))?;
    drop(bar);
    if let Some(outer) = world.life().map(Simulation::outer).transpose()?.flatten() {
        super::warn_of_edge(&outer);
    }

    let Output { path, size: [width, height], fps, .. } = &request.output;
    let text = format!(
        "{}: {} of {width}x{height}, generations {} to {}{}",
        path.display(),
        counted(recording.frames, "frame"),
        grouped(recording.first_generation.0),
        grouped(recording.generation.0),
        if recording.loops { ", a seamless loop" } else { "" },
    );
    let engine = world.engine_kind();
    let report = Report {
        recording,
        width: *width,
        height: *height,
        fps: *fps,
        engine,
        seconds: started.elapsed().as_secs_f64(),
    };
    Ok(terminal::say(terminal::either(shared.json, &report, text)?)?)
}

/// Reads a request's start and steps as outer generations.
fn in_outer_generations(mut request: Request) -> anyhow::Result<Request> {
    request.start = Some(super::inner_generations(request.start.unwrap_or(0))?);
    let keys =
        if let Direction::Keys(keys) = &mut request.direction { &mut keys[..] } else { &mut [] };
    for step in keys.iter_mut().filter_map(|key| key.step.as_mut()).chain([&mut request.step]) {
        *step *= meta::PERIOD as f64;
    }
    Ok(request)
}

#[derive(serde::Serialize)]
struct Report {
    #[serde(flatten)]
    recording: record::Recording,
    width: u32,
    height: u32,
    fps: f64,
    engine: EngineKind,
    seconds: f64,
}

fn request(args: &RecordArgs) -> anyhow::Result<Request> {
    let medium = match Medium::of(&args.output).map_err(anyhow::Error::msg)? {
        Medium::Still if args.frames.is_some_and(|frames| frames > 1) => Medium::Apng,
        medium => medium,
    };
    let (size, fps) = if matches!(medium, Medium::Gif | Medium::Apng) {
        ([640, 400], 25.0)
    } else {
        ([1920, 1080], 30.0)
    };
    let mut keys = args.key.clone();
    keys.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    let direction = match args.region {
        Some(region) => Direction::Region(region),
        None if args.fit => Direction::Fit,
        None if args.follow => Direction::Follow,
        None if args.zoom_out => Direction::ZoomOut,
        None if !keys.is_empty() => Direction::Keys(keys),
        None => Direction::Auto,
    };
    Ok(Request {
        output: Output::new(
            args.output.clone(),
            medium,
            args.resolution.unwrap_or(size),
            args.fps.unwrap_or(fps),
        ),
        direction,
        frames: args.frames,
        step: args.step,
        start: args.start,
        average: args.average,
        theme: args.theme,
        caption: args.caption.clone(),
    })
}

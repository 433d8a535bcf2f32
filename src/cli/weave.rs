//! `toruslife weave`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, ensure};
use serde::Serialize;

use super::global_args::GlobalArgs;
use super::saving;
use super::terminal::{self, Bar};
use crate::app::Launch;
use crate::figures::counted;
use crate::formats::{self, FileKind};
use crate::geometry::Point;
use crate::simulation::{self, Origin, Settings, WeaveWorld, World};
use crate::weave::{Design, Grid, Overlap, Picture, StillLife};

#[derive(clap::Args)]
pub struct WeaveArgs {
    /// `still-life`, a PNG, a tile file (.toml), a Life pattern, or town, islands, rooms, wires or hedges
    sample: PathBuf,
    /// .png or, for Life, any format of that [default: watch it in a window]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Make opposite edges fit together
    #[arg(long)]
    wrap: bool,
    /// Fix a cell beforehand: a colour such as #1f7a9e, a tile's name, `alive` or `dead`
    #[arg(long, value_name = "X,Y=WHAT", value_parser = pin)]
    pin: Vec<(Point, String)>,
    /// The side of the squares that are taken from a sample
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(2..=8))]
    window: u8,
    /// Use the sample as it is (1), mirrored too (2), turned (4), or both (8)
    #[arg(long, default_value = "1", value_parser = ["1", "2", "4", "8"])]
    symmetry: String,
    /// Take squares across the sample's own edges too
    #[arg(long)]
    wrap_sample: bool,
    /// For still-life: keep to the dark pixels of this PNG
    #[arg(long, value_name = "FILE")]
    mask: Option<PathBuf>,
    /// For still-life: keep to these letters
    #[arg(long, conflicts_with = "mask")]
    text: Option<String>,
}

fn pin(text: &str) -> Result<(Point, String), &'static str> {
    let parse = || {
        let ((x, y), what) =
            text.split_once('=').and_then(|(place, what)| Some((place.split_once(',')?, what)))?;
        Some((Point::new(x.trim().parse().ok()?, y.trim().parse().ok()?), what.trim().to_owned()))
    };
    parse().ok_or("expected a cell and what is in it, such as 10,4=road")
}

#[derive(Serialize)]
struct Report {
    width: usize,
    height: usize,
    tiles: usize,
    /// For a weave of Life, the number of live cells. `density` is their share of the whole grid.
    population: Option<u128>,
    density: Option<f64>,
    seconds: f64,
}

impl WeaveArgs {
    fn weaving(&self, shared: &GlobalArgs, settings: &Settings) -> anyhow::Result<WeaveWorld> {
        let overlap = Overlap {
            window: self.window.into(),
            symmetry: self.symmetry.parse()?,
            wraps: self.wrap_sample,
        };
        let mut design = simulation::read_design(&self.sample, overlap, settings)?;
        let grid = simulation::grid_for(&design, self.wrap, settings)?;
        if overlap != Overlap::default()
            && !matches!(&design, Design::Tiles(tiles) if tiles.are_windows)
        {
            let unused = ["window", "symmetry", "wrap_sample"];
            shared.given.refuse(&unused, "is for a picture or a pattern")?;
        }
        shared.given.refuse_for_a_weave(&design)?;
        if let Design::StillLife(StillLife { mask, .. }) = &mut design {
            let read = |path: &Path| anyhow::Ok(Picture::read(&std::fs::read(path)?)?);
            let picture = self
                .mask
                .as_deref()
                .map(|path| read(path).with_context(|| format!("cannot open {}", path.display())));
            let letters = self.text.as_deref().map(|text| StillLife::lettering(text, grid));
            *mask = picture.transpose()?.or(letters.transpose()?);
        }
        let mut weaving =
            WeaveWorld::new(format!("weave:{}", self.sample.display()), &design, grid, settings)?;
        for (at, (cell, what)) in self.pin.iter().enumerate() {
            let is_contradicted = self.pin[..at]
                .iter()
                .any(|(other, was)| other == cell && !was.eq_ignore_ascii_case(what));
            ensure!(!is_contradicted, crate::weave::Error::Pin(*cell));
            weaving.solver.pin(*cell, weaving.solver.tiles().brush(what)?)?;
        }
        Ok(weaving)
    }
}

pub fn run(args: &WeaveArgs, shared: &GlobalArgs) -> anyhow::Result<()> {
    match args.output {
        Some(_) => shared.given.refuse(&["adapter", "max_period"], "is for the window")?,
        None => shared.given.refuse(&["json"], "cannot be used with the window")?,
    }
    let (settings, started) = (shared.settings(), Instant::now());
    let mut weaving = args.weaving(shared, &settings)?;
    let Some(path) = &args.output else {
        return super::window(Launch::new(Origin::Woven(weaving.into()), settings, None));
    };
    let (is_life, is_png) = (weaving.solver.is_life(), formats::extension(path) == "png");
    ensure!(
        is_png || is_life && FileKind::of(path).is_ok(),
        "the name must end in .png or, for Life, in .rle or another of its formats"
    );
    saving::check_writable(Some(path))?;

    let cells = weaving.solver.undecided();
    let bar = Bar::new(cells as u64, "cells");
    while !weaving.solver.advance(4096)? {
        bar.update(cells.saturating_sub(weaving.solver.undecided()) as u64);
    }
    drop(bar);
    let seconds = started.elapsed().as_secs_f64();
    let (Grid { width, height, .. }, tiles) =
        (weaving.solver.grid(), weaving.solver.tiles().count());
    let population =
        is_life.then(|| weaving.solver.cells().map(|cells| cells.population())).transpose()?;
    ensure!(
        population != Some(0) || shared.density == Some(0.0),
        "the weave came out empty; try a larger --size, or --wrap, as some rules have still lifes only on a torus"
    );
    saving::save_world(&mut World::Weave(weaving), path)?;

    let density = population.map(|population| population as f64 / (width * height) as f64);
    let life = population.zip(density).map(|(population, density)| {
        format!(", {}, density {density:.3}", counted(population, "live cell"))
    });
    let is_masked = args.mask.is_some() || args.text.is_some();
    if let Some((wanted, got)) = shared
        .density
        .zip(density)
        .filter(|(wanted, got)| !is_masked && (wanted - got).abs() > 0.03)
    {
        terminal::note(format_args!(
            "warning: a density of {wanted} is out of reach here; this has {got:.3}"
        ));
    }
    let text = format!(
        "{}: {width}x{height} from {} in {seconds:.3} s{}",
        path.display(),
        counted(tiles as u64, "tile"),
        life.unwrap_or_default()
    );
    Ok(terminal::say(terminal::either(
        shared.json,
        &Report { width, height, tiles, population, density, seconds },
        text,
    )?)?)
}

//! Refuses options that would do nothing, because they are probably a mistake.

use clap::ArgMatches;
use clap::parser::ValueSource;

use super::terminal;
use crate::engine::EngineKind;
use crate::pattern::LeftOut;
use crate::simulation::{Origin, Settings, Source, Start};
use crate::weave::Design;

/// The options that say what is on a board.
pub const CELL_OPTIONS: &[&str] =
    &["size", "rule", "rules", "seed", "density", "terrain", "ring", "outer"];
/// The options that say what steps a board.
pub const ENGINE_OPTIONS: &[&str] = &["engine", "adapter", "no_sleep"];
/// The options that apply to any kind of work.
pub const WORK_OPTIONS: &[&str] = &["threads", "memory", "max_period"];

/// The error for an option that was typed but would do nothing.
#[derive(Debug, thiserror::Error)]
#[error("--{} {reason}", .option.replace('_', "-"))]
pub struct UnusedOptions {
    option: &'static str,
    reason: &'static str,
}

/// The options that were typed, before the command or after it.
#[derive(Clone, Default)]
pub struct Given(Vec<String>);

impl Given {
    pub fn of(matches: &ArgMatches) -> Self {
        let levels = std::iter::successors(Some(matches), |last| Some(last.subcommand()?.1));
        let typed = levels.flat_map(|matches| {
            // A command's own global options are listed above it too, where they cannot be asked about.
            let names = matches.ids().map(ToString::to_string);
            let names = names.filter(|name| matches.try_contains_id(name).is_ok());
            names.filter(|name| matches.value_source(name) == Some(ValueSource::CommandLine))
        });
        Self(typed.collect())
    }

    /// Fails if any of `options` was typed. The message is the name of the first such option, then `reason`.
    pub fn refuse(
        &self,
        options: &[&'static str],
        reason: &'static str,
    ) -> Result<(), UnusedOptions> {
        let typed = options.iter().find(|&option| self.0.iter().any(|name| name == option));
        typed.map_or(Ok(()), |option| Err(UnusedOptions { option, reason }))
    }

    /// Refuses `--adapter` unless the engine is the GPU. A command that draws nothing has no other use for
    /// it.
    pub fn refuse_spare_adapter(&self, settings: &Settings) -> Result<(), UnusedOptions> {
        match settings.engine {
            Some(EngineKind::Gpu) => Ok(()),
            _ => self.refuse(&["adapter"], "is for --engine gpu"),
        }
    }

    /// Reads a source, unless an option was typed that means nothing for its kind.
    pub fn read(&self, source: impl Into<Source>, settings: &Settings) -> anyhow::Result<Origin> {
        let origin = source.into().read_for(settings)?;
        if !matches!(&origin, Origin::Life(start) if start.is_meta) {
            self.refuse(
                &["outer", "zoom_out", "ring"],
                "needs metapixels; put meta: before the source",
            )?;
        }
        let (refused, reason) = origin.refused_settings();
        self.refuse(refused, reason)?;
        if let Origin::SavedGarden(..) = origin {
            self.refuse(&["seed"], reason)?;
        }
        if let Origin::Garden(..) | Origin::SavedGarden(..) = origin {
            let unused = ["density", "until_settled", "no_sleep", "follow", "force"];
            self.refuse(&unused, "does not apply to a garden")?;
        } else {
            self.refuse(&["terrain"], "is for gardens")?;
        }
        match &origin {
            Origin::Life(start) => self.refuse_for_life(start, settings)?,
            Origin::Weave(_, design) => self.refuse_for_a_weave(design)?,
            _ => {}
        }
        if let Origin::Life(Start { title, contents: Some(contents), .. }) = &origin {
            // The others matter only to a save.
            let changes_the_run = |it: &&LeftOut| {
                matches!(it, LeftOut::Pastes | LeftOut::Frames | LeftOut::NegativeGeneration)
            };
            for left_out in contents.header().left_out.iter().filter(changes_the_run) {
                terminal::note(format_args!("warning: {title} is opened without {left_out}"));
            }
        }
        Ok(origin)
    }

    fn refuse_for_life(&self, start: &Start, settings: &Settings) -> Result<(), UnusedOptions> {
        if start.contents.is_some() {
            self.refuse(&["seed", "density"], "is for a soup, and this source has its own cells")?;
        }
        match start.has_edges(settings) {
            true => self.refuse(&["ring"], "is for the plane; a torus is all metapixels"),
            false if settings.engine == Some(EngineKind::Gpu) => Ok(()),
            false => self.refuse(&["no_sleep"], "is for a finite grid"),
        }
    }

    pub fn refuse_for_a_weave(&self, design: &Design) -> Result<(), UnusedOptions> {
        self.refuse(&["engine", "no_sleep", "follow"], "does not apply to a weave")?;
        let Design::Tiles(tiles) = design else { return Ok(()) };
        self.refuse(&["mask", "text", "density"], "is for still-life")?;
        if tiles.is_life() { Ok(()) } else { self.refuse(&["rule"], "is for a weave of Life") }
    }
}

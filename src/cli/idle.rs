//! Refuses options that would do nothing, which are more likely a mistake than a wish.

use clap::ArgMatches;
use clap::parser::ValueSource;

use crate::simulation::{Origin, Source};

#[derive(Debug, thiserror::Error)]
#[error("--{} {reason}", .option.replace('_', "-"))]
pub struct Idle {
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

    /// `reason` follows the name of the first of `options` that was typed.
    pub fn refuse(&self, options: &[&'static str], reason: &'static str) -> Result<(), Idle> {
        let typed = options.iter().find(|&option| self.0.iter().any(|name| name == option));
        typed.map_or(Ok(()), |option| Err(Idle { option, reason }))
    }

    /// Reads a source, unless an option was typed that means nothing for its kind.
    pub fn read(&self, source: impl Into<Source>) -> anyhow::Result<Origin> {
        let origin = source.into().read()?;
        if !matches!(&origin, Origin::Life(start) if start.is_meta) {
            self.refuse(&["outer", "zoom_out"], "needs metapixels; put meta: before the source")?;
        }
        if let Origin::SavedGarden(..) = origin {
            let idle = ["seed", "size", "terrain"];
            self.refuse(&idle, "does not apply to a garden once it is planted")?;
        }
        match origin {
            Origin::Garden(..) | Origin::SavedGarden(..) => {
                self.refuse(&["density", "rule", "until_settled"], "does not apply to a garden")?
            }
            _ => self.refuse(&["terrain"], "is for gardens")?,
        }
        Ok(origin)
    }
}

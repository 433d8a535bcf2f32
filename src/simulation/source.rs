//! Where a board comes from.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use super::{
    Error, RuleFolders, Settings, Simulation, Start, WeaveWorld, World, garden_world, grid_for,
    read_design,
};
use crate::formats::frame::Container;
use crate::formats::{self, FileKind, ReadOptions, Stored, apgcode};
use crate::garden::{self, Plan};
use crate::memory::Bytes;
use crate::pattern::{Header, Pattern};
use crate::rule::AnyRule;
use crate::weave::{Design, Overlap};
use crate::{library, soup};

/// What the command line calls SOURCE.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Soup,
    /// `soup:SEED:NUMBER`, one of the soups of a search.
    Numbered(String, u64),
    Stdin,
    /// A file, a file in a zip archive as in `all.zip/gun.rle`, or else an apgcode or a pattern of the library.
    Named(PathBuf),
    /// Another source, built out of metapixels.
    Meta(Box<Source>),
    /// `garden:PRESET`, or a TOML file in place of the preset.
    Garden(String),
    /// `weave:SAMPLE`.
    Weave(PathBuf),
}

impl<T: Into<PathBuf>> From<T> for Source {
    fn from(text: T) -> Self {
        let path = text.into();
        let numbered = path.to_str().and_then(|text| text.strip_prefix("soup:")?.rsplit_once(':'));
        if let Some((seed, Ok(number))) = numbered.map(|(seed, number)| (seed, number.parse())) {
            return Self::Numbered(seed.to_owned(), number);
        }
        match path.to_str() {
            Some("soup") => Self::Soup,
            Some("-") => Self::Stdin,
            Some(text) if text.starts_with("weave:") => Self::Weave(text["weave:".len()..].into()),
            Some(text) if text.starts_with("garden:") => {
                Self::Garden(text["garden:".len()..].into())
            }
            Some(text) if text.starts_with("meta:") => {
                Self::Meta(Box::new(text["meta:".len()..].into()))
            }
            _ => Self::Named(path),
        }
    }
}

/// A source of any kind that has been read but not yet opened. Each `String` is a title.
pub enum Origin {
    Life(Start),
    Garden(String, Box<Plan>),
    SavedGarden(String, Box<Container>),
    Weave(String, Design),
    Woven(Box<WeaveWorld>),
}

impl From<Start> for Origin {
    fn from(start: Start) -> Self {
        Self::Life(start)
    }
}

impl Origin {
    pub fn title(&self) -> &str {
        match self {
            Self::Life(Start { title, .. })
            | Self::Garden(title, _)
            | Self::SavedGarden(title, _)
            | Self::Weave(title, _) => title,
            Self::Woven(weaving) => weaving.title(),
        }
    }

    /// Returns the source of Life, or fails if this is a garden or a weave.
    pub fn into_life(self) -> Result<Start, Error> {
        match self {
            Self::Life(start) => Ok(start),
            other => Err(Error::NotLife(other.title().to_owned())),
        }
    }

    /// The names of the settings that cannot apply to this source, and the words that say why.
    pub fn refused_settings(&self) -> (&'static [&'static str], &'static str) {
        match self {
            Self::Garden(..) => (&["rule"], "does not apply to a garden"),
            Self::SavedGarden(..) => {
                (&["size", "terrain", "rule"], "does not apply to a garden once it is planted")
            }
            _ => (&[], ""),
        }
    }

    pub fn open(self, settings: &Settings) -> Result<World, Error> {
        let (refused, reason) = self.refused_settings();
        if let Some(setting) = settings.overrides().find(|setting| refused.contains(setting)) {
            return Err(Error::RefusedSetting { setting, reason });
        }
        Ok(match self {
            Self::Woven(weaving) => World::Weave(*weaving),
            Self::Weave(title, mut design) => {
                if let Design::StillLife(still_life) = &mut design {
                    still_life.rule = settings.two_state_rule()?;
                    still_life.density = settings.source_options.still_life_density;
                }
                World::Weave(WeaveWorld::new(
                    title,
                    &design,
                    grid_for(&design, false, settings)?,
                    settings,
                )?)
            }
            Self::Life(start) => World::Life(Simulation::new(start, settings)?),
            Self::Garden(title, plan) => {
                World::Garden(garden_world::from_plan(title, &plan, settings)?)
            }
            Self::SavedGarden(title, frame) => {
                World::Garden(garden_world::opened(title, *frame, settings)?)
            }
        })
    }
}

impl Source {
    /// Reads a source of Life.
    pub fn load(&self) -> Result<Start, Error> {
        self.read()?.into_life()
    }

    pub fn read(&self) -> Result<Origin, Error> {
        self.read_within(Bytes(u64::MAX), &Settings::default())
    }

    /// Reads the source within the memory of `settings`, and looks for its rule in their folders.
    pub fn read_for(&self, settings: &Settings) -> Result<Origin, Error> {
        self.read_within(settings.budget().limit(), settings)
    }

    /// Works like [`Self::read_for`]. `room` is the most memory that a file and its cells may take.
    pub(crate) fn read_within(&self, room: Bytes, settings: &Settings) -> Result<Origin, Error> {
        let chosen = settings.rule.as_ref().map(|it| &it.rule);
        let (mut folders, mut member) = (settings.rule_folders.clone(), None);
        let (title, stream): (String, Box<dyn BufRead + Send>) = match self {
            Self::Soup => return Ok(Start::soup().into()),
            Self::Numbered(seed, number) => {
                let cells = soup::numbered(seed, *number).collect();
                return Ok(
                    Start::of(format!("soup:{seed}:{number}"), Pattern::floating(cells)).into()
                );
            }
            Self::Meta(outer) if matches!(**outer, Self::Meta(_)) => {
                return Err(Error::Meta(
                    "metapixels of metapixels are too many; the limit is 2^20".into(),
                ));
            }
            Self::Meta(outer) => {
                let Start { title, contents, .. } =
                    outer.read_within(room, settings)?.into_life()?;
                return Ok(Start { title: format!("meta:{title}"), contents, is_meta: true }.into());
            }
            Self::Weave(name) => {
                return Ok(Origin::Weave(
                    format!("weave:{}", name.display()),
                    read_design(name, Overlap::default(), &Settings::default())?,
                ));
            }
            Self::Garden(name) => return garden_by(name),
            Self::Named(path) if formats::extension(path) == "toml" => return garden_from(path),
            Self::Stdin => ("standard input".into(), Box::new(BufReader::new(io::stdin()))),
            Self::Named(path) => {
                let archive = path.ancestors().skip(1).find(|it| it.is_file());
                member = archive.and_then(|archive| path.strip_prefix(archive).ok());
                let file = archive.unwrap_or(path);
                folders = folders.beside(file);
                match open(file) {
                    Ok(file) => (path.display().to_string(), Box::new(BufReader::new(file))),
                    Err(cause) => return by_name(path, cause, chosen).map(Origin::Life),
                }
            }
        };
        let folders = chosen.into_iter().fold(folders, RuleFolders::knowing);
        let assumed_rule = chosen.filter(|rule| rule.states() > 2);
        let options = ReadOptions { room, rule_files: Some(&folders), assumed_rule, member };
        Ok(match formats::read_any(stream, options).map_err(|error| error.in_file(&title))? {
            Stored::Life(contents) => {
                Start { title, contents: Some(contents), is_meta: false }.into()
            }
            Stored::Garden(frame) => Origin::SavedGarden(title, frame),
        })
    }
}

fn garden_by(name: &str) -> Result<Origin, Error> {
    match Plan::preset(name) {
        Some(plan) => Ok(Origin::Garden(format!("garden:{name}"), plan.into())),
        None if FileKind::of(Path::new(name)).is_ok() => Source::from(name).read(),
        None if name.contains(['.', '/', '\\']) => garden_from(Path::new(name)),
        None => Err(garden::Error::Preset(format!("{name:?}")).into()),
    }
}

fn garden_from(path: &Path) -> Result<Origin, Error> {
    let file = path.display().to_string();
    let bytes =
        std::fs::read(path).map_err(|cause| Error::Open { path: path.to_owned(), cause })?;
    match Plan::parse(&bytes) {
        Ok(plan) => Ok(Origin::Garden(file, plan.into())),
        Err(cause) => Err(Error::Plan { file, cause: cause.into() }),
    }
}

/// Opens a file but refuses a folder, so that a folder called `glider` does not hide the library's glider.
fn open(path: &Path) -> io::Result<File> {
    if path.is_dir() { Err(io::ErrorKind::IsADirectory.into()) } else { File::open(path) }
}

/// Looks up a `path` that could not be opened, as a name in the library and then as an apgcode.
fn by_name(path: &Path, cause: io::Error, rule: Option<&AnyRule>) -> Result<Start, Error> {
    use io::ErrorKind::{InvalidFilename, IsADirectory, NotFound};
    let is_absent = matches!(cause.kind(), NotFound | IsADirectory | InvalidFilename);
    let name = path.to_str().filter(|name| is_absent && !name.contains(std::path::is_separator));
    let Some(name) = name else { return Err(Error::Open { path: path.to_owned(), cause }) };
    let (title, pattern) = match library::find(name) {
        Some(entry) => (entry.name, entry.pattern()),
        None if apgcode::strips(name).is_some() => {
            (name, formats::parse(name.as_bytes()).map_err(|error| error.in_file("apgcode"))?)
        }
        None if let Some(layers) = apgcode::layers(name) => {
            let rule = rule
                .filter(|rule| matches!(rule, AnyRule::Generations(..)))
                .ok_or(Error::LayersNeedRule)?;
            let cells = apgcode::states_of(&layers, rule.states()).ok_or(Error::LayersNeedRule)?;
            let header =
                Header { name: Some(name.to_owned()), rule: rule.clone(), ..Header::default() };
            (
                name,
                Pattern {
                    header,
                    body: cells.clone().into(),
                    ..Pattern::floating(cells.into_occupied())
                },
            )
        }
        None if cause.kind() == IsADirectory => {
            return Err(Error::Open { path: path.to_owned(), cause });
        }
        None => {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let suggestion = library::suggest(&stem).map(|entry| entry.slug());
            return Err(Error::Unknown { name: name.to_owned(), suggestion });
        }
    };
    Ok(Start::of(title, pattern))
}

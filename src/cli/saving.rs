//! Saves a command's results, so that one failure never loses finished work.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use super::{advice, signals, terminal};
use crate::figures::grouped;
use crate::formats::{self, AtomicFile, FileKind, Format};
use crate::pattern::{Generation, LeftOut};
use crate::progress::Progress;
use crate::simulation::{self, Simulation, World};

/// Checks that `path` can be written, so that a command fails before its work and not after.
pub fn check_writable(path: Option<&Path>) -> Result<(), simulation::Error> {
    path.map_or(Ok(()), |path| {
        AtomicFile::create(path).map(drop).map_err(simulation::Error::saving(path))
    })
}

/// Saves a finished result. If that fails, it is kept under another name.
pub fn save(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let write =
        |path: &Path| AtomicFile::write(path, bytes).map_err(simulation::Error::saving(path));
    let Err(error) = write(path) else { return Ok(()) };
    let kept = (!error.has_kept_the_work())
        .then(|| formats::rescue(Some(path), &formats::extension(path), write));
    match kept {
        Some(Ok(kept)) => anyhow::bail!("{error}\nthe result is kept in {}", kept.display()),
        _ => Err(error.into()),
    }
}

/// Saves a finished board, under another name if that fails. Warns of anything that the file cannot hold.
pub fn save_life(life: &mut Simulation, path: &Path) -> anyhow::Result<()> {
    // `run` has already checked whether the old file holds something that would be lost.
    let outcome = life.save_over(path, signals::UNTIL_GIVEN_UP);
    outcome.map_err(|error| rescued(error, life.generation(), |it| life.rescue(Some(path), it)))?;
    warn_of_what_is_left_out(life, FileKind::of(path)?.format, path.display())
}

/// Saves a finished garden or weave, under another name if that fails.
pub fn save_world(world: &mut World, path: &Path) -> anyhow::Result<()> {
    let outcome = world.save(path, signals::UNTIL_GIVEN_UP);
    outcome.map_err(|error| rescued(error, world.generation(), |it| world.rescue(Some(path), it)))
}

/// Calls `rescue` to keep a world after a failed run or save, unless it is kept already or the user has given
/// up saving. Returns `error`, with the place where `rescue` put the world.
pub fn rescued(
    error: simulation::Error,
    generation: Generation,
    rescue: impl FnOnce(Progress) -> Result<PathBuf, simulation::Error>,
) -> anyhow::Error {
    if error.has_kept_the_work() || signals::is_save_given_up() {
        return error.into();
    }
    let (error, generation) = (advice::with(&error), grouped(generation.0));
    match rescue(signals::UNTIL_GIVEN_UP) {
        Ok(path) => {
            anyhow::anyhow!("{error}\ngeneration {generation} is kept in {}", path.display())
        }
        Err(_) => anyhow::anyhow!("{error}\nthe run ended at generation {generation}"),
    }
}

pub fn warn_of_what_is_left_out(
    life: &mut Simulation,
    format: Format,
    file: impl Display,
) -> anyhow::Result<()> {
    let left_out = life.left_out_of(format)?;
    if !left_out.is_empty() {
        terminal::note(format_args!("warning: {file} leaves out {}", LeftOut::list(&left_out)));
    }
    Ok(())
}

pub fn is_the_same_file(source: &Path, output: Option<&Path>) -> bool {
    let output = output.and_then(|path| path.canonicalize().ok());
    output.is_some() && output == source.canonicalize().ok()
}

/// Combines the outcomes of several outputs that were all tried. A closed pipe is not a failure, so it is
/// returned only if nothing else went wrong.
pub fn all_of<const N: usize>(outcomes: [anyhow::Result<()>; N]) -> anyhow::Result<()> {
    let errors = outcomes.into_iter().filter_map(Result::err);
    let (closed, failures): (Vec<_>, Vec<_>) = errors.partition(is_a_closed_pipe);
    let failures = failures.into_iter().reduce(|all, next| {
        anyhow::anyhow!("{}\n{}", advice::with_any(&all), advice::with_any(&next))
    });
    failures.or(closed.into_iter().next()).map_or(Ok(()), Err)
}

pub fn is_a_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

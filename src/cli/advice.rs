//! Names the options that would remedy an error.

use crate::app::WindowError;
use crate::engine::EngineError;
use crate::gpu::GpuError;
use crate::remedy::{HasRemedy, Remedy};
use crate::{bench, census, garden, record, simulation, weave};

fn words(remedy: Remedy) -> String {
    match remedy {
        Remedy::MoreMemory => "--memory changes the budget",
        Remedy::SmallerTorusOrMoreMemory(side) => {
            return format!("--size {side} would fit, and --memory changes the budget");
        }
        Remedy::UseTorus => "give a torus with --size",
        Remedy::LargerBoard => "give a larger --size",
        Remedy::UseCpu => "use --engine cpu",
        Remedy::UseHashLife => "only --engine hashlife can hold them",
        Remedy::UseAnyEngine => "use --engine auto, or accept wrapping with --size",
        Remedy::FixedField => "give a torus with --size, or a fixed --ring",
        Remedy::UseMetapixels => "put meta: before the source",
        Remedy::SmallerWeaveWindow => "use fewer colours, or a smaller --window",
        Remedy::UseMaskPicture => "give the text as a --mask picture",
        Remedy::RunWithoutWindow => "`toruslife run` needs none",
        Remedy::ChooseFromArchive => "open one as ARCHIVE.zip/NAME",
        Remedy::GiveRuleFolder => "--rules names another folder",
        Remedy::ListPatterns => "`toruslife patterns` lists the patterns",
        Remedy::ListAdapters => "`toruslife adapters` lists them",
        Remedy::CheckAdapterAgain => "`toruslife bench --full` checks it again",
    }
    .to_owned()
}

/// Adds the advice to the message's first line, which says what happened. Any later lines say where work is
/// kept.
fn joined(message: String, remedy: Option<Remedy>) -> String {
    let Some(remedy) = remedy else { return message };
    let (first, rest) = message.split_at(message.find('\n').unwrap_or(message.len()));
    format!("{first}; {}{rest}", words(remedy))
}

/// An error's message, with what to do about it.
pub fn with(error: &impl HasRemedy) -> String {
    joined(error.to_string(), error.remedy())
}

/// As [`with`], for an error of any of the library's types.
pub fn with_any(error: &anyhow::Error) -> String {
    fn remedy_of<E: HasRemedy + Send + Sync + 'static>(error: &anyhow::Error) -> Option<Remedy> {
        error.downcast_ref::<E>()?.remedy()
    }
    let types = [
        remedy_of::<simulation::Error>,
        remedy_of::<EngineError>,
        remedy_of::<GpuError>,
        remedy_of::<census::Error>,
        remedy_of::<garden::Error>,
        remedy_of::<weave::Error>,
        remedy_of::<record::Error>,
        remedy_of::<bench::Error>,
        remedy_of::<WindowError>,
    ];
    joined(format!("{error:#}"), types.into_iter().find_map(|remedy_of| remedy_of(error)))
}

//! What a user can do about an error.
//!
//! An error says only what happened. The command line and the window each put its remedy in their own
//! words, as one has options and the other has menus.

/// An action that may get the user past an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    MoreMemory,
    /// The board does not fit in memory, but a square torus with this side would.
    SmallerTorusOrMoreMemory(i64),
    UseTorus,
    LargerBoard,
    UseCpu,
    UseHashLife,
    /// Let the engine be chosen, or accept a torus.
    UseAnyEngine,
    /// Keep a field of metapixels from growing.
    FixedField,
    UseMetapixels,
    SmallerWeaveWindow,
    UseMaskPicture,
    RunWithoutWindow,
    /// Name one of the patterns in an archive.
    ChooseFromArchive,
    /// Say where a rule's file is.
    GiveRuleFolder,
    ListPatterns,
    ListAdapters,
    CheckAdapterAgain,
}

/// An error for which a [`Remedy`] may be known.
pub trait HasRemedy: std::error::Error {
    fn remedy(&self) -> Option<Remedy>;
}

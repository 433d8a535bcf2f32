//! The window's words, in the user's language. They are in the Fluent files of `locales/`.

use std::cell::Cell;

use fluent_bundle::{FluentArgs, FluentBundle, FluentResource, FluentValue};
use serde::{Deserialize, Serialize};

use crate::figures::grouped;
use crate::remedy::{HasRemedy, Remedy};
use crate::topology::GridKind;

/// A language in which the window can be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    English,
    Chinese,
}

impl Language {
    pub const ALL: [Self; 2] = [Self::English, Self::Chinese];

    pub fn of_the_system() -> Self {
        if sys_locale::get_locale().is_some_and(|tag| tag.starts_with("zh")) {
            Self::Chinese
        } else {
            Self::English
        }
    }

    /// Returns the text of the language's Fluent file.
    pub fn messages(self) -> &'static str {
        [include_str!("../../locales/en.ftl"), include_str!("../../locales/zh.ftl")][self as usize]
    }

    /// Whether there are fonts for all of the language's messages. Call this during a frame.
    pub fn can_be_shown(self, context: &egui::Context) -> bool {
        let letters = self.messages().replace('\n', "");
        self == Self::English
            || context.fonts_mut(|fonts| fonts.has_glyphs(&egui::FontId::default(), &letters))
    }

    fn bundle(self) -> FluentBundle<FluentResource> {
        let mut bundle =
            FluentBundle::new(["en", "zh-Hans"][self as usize].parse().into_iter().collect());
        // egui would draw the marks that isolate an argument's direction.
        bundle.set_use_isolating(false);
        bundle.set_formatter(Some(|value, _| match value {
            FluentValue::Number(number) => Some(grouped(number.value as u128)),
            _ => None,
        }));
        bundle.add_resource_overriding(
            FluentResource::try_new(self.messages().into()).expect("a test parses each file"),
        );
        bundle
    }
}

thread_local! {
    static BUNDLES: [FluentBundle<FluentResource>; 2] = Language::ALL.map(Language::bundle);
    static LANGUAGE: Cell<Language> = const { Cell::new(Language::English) };
}

/// Sets this thread's language.
pub fn set_language(language: Language) {
    LANGUAGE.set(language);
}

/// Formats a message with a number as its `$count`, so that each language can choose its plural form.
pub fn counted(id: &str, count: u128) -> String {
    format(id, [("count", FluentValue::from(count as f64))].into_iter().collect())
}

pub fn message(id: &str, arguments: &[(&'static str, String)]) -> String {
    format(id, arguments.iter().map(|(name, value)| (*name, value.as_str())).collect())
}

fn format(id: &str, arguments: FluentArgs) -> String {
    BUNDLES.with(|bundles| {
        let bundle = &bundles[LANGUAGE.get() as usize];
        let pattern = bundle.get_message(id).and_then(|message| message.value());
        debug_assert!(pattern.is_some(), "there is no message called {id}");
        pattern.map_or_else(
            || id.into(),
            |pattern| bundle.format_pattern(pattern, Some(&arguments), &mut Vec::new()).into(),
        )
    })
}

/// Formats a message in this thread's language, as in `t!("saved", path = name)`.
macro_rules! t {
    ($id:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::app::text::message(&$id, &[$((stringify!($name), $value.to_string())),*])
    };
}
pub(crate) use t;

/// Returns an error's message, and under it any advice on what to do about it in the window.
pub fn with_advice(error: &impl HasRemedy) -> String {
    let advice = match error.remedy() {
        Some(Remedy::MoreMemory) => t!("advice-memory"),
        Some(Remedy::SmallerTorusOrMoreMemory(side)) => t!("advice-smaller", side = side),
        Some(Remedy::UseTorus) => t!("advice-torus"),
        Some(Remedy::UseCpu | Remedy::UseHashLife | Remedy::UseAnyEngine) => t!("advice-engine"),
        _ => return error.to_string(),
    };
    format!("{error}\n{advice}")
}

pub fn name_of_grid(kind: GridKind) -> String {
    t!(match kind {
        GridKind::Plane => "grid-plane",
        GridKind::WalledPlane => "grid-walled-plane",
        GridKind::Strip => "grid-strip",
        GridKind::Tube => "grid-tube",
        GridKind::Torus => "grid-torus",
        GridKind::KleinBottle => "grid-klein-bottle",
        GridKind::CrossSurface => "grid-cross-surface",
        GridKind::Sphere => "grid-sphere",
    })
}

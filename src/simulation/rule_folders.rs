//! The folders in which rule files are looked for.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::config;
use crate::rule::table::{has_transitions, looks_missing_from};
use crate::rule::{AnyRule, RuleError, RuleFiles, RuleTable, Rulestring};

/// Finds `NAME.rule` in the folders that it is given, then in the user's own, and then in an installed Golly's.
#[derive(Clone, Debug, Default)]
pub struct RuleFolders {
    given: Vec<PathBuf>,
    /// A table that is in use, and so needs no file.
    known: Option<Arc<RuleTable>>,
}

impl RuleFolders {
    pub fn new(folders: impl IntoIterator<Item = PathBuf>) -> Self {
        Self { given: folders.into_iter().collect(), known: None }
    }

    /// Also looks beside a file, before anywhere else.
    pub fn beside(mut self, file: &Path) -> Self {
        let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
        self.given.insert(0, folder.unwrap_or(Path::new(".")).to_owned());
        self
    }

    pub(crate) fn knowing(self, rule: &AnyRule) -> Self {
        Self {
            known: if let AnyRule::Table(table) = rule { Some(table.clone()) } else { None },
            ..self
        }
    }

    /// Reads a rule, which may be the name of a file in these folders.
    pub fn read(&self, rule: &str) -> Result<Rulestring, RuleError> {
        Rulestring::read(rule, Some(self))
    }

    fn folders(&self, with_gollys: bool) -> Vec<PathBuf> {
        let own = self.given.iter().cloned().chain(config::path("rules"));
        own.chain(with_gollys.then(gollys_folders).into_iter().flatten()).collect()
    }
}

/// Lists those of Golly's usual folders that exist: its user's, and then the one that came with it.
fn gollys_folders() -> Vec<PathBuf> {
    let users = [
        dirs::home_dir().map(|home| home.join(".golly")),
        dirs::data_dir().map(|it| it.join("Golly")),
    ];
    let installed =
        ["/usr/local/share/golly", "/usr/share/golly", "/Applications/Golly"].map(PathBuf::from);
    let path = std::env::var_os("PATH").unwrap_or_default();
    let program = format!("golly{}", std::env::consts::EXE_SUFFIX);
    let unpacked = std::env::split_paths(&path).filter(|folder| folder.join(&program).is_file());
    let all = users.into_iter().flatten().chain(installed).chain(unpacked);
    all.map(|folder| folder.join("Rules")).filter(|folder| folder.is_dir()).collect()
}

/// Yields the text of each file for a rule, in the order of `folders`.
fn texts_of(name: &str, folders: &[PathBuf]) -> impl Iterator<Item = Result<String, RuleError>> {
    let paths = folders.iter().map(move |folder| folder.join(format!("{name}.rule")));
    paths.filter(|path| path.is_file()).map(move |path| {
        let mut bytes = Vec::new();
        let read = File::open(&path)
            .and_then(|file| file.take(RuleTable::MAX_BYTES as u64 + 1).read_to_end(&mut bytes));
        read.map_err(|cause| RuleError::File {
            name: name.into(),
            line: None,
            cause: cause.to_string(),
        })?;
        Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    })
}

impl RuleFiles for RuleFolders {
    fn find(&self, name: &str, is_built_in: bool) -> Result<Option<Arc<RuleTable>>, RuleError> {
        if let Some(known) = self.known.as_ref().filter(|known| known.name() == name) {
            return Ok(Some(known.clone()));
        } else if name.is_empty() || name.contains(['/', '\\']) {
            // A pattern may not name a file in any other folder.
            return Ok(None);
        }
        // As in Golly, a file with no transitions gives its looks to a later one, and `NAME-shared.rule` gives its own
        // to every `NAME-…`.
        let (folders, mut looks) = (self.folders(!is_built_in), String::new());
        let mut texts = texts_of(name, &folders).peekable();
        let has_a_file = texts.peek().is_some();
        for text in texts {
            let mut text = text?;
            if !has_transitions(&text) {
                looks += &looks_missing_from(&looks, &text);
                continue;
            }
            if !looks.is_empty() {
                text = format!("@RULE {name}\n{looks}\n{text}");
            }
            let shared = name.rsplit_once('-').map(|(family, _)| format!("{family}-shared"));
            for shared in shared.iter().flat_map(|name| texts_of(name, &folders)) {
                text += &looks_missing_from(&text, &shared?);
            }
            return Ok(Some(RuleTable::read(name, &text)?.into()));
        }
        if !has_a_file || is_built_in {
            Ok(None)
        } else {
            RuleTable::read(name, &looks).map(|_| None)
        }
    }

    fn places(&self) -> Vec<String> {
        let mut places =
            Vec::from_iter(self.folders(true).iter().map(|it| it.display().to_string()));
        places
            .iter_mut()
            .filter(|place| *place == ".")
            .for_each(|place| *place = "the current folder".into());
        places.dedup();
        places.extend(gollys_folders().is_empty().then(|| "an installed Golly".to_owned()));
        places
    }
}

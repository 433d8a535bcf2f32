//! Reads a pattern out of a zip archive, with the rule files that lie beside it there.

use std::io::{Cursor, Read};
use std::path::Path;

use zip::ZipArchive;

use super::{FormatError, extension, limits};
use crate::memory::{Bytes, OverBudget};

pub const MAGIC: [&[u8]; 2] = [b"PK\x03\x04", b"PK\x05\x06"];

/// A file with one of these extensions, or with none, is taken to be a pattern.
const PATTERNS: [&str; 11] =
    ["", "rle", "mc", "gz", "lif", "life", "l", "cells", "mcl", "tlife", "rl"];

/// What is needed of an archive.
pub struct Unpacked {
    pub pattern: Vec<u8>,
    /// The name and the text of each rule file.
    pub rules: Vec<(String, String)>,
}

/// Unpacks the pattern that is `wanted`, by its path or the end of that, or else the archive's only pattern. `room` is
/// the most memory that the packed and unpacked bytes may take together.
pub fn unpack(packed: &[u8], wanted: Option<&Path>, room: Bytes) -> Result<Unpacked, FormatError> {
    let damaged = |cause: &dyn std::fmt::Display| {
        FormatError::new(format!("the zip archive cannot be read ({cause})"))
    };
    let mut archive = ZipArchive::new(Cursor::new(packed)).map_err(|cause| damaged(&cause))?;
    if archive.len() > limits::ARCHIVED_FILES {
        return Err(FormatError::new(
            "the zip archive has more than the limit of 65,536 files; unpack it first",
        ));
    }
    let mut names = Vec::new();
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index).map_err(|cause| damaged(&cause))?;
        let name = file.name().map_err(|cause| damaged(&cause))?.replace('\\', "/");
        let is_hidden =
            name.split('/').any(|part| part.starts_with('.') && part != "." || part == "__MACOSX");
        names.extend((!file.is_dir() && !is_hidden).then_some((name, index)));
    }
    names.sort();
    let pattern = choose(&names, wanted)?;
    let mut allowance = limits::unpacked_bytes(packed.len() as u64);
    let mut room_left = room.0.saturating_sub(packed.len() as u64);
    let mut read = |index: usize| {
        let file = archive.by_index(index).map_err(|cause| damaged(&cause))?;
        let (size, mut bytes) = (file.size(), Vec::new());
        allowance = allowance.checked_sub(size).ok_or_else(|| {
            let limit = Bytes(limits::unpacked_bytes(packed.len() as u64));
            FormatError::new(format!(
                "the zip archive unpacks to more than the limit of {limit}; unpack it first"
            ))
        })?;
        room_left = room_left.checked_sub(size).ok_or(OverBudget(room))?;
        // Reading past the stated size is what verifies the checksum, and what catches a size that lies.
        file.take(size + 1).read_to_end(&mut bytes).map_err(|cause| damaged(&cause))?;
        if bytes.len() as u64 == size {
            Ok(bytes)
        } else {
            Err(damaged(&"a file is not of its stated size"))
        }
    };
    let mut unpacked = Unpacked { pattern: read(pattern)?, rules: Vec::new() };
    for (path, index) in names.iter().map(|(name, index)| (Path::new(name), *index)) {
        if extension(path) == "rule" {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            unpacked.rules.push((name, encoding_rs::UTF_8.decode(&read(index)?).0.into_owned()));
        }
    }
    Ok(unpacked)
}

/// Returns the index of the file to open.
fn choose(names: &[(String, usize)], wanted: Option<&Path>) -> Result<usize, FormatError> {
    let those = |is_meant: &dyn Fn(&Path) -> bool| {
        Some(Vec::from_iter(names.iter().filter(|(name, _)| is_meant(Path::new(name)))))
            .filter(|it| !it.is_empty())
    };
    let is_prose = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        ["readme", "licen", "copying"].iter().any(|word| name.starts_with(word))
    };
    let patterns = those(&|path| PATTERNS.contains(&&*extension(path)) && !is_prose(path))
        .or_else(|| those(&|path| ["txt", "png"].contains(&&*extension(path)) && !is_prose(path)))
        .or_else(|| those(&|path| extension(path) == "rule"))
        .unwrap_or_default();
    let named = wanted.map(|wanted| {
        those(&|path| path == wanted).or_else(|| those(&|path| path.ends_with(wanted)))
    });
    let (cause, choices) = match (named, &patterns[..]) {
        (Some(Some(named)), _) if named.len() == 1 => return Ok(named[0].1),
        (None, [only]) => return Ok(only.1),
        (_, []) => return Err(FormatError::new("the zip archive holds no pattern")),
        (Some(None), _) => ("the zip archive has no such file; its patterns are", patterns),
        (Some(Some(named)), _) => ("the zip archive has several files of that name", named),
        (None, _) => ("the zip archive holds several patterns", patterns),
    };
    Err(FormatError::with_choices(
        cause,
        choices.into_iter().map(|(name, _)| name.clone()).collect(),
    ))
}

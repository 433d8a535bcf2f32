//! Limits on how far a small file may expand. Data in proportion to the file's own size is not limited.

use std::io;

/// Runs of live cells this long are counted before they are expanded, so that a file cannot take
/// much memory on its way to being refused.
pub const LONG_RUN: i64 = 128;
/// The most live cells that the long runs of one RLE file may hold.
pub const RUN_CELLS: i64 = 1 << 30;
/// The most live cells that a small file's includes or pastes may copy. A large one may copy more.
pub const COPIED_CELLS: u128 = 1 << 21;
/// How deep Xlife's includes may nest.
pub const INCLUDE_DEPTH: usize = 100;
/// The most cells, dead or alive, in the box of a plaintext file that we write.
pub const PLAINTEXT_AREA: u128 = 1 << 32;
/// The most live cells that we write out one by one. Only a macrocell file holds more.
pub const LISTED_CELLS: u128 = 1 << 40;

/// The most files in a zip archive.
pub const ARCHIVED_FILES: usize = 1 << 16;

/// The most pixels in a picture that is read as cells.
pub const PICTURE_PIXELS: u128 = 1 << 28;

/// Returns the most bytes that a gzip or zip file of `packed` bytes may unpack to.
pub fn unpacked_bytes(packed: u64) -> u64 {
    (64 * packed).max(256 << 20)
}

pub fn too_large_for(format: &str) -> io::Error {
    let cause = format!("this board is too large for {format}; a .mc file holds any");
    io::Error::new(io::ErrorKind::FileTooLarge, cause)
}

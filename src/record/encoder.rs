//! What a recording is written as.

use std::io;
use std::path::PathBuf;

use crate::formats::{AtomicFile, Kept};

/// Pixels in reading order: red, green, blue, and an alpha that is always 255.
pub type Frame = Vec<[u8; 4]>;

/// Something that writes a recording's frames.
pub trait Encoder: Send {
    fn add(&mut self, frame: &Frame) -> io::Result<()>;

    /// Makes what was added a whole file. Without this, any file already there stays as it was.
    fn finish(self: Box<Self>) -> io::Result<()>;

    /// Ends a recording that has failed for `cause`. Any frames are kept under another name, which is
    /// added to the error.
    fn salvage(self: Box<Self>, cause: io::Error) -> io::Error {
        cause
    }
}

/// An encoder that writes one file, which can be made whole after any frame.
pub(super) trait FileEncoder: Send {
    fn add(&mut self, frame: &Frame) -> io::Result<()>;

    fn complete(self) -> io::Result<AtomicFile>;
}

/// Puts a [`FileEncoder`]'s file where it belongs.
struct OneFile<E> {
    encoder: E,
    has_frames: bool,
}

impl<E: FileEncoder> Encoder for OneFile<E> {
    fn add(&mut self, frame: &Frame) -> io::Result<()> {
        self.encoder.add(frame).map(|()| self.has_frames = true)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.encoder.complete()?.commit()
    }

    fn salvage(self: Box<Self>, cause: io::Error) -> io::Error {
        match self.has_frames.then(|| self.encoder.complete()) {
            Some(Ok(file)) => file.keep_aside(cause),
            Some(Err(error)) if Kept::is_in(&error) => error,
            _ => cause,
        }
    }
}

pub(super) fn one_file(encoder: impl FileEncoder + 'static) -> Box<dyn Encoder> {
    Box::new(OneFile { encoder, has_frames: false })
}

/// The file format of a recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    Mp4,
    WebM,
    Gif,
    Apng,
    Still,
    /// PNG files whose name has a number in place of `%d` or `%04d`.
    Sequence,
}

impl Medium {
    pub fn is_video(self) -> bool {
        matches!(self, Self::Mp4 | Self::WebM)
    }
}

/// A file to be recorded.
#[derive(Clone, Debug)]
pub struct Output {
    pub path: PathBuf,
    pub medium: Medium,
    pub size: [u32; 2],
    pub fps: f64,
    /// Whether frames come in real time, so that speed matters more than file size.
    pub is_live: bool,
}

impl Output {
    /// The widest and tallest picture.
    pub const MAX_SIDE: u32 = 4096;

    /// Video's colour is stored for every two pixels, so its sides are rounded up to even.
    pub fn new(path: PathBuf, medium: Medium, size: [u32; 2], fps: f64) -> Self {
        let size = size.map(|side| if medium.is_video() { side.next_multiple_of(2) } else { side });
        Self { path, medium, size, fps, is_live: false }
    }
}

//! Chooses a medium by a file's name, and starts the encoder for it.

use std::io;
use std::path::Path;

use super::encoder::{Encoder, Medium, Output, one_file};
use super::{images, video};
use crate::formats;

impl Medium {
    pub fn of(path: &Path) -> Result<Self, &'static str> {
        match formats::extension(path).as_str() {
            "mp4" => Ok(Self::Mp4),
            "webm" => Ok(Self::WebM),
            "gif" => Ok(Self::Gif),
            "apng" => Ok(Self::Apng),
            "png" if images::numbered(path, 0).is_some() => Ok(Self::Sequence),
            "png" => Ok(Self::Still),
            _ => Err(
                "the name must end in .mp4, .webm, .gif, .apng or .png; frame-%04d.png makes a sequence",
            ),
        }
    }
}

impl Output {
    /// Starts the encoder for this output. Fails at once if the recording could not be written.
    pub fn open(&self) -> io::Result<Box<dyn Encoder>> {
        Ok(match self.medium {
            Medium::Mp4 | Medium::WebM => one_file(video::Ffmpeg::start(self)?),
            Medium::Gif => one_file(images::Gif::create(self)?),
            Medium::Apng => one_file(images::Apng::create(self)?),
            Medium::Still | Medium::Sequence => Box::new(images::Pngs::create(self)?),
        })
    }
}

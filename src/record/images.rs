//! GIF, APNG and PNG, which need no other program.

use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use png::ColorType::Rgb;

use super::encoder::{Encoder, FileEncoder, Frame, Medium, Output};
use crate::formats::{self, AtomicFile};

/// An encoder for a looping GIF.
pub struct Gif {
    encoder: gif::Encoder<BufWriter<File>>,
    file: AtomicFile,
    output: Output,
    last: Frame,
    frames: u64,
}

impl Gif {
    /// Viewers slow a faster GIF right down.
    const MAX_FPS: f64 = 50.0;

    pub fn create(output: &Output) -> io::Result<Self> {
        if output.fps > Self::MAX_FPS {
            return Err(io::Error::other(
                "a GIF plays at most 50 frames a second; use .apng or .mp4",
            ));
        }
        let (file, [width, height]) = (AtomicFile::create(&output.path)?, output.size);
        let out = BufWriter::new(file.file().try_clone()?);
        let mut encoder =
            gif::Encoder::new(out, width as u16, height as u16, &[]).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { encoder, file, output: output.clone(), last: Vec::new(), frames: 0 })
    }
}

impl FileEncoder for Gif {
    fn add(&mut self, frame: &Frame) -> io::Result<()> {
        // What has not changed is left transparent, which packs to almost nothing.
        let mut changes = frame.clone();
        for (pixel, _) in
            changes.iter_mut().zip(&self.last).filter(|(pixel, last)| **pixel == **last)
        {
            *pixel = [0; 4];
        }
        let [width, height] = self.output.size.map(|side| side as u16);
        let mut indexed =
            gif::Frame::from_rgba_speed(width, height, changes.as_flattened_mut(), 10);
        // Delays are whole hundredths of a second, so each makes up for the rounding of the last.
        let hundredths = |frames: u64| (frames as f64 * 100.0 / self.output.fps).round();
        indexed.delay = (hundredths(self.frames + 1) - hundredths(self.frames)) as u16;
        indexed.dispose = gif::DisposalMethod::Keep;
        self.last.clone_from(frame);
        self.frames += 1;
        self.encoder.write_frame(&indexed).map_err(io::Error::other)
    }

    fn complete(self) -> io::Result<AtomicFile> {
        self.encoder.into_inner().map_err(io::Error::other)?.flush()?;
        Ok(self.file)
    }
}

fn rgb(frame: &Frame) -> Vec<u8> {
    frame
        .iter()
        .map(|&[red, green, blue, _]| [red, green, blue])
        .collect::<Vec<_>>()
        .into_flattened()
}

/// An encoder for a looping animated PNG.
pub struct Apng {
    writer: png::Writer<File>,
    file: AtomicFile,
    frames: u32,
}

impl Apng {
    /// The file offset of the type field of `acTL`, the chunk that counts frames. It follows the signature,
    /// the image header and the chunk's own length.
    const FRAME_COUNT_CHUNK: u64 = 8 + 25 + 4;

    pub fn create(output: &Output) -> io::Result<Self> {
        let file = AtomicFile::create(&output.path)?;
        let mut encoder = formats::png::encoder(file.file().try_clone()?, output.size, Rgb);
        encoder.set_animated(u32::MAX, 0)?;
        encoder.set_frame_delay(100, (100.0 * output.fps).round() as u16)?;
        Ok(Self { writer: encoder.write_header()?, file, frames: 0 })
    }
}

impl FileEncoder for Apng {
    fn add(&mut self, frame: &Frame) -> io::Result<()> {
        self.writer.write_image_data(&rgb(frame))?;
        self.frames += 1;
        Ok(())
    }

    /// The count of frames comes first in the file, and is known only now.
    fn complete(self) -> io::Result<AtomicFile> {
        self.writer.finish()?;
        let chunk = [*b"acTL", self.frames.to_be_bytes(), [0; 4]].concat();
        let mut checksum = flate2::Crc::new();
        checksum.update(&chunk);
        let mut out = self.file.file();
        out.seek(SeekFrom::Start(Self::FRAME_COUNT_CHUNK))?;
        out.write_all(&[&chunk[..], &checksum.sum().to_be_bytes()].concat())?;
        Ok(self.file)
    }
}

/// `path` with `number` in place of the `%d` or `%0Nd` just before its extension, if it has one.
pub fn numbered(path: &Path, number: u64) -> Option<PathBuf> {
    let (before, rest) = path.file_name()?.to_str()?.rsplit_once('%')?;
    let (digits, after) = rest.split_once("d.")?;
    let width = if digits.is_empty() { 0 } else { digits.parse::<u8>().ok()?.into() };
    Some(path.with_file_name(format!("{before}{number:0width$}.{after}")))
}

/// An encoder for one still PNG, or for a sequence of them numbered from 0.
pub struct Pngs {
    output: Output,
    frames: u64,
}

impl Pngs {
    pub fn create(output: &Output) -> io::Result<Self> {
        let pngs = Self { output: output.clone(), frames: 0 };
        AtomicFile::create(&pngs.next_path()).map(|_| pngs)
    }

    fn next_path(&self) -> PathBuf {
        let Output { path, medium, .. } = &self.output;
        numbered(path, self.frames).filter(|_| *medium == Medium::Sequence).unwrap_or(path.clone())
    }
}

impl Encoder for Pngs {
    fn add(&mut self, frame: &Frame) -> io::Result<()> {
        let bytes = formats::png::encode(self.output.size, Rgb, &rgb(frame))?;
        AtomicFile::write(&self.next_path(), &bytes)?;
        self.frames += 1;
        Ok(())
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        Ok(())
    }
}

//! Screenshots and recordings of the window's view, without the overlay.

use std::path::PathBuf;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::text::t;
use crate::formats;
use crate::gpu::Gpu;
use crate::record::{Error, FrameWriter, Medium, Output};
use crate::render::{Pixels, PlacedBuffer};

const FPS: f64 = 30.0;
const NOTICE: Duration = Duration::from_secs(5);

/// The screenshots and the recording that are being written. Dropping it finishes every file.
pub struct Capture {
    gpu: Gpu,
    /// The recording's writer, the time at which it started, and the number of frames written.
    recording: Option<(FrameWriter, Instant, u64)>,
    /// Files that are being finished. Each thread returns what to tell the user.
    finishing: Vec<JoinHandle<String>>,
    notice: Option<(String, Instant)>,
    /// The number in the name of the latest file.
    number: u32,
}

impl Capture {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), recording: None, finishing: Vec::new(), notice: None, number: 0 }
    }

    pub fn screenshot(&mut self, placed: PlacedBuffer, size: Pixels) {
        match self.open(Medium::Still, size) {
            Ok(mut writer) => match writer.add(placed, None, 1) {
                Ok(_) => self.finish(writer),
                Err(error) => self.tell(error),
            },
            Err(error) => self.tell(error),
        }
    }

    pub fn toggle_recording(&mut self, size: Pixels) {
        if let Some((writer, ..)) = self.recording.take() {
            return self.finish(writer);
        }
        let writer = self.open(Medium::Mp4, size).or_else(|error| match &error {
            Error::Save { cause, .. } if cause.kind() == std::io::ErrorKind::Unsupported => {
                self.open(Medium::Gif, size)
            }
            _ => Err(error),
        });
        match writer {
            Ok(writer) => self.recording = Some((writer, Instant::now(), 0)),
            Err(error) => self.tell(error),
        }
    }

    /// Adds the frames that are due. Returns how soon this should be called again.
    pub fn tick(&mut self, placed: PlacedBuffer) -> Duration {
        if let Some((writer, started, frames)) = &mut self.recording {
            let due = (started.elapsed().as_secs_f64() * FPS) as u64 + 1;
            match (due > *frames).then(|| writer.add(placed, None, due - *frames)) {
                Some(Ok(true)) => *frames = due,
                Some(Err(error)) => {
                    self.recording = None;
                    self.tell(error);
                }
                _ => {}
            }
        }
        for thread in
            self.finishing.extract_if(.., |thread| thread.is_finished()).collect::<Vec<_>>()
        {
            self.tell(thread.join().unwrap_or_default());
        }
        let is_over = self.notice.take_if(|(_, since)| since.elapsed() >= NOTICE).is_some();
        match &self.notice {
            _ if is_over || self.recording.is_some() || !self.finishing.is_empty() => {
                Duration::from_secs_f64(0.5 / FPS)
            }
            Some((_, since)) if since.elapsed().as_secs_f64() < 1.0 / FPS => Duration::ZERO,
            Some((_, since)) => NOTICE.saturating_sub(since.elapsed()),
            None => Duration::MAX,
        }
    }

    /// Returns the latest message about a capture, or else how long the recording has run.
    pub fn notice(&self) -> Option<String> {
        let recording = self
            .recording
            .as_ref()
            .map(|(_, started, _)| t!("recording", seconds = started.elapsed().as_secs()));
        self.notice.as_ref().map(|(text, _)| text.clone()).or(recording)
    }

    fn tell(&mut self, text: impl ToString) {
        self.notice = Some((text.to_string(), Instant::now()));
    }

    fn open(&mut self, medium: Medium, size: Pixels) -> Result<FrameWriter, Error> {
        self.notice = None;
        let size = size.map(|side| (side as u32).min(Output::MAX_SIDE));
        let output =
            Output { is_live: true, ..Output::new(self.unused_name(medium), medium, size, FPS) };
        let encoder = output.open().map_err(|cause| Error::saving(&output, cause))?;
        Ok(FrameWriter::new(&self.gpu, &output, encoder))
    }

    /// Returns an unused file name in the user's folder for pictures or videos, or else in the current one.
    fn unused_name(&mut self, medium: Medium) -> PathBuf {
        let folder = if medium == Medium::Still { dirs::picture_dir() } else { dirs::video_dir() };
        let folder = folder.filter(|folder| folder.is_dir()).unwrap_or_default();
        let extension = if medium == Medium::Still {
            "png".into()
        } else {
            format!("{medium:?}").to_lowercase()
        };
        // A file appears only when it is finished, so numbers that this window has used are passed over too.
        formats::unused_name(|_| {
            self.number += 1;
            folder.join(format!("toruslife-{}.{extension}", self.number))
        })
    }

    fn finish(&mut self, writer: FrameWriter) {
        let saved = t!("saved", path = writer.output().path.display());
        self.finishing.push(std::thread::spawn(|| {
            writer.finish().map_or_else(|error| error.to_string(), |()| saved)
        }));
    }
}

impl Drop for Capture {
    fn drop(&mut self) {
        if let Some((writer, ..)) = self.recording.take() {
            self.finish(writer);
        }
        self.finishing.drain(..).for_each(|thread| _ = thread.join());
    }
}

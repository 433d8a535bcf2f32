//! Draws frames off the screen and hands them to an encoder. While the caller steps, one thread
//! waits for the pixels of an earlier frame and another encodes the one before that.

use std::io;
use std::sync::mpsc::{self, SyncSender, TrySendError};
use std::thread::{self, JoinHandle};

use super::{Encoder, Error, Output};
use crate::geometry::Rect;
use crate::gpu::{AdapterClass, Gpu, Readback};
use crate::render::{Damage, EguiShapes, PlacedBuffer, Renderer};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

enum WriterMessage<Pixels = Box<Readback>> {
    /// A frame, and how many times it is shown.
    Frame(Pixels, u64),
    Finish,
    /// The recording has failed, for this cause.
    Salvage(io::Error),
}

/// Draws frames and sends them to an encoder's thread. Dropping it abandons the recording.
pub struct FrameWriter {
    gpu: Gpu,
    output: Output,
    renderer: Renderer,
    target: wgpu::TextureView,
    /// Finds what has changed between frames. It is present only where that is quicker than drawing it all.
    damage: Option<Damage>,
    frames: Option<SyncSender<WriterMessage>>,
    thread: Option<JoinHandle<io::Result<()>>>,
}

impl FrameWriter {
    pub fn new(gpu: &Gpu, output: &Output, encoder: Box<dyn Encoder>) -> Self {
        let (frames, inbox) = mpsc::sync_channel(2);
        Self {
            gpu: gpu.clone(),
            output: output.clone(),
            renderer: Renderer::new(gpu, FORMAT),
            target: gpu.texture(
                "frame",
                output.size,
                FORMAT,
                wgpu::TextureUsages::RENDER_ATTACHMENT,
            ),
            damage: (gpu.facts.class == AdapterClass::Software && !output.is_live)
                .then(Damage::default),
            frames: Some(frames),
            thread: Some(thread::spawn(move || encode(inbox, encoder))),
        }
    }

    pub fn output(&self) -> &Output {
        &self.output
    }

    /// Adds a frame `times` over. A live recording does not wait for a busy encoder: it returns
    /// false, and the caller shows its next frame for longer.
    pub fn add(
        &mut self,
        placed: PlacedBuffer,
        lettering: Option<EguiShapes>,
        times: u64,
    ) -> Result<bool, Error> {
        // Patches would not erase the last frame's lettering, so from now on whole frames are drawn.
        self.damage.take_if(|_| lettering.is_some());
        let size = self.output.size.map(f64::from);
        let patches =
            self.damage.as_mut().map_or(Ok(None), |damage| damage.since_last(placed, size));
        let drawing = match patches {
            Err(cause) => return Err(self.salvage(cause)),
            Ok(Some(patches)) => self.renderer.draw_patches(&self.target, placed, &patches),
            Ok(None) => self.renderer.draw(&self.target, Some(placed), lettering),
        };
        let [width, height] = self.output.size.map(i64::from);
        let frame = WriterMessage::Frame(
            self.gpu.read_texels(drawing, &self.target, Rect::new(0, 0, width, height)).into(),
            times,
        );
        let sent = self.frames.as_ref().map(|frames| match self.output.is_live {
            true => frames.try_send(frame),
            false => frames.send(frame).map_err(TrySendError::from),
        });
        match sent {
            Some(Ok(())) => Ok(true),
            Some(Err(TrySendError::Full(_))) => Ok(false),
            _ => self.join().map(|()| false),
        }
    }

    pub fn finish(mut self) -> Result<(), Error> {
        self.end(WriterMessage::Finish)
    }

    /// Ends a recording that has failed for `cause`, and keeps its frames under another name.
    pub fn salvage(&mut self, cause: impl ToString) -> Error {
        let outcome = self.end(WriterMessage::Salvage(io::Error::other(cause.to_string())));
        outcome.expect_err("a salvage ends in its cause")
    }

    fn end(&mut self, last: WriterMessage) -> Result<(), Error> {
        // If the thread has gone, joining it says why.
        _ = self.frames.as_ref().map(|frames| frames.send(last));
        self.join()
    }

    fn join(&mut self) -> Result<(), Error> {
        self.frames = None;
        let outcome = self.thread.take().and_then(|thread| thread.join().ok());
        outcome
            .unwrap_or(Err(io::Error::other("the encoder has stopped")))
            .map_err(|cause| Error::saving(&self.output, cause))
    }
}

impl Drop for FrameWriter {
    /// Lets the thread remove its temporary file.
    fn drop(&mut self) {
        _ = self.join();
    }
}

fn encode(inbox: mpsc::Receiver<WriterMessage>, mut encoder: Box<dyn Encoder>) -> io::Result<()> {
    let (pixels, ready) = mpsc::sync_channel(1);
    let fetch = |message: WriterMessage| match message {
        WriterMessage::Frame(mut readback, times) => match readback.wait() {
            Ok(pixels) => WriterMessage::Frame(pixels, times),
            Err(cause) => WriterMessage::Salvage(io::Error::other(cause)),
        },
        WriterMessage::Finish => WriterMessage::Finish,
        WriterMessage::Salvage(cause) => WriterMessage::Salvage(cause),
    };
    thread::scope(|scope| {
        scope.spawn(move || inbox.into_iter().try_for_each(|message| pixels.send(fetch(message))));
        for message in ready {
            let outcome = match message {
                WriterMessage::Frame(pixels, times) => {
                    (0..times).try_for_each(|_| encoder.add(&pixels))
                }
                WriterMessage::Finish => return encoder.finish(),
                WriterMessage::Salvage(cause) => Err(cause),
            };
            if let Err(cause) = outcome {
                return Err(encoder.salvage(cause));
            }
        }
        Ok(())
    })
}

//! MP4 and WebM, through a pipe to ffmpeg.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command, Stdio};

use super::encoder::{Encoder, Frame, Medium, Output};
use crate::formats::AtomicFile;

pub struct Ffmpeg {
    process: Process,
    file: AtomicFile,
    /// A file, because a pipe that nobody reads would fill and stop it.
    complaints: File,
}

/// Killed if it is dropped while it runs.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Ffmpeg {
    pub fn start(output: &Output) -> io::Result<Self> {
        let (file, complaints) = (AtomicFile::create(&output.path)?, tempfile::tempfile()?);
        let [width, height] = output.size;
        let codec = match (output.medium, output.is_live) {
            (Medium::WebM, _) => "-c:v libvpx-vp9 -crf 28 -b:v 0 -cpu-used 4 -row-mt 1 -f webm",
            (_, true) => "-c:v libx264 -preset ultrafast -crf 20 -movflags +faststart -f mp4",
            (_, false) => "-c:v libx264 -preset medium -crf 18 -movflags +faststart -f mp4",
        };
        let arguments = format!(
            "-v error -y -f rawvideo -pix_fmt rgb0 -s {width}x{height} -framerate {} -i - \
             -vf scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 \
             -color_trc iec61966-2-1 -fflags +bitexact {codec}",
            output.fps
        );
        // With its protocol named, no path can pass for an option or an address.
        let mut target = OsString::from("file:");
        target.push(file.temporary_path());
        let mut command = Command::new("ffmpeg");
        command.args(arguments.split_whitespace()).arg(target);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(complaints.try_clone()?);
        // Ctrl-C is for us: ffmpeg must live to finish the file.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x200);
        let child = command.spawn().map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => io::Error::new(
                io::ErrorKind::Unsupported,
                "video needs ffmpeg, which is not on the PATH; .gif, .apng and .png need nothing",
            ),
            _ => io::Error::other(format!("ffmpeg could not be started: {cause}")),
        })?;
        Ok(Self { process: Process(child), file, complaints })
    }

    /// Closes its input and waits for it.
    fn end(&mut self) -> io::Result<()> {
        let status = self.process.0.wait()?;
        let mut said = Vec::new();
        self.complaints.rewind()?;
        (&self.complaints).take(1000).read_to_end(&mut said)?;
        // Some versions exit with 0 when the disk is full, but they do complain.
        if status.success() && said.is_empty() {
            return Ok(());
        }
        Err(io::Error::other(format!(
            "ffmpeg failed ({status}) {}",
            String::from_utf8_lossy(&said).trim()
        )))
    }
}

impl Encoder for Ffmpeg {
    fn add(&mut self, frame: &Frame) -> io::Result<()> {
        match self.process.0.stdin.as_mut().map(|pipe| pipe.write_all(frame.as_flattened())) {
            Some(Ok(())) => Ok(()),
            _ => self.end().and(Err(io::Error::other("ffmpeg stopped before the last frame"))),
        }
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.end()?;
        self.file.commit()
    }
}

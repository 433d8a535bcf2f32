//! MP4 and WebM, through a pipe to ffmpeg.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use super::encoder::{FileEncoder, Frame, Medium, Output};
use crate::formats::AtomicFile;

/// These are the H.264 encoders that take frames from main memory, the best first. Builds under the
/// LGPL lack the first.
const H264_ENCODERS: [&str; 7] = [
    "libx264",
    "libopenh264",
    "h264_videotoolbox",
    "h264_mf",
    "h264_nvenc",
    "h264_amf",
    "h264_v4l2m2m",
];

/// An encoder that pipes frames to an ffmpeg process.
pub struct Ffmpeg {
    process: Process,
    file: AtomicFile,
    /// ffmpeg's standard error. It is a file, because a pipe that nobody reads would fill and block ffmpeg.
    stderr_text: File,
    frames: usize,
}

/// A child process that is killed if it is dropped while it runs.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Starts ffmpeg on some `arguments`, which hold no text of the user's.
fn spawn(arguments: &str, set_up: impl FnOnce(&mut Command) -> &mut Command) -> io::Result<Child> {
    let mut command = Command::new("ffmpeg");
    command.args(["-v", "error"]).args(arguments.split_whitespace());
    set_up(command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()));
    spawn_ignoring_signals(&mut command).map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => unsupported("video needs ffmpeg, which is not on the PATH"),
        _ => io::Error::other(format!("ffmpeg could not be started: {cause}")),
    })
}

/// Starts ffmpeg with the signals to stop blocked: it must live to finish the file, and ends when its input
/// does. A scheduler signals every process of a job, so a process group of its own is not enough.
#[cfg(unix)]
fn spawn_ignoring_signals(command: &mut Command) -> io::Result<Child> {
    use nix::sys::signal::{SigSet, SigmaskHow, Signal};
    std::os::unix::process::CommandExt::process_group(command, 0);
    let stops = SigSet::from_iter([Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP]);
    // A child inherits the signals that its parent's thread has blocked.
    let before = stops.thread_swap_mask(SigmaskHow::SIG_BLOCK)?;
    let child = command.spawn();
    before.thread_set_mask()?;
    child
}

/// Starts ffmpeg where Ctrl-C does not reach it, because it must live to finish the file.
#[cfg(windows)]
fn spawn_ignoring_signals(command: &mut Command) -> io::Result<Child> {
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP).spawn()
}

fn unsupported(cause: &str) -> io::Error {
    io::Error::new(
        io::ErrorKind::Unsupported,
        format!("{cause}; .gif, .apng and .png need nothing"),
    )
}

/// Prefixes `path` with `file:`, so that ffmpeg cannot take it for an option or an address.
fn as_a_file(path: &Path) -> OsString {
    OsString::from_iter(["file:".as_ref(), path.as_os_str()])
}

/// The first H.264 encoder that works. One that is listed may lack its library or its hardware.
fn h264_encoder() -> io::Result<&'static str> {
    let listing = spawn("-encoders", |command| command)?.wait_with_output()?;
    let names = String::from_utf8_lossy(&listing.stdout);
    let is_listed = |name: &&str| names.split_whitespace().any(|word| word == *name);
    let works = |name: &&str| {
        let trial = format!("-f lavfi -i color -frames:v 1 -pix_fmt yuv420p -c:v {name} -f null -");
        *name == H264_ENCODERS[0]
            || spawn(&trial, |it| it)
                .and_then(Child::wait_with_output)
                .is_ok_and(|it| it.status.success())
    };
    match H264_ENCODERS.into_iter().filter(is_listed).find(works) {
        Some(name) => Ok(name),
        // An ffmpeg that cannot even list them will say why when it is started in earnest.
        None if !names.contains("Encoders:") => Ok(H264_ENCODERS[0]),
        None => Err(unsupported("this ffmpeg has no H.264 encoder that works, so try .webm")),
    }
}

fn codec(output: &Output) -> io::Result<String> {
    if output.medium == Medium::WebM {
        return Ok("-c:v libvpx-vp9 -crf 28 -b:v 0 -cpu-used 4 -row-mt 1 -f webm".into());
    }
    let encoder = h264_encoder()?;
    let quality = match (encoder, output.is_live) {
        ("libx264", true) => "-preset ultrafast -crf 20".into(),
        ("libx264", false) => "-preset medium -crf 18".into(),
        // The others have no setting for quality in common. Half a bit a pixel keeps a soup sharp.
        _ => format!(
            "-b:v {:.0}",
            (f64::from(output.size[0] * output.size[1]) * output.fps / 2.0).clamp(1e6, 1e8)
        ),
    };
    Ok(format!("-c:v {encoder} {quality} -movflags +faststart -f mp4"))
}

/// How many frames can be read from a video.
fn frames_in(path: &Path) -> io::Result<usize> {
    let reader =
        spawn("-i", |it| it.arg(as_a_file(path)).args(["-c", "copy", "-f", "framecrc", "-"]));
    let list = reader?.wait_with_output()?.stdout;
    Ok(list.split(|&byte| byte == b'\n').filter(|line| line.starts_with(b"0,")).count())
}

impl Ffmpeg {
    pub fn start(output: &Output) -> io::Result<Self> {
        let (file, stderr_text) = (AtomicFile::create(&output.path)?, tempfile::tempfile()?);
        let [width, height] = output.size;
        // Later versions of ffmpeg take the colour space from the frames, and ignore options that name it.
        let arguments = format!(
            "-y -f rawvideo -pix_fmt rgb0 -s {width}x{height} -framerate {} -i - \
             -vf scale=out_color_matrix=bt709,format=yuv420p,\
             setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 \
             -fflags +bitexact {}",
            output.fps,
            codec(output)?
        );
        let (target, errors) = (as_a_file(file.temporary_path()), stderr_text.try_clone()?);
        let child = spawn(&arguments, |command| {
            command.arg(target).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(errors)
        })?;
        Ok(Self { process: Process(child), file, stderr_text, frames: 0 })
    }

    /// Closes ffmpeg's input and waits for it. Returns its complaint, or `None` if it succeeded and printed
    /// nothing.
    fn end(&mut self) -> io::Result<Option<io::Error>> {
        let status = self.process.0.wait()?;
        let mut said = Vec::new();
        self.stderr_text.rewind()?;
        (&self.stderr_text).take(1000).read_to_end(&mut said)?;
        let words = format!("ffmpeg failed ({status}) {}", String::from_utf8_lossy(&said).trim());
        Ok((!status.success() || !said.is_empty()).then(|| io::Error::other(words)))
    }
}

impl FileEncoder for Ffmpeg {
    fn add(&mut self, frame: &Frame) -> io::Result<()> {
        self.frames += 1;
        match self.process.0.stdin.as_mut().map(|pipe| pipe.write_all(frame.as_flattened())) {
            Some(Ok(())) => Ok(()),
            _ => {
                Err(self.end()?.unwrap_or(io::Error::other("ffmpeg stopped before the last frame")))
            }
        }
    }

    /// Some versions of ffmpeg exit with 0 when the disk is full, and some complain of what does no harm. So
    /// after any complaint, the frames in the file are counted to decide whether it is whole.
    fn complete(mut self) -> io::Result<AtomicFile> {
        let Some(complaint) = self.end()? else { return Ok(self.file) };
        match frames_in(self.file.temporary_path()) {
            Ok(frames) if frames >= self.frames => Ok(self.file),
            Ok(0) => Err(complaint),
            _ => Err(self.file.keep_aside(complaint)),
        }
    }
}

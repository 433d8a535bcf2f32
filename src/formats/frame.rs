//! The container of every snapshot: a version, then an LZ4 frame that starts with a JSON record.

use std::io::{self, BufRead, Read, Write};
use std::sync::Arc;

use lz4_flex::frame::{BlockSize, FrameDecoder, FrameEncoder, FrameInfo};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::FormatError;
use crate::memory::Buffer;

pub const MAGIC: &[u8; 8] = b"\x89TLIFE\r\n";
/// The format version of a Life snapshot. A file is written in the earliest version that can hold it.
pub const LIFE: u32 = 1;
pub const GARDEN: u32 = 2;
/// The version of a board under any rule but a plain two-state one.
pub const STATES: u32 = 3;
const RECORD_LIMIT: usize = 64 << 20;

/// Writes all that comes before the cells.
pub fn begin<W: Write>(
    mut out: W,
    version: u32,
    record: &impl Serialize,
) -> io::Result<FrameEncoder<W>> {
    out.write_all(MAGIC)?;
    out.write_all(&version.to_le_bytes())?;
    let frame = FrameInfo::new()
        .block_size(BlockSize::Max256KB)
        .block_checksums(true)
        .content_checksum(true);
    let mut out = FrameEncoder::with_frame_info(frame, out);
    let record = serde_json::to_vec(record)?;
    if record.len() > RECORD_LIMIT {
        return Err(io::Error::other("a snapshot holds at most 64 MiB of comments"));
    }
    out.write_all(&(record.len() as u32).to_le_bytes())?;
    out.write_all(&record)?;
    Ok(out)
}

/// A snapshot whose cells are still to be read.
pub struct Container {
    pub(crate) version: u32,
    record: Vec<u8>,
    pub(crate) stream: FrameDecoder<Complete>,
}

/// A reader that fails at the end of its input. The LZ4 decoder would otherwise take that for the end of
/// its frame, even before the checksum.
pub(crate) struct Complete(Box<dyn BufRead + Send>);

impl Read for Complete {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer)? {
            0 if !buffer.is_empty() => Err(io::Error::other("it ends too soon")),
            count => Ok(count),
        }
    }
}

pub(crate) fn damaged(cause: impl std::fmt::Display) -> FormatError {
    FormatError::new(format!("the snapshot is damaged or truncated ({cause})"))
}

pub(super) fn take<const N: usize>(stream: &mut impl Read) -> Result<[u8; N], FormatError> {
    let mut bytes = [0; N];
    stream.read_exact(&mut bytes).map_err(damaged)?;
    Ok(bytes)
}

impl Container {
    /// Reads the version and the record from `stream`, which starts just after [`MAGIC`].
    pub(super) fn open(mut stream: Box<dyn BufRead + Send>) -> Result<Self, FormatError> {
        let version = u32::from_le_bytes(take(&mut stream)?);
        if !(LIFE..=STATES).contains(&version) {
            let cause = format!(
                "this is a version {version} snapshot, and this toruslife reads up to version {STATES}; upgrade it"
            );
            return Err(FormatError::new(cause));
        }
        let (mut stream, mut record) = (FrameDecoder::new(Complete(stream)), Vec::new());
        let length = (u32::from_le_bytes(take(&mut stream)?) as usize).min(RECORD_LIMIT);
        stream.by_ref().take(length as u64).read_to_end(&mut record).map_err(damaged)?;
        Ok(Self { version, record, stream })
    }

    /// Opens a whole snapshot that is in memory.
    pub(crate) fn of_buffer(buffer: Arc<Buffer>) -> Result<Self, FormatError> {
        struct SharedBytes(Arc<Buffer>);
        impl AsRef<[u8]> for SharedBytes {
            fn as_ref(&self) -> &[u8] {
                (*self.0).as_ref()
            }
        }
        let mut stream = io::Cursor::new(SharedBytes(buffer));
        stream.set_position(MAGIC.len() as u64);
        Self::open(Box::new(stream))
    }

    pub(crate) fn record<T: DeserializeOwned>(&self) -> Result<T, FormatError> {
        serde_json::from_slice(&self.record).map_err(damaged)
    }

    /// Reads to the end of the frame, which verifies its checksum. Fails if any data is left.
    pub(crate) fn end(&mut self) -> Result<(), FormatError> {
        if self.stream.fill_buf().map_err(damaged)?.is_empty() {
            Ok(())
        } else {
            Err(damaged("it runs on"))
        }
    }
}

//! The formats that we write, chosen by a file's extension.

use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use flate2::write::GzEncoder;

use super::{AtomicFile, CellWriter, life, limits, macrocell, plaintext, rle, snapshot};
use crate::geometry::Rect;
use crate::pattern::{Branch, Header};

/// A file format that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Rle,
    Plaintext,
    Life106,
    Macrocell,
    Snapshot,
}

/// A board that is being saved. It gives its cells as a stream or a quadtree, as the format needs.
pub trait CellSource {
    type Error: From<io::Error>;

    /// Returns the number of cells that [`Self::stream`] gives, and their tight box.
    fn extent(&mut self) -> Result<(u128, Option<Rect>), Self::Error>;

    fn stream(&mut self, writer: &mut dyn CellWriter) -> Result<(), Self::Error>;

    /// Passes the branches of the board's quadtree to `sink`, in the order of their numbers.
    fn branches(
        &mut self,
        sink: &mut dyn FnMut(Branch) -> io::Result<()>,
    ) -> Result<(), Self::Error>;
}

impl Format {
    /// Whether a file in this format says which generation it is.
    pub fn keeps_generation(self) -> bool {
        !matches!(self, Self::Plaintext | Self::Life106)
    }

    /// Whether a file in this format can hold more than two states.
    pub fn keeps_states(self) -> bool {
        self.keeps_generation()
    }

    /// Whether a file in this format can hold the text of a rule file.
    pub fn keeps_rule_file(self) -> bool {
        matches!(self, Self::Rle | Self::Snapshot)
    }

    pub(crate) fn write<B: CellSource>(
        self,
        out: &mut dyn Write,
        header: &Header,
        board: &mut B,
    ) -> Result<(), B::Error> {
        if self == Self::Macrocell {
            macrocell::write_header(out, header)?;
            return board.branches(&mut |branch| macrocell::write_branch(out, branch));
        }
        let (population, bounds) = board.extent()?;
        if population > limits::LISTED_CELLS {
            return Err(limits::too_large_for("a list of cells").into());
        }
        let bounds = bounds.unwrap_or_default();
        let mut writer: Box<dyn CellWriter> = match self {
            Self::Plaintext => Box::new(plaintext::Writer::new(out, header, bounds)?),
            Self::Life106 => Box::new(life::Writer::new(out, header)?),
            Self::Snapshot => Box::new(snapshot::Writer::new(out, header, bounds)?),
            Self::Rle | Self::Macrocell => Box::new(rle::write::Writer::new(out, header, bounds)?),
        };
        board.stream(&mut *writer)?;
        Ok(writer.finish()?)
    }
}

/// A format, and whether it is wrapped in gzip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileKind {
    pub format: Format,
    pub gzip: bool,
}

/// The error for a file name whose extension names no format that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the name must end in .rle, .cells, .lif or .mc, each with or without .gz, or in .tlife")]
pub struct UnknownExtension;

impl FileKind {
    pub fn of(path: &Path) -> Result<Self, UnknownExtension> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let (name, gzip) = name.strip_suffix(".gz").map_or((&*name, false), |name| (name, true));
        let format = match name.rsplit_once('.').map(|(_, extension)| extension) {
            Some("rle") => Format::Rle,
            None if gzip => Format::Rle,
            Some("cells") => Format::Plaintext,
            Some("lif" | "life") => Format::Life106,
            Some("mc") => Format::Macrocell,
            Some("tlife") if !gzip => Format::Snapshot,
            _ => return Err(UnknownExtension),
        };
        Ok(Self { format, gzip })
    }

    /// Saves the board at `path`. On failure, any file that is already there is left as it was.
    pub(crate) fn save<B: CellSource>(
        self,
        path: &Path,
        header: &Header,
        board: &mut B,
    ) -> Result<(), B::Error> {
        const BUFFER: usize = 1 << 18;
        let file = AtomicFile::create(path)?;
        if self.gzip {
            let packer = Counted(GzEncoder::new(file.file(), flate2::Compression::new(3)), 0);
            let mut out = BufWriter::with_capacity(BUFFER, packer);
            self.format.write(&mut out, header, board)?;
            let Counted(packer, unpacked) = out.into_inner().map_err(io::Error::from)?;
            if unpacked > limits::unpacked_bytes(packer.finish()?.stream_position()?) {
                return Err(limits::too_large_for("gzip").into());
            }
        } else {
            let mut out = BufWriter::with_capacity(BUFFER, file.file());
            self.format.write(&mut out, header, board)?;
            out.flush()?;
        }
        Ok(file.commit()?)
    }
}

/// Counts the bytes that pass through.
struct Counted<W>(W, u64);

impl<W: Write> Write for Counted<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&count| self.1 += count as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

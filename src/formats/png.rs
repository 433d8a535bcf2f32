//! Decodes PNG pictures, and has the compression settings that all PNG output shares.

use std::io::{self, Cursor, Write};

use png::{ColorType, DecodingError, DeflateCompression, Encoder, Filter, Transformations};

pub const MAGIC: &[u8] = b"\x89PNG";

/// A picture that has been read.
pub struct Decoded {
    pub width: usize,
    pub height: usize,
    samples: Vec<u8>,
    channels: usize,
}

/// Reads a picture. Returns `None` if it has more than `most_pixels`.
pub fn decode(bytes: &[u8], most_pixels: u128) -> Result<Option<Decoded>, DecodingError> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    let mut reader = decoder.read_info()?;
    let (width, height) = (reader.info().width as usize, reader.info().height as usize);
    let size =
        reader.output_buffer_size().filter(|_| width as u128 * height as u128 <= most_pixels);
    let Some(mut samples) = size.map(|size| vec![0; size]) else { return Ok(None) };
    let channels = reader.next_frame(&mut samples)?.color_type.samples();
    Ok(Some(Decoded { width, height, samples, channels }))
}

impl Decoded {
    /// Yields the red, green, blue and opacity of each pixel, in reading order.
    pub fn pixels(&self) -> impl Iterator<Item = [u8; 4]> {
        self.samples.chunks_exact(self.channels).map(|pixel| match *pixel {
            // Whatever colour a program has left under clear pixels, they are all alike.
            [.., 0] => [0; 4],
            [red, green, blue, opacity] => [red, green, blue, opacity],
            _ => [pixel[0], pixel[0], pixel[0], pixel[self.channels - 1]],
        })
    }
}

/// Makes an encoder with light compression. Pictures of cells repeat from row to row, so stronger
/// compression gains little on them.
pub fn encoder<W: Write>(
    out: W,
    [width, height]: [u32; 2],
    colour: ColorType,
) -> Encoder<'static, W> {
    let mut encoder = Encoder::new(out, width, height);
    encoder.set_color(colour);
    encoder.set_deflate_compression(DeflateCompression::Level(3));
    encoder.set_filter(Filter::Up);
    encoder
}

/// Encodes `samples`, which are in reading order, as a whole PNG file.
pub fn encode(size: [u32; 2], colour: ColorType, samples: &[u8]) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut writer = encoder(&mut bytes, size, colour).write_header()?;
    writer.write_image_data(samples)?;
    writer.finish()?;
    Ok(bytes)
}

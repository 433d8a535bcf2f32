//! The compression settings that all PNG output shares.

use std::io::{self, Write};

use png::{ColorType, DeflateCompression, Encoder, Filter};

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

//! Files as editors and spreadsheets save them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::{Error, Result};

/// The text of a file of at most `max_bytes` bytes, cleaned as by [`decode`].
pub(crate) fn read_file(path: &Path, max_bytes: u64) -> Result<String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(max_bytes + 1).read_to_end(&mut bytes));
    if read.map_err(|cause| Error::file("read", path, &cause))? as u64 > max_bytes {
        let (path, limit) = (path.display(), indicatif::HumanBytes(max_bytes));
        return Err(Error::failed(format!(
            "{path} is larger than the limit of {limit}; is it the right file?"
        )));
    }
    Ok(decode(&bytes))
}

/// UTF-8, UTF-16 or Windows-1252 as text, with no byte order mark, and with plain line breaks.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let (text, ..) = encoding_of(bytes).decode(bytes);
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\x1a');
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

/// The encoding of a file that begins with `bytes`, which may end in mid-character.
pub(crate) fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    match (Encoding::for_bom(bytes), bytes, std::str::from_utf8(bytes)) {
        (Some((encoding, _)), ..) => encoding,
        (_, [1..=255, 0, ..], _) => UTF_16LE,
        (_, [0, 1..=255, ..], _) => UTF_16BE,
        (.., Err(fault)) if fault.error_len().is_some() => WINDOWS_1252,
        _ => UTF_8,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_reads_alike_however_it_was_saved() {
        let utf16 =
            |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        let saved: [Vec<u8>; 6] = [
            "\u{feff}Zoë\r\nb\r\n".into(),
            "Zoë\rb\r".into(),
            b"Zo\xeb\r\nb\r\n".into(),
            utf16("\u{feff}Zoë\r\nb\r\n", u16::to_le_bytes),
            utf16("\u{feff}Zoë\nb\n", u16::to_be_bytes),
            utf16("Zoë\nb\n", u16::to_le_bytes),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes), "Zoë\nb\n", "{bytes:?}");
        }
    }
}

//! Files as editors and spreadsheets save them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::grouped;
use crate::error::{Error, Result};

/// The text of a file of at most `max_bytes` bytes, cleaned as by [`decode`].
pub(crate) fn read_file(path: &Path, max_bytes: u64) -> Result<String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(max_bytes + 1).read_to_end(&mut bytes));
    if read.map_err(|cause| Error::file("read", path, &cause))? as u64 > max_bytes {
        let (path, limit) = (path.display(), grouped(max_bytes >> 20));
        return Err(Error::failed(format!(
            "{path} is larger than the limit of {limit} MiB; is it the right file?"
        )));
    }
    Ok(decode(&bytes))
}

/// UTF-8, Windows-1252, or UTF-16 with its byte order mark, as text with plain line breaks.
pub(crate) fn decode(bytes: &[u8]) -> String {
    // The detector is slow, so it sees only the head. A Western domain makes it favour Windows-1252.
    let (mut detector, head) = (EncodingDetector::new(Iso2022JpDetection::Deny), 1 << 20);
    detector.feed(&bytes[..bytes.len().min(head)], bytes.len() <= head);
    let (text, ..) = detector.guess(Some(b"uk"), Utf8Detection::Allow).decode(bytes);
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\x1a');
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_reads_alike_however_it_was_saved() {
        let utf16 =
            |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        let saved: [Vec<u8>; 5] = [
            "\u{feff}Zoë\r\nb\r\n".into(),
            "Zoë\rb\r".into(),
            b"Zo\xeb\r\nb\r\n".into(),
            utf16("\u{feff}Zoë\r\nb\r\n", u16::to_le_bytes),
            utf16("\u{feff}Zoë\nb\n", u16::to_be_bytes),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes), "Zoë\nb\n", "{bytes:?}");
        }
    }

    #[test]
    fn short_names_in_windows_1252_keep_their_letters() {
        let names =
            ["Åsa", "Ñ", "€5", "Œil", "Søren", "João", "Günther", "Íñigo", "O’Neil – 2", "è"];
        for name in names.map(|name| format!("{{\"player\": \"{name}\"}}")) {
            assert_eq!(decode(&encoding_rs::WINDOWS_1252.encode(&name).0), name);
        }
    }
}

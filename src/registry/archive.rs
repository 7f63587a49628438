//! Unpacks a `.tar.gz` that someone else made.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path};

use flate2::read::MultiGzDecoder;
use tar::EntryType;
use tempfile::TempDir;

use crate::error::{Error, Result};
use crate::text::{grouped, quoted};

const MAX_BYTES: u64 = 1 << 30;
const MAX_ENTRIES: usize = 50_000;

/// Whether `file` is compressed with gzip, whatever a browser has made of its name.
pub(super) fn is_archive(file: &Path) -> bool {
    let mut magic = [0; 2];
    File::open(file).and_then(|mut it| it.read_exact(&mut magic)).is_ok() && magic == [0x1f, 0x8b]
}

/// A temporary folder with the contents of `archive`.
pub(super) fn unpack(archive: &Path) -> Result<TempDir> {
    let folder = TempDir::with_prefix("parlour-agent-").map_err(Error::temporary_file)?;
    let unpacked = File::open(archive).and_then(|file| unpack_in(file, folder.path()));
    unpacked.map_err(|error| {
        // Report only the root cause, since tar's own message names a temporary file.
        let causes =
            std::iter::successors(Some(&error as &dyn std::error::Error), |it| it.source());
        let cause = causes.last().map(ToString::to_string).unwrap_or_default();
        Error::failed(format!("cannot unpack {}: {cause}", archive.display()))
    })?;
    Ok(folder)
}

fn unpack_in(file: File, folder: &Path) -> io::Result<()> {
    let too_large = || io::Error::other(format!("it holds more than {} GiB", MAX_BYTES >> 30));
    // The entries' sizes leave out their headers, which may be of any length.
    let mut archive = tar::Archive::new(MultiGzDecoder::new(file).take(MAX_BYTES));
    let mut bytes = 0_u64;
    for (index, entry) in archive.entries()?.enumerate() {
        let mut entry = entry?;
        bytes = bytes.saturating_add(entry.size());
        if bytes > MAX_BYTES {
            return Err(too_large());
        }
        if index == MAX_ENTRIES {
            let most = grouped(MAX_ENTRIES as u64);
            return Err(io::Error::other(format!("it holds more than {most} files")));
        }
        let path = entry.path()?.into_owned();
        if !leads_inwards(&path) || entry.link_name()?.is_some_and(|it| !leads_inwards(&it)) {
            let path = quoted(&path.to_string_lossy());
            return Err(io::Error::other(format!(
                "{path} has, or links to, a path with '..' or from the root, which could lead \
                 outside its folder"
            )));
        }
        // A folder's own permissions could keep it from being filled, or removed.
        if entry.header().entry_type() == EntryType::Directory {
            fs::create_dir_all(folder.join(path))?;
        } else {
            entry.unpack_in(folder)?;
        }
    }
    // Read to the end, because that is where gzip verifies its checksum.
    let mut rest = archive.into_inner();
    io::copy(&mut rest, &mut io::sink())?;
    if rest.limit() == 0 { Err(too_large()) } else { Ok(()) }
}

fn leads_inwards(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

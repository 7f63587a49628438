//! What follows an adapter's name in a spec: a file, a folder, an archive or a baseline.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::archive;
use super::site::Site;
use crate::error::{Error, Result};
use crate::players::adapter::Adapter;
use crate::spec::names;

/// An agent that is ready for its adapter to load.
pub(super) struct Agent {
    /// As a run records it.
    pub(super) name: String,
    /// An absolute path. A baseline has none.
    pub(super) file: Option<PathBuf>,
    /// The function, where the spec names one, or the baseline.
    pub(super) function: Option<String>,
    pub(super) hashes: BTreeMap<String, String>,
    /// Holds `file`, if that came in an archive.
    pub(super) unpacked: Option<TempDir>,
}

impl Agent {
    pub(super) fn find(adapter: &Adapter, text: &str, site: &Site) -> Result<Agent> {
        if text.is_empty() {
            let fault = format!("name the agent's file, as in {}:agent.py", adapter.name);
            return Err(Error::usage(fault));
        }
        let whole = site.folder().join(text);
        let baseline = adapter.baselines.iter().find(|name| names::same(name, text));
        if let Some(&name) = baseline.filter(|_| !whole.is_file()) {
            let (function, hashes) = (Some(name.to_owned()), BTreeMap::new());
            return Ok(Agent { name: name.into(), file: None, function, hashes, unpacked: None });
        }
        let (path, function) = match text.rsplit_once(':') {
            Some((path, name)) if is_identifier(name) && !whole.exists() => (path, Some(name)),
            _ => (text, None),
        };
        let mut path = PathBuf::from(path);
        let name = site.name_of(&path) + &function.map(|it| format!(":{it}")).unwrap_or_default();
        if site.folder().join(&path).is_dir() {
            main_file_in(&site.folder().join(&path), adapter, &name)?;
            path.push(adapter.main_file);
        }
        let hashes = BTreeMap::from([site.fingerprint(&path)?]);
        let (mut file, mut unpacked) = (site.absolute(&path)?, None);
        if archive::is_archive(&file) {
            let folder = unpacked.insert(archive::unpack(&site.folder().join(&path))?);
            file = main_file_in(folder.path(), adapter, &name)?;
        } else if file
            .extension()
            .is_some_and(|it| ["zip", "tar", "gz"].iter().any(|end| it == *end))
        {
            return Err(Error::failed(format!(
                "{name} is not compressed with gzip; unpack it and name the folder, or make a .tar.gz"
            )));
        }
        Ok(Agent { name, file: Some(file), function: function.map(Into::into), hashes, unpacked })
    }
}

fn is_identifier(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || it == '_')
}

fn main_file_in(folder: &Path, adapter: &Adapter, name: &str) -> Result<PathBuf> {
    let main = adapter.main_file;
    if folder.join(main).is_file() {
        return Ok(folder.join(main));
    }
    let children = folder.read_dir().into_iter().flatten().flatten();
    let deeper =
        children.filter(|it| it.path().join(main).is_file()).map(|it| it.file_name()).min();
    Err(Error::failed(match deeper {
        Some(inner) => format!(
            "{name} has {main} in the folder {}, but a submission needs it at the top",
            inner.display()
        ),
        None => format!("{name} has no {main}, which is the agent's file in a submission"),
    }))
}

//! The folder of a run that holds a page for each entrant.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::files;
use crate::error::Result;

/// What marks a page as ours, within its first bytes.
pub(crate) const MARK: &str = r#"<meta name="generator" content="Parlour">"#;

pub(crate) fn folder_in(run: &Path) -> PathBuf {
    run.join("players")
}

/// A file for each of `labels`, called as nearly by it as every file system allows.
pub(crate) fn file_names<'a>(labels: impl Iterator<Item = &'a str>) -> Vec<String> {
    const MOST_BYTES: usize = 120;
    let mut taken = HashSet::new();
    let name = |label: &str| {
        let stem = label[..label.floor_char_boundary(MOST_BYTES)]
            .replace(|it| r#"/\:*?"<>|"#.contains(it), "_");
        let stem = if stem.starts_with('.') { format!("_{stem}") } else { stem };
        let numbered = (2..).map(|number| format!("{stem} ({number}).html"));
        let mut names = [format!("{stem}.html")].into_iter().chain(numbered);
        names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
    };
    labels.map(name).collect()
}

/// Removes the pages that Parlour wrote, so that none outlasts the results that it tells of.
pub(crate) fn remove_from(run: &Path) -> Result<()> {
    let is_ours = |path: &PathBuf| {
        let mut head = Vec::new();
        path.is_file()
            && File::open(path).and_then(|file| file.take(256).read_to_end(&mut head)).is_ok()
            && String::from_utf8_lossy(&head).contains(MARK)
    };
    let entries = fs::read_dir(folder_in(run)).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(is_ours).try_for_each(|page| files::remove(&page))
}

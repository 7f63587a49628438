//! What the commands that read a list of positions share.

use std::path::Path;

use crate::registry::PositionsFile;

#[derive(Clone, clap::Args)]
pub(super) struct ListFlags {
    /// The column or JSON key that holds the positions, by its name or its number from 1
    #[arg(long, value_name = "NAME")]
    pub(super) column: Option<String>,

    /// The positions' moves count the columns from 0
    #[arg(long)]
    pub(super) from_zero: bool,
}

impl ListFlags {
    /// Makes these flags an error without the flag that names the `file`.
    pub(super) fn only_with(file: &'static str) -> clap::ArgGroup {
        clap::ArgGroup::new("layout").args(["column", "from_zero"]).multiple(true).requires(file)
    }

    pub(super) fn file(&self, path: &Path) -> PositionsFile {
        let file = PositionsFile::new(path).zero_based(self.from_zero);
        self.column.iter().fold(file, PositionsFile::column)
    }
}

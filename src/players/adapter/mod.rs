//! Agents that were written as Python functions, and the Python that seats them as bots.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Deserialize;
use serde_json::json;

use super::external::TimeLimits;
use crate::error::{Error, Result};

/// A Python program that speaks the bot protocol for agents that have another interface.
pub(crate) struct Adapter {
    /// What such an agent's spec begins with, and its key in a strategy file.
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    /// What it runs, in words that follow "is".
    pub(crate) subject: &'static str,
    /// Whether a file that defines this function is one of its agents.
    pub(crate) recognises: fn(&Function) -> bool,
    /// Names and sources. Each may import those before it, and the last has `main(settings)`.
    pub(crate) modules: &'static [(&'static str, &'static str)],
    /// The agent's file, in a folder or an archive.
    pub(crate) main_file: &'static str,
    /// The site's own agents, which need no file.
    pub(crate) baselines: &'static [&'static str],
    pub(crate) limits: TimeLimits,
    /// Whether its agents are written for games that always start from the beginning.
    pub(crate) may_rely_on_start: bool,
}

/// A name at the top level of a Python file, which may be a function's.
#[derive(Deserialize)]
pub(crate) struct Function {
    pub(crate) name: String,
    /// The parameters that have no default, as far as they are known.
    pub(crate) required: Vec<String>,
    /// The attributes and keys that it reads from the first of them.
    pub(crate) reads: Vec<String>,
}

/// The modules that every adapter starts with. The first is shared with the Python package.
pub(crate) const TURN: (&str, &str) =
    ("parlour._turn", include_str!("../../../python/parlour/_turn.py"));
pub(crate) const WIRE: (&str, &str) = ("wire", include_str!("wire.py"));
pub(crate) const SERVING: (&str, &str) = ("serving", include_str!("serving.py"));

/// Runs the `choose(turn)` of the Python package.
pub(crate) const FUNCTION: Adapter = Adapter {
    name: "py",
    about: "A Python function choose(turn), as py:bot.py or py:bot.py:name",
    subject: "a Python function choose(turn)",
    recognises: |function| function.name == "choose" && function.required.len() <= 1,
    modules: &[TURN, WIRE, SERVING, ("function", include_str!("function.py"))],
    main_file: "main.py",
    baselines: &[],
    limits: TimeLimits::DEFAULT,
    may_rely_on_start: false,
};

impl Adapter {
    /// Python's arguments, to play a `function` of a `file`, or else the baseline of that name.
    pub(crate) fn arguments(
        &self,
        file: Option<&Path>,
        function: Option<&str>,
        remarks: Option<&Path>,
    ) -> Vec<String> {
        let [file, remarks] = [file, remarks].map(|path| path.map(Path::to_string_lossy));
        let settings = json!({"file": file, "function": function, "remarks": remarks}).to_string();
        let modules = self.modules.iter().flat_map(|&(name, source)| [name, source]);
        let launch = ["-c", include_str!("launch.py"), &settings];
        launch.into_iter().chain(modules).map(str::to_owned).collect()
    }
}

/// Something that an adapter has to tell an agent's author.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Remark {
    topic: String,
    /// One or more sentences.
    pub(crate) text: String,
    pub(crate) is_warning: bool,
}

/// A temporary file to which adapters append their remarks.
pub(crate) struct RemarksFile(tempfile::TempPath);

impl RemarksFile {
    pub(crate) fn new() -> Result<RemarksFile> {
        let file = tempfile::NamedTempFile::new().map_err(Error::temporary_file)?;
        Ok(RemarksFile(file.into_temp_path()))
    }

    pub(crate) fn path(&self) -> PathBuf {
        self.0.to_path_buf()
    }

    /// The first remark on each topic. A process that was killed may have left half a line.
    pub(crate) fn read(&self) -> Result<Vec<Remark>> {
        let lines = std::fs::read(&self.0).map_err(|cause| Error::file("read", &self.0, &cause))?;
        let remarks = lines.split(|&byte| byte == b'\n').flat_map(serde_json::from_slice::<Remark>);
        Ok(remarks.unique_by(|remark| remark.topic.clone()).collect())
    }
}

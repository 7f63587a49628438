//! How to start a process.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use super::sandbox::{Access, Sandbox};

#[derive(Clone)]
pub(crate) struct Launch {
    /// An absolute path.
    pub(crate) executable: PathBuf,
    pub(crate) arguments: Vec<OsString>,
    pub(crate) environment: Vec<(String, String)>,
    pub(crate) folder: PathBuf,
    seal: Option<(Arc<Sandbox>, Access)>,
}

impl Launch {
    pub(crate) fn new(
        executable: PathBuf,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
        folder: PathBuf,
    ) -> Launch {
        let arguments = arguments.into_iter().map(Into::into).collect();
        Launch { executable, arguments, environment: Vec::new(), folder, seal: None }
    }

    pub(crate) fn with_variable(mut self, name: &str, value: &str) -> Launch {
        self.environment.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Has the process run in `sandbox`.
    pub(crate) fn seal(&mut self, sandbox: &Arc<Sandbox>, access: Access) {
        sandbox.admit(&access);
        self.seal = Some((sandbox.clone(), access));
    }

    pub(super) fn is_sealed(&self) -> bool {
        self.seal.is_some()
    }

    /// Adds the program to `command`, as its further arguments.
    pub(super) fn describe(&self, command: &mut Command) {
        let mut executable = self.executable.clone();
        if let Some((sandbox, access)) = &self.seal {
            executable = sandbox.enclose(command, &self.executable, &self.folder, access);
        }
        command.arg(executable).args(&self.arguments);
        command.envs(self.environment.iter().cloned()).current_dir(&self.folder);
    }
}

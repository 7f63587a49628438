//! Where an interpreter or a compiler keeps its files, so that a sandbox can show those alone.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

/// Any bot may start these, as from a shell script.
const USUAL: [&str; 3] = ["python3", "node", "java"];
/// What an installation needs of its prefix, which may hold much else.
const PARTS: [&str; 7] = ["bin", "conf", "include", "lib", "lib64", "libexec", "pyvenv.cfg"];

const ASK_PYTHON: &str = "import site, sys
print(sys.executable, site.getuserbase(), sys.prefix, sys.base_prefix, sep='\\n')
print(site.getusersitepackages(), *site.getsitepackages(), sep='\\n')";

#[derive(Clone, Debug)]
pub(super) struct Interpreter {
    pub(super) executable: PathBuf,
    pub(super) files: Vec<PathBuf>,
    /// Python's `.pth` files that run code at each start. They serve tools that are outside the
    /// sandbox, and may take longer than a whole game.
    pub(super) hooks: Vec<PathBuf>,
    pub(super) environment: Vec<(&'static str, PathBuf)>,
}

#[derive(Debug)]
pub(super) struct Interpreters {
    usual: Vec<Interpreter>,
    known: Mutex<HashMap<PathBuf, Interpreter>>,
}

impl Interpreters {
    pub(super) fn find() -> Interpreters {
        let mut found = Interpreters { usual: Vec::new(), known: Mutex::default() };
        found.usual = USUAL.iter().flat_map(which::which).map(|path| found.at(&path)).collect();
        found
    }

    pub(super) fn usual(&self) -> &[Interpreter] {
        &self.usual
    }

    /// The one that `path` starts. It may be run to find out, so it must not be a bot's own file.
    pub(super) fn at(&self, path: &Path) -> Interpreter {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(path.to_owned()).or_insert_with(|| Interpreter::at(path)).clone()
    }
}

impl Interpreter {
    /// Python and Node.js are asked, since a version manager puts a script of its own on the `PATH`.
    fn at(path: &Path) -> Interpreter {
        let answer = match path.file_name().unwrap_or_default().to_string_lossy() {
            name if name.starts_with("python") => ask(path, &["-I", "-c", ASK_PYTHON]),
            name if name == "node" => ask(path, &["-p", "process.execPath"]),
            _ => Vec::new(),
        };
        match &answer[..] {
            [executable, user_base, prefix, base_prefix, packages @ ..] => {
                let mut python = Interpreter::new(executable, &[prefix, base_prefix]);
                python.hooks = python_hooks(packages);
                python.files.extend_from_slice(packages);
                python.environment.push(("PYTHONUSERBASE", user_base.clone()));
                python
            }
            [executable] => Interpreter::new(executable, &[]),
            // Java finds its files from the path that it is started by.
            _ if !path.starts_with("/usr") => {
                Interpreter::new(&path.canonicalize().unwrap_or_else(|_| path.to_owned()), &[])
            }
            _ => Interpreter::new(path, &[]),
        }
    }

    fn new(executable: &Path, prefixes: &[&Path]) -> Interpreter {
        let real = executable.canonicalize().unwrap_or_else(|_| executable.to_owned());
        let own = real.parent().filter(|it| it.ends_with("bin")).and_then(Path::parent);
        let prefixes = prefixes.iter().copied().chain(own);
        let prefixes = prefixes.filter(|&it| Some(it) != std::env::home_dir().as_deref());
        let parts = prefixes.flat_map(|prefix| PARTS.map(|part| prefix.join(part)));
        let files = parts.chain([executable.to_owned()]).collect();
        Interpreter {
            executable: executable.to_owned(),
            files,
            hooks: Vec::new(),
            environment: Vec::new(),
        }
    }
}

fn python_hooks(packages: &[PathBuf]) -> Vec<PathBuf> {
    let files = packages.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
    let runs_code = |text: String| text.lines().any(|line| line.starts_with("import"));
    let is_hook = |file: &PathBuf| {
        file.extension().is_some_and(|it| it == "pth")
            && fs::read_to_string(file).is_ok_and(runs_code)
    };
    files.map(|file| file.path()).filter(|file| !file.is_symlink() && is_hook(file)).collect()
}

/// The paths that `program` prints, or none if it fails.
fn ask(program: &Path, arguments: &[&str]) -> Vec<PathBuf> {
    let output = Command::new(program).args(arguments).stdin(Stdio::null()).output();
    let text = output.map(|it| String::from_utf8_lossy(&it.stdout).into_owned());
    text.unwrap_or_default().lines().map(Into::into).collect()
}

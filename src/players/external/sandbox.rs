//! Bubblewrap, which shows a process only the system, the interpreters and its own files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

use itertools::Itertools;

use super::interpreter::Interpreters;
use crate::error::{Error, Result};

/// Where programs and libraries are. The rest of `/etc` may hold secrets.
const SYSTEM: [&str; 11] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/etc/alternatives",
    "/etc/crypto-policies",
    "/etc/ld.so.cache",
    "/etc/ssl/openssl.cnf",
];
const SCRATCH: &str = "/tmp";
const SCRATCH_BYTES: u64 = 64 << 20;
/// Processes and threads.
const MOST_TASKS: u64 = 512;
/// `--unshare-user` is explicit because `--unshare-all` silently does without a user namespace.
/// `--cap-drop` is for root, which would otherwise keep its capabilities.
const ISOLATION: [&str; 9] = [
    "--unshare-all",
    "--unshare-user",
    "--disable-userns",
    "--cap-drop",
    "ALL",
    "--new-session",
    "--die-with-parent",
    "--hostname",
    "sandbox",
];

/// The files that one sealed process is given.
#[derive(Clone, Debug, Default)]
pub(crate) struct Access {
    /// The canonical path of the file or folder that is the bot.
    pub(crate) code: Option<PathBuf>,
    /// It sees this folder too, unless another bot's code is in it.
    pub(crate) folder: Option<PathBuf>,
    pub(crate) readable: Vec<PathBuf>,
    /// Where a compiler puts its output.
    pub(crate) writable: Option<PathBuf>,
    /// What stays out of sight even if it lies in the system's folders, or in the bot's.
    pub(crate) private: Vec<PathBuf>,
    /// Whether the executable is the user's own choice of interpreter, and not the bot's code.
    pub(crate) is_interpreted: bool,
}

/// The machine's sandbox, as all the bots of one command share it.
#[derive(Debug)]
pub(crate) struct Sandbox {
    bwrap: PathBuf,
    prlimit: PathBuf,
    system: Vec<PathBuf>,
    interpreters: Interpreters,
    bots: Mutex<BTreeSet<PathBuf>>,
}

impl Sandbox {
    /// For all of a bot's processes together.
    pub(crate) const MEMORY_BYTES: u64 = 2 << 30;

    /// Finds bubblewrap, and makes sure that it works.
    pub(crate) fn new() -> Result<Sandbox> {
        let refusal = |why: String| Error::failed(format!("bots cannot be sealed: {why}"));
        let find = |program: &str, package: &str| {
            let found = which::which(program).ok().filter(|_| cfg!(target_os = "linux"));
            found.ok_or_else(|| {
                refusal(format!("it takes Linux, with {program} from the package {package}"))
                    .suggest(format!("install it, as with 'sudo apt install {package}'"))
            })
        };
        // Debian keeps Java's settings in a folder for each version.
        let settings = Path::new("/etc").read_dir().into_iter().flatten().flatten();
        let java = settings.filter(|it| it.file_name().to_string_lossy().starts_with("java"));
        let sandbox = Sandbox {
            bwrap: find("bwrap", "bubblewrap")?,
            prlimit: find("prlimit", "util-linux")?,
            system: SYSTEM.into_iter().map(Into::into).chain(java.map(|it| it.path())).collect(),
            interpreters: Interpreters::find(),
            bots: Mutex::default(),
        };
        sandbox.try_out().map_err(|cause| {
            refusal(format!("bubblewrap does not work here: {cause}")).advise(
                "The package bubblewrap must be version 0.8 or later, and the system must allow it \
                 user namespaces. Many containers do not.",
            )
        })?;
        Ok(sandbox)
    }

    fn try_out(&self) -> Result<(), String> {
        let mut command = Command::new("/usr/bin/env");
        let shell =
            self.enclose(&mut command, "/bin/sh".as_ref(), "/".as_ref(), &Access::default());
        let output =
            command.arg(shell).stdin(Stdio::null()).output().map_err(|it| it.to_string())?;
        let errors = String::from_utf8_lossy(&output.stderr);
        if output.status.success() { Ok(()) } else { Err(errors.trim().to_owned()) }
    }

    /// Learns of a bot, so that it is hidden from the others.
    pub(super) fn admit(&self, access: &Access) {
        self.bots.lock().unwrap_or_else(PoisonError::into_inner).extend(access.code.clone());
    }

    /// Adds to `command` all that comes before `executable`, and gives its path in the sandbox.
    pub(super) fn enclose(
        &self,
        command: &mut Command,
        executable: &Path,
        folder: &Path,
        access: &Access,
    ) -> PathBuf {
        let own = access.is_interpreted.then(|| self.interpreters.at(executable));
        let interpreters = || own.iter().chain(self.interpreters.usual());
        let programs = interpreters().filter_map(|it| it.executable.parent());
        let programs = programs.chain(["/usr/local/bin", "/usr/bin", "/bin"].map(Path::new));
        // The bot can see bubblewrap's own process, so clear the environment for that too.
        command
            .env_clear()
            .env("PATH", std::env::join_paths(programs.unique()).unwrap_or_default());
        command.envs([("HOME", SCRATCH), ("TMPDIR", SCRATCH), ("LANG", "C.UTF-8")]);
        // NumPy would set memory aside for a thread on each core.
        command.env("OMP_NUM_THREADS", "1");
        command.envs(interpreters().flat_map(|it| it.environment.clone()));

        command.arg(&self.bwrap).args(ISOLATION).args(["--proc", "/proc"]);
        // Each mount slows every game's start, and `--dev` would make twice as many as these.
        for device in ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"] {
            command.args(["--dev-bind", device, device]);
        }
        for (number, stream) in ["/dev/stdin", "/dev/stdout", "/dev/stderr"].iter().enumerate() {
            command.args(["--symlink", &format!("/proc/self/fd/{number}"), stream]);
        }
        command.args(["--symlink", "/proc/self/fd", "/dev/fd"]);
        for scratch in [SCRATCH, "/dev/shm"] {
            command.args(["--size", &SCRATCH_BYTES.to_string(), "--tmpfs", scratch]);
        }
        let installed = self.system.iter().chain(interpreters().flat_map(|it| &it.files));
        let readable = installed.chain([&self.prlimit]).chain(&access.readable);
        let covers = mount(command, readable.chain(self.own_folder(access)), &access.private);
        for hook in interpreters().flat_map(|it| &it.hooks).unique() {
            command.args(["--ro-bind", "/dev/null"]).arg(hook);
        }
        if let Some(output) = &access.writable {
            command.arg("--bind").args([output, output]);
        }
        let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        command.arg("--dir").arg(&folder).arg("--chdir").arg(&folder);
        for path in covers.into_iter().chain(["/".into()]) {
            command.arg("--remount-ro").arg(path);
        }

        // A limit on the address space would stop Java and Node.js, which reserve much of it.
        let limits = [
            format!("--data={}", Sandbox::MEMORY_BYTES),
            format!("--fsize={SCRATCH_BYTES}"),
            format!("--nproc={MOST_TASKS}"),
        ];
        command.arg("--").arg(&self.prlimit).args(limits).args(["--core=0", "--"]);
        own.map_or_else(|| without_dots(executable), |it| it.executable)
    }

    fn own_folder<'a>(&self, access: &'a Access) -> Option<&'a PathBuf> {
        let bots = self.bots.lock().unwrap_or_else(PoisonError::into_inner);
        let others = || bots.iter().filter(|&bot| Some(bot) != access.code.as_ref());
        access.folder.as_ref().filter(|folder| !others().any(|bot| bot.starts_with(folder)))
    }
}

/// Shows what is `readable`, and covers what that would reveal of the `private` places with empty
/// folders, which it gives.
fn mount<'a>(
    command: &mut Command,
    readable: impl Iterator<Item = &'a PathBuf>,
    private: &[PathBuf],
) -> Vec<PathBuf> {
    // Each place with what is to be seen there. In this order, a folder comes before its contents.
    let mut places: BTreeMap<PathBuf, Option<PathBuf>> =
        private.iter().flat_map(|it| it.canonicalize()).map(|place| (place, None)).collect();
    for path in readable {
        // A program may come by the path that was typed, or by the one that its links lead to.
        if let Ok(real) = path.canonicalize() {
            places.extend([without_dots(path), real.clone()].map(|it| (it, Some(real.clone()))));
        }
    }
    let mut covers = Vec::new();
    for (place, source) in &places {
        let above = place.ancestors().skip(1).find_map(|folder| places.get(folder));
        match (source, above.is_some_and(Option::is_some)) {
            // A symlinked folder, such as /bin where it has been merged into /usr.
            (Some(source), false)
                if source != place
                    && !places.keys().any(|it| it != place && it.starts_with(place)) =>
            {
                command.arg("--symlink").args([source, place]);
            }
            (Some(source), false) => _ = command.arg("--ro-bind").args([source, place]),
            (None, true) => {
                command.arg("--tmpfs").arg(place);
                covers.push(place.clone());
            }
            _ => {}
        }
    }
    covers
}

/// `path` with each `..` taken out, along with the folder before it.
fn without_dots(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut path, part| {
        if part == Component::ParentDir {
            _ = path.pop()
        } else {
            path.push(part)
        }
        path
    })
}

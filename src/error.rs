use std::fmt::Display;
use std::io;
use std::path::Path;

/// Anything that keeps Parlour from doing what was asked.
///
/// The message names the cause and, where there is one, the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ErrorKind {
    Usage,
    Failed,
    Interrupted,
    /// Whoever read standard output has stopped reading.
    ClosedPipe,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// The request itself is wrong, such as two options that do not go together.
    pub fn usage(message: impl Display) -> Error {
        Error { kind: ErrorKind::Usage, message: message.to_string() }
    }

    /// The request is sound, but could not be carried out.
    pub fn failed(message: impl Display) -> Error {
        Error { kind: ErrorKind::Failed, message: message.to_string() }
    }

    pub(crate) fn interrupted(message: impl Display) -> Error {
        Error { kind: ErrorKind::Interrupted, message: message.to_string() }
    }

    /// A failure to `verb` the file at `path`.
    pub(crate) fn file(verb: &str, path: &Path, cause: &io::Error) -> Error {
        Error::failed(format!("cannot {verb} {}: {}", path.display(), explain(cause)))
    }

    /// A failure to make a temporary file or folder.
    pub(crate) fn temporary_file(cause: io::Error) -> Error {
        Error::file("write in", &std::env::temp_dir(), &cause)
            .advise("TMPDIR chooses the folder for temporary files.")
    }

    /// A failure to write to standard output.
    pub(crate) fn output(cause: io::Error) -> Error {
        let closed = cause.kind() == io::ErrorKind::BrokenPipe;
        Error {
            kind: if closed { ErrorKind::ClosedPipe } else { ErrorKind::Failed },
            message: format!("cannot write the output: {}", explain(&cause)),
        }
    }

    /// Says where the error arose, ahead of its message.
    pub(crate) fn within(self, place: impl Display) -> Error {
        Error { message: format!("{place}: {}", self.message), ..self }
    }

    /// Adds a line of advice.
    pub(crate) fn advise(self, advice: impl Display) -> Error {
        Error { message: format!("{}\n{advice}", self.message), ..self }
    }

    /// Whether the work was stopped by its [`Cancel`](crate::Cancel) flag.
    pub fn is_interrupted(&self) -> bool {
        self.kind == ErrorKind::Interrupted
    }

    /// Whether the request itself was wrong.
    pub fn is_usage(&self) -> bool {
        self.kind == ErrorKind::Usage
    }

    pub(crate) fn kind(&self) -> ErrorKind {
        self.kind
    }
}

fn explain(cause: &io::Error) -> String {
    use io::ErrorKind::*;
    let remedy = match cause.kind() {
        StorageFull | QuotaExceeded | FileTooLarge => "free some space, or use another disk",
        PermissionDenied | ReadOnlyFilesystem => "check the permissions, or choose another place",
        NotADirectory | AlreadyExists => "a file stands where a folder is needed; change the path",
        NotFound | IsADirectory => "check the path",
        _ => return cause.to_string(),
    };
    format!("{cause}; {remedy}")
}

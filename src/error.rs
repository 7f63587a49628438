use std::fmt::Display;
use std::io;
use std::path::Path;

/// Anything that keeps Parlour from doing what was asked.
///
/// It displays as its [reason](Error::reason), followed by its [remedy](Error::remedy).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}{remedy}")]
pub struct Error {
    kind: ErrorKind,
    reason: String,
    /// It starts with the semicolon or line break that joins it to the reason.
    remedy: String,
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
    fn new(kind: ErrorKind, reason: impl Display) -> Error {
        Error { kind, reason: reason.to_string(), remedy: String::new() }
    }

    /// The request itself is wrong, such as two options that do not go together.
    pub fn usage(message: impl Display) -> Error {
        Error::new(ErrorKind::Usage, message)
    }

    /// The request is sound, but could not be carried out.
    pub fn failed(message: impl Display) -> Error {
        Error::new(ErrorKind::Failed, message)
    }

    pub(crate) fn interrupted(message: impl Display) -> Error {
        Error::new(ErrorKind::Interrupted, message)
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
        let kind = if closed { ErrorKind::ClosedPipe } else { ErrorKind::Failed };
        Error::new(kind, format!("cannot write the output: {}", explain(&cause)))
    }

    /// The same error, where the fault is not in the user's request.
    pub(crate) fn into_failure(self) -> Error {
        Error { kind: ErrorKind::Failed, ..self }
    }

    /// Says where the error arose, ahead of its reason.
    pub(crate) fn within(self, place: impl Display) -> Error {
        Error { reason: format!("{place}: {}", self.reason), ..self }
    }

    /// Adds a line to the reason.
    pub(crate) fn elaborate(self, detail: impl Display) -> Error {
        Error { reason: format!("{}\n{detail}", self.reason), ..self }
    }

    /// Adds a clause to the remedy. Mention command-line flags here, and not in the reason.
    pub(crate) fn suggest(self, clause: impl Display) -> Error {
        Error { remedy: format!("{}; {clause}", self.remedy), ..self }
    }

    /// Adds a sentence to the remedy, on a line of its own.
    pub(crate) fn advise(self, sentence: impl Display) -> Error {
        Error { remedy: format!("{}\n{sentence}", self.remedy), ..self }
    }

    /// What went wrong.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// What a user of the command line can do about it. Another front end may leave it out.
    pub fn remedy(&self) -> Option<&str> {
        Some(self.remedy.trim_start_matches([';', ' ', '\n'])).filter(|it| !it.is_empty())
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

//! Runs on a machine that is short of files, processes or memory.

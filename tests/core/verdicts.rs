//! Sentences and intervals that must not mislead.

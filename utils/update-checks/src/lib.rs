//! Regenerates the checks of RUN-line tests.

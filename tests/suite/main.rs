//! Everything that can be tested without a window, as one binary so that it links once.

mod drawing;
mod naive;
mod probing;
mod support;

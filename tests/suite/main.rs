//! Every test that goes through the crate's public face, in one binary so that it links once.

mod conformance;
mod gpu;
mod naive;
mod needs;
mod shaders;

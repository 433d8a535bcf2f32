//! Every test that goes through the crate's public face, in one binary so that it links once.

// Tests of windows and signals are for Linux, and so are their helpers.
#![cfg_attr(not(target_os = "linux"), allow(unused))]

mod auto;
mod back_ends;
mod bad_files;
mod boards;
mod census;
mod cli;
mod collections;
mod conformance;
mod desk;
mod files;
mod garden;
mod garden_runs;
mod golly;
mod gpu;
mod identify;
mod idle_card;
mod idle_options;
mod known_values;
mod lab;
mod layers;
mod library;
mod manual;
mod many_states;
mod memory;
mod meta;
mod mishaps;
mod naive;
mod needs;
mod other_rules;
mod plane;
mod record;
mod resuming;
mod saves;
mod shaders;
mod signals;
mod state_files;
mod state_window;
mod support;
mod timeline;
mod tour;
mod unsaved;
mod weave;
mod window;
mod workbench;

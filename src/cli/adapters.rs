//! `toruslife adapters`.

use super::args::Shared;
use super::terminal;
use crate::gpu::{self, AdapterFacts, GpuError};

pub fn run(shared: &Shared) -> anyhow::Result<()> {
    let adapters: Vec<_> = gpu::adapters(&gpu::instance()).iter().map(AdapterFacts::of).collect();
    if adapters.is_empty() {
        return Err(GpuError::NoAdapter.into());
    }
    let mut rows = vec![
        ["", "adapter", "class", "backend", "driver", "memory budget"].map(String::from).to_vec(),
    ];
    rows.extend(adapters.iter().enumerate().map(|(number, facts)| {
        let class = format!("{:?}", facts.class).to_lowercase();
        let budget = facts.memory_budget().to_string();
        vec![
            number.to_string(),
            facts.name.clone(),
            class,
            facts.backend.clone(),
            facts.driver.clone(),
            budget,
        ]
    }));
    let data = serde_json::json!({ "adapters": adapters });
    Ok(terminal::say(terminal::either(shared.json, &data, terminal::table(&rows, 5))?)?)
}

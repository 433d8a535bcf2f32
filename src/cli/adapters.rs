//! `toruslife adapters`.

use super::global_args::GlobalArgs;
use super::terminal;
use crate::gpu::{self, AdapterFacts, GpuError};

pub fn run(shared: &GlobalArgs) -> anyhow::Result<()> {
    let adapters: Vec<_> = gpu::adapters(&gpu::instance()).iter().map(AdapterFacts::of).collect();
    if adapters.is_empty() {
        return Err(GpuError::NoAdapter.into());
    }
    let known = shared.settings().devices.known_adapters;
    let mut rows = vec![
        ["", "adapter", "class", "backend", "driver", "check", "memory budget"]
            .map(String::from)
            .to_vec(),
    ];
    rows.extend(adapters.iter().enumerate().map(|(number, facts)| {
        let class = format!("{:?}", facts.class).to_lowercase();
        let budget = facts.memory_budget().to_string();
        let check = match known.has_passed(facts) {
            None => "not yet",
            Some(true) => "passed",
            Some(false) => "FAILED",
        };
        vec![
            number.to_string(),
            facts.name.clone(),
            class,
            facts.backend.clone(),
            facts.driver.clone(),
            check.into(),
            budget,
        ]
    }));
    let data = serde_json::json!({ "adapters": adapters });
    Ok(terminal::say(terminal::either(shared.json, &data, terminal::table(&rows, 6))?)?)
}

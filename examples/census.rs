//! Burns a soup to ash, and lists what is in it: `cargo run --release --example census`.

use toruslife::progress::Progress;
use toruslife::simulation::{Settings, Simulation};

fn main() -> anyhow::Result<()> {
    let settings = Settings { size: Some("1024".parse()?), ..Settings::default() };
    let mut soup = Simulation::open("soup", &settings)?;
    if let Some(settled) = soup.settle(100_000, Progress::UNWATCHED)? {
        println!("It settled at generation {}.", settled.generation);
    }
    for kind in soup.census(Progress::UNWATCHED)?.objects {
        println!("{:>6}  {}", kind.count, kind.name.unwrap_or(kind.apgcode));
    }
    Ok(())
}

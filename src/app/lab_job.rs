//! The lab's searches, which are slow enough to need a thread of their own.

use crate::lab::{self, Circuit, Collision, Gate, Lab, Meeting, Reading, Register};

/// A circuit and the state of its inputs.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct GateSetting {
    pub gate: Gate,
    pub inputs: [bool; 2],
}

/// A search or a simulation for the lab to run.
pub enum LabJob {
    Collide(Vec<Meeting>),
    Wire(GateSetting),
    FindSalvos,
}

/// The result of a `LabJob`.
pub enum LabResult {
    Collided(Vec<Collision>),
    Wired(GateSetting, Circuit, Reading),
    FoundSalvos(Register),
}

impl LabJob {
    pub fn run(self, lab: &Lab) -> Result<LabResult, lab::Error> {
        Ok(match self {
            Self::Collide(meetings) => {
                let collisions = meetings.into_iter().map(|meeting| lab.collide(meeting));
                LabResult::Collided(collisions.collect::<Result<_, _>>()?)
            }
            Self::Wire(setting @ GateSetting { gate, inputs }) => {
                let circuit = lab.wire()?.circuit(gate, &inputs[..gate.inputs()])?;
                let reading = lab.read(&circuit)?;
                LabResult::Wired(setting, circuit, reading)
            }
            Self::FindSalvos => LabResult::FoundSalvos(lab.register()?),
        })
    }
}

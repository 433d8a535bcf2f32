//! Whether the board is playing, and how fast.

use crate::app::link::Link;
use crate::app::pace::Speed;
use crate::app::protocol::Task;

/// The window's record of whether the board is playing, and at what speed.
pub struct Playback {
    pub is_playing: bool,
    pub speed: Speed,
}

impl Playback {
    pub fn play(&mut self, link: &mut Link) {
        self.is_playing = true;
        link.send(Task::Play(Some(self.speed)));
    }

    pub fn pause(&mut self, link: &mut Link) {
        if std::mem::take(&mut self.is_playing) {
            link.send(Task::Play(None));
        }
    }

    pub fn set_speed(&mut self, speed: Speed, link: &mut Link) {
        self.speed = speed;
        if self.is_playing {
            self.play(link);
        }
    }
}

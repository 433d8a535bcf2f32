//! What befalls a run from outside: a kill, a full disk, a closed pipe, and absurd numbers.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::Stdio;

use crate::support::{assert_fails, eventually, files_under, limited, toruslife};

#[test]
fn a_kill_during_a_save_leaves_the_old_file_and_a_part_in_plain_sight() {
    let folder = tempfile::tempdir().unwrap();
    let old = folder.path().join("old.lif");
    fs::write(&old, "precious").unwrap();
    // Its text would run to gigabytes.
    let mut run = toruslife("run soup --size 32768 --gens 0 -o old.lif");
    let mut child = run.current_dir(&folder).spawn().unwrap();
    let parts = || {
        let files = files_under(folder.path()).into_iter().filter(|file| *file != old);
        Vec::from_iter(files.filter(|file| file.metadata().is_ok_and(|file| file.len() > 0)))
    };
    eventually("the save begins", || !parts().is_empty());
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(fs::read_to_string(&old).unwrap(), "precious");
    let name = parts()[0].file_name().unwrap().to_str().unwrap().to_owned();
    assert!(name.starts_with("toruslife-") && name.ends_with(".part"), "{name}");
}

#[test]
fn a_full_disk_is_a_message_and_leaves_only_the_old_file() {
    for arguments in [
        "run soup --size 512 --gens 1 -o old.rle",
        "run soup --size 512 --gens 1 -o old.mc.gz",
        "run garden:meadow --size 256 --gens 1 -o old.tlife",
        "census --soups 200 -o old.json",
        "weave islands --size 256 -o old.png",
    ] {
        let folder = tempfile::tempdir().unwrap();
        let old = folder.path().join(arguments.rsplit(' ').next().unwrap());
        fs::write(&old, "precious").unwrap();
        let mut command = limited("trap '' XFSZ; ulimit -f 2", arguments);
        assert_fails(command.current_dir(&folder).stdout(Stdio::null()), 1, "cannot save old.");
        assert_eq!(fs::read_to_string(&old).unwrap(), "precious");
        assert_eq!(files_under(folder.path()), [old]);
    }
}

#[test]
fn a_closed_pipe_is_no_failure_and_a_full_one_is() {
    for arguments in [
        "patterns",
        "completions bash",
        "run soup --size 256 --gens 1 -o -",
        "run garden:meadow --gens 2^40 --csv",
        "census acorn --csv",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = toruslife(arguments).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(0), &[][..]), "{arguments}");
        let full = fs::File::options().write(true).open("/dev/full").unwrap();
        assert_fails(toruslife(arguments).stdout(full), 1, "No space left");
    }
}

#[test]
fn no_number_is_met_with_a_panic_or_a_hang() {
    let numbers = [0, 1, (1 << 32) - 1, 1 << 32, u64::MAX.into(), 1u128 << 64];
    for arguments in [
        "run soup --gens 1 --size N",
        "run soup --gens 1 --size Nx1",
        "run pulsar --gens N",
        "run glider --gens N",
        "run block --size 8 --gens N",
        "run block --gens 1 --threads N",
        "run block --gens 1 --memory NB",
        "run block --gens 1 --rule B3/S23:T8+N,8",
        "run meta:block --gens 1 --ring N",
        "run soup:seed:N --gens 1",
        "run garden:meadow --gens 1 --size N",
        "identify block --gens N",
        "census --soups N --shard N/N",
        "lab collide --lane N",
        "weave islands --size N -o a.png",
        "weave islands --pin N,N=#16305c -o a.png",
    ] {
        for number in numbers {
            let arguments = arguments.replace('N', &number.to_string());
            let folder = tempfile::tempdir().unwrap();
            let mut command = limited("ulimit -v 4000000; ulimit -t 60", &arguments);
            let output = command.current_dir(&folder).output().unwrap();
            let message = String::from_utf8_lossy(&output.stderr);
            assert!(matches!(output.status.code(), Some(0..=2)), "{arguments}: {message}");
        }
    }
}

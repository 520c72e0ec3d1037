//! Sound files in, envelopes in the piece, and sound in videos.

use base64::Engine;

use crate::support::*;

/// ffmpeg's expressions for a kick drum at half a second and at one and a half, and for a whistle
/// that is as loud from two seconds on.
const KICKS: &str = "0.7*gte(t,0.5)*lt(t,2)*exp(-14*mod(t-0.5,1))*sin(2*PI*(50*mod(t-0.5,1)+4*(1-exp(-30*mod(t-0.5,1)))))";
const WHISTLE: &str = "0.7*between(t,2,2.5)*sin(2*PI*1800*t)";
const FLASH: &str = "terrain --seed 1 --canvas 32x24 --drive 'finish.exposure=2*bass'";

/// Three seconds of an expression for each channel.
fn synthesize(desk: &Desk, channels: &str, rate: u32, output: &str) {
    desk.sh(&format!(
        "ffmpeg -v error -y -f lavfi -i \"aevalsrc='{channels}':s={rate}:d=3\" {output}"
    ));
}

fn song() -> Desk {
    let desk = Desk::new();
    synthesize(&desk, &format!("{KICKS}+{WHISTLE}"), 44_100, "song.wav");
    desk
}

/// `level`, `bass`, `mid`, `treble` and `beat`.
fn envelopes(desk: &Desk, file: &str) -> [Vec<u8>; 5] {
    desk.run(&format!("render {FLASH} --sound {file} -o heard.toml"));
    let piece = desk.piece("heard.toml");
    ["level", "bass", "mid", "treble", "beat"].map(|band| {
        let text = piece["sound"][band].as_str().unwrap();
        base64::engine::general_purpose::STANDARD.decode(text).unwrap()
    })
}

/// The steps at which an envelope comes up past half.
fn onsets(envelope: &[u8]) -> Vec<usize> {
    (1..envelope.len()).filter(|&step| envelope[step] > 127 && envelope[step - 1] <= 127).collect()
}

#[test]
fn a_kick_moves_bass_at_its_step_in_every_format_and_a_whistle_does_not() {
    let (desk, both) = (song(), format!("{KICKS}+{WHISTLE}"));
    let opposed = format!("{both}|-({both})");
    let surround = format!("0|0|{WHISTLE}|{KICKS}|0|0");
    for (channels, rate, file) in [
        (&both, 44_100, "a.mp3"),
        (&both, 16_000, "b.mp3"),
        (&both, 44_100, "a.m4a"),
        (&both, 22_050, "b.m4a"),
        (&both, 48_000, "-c:a alac c.m4a"),
        (&opposed, 44_100, "a.ogg"),
        (&both, 48_000, "-c:a libvorbis a.webm"),
        (&both, 8000, "-c:a pcm_u8 a.wav"),
        (&surround, 96_000, "a.flac"),
        (&opposed, 192_000, "-c:a pcm_f32le b.wav"),
    ] {
        synthesize(&desk, channels, rate, file);
        let [level, bass, mid, _, beat] = envelopes(&desk, file.rsplit(' ').next().unwrap());
        assert_eq!((onsets(&bass), onsets(&level)), (vec![30, 90], vec![30, 90, 120]), "{file}");
        assert!(onsets(&beat).starts_with(&[30, 90]) && (180..184).contains(&bass.len()), "{file}");
        assert!(bass[120..].iter().all(|&byte| byte < 20) && mid[135] > 230, "{file}");
        assert!(bass[32..60].windows(2).all(|pair| pair[1] <= pair[0] && pair[0] - pair[1] < 28));
    }
    synthesize(&desk, WHISTLE, 44_100, "alone.wav");
    assert!(envelopes(&desk, "alone.wav")[1].iter().all(|&byte| byte < 26));
}

/// When a video's sound first gets loud and how long it lasts, in seconds.
fn listen(desk: &Desk, video: &str) -> [f64; 2] {
    let bytes =
        desk.sh(&format!("ffmpeg -v error -i {video} -vn -ac 1 -ar 48000 -f f32le -")).stdout;
    let mut samples = bytes.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes));
    [samples.position(|sample| sample.abs() > 0.3).unwrap(), bytes.len() / 4]
        .map(|at| at as f64 / 48_000.0)
}

#[test]
fn a_video_has_its_stretch_of_the_sound_in_time_with_the_picture() {
    let desk = song();
    desk.sh("ffmpeg -v error -i song.wav song.m4a");
    for (flags, video, first_kick, length) in [
        ("song.wav", "a.mp4", 0.5, 3.0),
        ("song.m4a --frames 60..150", "b.mp4", 0.5, 1.5),
        ("song.wav --fps 30 --frames 36..120", "a.webm", 0.3, 2.8),
        ("song.wav --loop 1 --frames 50..170", "a.mov", 40.0 / 60.0, 2.0),
    ] {
        desk.run(&format!("render {FLASH} --sound {flags} -o {video}"));
        let [heard, lasts] = listen(&desk, video);
        assert!(
            (heard - first_kick).abs() < 0.004 && (lasts - length).abs() < 0.03,
            "{video}: {heard} {lasts}"
        );
        // At 60 frames a second from the file's own start, as a player shows them.
        let grey = desk
            .sh(&format!(
                "ffmpeg -v error -i {video} -vf fps=60,scale=1:1 -f rawvideo -pix_fmt gray -"
            ))
            .stdout;
        let seen = grey.windows(2).position(|pair| pair[1] > pair[0] + 25).unwrap() + 1;
        // ffmpeg starts a WebM's pictures 7 ms late, for the sake of Opus.
        let (due, slack) = ((first_kick * 60.0).round() as usize, usize::from(video == "a.webm"));
        assert!((due..=due + slack).contains(&seen), "{video}: {seen}");
        assert!(grey.len().abs_diff((length * 60.0).round() as usize) <= slack, "{video}");
    }
}

#[test]
fn a_piece_draws_the_same_with_its_sound_s_file_gone_or_changed() {
    let desk = song();
    desk.run(&format!("render {FLASH} --sound song.wav --frames 20..40 -o a.mp4"));
    let (frames, quiet) = (desk.run("render a.mp4 -o -"), desk.still("a.mp4 --frame 29"));
    assert!(desk.still("a.mp4 --frame 31") != quiet);
    for (change, why) in
        [("mv song.wav moved.wav", "No such file"), ("echo other > song.wav", "song.wav")]
    {
        desk.sh_fails(&format!("{change}; flowfield render a.mp4 -o b.mp4"), 1, &[why, "--mute"]);
        desk.run("render a.mp4 --mute -o b.mp4");
        assert!(desk.run("render b.mp4 -o -") == frames && desk.count_frames("b.mp4") == 20);
    }
    desk.run("render b.mp4 --sound moved.wav -o c.mp4");
    assert!((listen(&desk, "c.mp4")[0] - 10.0 / 60.0).abs() < 0.004);
    assert!(
        desk.still("c.mp4 --sound '' --frame 31") == desk.still(&format!("{FLASH} --frame 31"))
    );
    // Frames name one take instead of each repeating the envelopes.
    desk.sh("flowfield render c.mp4 --frames 30..32 -o frames/; flowfield render c.mp4 --resume -o frames/");
    assert!(desk.list("frames").len() == 21 && desk.run("render frames -o -") == frames);
    desk.fails("render c.mp4 --sound c.mp4 -o c.mp4", 2, &["would replace"]);
}

#[test]
fn the_sound_goes_on_through_a_restart_and_a_typed_piece_may_just_name_it() {
    let desk = song();
    let piece =
        "sketch = 'terrain'\ncanvas = [32, 24]\nparams.drift = 0\ndrive.finish.exposure = '2*bass'";
    desk.write("a.toml", format!("{piece}\nsound = 'song.wav'\n[[events]]\nstep = 70\nseed = 0"));
    desk.write("b.toml", format!("{piece}\n[sound]\nfile = 'song.wav'\nstart = 60"));
    let kick = desk.still("a.toml --frame 91");
    assert!(desk.still("still.png") == kick && desk.still("b.toml --frame 31") == kick);
    assert!(desk.still("a.toml --frame 89") != kick);
    assert_eq!(desk.run("render b.toml -o -").len(), 120 * 4 * 32 * 24);
}

#[test]
fn five_minutes_add_under_150_kilobytes() {
    let desk = Desk::new();
    desk.sh("ffmpeg -v error -f lavfi -i anoisesrc=r=8000:d=300:seed=1 a.wav");
    desk.sh("flowfield render --seed 1 -o a.toml; flowfield render a.toml --sound a.wav -o b.toml");
    assert!((90_000..150_000).contains(&(desk.read("b.toml").len() - desk.read("a.toml").len())));
}

#[test]
fn what_follows_a_damaged_part_keeps_its_time() {
    let desk = song();
    desk.sh("ffmpeg -v error -i song.wav a.flac -page_duration 100000 a.ogg");
    for file in ["a.flac", "a.ogg"] {
        let mut bytes = desk.read(file);
        let middle = bytes.len() * 3 / 5;
        bytes[middle..middle + 40].fill(0x55);
        desk.write(file, bytes);
        let said = text(&desk.sh(&format!("flowfield render --sound {file} -o a.toml")).stderr);
        assert!(said.contains("is damaged"), "{file}: {said}");
        assert!(envelopes(&desk, file)[0].len().abs_diff(180) <= 1, "{file}");
    }
}

#[test]
fn a_sound_that_is_wrong_gets_a_message() {
    let desk = song();
    desk.sh("ffmpeg -v error -i song.wav a.mp3 a.flac a.m4a; head -c 3000 a.m4a > cut.m4a; : > empty.wav; \
        echo words > words.mp3; head -c 44 song.wav > head.wav; mkfifo pipe.wav; \
        ffmpeg -v error -f lavfi -i anullsrc=r=200:cl=mono:d=7300 -c:a pcm_u8 long.wav; \
        flowfield render terrain --size 32 --frames 0..2 -o mute.mp4");
    for (file, why) in [
        ("gone.wav", "No such file"),
        ("empty.wav", "it is empty"),
        ("words.mp3", "not a sound"),
        ("cut.m4a", "damaged"),
        ("head.wav", "damaged"),
        ("pipe.wav", "not a file"),
        ("mute.mp4", "no sound track"),
        ("long.wav", "limit of 2 hours"),
    ] {
        desk.fails(&format!("render --sound {file} -o a.toml"), 1, &[file, why]);
    }
    synthesize(&desk, "0", 44_100, "silent.wav");
    for kind in ["mp3", "flac"] {
        let whole = desk.read(&format!("a.{kind}"));
        desk.write(&format!("cut.{kind}"), &whole[..whole.len() / 2]);
    }
    for (flags, why) in [
        ("--sound silent.wav", "is silent"),
        ("--sound cut.mp3", "cut short"),
        ("--sound cut.flac", "cut short"),
        ("--sound song.wav", "nothing follows"),
        ("--drive width=bass", "add --sound"),
    ] {
        let said = text(&desk.sh(&format!("flowfield render {flags} -o a.toml")).stderr);
        assert!(said.contains(why), "{flags}: {said}");
    }
    assert!(envelopes(&desk, "silent.wav").concat().iter().all(|&byte| byte == 0));
    desk.write("a.toml", "sketch = 'flowfield'\n[sound]\nbass = 'AA!A'");
    desk.fails("render a.toml -o a.png", 2, &["a.toml:3: bass: the envelope is damaged"]);
}

#[test]
fn a_song_is_known_after_its_tags_are_edited() {
    let desk = song();
    desk.sh("ffmpeg -v error -i song.wav song.mp3");
    desk.run(&format!("render {FLASH} --sound song.mp3 -o a.toml"));
    desk.sh("ffmpeg -v error -i song.mp3 -c copy -metadata title=Final tagged.mp3; mv tagged.mp3 song.mp3");
    let has_sound = |flags: &str| {
        desk.run(&format!("render a.toml --frames 0..6 {flags} -o a.mp4"));
        text(&desk.sh("ffprobe a.mp4").stderr).contains("Audio: aac")
    };
    assert!(has_sound(""));
    desk.sh("rm song.mp3");
    desk.fails("render a.toml -o a.mp4", 1, &["song.mp3", "--sound FILE", "--mute"]);
    assert!(!has_sound("--mute"));
}

//! Strategy files, and the ladders that are built in.

use itertools::Itertools;

use crate::sandbox::{STRATEGIES, Sandbox};

const CAUTIOUS: &str =
    "# Zoë's\ngame = \"Connect-4\"\nplayer = \"heuristic\"\n\n[params]\ncentre = 0\nDeny = 1.5\n";

fn moves(sandbox: &Sandbox, game: &str, player: &str) -> Vec<String> {
    sandbox.simulate(&format!("{game} --games 4 --record moves"), &[player, "random"]).exits(0);
    sandbox.column("moves")
}

#[test]
fn a_file_plays_as_its_spec_does_and_the_run_records_what_it_said() {
    let sandbox = Sandbox::new();
    let by_default = moves(&sandbox, "connect4", "heuristic");
    let by_spec = moves(&sandbox, "connect4", "heuristic:centre=0,deny=1.5");
    assert_eq!(moves(sandbox.write("mine.toml", CAUTIOUS), "connect4", "mine.toml"), by_spec);
    assert_ne!(by_spec, by_default);
    let record = sandbox.first_player();
    assert_eq!(record["strategy"], CAUTIOUS);
    assert_eq!(record["name"], "heuristic");
    assert_eq!(record["options"]["deny"], 1.5);
    assert!(record["files"]["mine.toml"].is_string());
}

#[test]
fn a_file_saved_by_windows_reads_like_a_clean_one() {
    let sandbox = Sandbox::new();
    let clean = moves(sandbox.write("mine.toml", CAUTIOUS), "connect4", "mine.toml");
    let text = format!("\u{feff}{}", CAUTIOUS.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect_vec();
    for bytes in [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        assert_eq!(moves(sandbox.write("MINE.TOML", bytes), "connect4", "MINE.TOML"), clean);
        assert_eq!(sandbox.first_player()["strategy"], CAUTIOUS);
    }
}

#[test]
fn a_mistake_is_reported_with_its_file_its_line_and_the_remedy() {
    let sandbox = Sandbox::new();
    for (text, line, complaint) in [
        ("\nplayr = 'random'", 2, "unknown key 'playr'; did you mean 'player'?"),
        ("player = 'heuristc'", 1, "did you mean 'heuristic'?"),
        ("player = 'heuristic'\n[params]\n\ncenter = 1", 4, "did you mean 'centre'?"),
        ("player = 'heuristic'\n[params]\ncentre = 99", 3, "centre must be 0.0 to 10.0"),
        ("player = 'heuristic'\n[params]\ncentre = [1]", 3, "must be a number"),
        ("player = 'heuristic'\ncentre = 1", 2, "under a line that says [params]"),
        ("player = 'heuristic'\nparams = 1", 2, "must be a table"),
        ("# mine\nplayer = heuristic", 2, "'player = heuristic' is not TOML"),
        ("player =\u{a0}'random'", 1, "no-break space"),
        ("player = “random”", 1, "curly quotes"),
        ("player = 'random'\nPlayer = 'tactical'", 2, "given twice"),
        ("player = 'random'\ncommand = 'cat'", 2, "command does not go with player"),
        ("player = 'random'\nmove_time = '1s'", 2, "only for outside programs"),
        ("player = 'cmd:cat'", 1, "write a program as command ="),
        ("player = 'hard'", 1, "hard is itself a strategy file"),
        ("player = 'slots'", 1, "slots is for racko, not connect4"),
        ("game = 'connect4:opening=4'", 1, "game takes a name with no options"),
        ("command = 'cat'\nargs = ['a']", 2, "arguments go in command"),
        ("command = 'cat'\n[params]", 2, "only for built-in players"),
        ("command = 'cat'\nmove_time = 2", 2, "with its unit"),
        ("command = []", 1, "the command is empty"),
        ("game = 'racko'\nplayer = 'slots'", 1, "is for 'racko', not connect4"),
        ("novelty = 1\nformat = 2", 2, "upgrade Parlour"),
    ] {
        let ran = sandbox.write("a.toml", text).simulate("connect4", &["a.toml", "random"]);
        ran.exits(2).complains(&format!("a.toml, line {line}: ")).complains(complaint);
    }
}

#[test]
fn a_file_that_is_missing_empty_or_no_strategy_is_refused() {
    let sandbox = Sandbox::new();
    sandbox
        .write("empty.toml", "")
        .write("folder.toml/x", "")
        .write("big.toml", vec![b'#'; 2 << 20]);
    sandbox.write("deep.toml", format!("command = {}", "[".repeat(100_000)));
    sandbox.write("lost.toml", "command = 'cat'\nfolder = 'lost'");
    sandbox.write("short.toml", "command = 'cat'\nfiles = ['net.bin']");
    for (name, status, complaint) in [
        ("none.toml", 1, "cannot read none.toml"),
        ("empty.toml", 2, "empty.toml names no player"),
        ("folder.toml", 1, "is not a file"),
        ("big.toml", 1, "larger than the limit"),
        ("deep.toml", 2, "is not TOML"),
        ("lost.toml", 1, "line 2: lost is not a folder"),
        ("short.toml", 1, "line 2: cannot read net.bin"),
    ] {
        sandbox.simulate("connect4", &[name, "random"]).exits(status).complains(complaint);
    }
}

#[test]
fn a_program_runs_in_its_folder_with_its_time_limit_unless_the_command_sets_one() {
    let sandbox = Sandbox::new();
    let file = r#"
        command = ["python3", "my bot.py", "start=print(message['move_time_ms'], file=open('told', 'w'))"]
        folder = "code"
        files = ["net.bin"]
        move_time = "1.5s""#;
    sandbox.write("kit/a.toml", file).write("kit/net.bin", "");
    sandbox.write("kit/code/my bot.py", sandbox.read("bot.py"));
    for (flag, told) in [("", "1500\n"), ("--move-time 7s", "7000\n")] {
        sandbox.simulate(&format!("connect4 --games 2 {flag}"), &["kit/a.toml", "random"]).exits(0);
        assert_eq!(sandbox.read("kit/code/told"), told);
    }
    let files = &sandbox.first_player()["files"];
    for name in ["kit/a.toml", "kit/net.bin", "kit/code/my bot.py"] {
        assert!(files[name].is_string(), "{name} in {files}");
    }
}

#[test]
fn a_file_can_name_a_kaggle_agent() {
    let sandbox = Sandbox::new();
    sandbox.write("kit/a.toml", "kaggle = 'agent.py'").write("kit/agent.py", "f = lambda: 0");
    sandbox
        .simulate("connect4:from=121213 --games 1 --seats fixed", &["kit/a.toml", "random"])
        .exits(0);
    assert_eq!(sandbox.column("moves"), ["ababaca"]);
    assert!(sandbox.first_player()["files"]["kit/agent.py"].is_string());
}

#[test]
fn the_ladders_are_listed_and_work_by_name_in_any_folder() {
    let sandbox = Sandbox::new();
    for (game, rung) in
        ["connect4", "racko"].into_iter().cartesian_product(["easy", "medium", "hard"])
    {
        sandbox.simulate(&format!("{game} --games 2"), &[rung, "random"]).exits(0);
        let shipped = std::fs::read_to_string(format!("{STRATEGIES}/{game}/{rung}.toml")).unwrap();
        assert_eq!(sandbox.first_player()["strategy"], shipped);
        sandbox.run("list", &[game]).exits(0).prints(&format!("{rung}: "));
    }
    sandbox.simulate("racko", &["meduim", "random"]).exits(2).complains("did you mean 'medium'?");
}

#[test]
fn each_rung_of_a_ladder_beats_the_one_below() {
    for (game, games) in [("connect4:opening=4", 40), ("racko", 600)] {
        for (lower, upper) in ["random", "easy", "medium", "hard"].into_iter().tuple_windows() {
            let simulation = parlour::Simulation::new(game, [upper, lower]).games(games).seed(1);
            let summary = simulation.run(&parlour::Registry::builtin()).unwrap();
            let upper_row = &summary.players()[0];
            assert!(upper_row.wins > upper_row.losses, "{game}: {upper} against {lower}");
        }
    }
}

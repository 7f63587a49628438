use crate::sandbox::Sandbox;

/// Plays the leftmost column until it has begun the number of games that it is given, and from
/// then on, in any process, a column that is not there.
const BOT: &str = r#"
[ -d needed ] || exit 1
while read -r line; do
  case $line in
    *'"type":"start"'*) echo >> "$1.count"; echo '{"ready":true}' ;;
    *'"type":"turn"'*)
      legal=${line#*\"legal\":[}
      [ "$(wc -l < "$1.count")" -le "$2" ] || legal=0,
      echo "{\"action\":${legal%%[],]*}}" ;;
  esac
done
"#;

const TOURNAMENT: &str = "tournament connect4 --seed 1 --record games random";

fn with_bots() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("bot.sh", BOT);
    std::fs::create_dir(sandbox.path("needed")).unwrap();
    sandbox
}

fn bot(label: &str, sound_games: u32) -> String {
    format!("'{label}=cmd:sh bot.sh {label} {sound_games}'")
}

#[track_caller]
fn assert_as_if_only_random_and_tactical_had_entered(sandbox: &Sandbox, games: u32) {
    sandbox.ok(&format!("{TOURNAMENT} tactical --games {games} --out clean"));
    for file in ["games.csv", "summary.csv", "pairings.csv", "lengths.csv"] {
        assert_eq!(sandbox.read(&format!("run/{file}")), sandbox.read(&format!("clean/{file}")));
    }
    sandbox.ok("replay run --verify");
}

#[test]
fn entrants_that_are_broken_in_any_way_are_listed_and_leave_no_trace_in_the_results() {
    let sandbox = with_bots();
    sandbox.write("typo.toml", "player = 'heurstic'");
    // Bob and Hal would each win whenever the other moved first.
    let (bob, hal) = (bot("bob", 0), bot("hal", 0));
    let field = format!("typo.toml {bob} {hal} tactical mute=cmd:true cmd:./missing jo=easy:x=1");
    let ran = sandbox.ok(&format!("{TOURNAMENT} {field} --games 60 --anchor jo --out run"));
    for label in ["typo.toml", "bob", "hal", "mute", "cmd:./missing", "jo"] {
        assert!(ran.out.contains(&format!("Disqualified: {label} ")), "{}", ran.out);
    }
    assert!(ran.out.contains("It was the anchor"), "{}", ran.out);
    sandbox.ok("resume run --games 80");
    assert_as_if_only_random_and_tactical_had_entered(&sandbox, 80);
}

#[test]
fn an_entrant_that_breaks_late_costs_the_others_nothing_and_its_games_are_kept_aside() {
    let sandbox = with_bots();
    let ran = sandbox
        .ok(&format!("{TOURNAMENT} {} tactical --games 100 --threads 1 --out run", bot("ann", 80)));
    assert!(ran.err.contains("the run as it was is in run/earlier-1"), "{}", ran.err);
    assert_as_if_only_random_and_tactical_had_entered(&sandbox, 100);
    assert!(sandbox.rows("run/earlier-1/games.csv").len() > 120);
}

#[test]
fn a_row_of_forfeits_is_counted_across_resumes_and_across_shards() {
    let field = format!("{TOURNAMENT} {} tactical", bot("bob", 0));
    let sandbox = with_bots();
    sandbox.ok(&format!("{field} --games 8 --out run"));
    sandbox.ok("resume run --games 16");
    assert_as_if_only_random_and_tactical_had_entered(&sandbox, 16);
    // With 16 games neither shard sees 20 forfeits, and with 18 only the first does.
    for games in [16, 18] {
        let sandbox = with_bots();
        sandbox.ok(&format!("{field} --games {games} --shard 1/2 --out 1"));
        sandbox.ok(&format!("{field} --games {games} --shard 2/2 --out 2"));
        assert!(sandbox.ok("merge 1 2 --out run").out.contains("Disqualified: bob"));
        assert_as_if_only_random_and_tactical_had_entered(&sandbox, games);
    }
}

#[test]
fn an_entrant_that_cannot_start_on_resuming_stops_the_run_and_stays_in_it() {
    let sandbox = with_bots();
    sandbox.ok(&format!("{TOURNAMENT} {} tactical --games 4 --out run", bot("ann", 1000)));
    std::fs::remove_dir(sandbox.path("needed")).unwrap();
    sandbox.refuses("resume run --games 6", 1, "ann cannot play");
    std::fs::create_dir(sandbox.path("needed")).unwrap();
    sandbox.ok("resume run");
    assert_eq!(sandbox.rows("run/games.csv").len(), 18);
}

#[test]
fn strict_stops_at_a_broken_entrant_and_so_does_a_field_of_one() {
    let sandbox = Sandbox::new();
    let tournament = "tournament connect4 random mute=cmd:true";
    sandbox.refuses(&format!("{tournament} tactical --strict"), 1, "mute cannot play");
    sandbox.refuses(tournament, 1, "Too few players");
}

use crate::sandbox::Sandbox;

fn report(sandbox: &Sandbox, run: &str) -> String {
    sandbox.ok(&format!("{run} --seed 1 --out run"));
    assert_eq!(sandbox.ok("report run").out, "run/report.html\n");
    sandbox.read("run/report.html")
}

#[test]
fn each_kind_of_run_gets_its_own_charts_and_nothing_from_the_network() {
    for (run, own) in [
        ("simulate racko slots slots slots --games 300", "<h2>Win rates"),
        ("compare connect4 heuristic tactical", "<polyline"),
        ("tournament connect4 random tactical heuristic --games 50", "class=\"heat\""),
    ] {
        let page = report(&Sandbox::new(), run);
        for part in
            [own, "<h2>Advantage by seat", "<h2>Game lengths", "<h2>Strength against", "<h2>Repeat"]
        {
            assert!(page.contains(part), "{run} lacks {part}");
        }
        for stray in ["http:", "https:", "<script", "src=", "NaN", "inf%", "<h2>Forfeits"] {
            assert!(!page.contains(stray), "{run} has {stray}");
        }
    }
}

#[test]
fn labels_stay_text_and_the_command_repeats_the_run() {
    let label = r#"<img onerror="x">&'$(touch oops)"#;
    let player = shlex::try_quote(&format!("{label}=tactical")).unwrap().into_owned();
    for run in [
        format!(
            "tournament connect4 {player} --against random --against random --anchor random_2 --games 40"
        ),
        format!("tournament connect4 {player} heuristic:fork=5 heuristic:fork=5 --games 6"),
        format!("compare connect4 {player} random --elo0 -3 --alpha 0.1 --seats fixed"),
        format!(
            "simulate connect4:opening=2 {player} random --games 99 --shard 2/3 --record moves"
        ),
    ] {
        let sandbox = Sandbox::new();
        let page = report(&sandbox, &run);
        assert!(!page.contains("<img") && !page.contains(r#"onerror="x""#));
        assert!(html_escape::decode_html_entities(&page).contains(label));
        let command = page.split_once("<pre>parlour ").unwrap().1.split_once("</pre>").unwrap().0;
        let ran = sandbox.shell(&format!("$0 {}", html_escape::decode_html_entities(command)));
        assert_eq!(ran.status, Some(0), "{}", ran.err);
        sandbox.assert_same_csv("run", "results/again");
        assert!(!sandbox.path("oops").exists());
    }
}

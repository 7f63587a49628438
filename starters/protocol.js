
// ---- The rest speaks Parlour's bot protocol, and needs no change. ----

let game;
let unread = "";

function answer(message) {
  if (message.type === "start") {
    let state = message.seed;
    const random = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
    game = { seat: message.seat, rules: message.rules, random };
    console.log(JSON.stringify({ ready: true }));
  } else if (message.type === "turn") {
    console.log(JSON.stringify({ action: choose({ ...game, ...message }) }));
  }
}

process.stdin.setEncoding("utf8").on("data", (text) => {
  const lines = (unread + text).split("\n");
  unread = lines.pop();
  for (const line of lines) answer(JSON.parse(line));
});

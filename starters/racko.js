// A Rack-O bot. It gives each slot a tenth of the deck.
//
// Edit choose, and try it with:  parlour check racko bot.js
// Standard output is for answers alone, so print anything else with console.error.
"use strict";

// Picks one of turn.legal: a word, or a slot from 1 to 10.
//
// turn.view has decision, rack, drawn, top_discard, discards, stock_size, round and totals.
// turn.events is what has happened in the open since the last decision.
// turn.random() is like Math.random(), but the same whenever this game is played.
function choose(turn) {
  const view = turn.view;
  const home = (card) => 1 + Math.floor(((card - 1) * 10) / turn.rules.cards);
  const wants = (card) => home(view.rack[home(card) - 1]) !== home(card);

  if (view.decision === "draw") return wants(view.top_discard) ? "take" : "stock";
  if (view.decision === "place") return wants(view.drawn) ? home(view.drawn) : "discard";
  return "out";
}

// Without this script, a game shows all its positions, one below another.
for (const game of document.querySelectorAll(".game")) {
  const frames = game.querySelectorAll(".diagram");
  const slider = game.querySelector("input");
  const show = () => frames.forEach((frame, at) => (frame.hidden = at !== slider.valueAsNumber));
  const step = (by) => {
    slider.value = Math.max(0, Math.min(frames.length - 1, slider.valueAsNumber + by));
    show();
  };
  slider.oninput = show;
  for (const button of game.querySelectorAll("button")) {
    button.onclick = () => step(Number(button.dataset.step));
  }
  game.onkeydown = (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    if (by) {
      event.preventDefault();
      step(by);
    }
  };
  game.querySelector("nav").hidden = false;
  show();
}

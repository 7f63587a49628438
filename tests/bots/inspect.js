// Looks into each frame, and leaves the findings as the only text of the page.
const all = (page, selector) => [...page.querySelectorAll(selector)];

function cut(page) {
  const width = page.documentElement.clientWidth;
  const isCut = (it) => it.getBoundingClientRect().right > width + 0.5 || it.scrollWidth > it.clientWidth + 1 && it.clientWidth > 0;
  return all(page, "body, .fit, td, tbody th, .diagram, pre, h1, nav").filter(isCut).map((it) => it.textContent.slice(0, 40));
}

function overlapping(page) {
  const boxes = all(page, ".badge circle").map((it) => it.getBoundingClientRect());
  const touch = (a, b) => Math.hypot(a.x - b.x, a.y - b.y) < a.width - 1;
  return boxes.flatMap((a, i) => boxes.slice(0, i).flatMap((b, j) => (touch(a, b) ? [[j, i]] : [])));
}

// The captions in sight after each of a fixed series of actions.
function steps(game) {
  const click = (name) => () => all(game, "button").find((it) => it.textContent === name).click();
  const press = (key) => () => game.dispatchEvent(new KeyboardEvent("keydown", { key }));
  const slide = (value) => () => Object.assign(game.querySelector("input"), { value }).dispatchEvent(new Event("input"));
  const actions = [click("Back"), click("Next"), click("Next"), click("Back"), click("End"), click("Next"), press("Home"), press("ArrowRight"), slide(3)];
  return actions.map((act) => {
    act();
    return all(game, "figcaption").filter((it) => it.checkVisibility()).map((it) => it.textContent.split(":")[0]).join();
  });
}

onload = () => {
  const findings = all(document, "iframe").map(({ contentDocument: page }) => ({
    cut: cut(page),
    overlapping: overlapping(page),
    labels: all(page, ".badge").length,
    steps: all(page, ".game").slice(0, 1).flatMap(steps),
  }));
  document.body.textContent = `\u27e6${JSON.stringify(findings)}\u27e7`;
};

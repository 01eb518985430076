import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { pathToFileURL } from "node:url";

import { Desk, eventually, launchBrowser } from "./harness.js";

const FLIGHT = `
scenario: an ant walks into the spider
dt: 1/30
agents:
  - {name: spider, behavior: ant/spider.yaml, set: {position: [10, 0]}}
  - {name: scout, behavior: ant/ant.yaml, set: {threat: spider, leaf: [20, 10]}}
steps:
  - wait: 3s
`;

const UNIT = `
behavior: unit
enums: {mood: [calm, wary, angry]}
vars: {position: vec2, temper: mood}
events: {hit: }
`;

const WARDEN = `
behavior: warden
use: unit
vars:
  counts: {type: "list<int, 100>"}
  threat: {type: "map<agent, float, 4>"}
  seen_at: moment
  lost_at: moment
enter: |
  for i in range(70) { append(counts, 1000 + i) }
  for other in agents(unit) { threat[other] = 2.5 }
  seen_at = now
on:
  hit: {do: temper = 'angry', continue: true}
`;

const DINER = `
behavior: diner
resources: {seats: 1}
vars: {position: vec2, host: agent<diner>, meals: 0}
events: {bill: }
enter: |
  send bill to self
update: host = best(other in agents(diner), 0)
states:
  lunch:
    defer: [bill]
    interruptible: false
    states:
      eating:
        on: {done: paying}
        tree:
          parallel:
            - {claim: {wait: 60s}, of: host.seats, finally: meals += 1}
            - repeat: {succeed: {timeout: {id: chat, memory: true, sequence: [do: log 1, wait: 9s]}, after: 0s}}
  paying: {on: {bill: lunch}}
`;

const panel = (page, name) => page.getByRole("region", { name, exact: true });
const button = (page, name) => page.getByRole("button", { name, exact: true });
const section = (page, name) => page.locator(`details[aria-label="${name}"]`);
const box = (page, path) => page.locator(`.box[data-state=${JSON.stringify(path)}]`);
const active = (page, path) => box(page, path).and(page.locator(".active"));
const agents = (page) => page.getByRole("group", { name: "Agents" }).getByRole("button");
const tickOf = async (page) => Number(await page.getByRole("slider", { name: "Tick" }).getAttribute("aria-valuenow"));
const shows = (locator, text) => locator.filter({ hasText: text }).first().waitFor();
const valueIn = (within, name) => within.locator(`dt:text-is(${JSON.stringify(name)}) + dd`).innerText();

/** Runs a paused world on by ten ticks at a time. */
async function leap(page, times) {
  const goal = (await tickOf(page)) + 10 * times;
  for (let done = 0; done < times; ++done) await page.keyboard.press("Shift+ArrowRight");
  await eventually(async () => assert.equal(await tickOf(page), goal));
}

async function chooseFirst(page, words) {
  await page.getByRole("searchbox").fill(words);
  await eventually(async () => {
    const rows = await agents(page).allInnerTexts();
    assert(rows.length > 0 && rows.every((row) => row.includes(words)), rows.join());
  });
  await agents(page).first().click();
}

/** Scrubs to the start of the ant's first flight, and checks the reasons for that tick and for the one before. */
async function findWhyItFled(page) {
  const band = page.locator(".band[data-state=run_away]").first();
  await page.getByText("loading…").waitFor({ state: "detached" });
  const { x, y, height } = await band.boundingBox();
  await page.mouse.click(x + 1, y + height / 2);

  const distance = "distance(position, threat.position)";
  const test = page.locator(".test", { hasText: "to run_away" });
  await shows(test, "Fired");
  await active(page, "run_away").waitFor();
  assert.match(await test.innerText(), /ant\.yaml:\d+[^]*- when: alive\(threat\) and/);
  assert.equal(await valueIn(test, "danger_distance"), "4");
  const near = Number(await valueIn(test, distance));
  assert(near > 3 && near < 4, `it fled at ${near}`);

  await page.keyboard.press("ArrowLeft");
  await shows(test, "False");
  await active(page, "find_leaf").waitFor();
  assert(Number(await valueIn(test, distance)) >= 4);
}

describe("the inspector's page", () => {
  let browser;
  before(async () => (browser = await launchBrowser()));
  after(() => browser?.close());

  const check = (name, body) =>
    it(name, async () => {
      const desk = new Desk(browser);
      try {
        await body(desk);
        assert.deepEqual(desk.complaints, []);
      } finally {
        await desk.clear();
      }
    });

  check("scrubs back to where an ant fled, and shows the condition's values", async (desk) => {
    const page = await desk.inspect("ant/colony.yaml", "--paused");
    await leap(page, 4);
    await chooseFirst(page, "run_away");
    await active(page, "run_away").waitFor();
    await findWhyItFled(page);
    assert((await tickOf(page)) < 40);

    await page.keyboard.press("Space");
    await eventually(async () => assert((await tickOf(page)) > 40));
  });

  check("pauses at a breakpoint on a state, and at one on a condition", async (desk) => {
    const page = await desk.inspect("ant/colony.yaml", "--paused", "--agents", "100");
    await box(page, "go_home").click();
    await button(page, "Break on entry").click();
    await box(page, "go_home").locator(".breakpoint").waitFor();
    await button(page, "Play or pause").click();
    await shows(page.getByRole("status"), "enters go_home");
    await active(page, "go_home").waitFor();
    await shows(page.locator(".test.fired"), "to go_home");
    await shows(page.locator(".mode"), "Paused");

    await button(page, "Remove breakpoint").click();
    await page.getByRole("tab", { name: "Controls" }).click();
    await page.getByLabel("Condition to break on").fill("deliverd == 1");
    await button(page, "Add").click();
    await shows(page.getByRole("alert"), "deliverd");
    await page.getByLabel("Condition to break on").fill("delivered == 1");
    await button(page, "Add").click();
    await button(page, "Play or pause").click();
    await shows(page.getByRole("status"), "delivered == 1");
    await eventually(async () => assert.equal(await valueIn(section(page, "Variables"), "delivered"), "1"));
  });

  check("moves a slider, and the crowd responds", async (desk) => {
    const page = await desk.inspect("ant/colony.yaml", "--paused", "--agents", "100");
    const fleeing = () => box(page, "run_away").locator(".count").textContent();
    await page.keyboard.press("ArrowRight");
    await eventually(async () => assert.equal(await tickOf(page), 1));
    assert.equal(await fleeing(), "0");

    await page.getByRole("tab", { name: "Controls" }).click();
    const slider = page.getByRole("slider", { name: "danger_distance" });
    const { x, y, width, height } = await slider.boundingBox();
    await slider.hover();
    await page.mouse.down();
    await page.mouse.move(x + width, y + height / 2, { steps: 4 });
    await page.mouse.up();
    const field = page.getByRole("textbox", { name: "danger_distance" });
    await eventually(async () => assert.equal(await field.inputValue(), "20"));
    await button(page, "One tick forward").click();
    await eventually(async () => assert.equal(await fleeing(), "100"));
  });

  check("follows edits to the file, and explains one that is refused", async (desk) => {
    const page = await desk.inspect("ant/colony.yaml", "--agents", "10");
    await box(page, "run_away").waitFor();
    desk.edit("ant/ant.yaml", "  run_away:", "  nap:\n\n  run_away:");
    await box(page, "nap").waitFor();
    await shows(page.getByRole("list", { name: "Notices" }), "reload");
    // Nothing leads to the new state, and the check says so.
    await shows(box(page, "nap").locator(".notice-mark"), "nap");

    desk.edit("ant/ant.yaml", "to: go_home", "to: nowhere");
    await shows(page.getByRole("list", { name: "Notices" }), "nowhere");
    await shows(page.locator(".caption .notice-mark.error"), "nowhere");
  });

  check("sets an input and sends an event, and shows the suspended states", async (desk) => {
    const page = await desk.inspect("boss/boss.yaml", "--paused");
    await active(page, "fighting.movement.closing_in").waitFor();
    await page.keyboard.press("3");
    await page.getByRole("textbox", { name: "dist" }).fill("3");
    await page.keyboard.press("Enter");
    await page.keyboard.press("ArrowRight");
    await active(page, "fighting.movement.circling").waitFor();

    await page.getByLabel("Event", { exact: true }).selectOption("stun");
    await button(page, "Send").click();
    await page.keyboard.press("1");
    await shows(section(page, "Pending mail"), "stun");
    await page.keyboard.press("ArrowRight");
    await active(page, "stunned").waitFor();
    await box(page, "fighting.movement.circling").and(page.locator(".suspended")).waitFor();
    await shows(section(page, "Stack"), "circling");
    await shows(section(page, "Timers"), "frozen");

    await button(page, "Fold fighting").click();
    await box(page, "fighting.movement").waitFor({ state: "detached" });
  });

  check("shows a recorded soldier's tree and squad", async (desk) => {
    desk.run("run", "skirmish/skirmish.yaml", "--record", "skirmish.rec");
    const page = await desk.inspect("skirmish.rec");
    await chooseFirst(page, "reds.3");
    await shows(section(page, "Squad"), "ruby");
    await page.keyboard.press("Home");
    await page.keyboard.press("ArrowRight");
    await active(page, "regrouping").waitFor();
    await shows(page.locator(".band"), "advancing");
    await page.keyboard.press("]");
    await active(page, "advancing").waitFor();
    await page.keyboard.press("l");
    await shows(box(page, "advancing").locator(".node.running"), "retry");
    await button(page, "ruby").click();
    await page.getByRole("img", { name: "Chart of captain" }).waitFor();
  });

  check("folds a large chart, and draws every line when it is unfolded", async (desk) => {
    const inner = (next) => ({ states: { a: { on: { go: "b" } }, b: { on: { go: `${next}.a`, undo: "a" } } } });
    const names = Array.from({ length: 24 }, (_, index) => `part${index}`);
    const states = Object.fromEntries(names.map((name, index) => [name, inner(names[(index + 1) % names.length])]));
    desk.write("ring.json", JSON.stringify({ events: { go: {}, undo: {} }, states }));
    const page = await desk.inspect("ring.json", "--paused");
    await active(page, "part0.a").waitFor();
    assert.equal(await box(page, "part1.a").count(), 0);

    await page.keyboard.press("e");
    await shows(page.locator(".landmark"), "part23");
    await eventually(async () => assert.equal(await page.locator(".line").count(), 3 * names.length));
    await page.keyboard.press("l");
    await shows(page.locator(".caption"), "on undo");

    const before = await active(page, "part0.a").boundingBox();
    await active(page, "part0.a").hover();
    await page.mouse.wheel(0, -200);
    await eventually(async () => assert((await active(page, "part0.a").boundingBox()).width > 1.2 * before.width));
  });

  check("shows a condition without its line if the whole file is one line", async (desk) => {
    const others = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`other${index}`, {}]));
    const calm = { transitions: [{ when: "hp < 3", to: "other0" }] };
    desk.write("line.json", JSON.stringify({ inputs: { hp: 9 }, states: { calm, ...others } }));
    const page = await desk.inspect("line.json");
    await shows(page.locator(".test"), "False");
    assert.deepEqual(await page.locator(".test pre").allInnerTexts(), ["when hp < 3"]);
  });

  check("opens an export from disk", async (desk) => {
    desk.write("flight.yaml", FLIGHT);
    desk.run("run", "flight.yaml", "--record", "flight.rec");
    desk.run("inspect", "flight.rec", "--export", "flight.html", "--agent", "scout");
    const page = await desk.open(pathToFileURL(join(desk.folder, "flight.html")).href);
    await shows(panel(page, "Details"), "scout");
    await findWhyItFled(page);
    assert.equal(await page.getByRole("tab", { name: "Controls" }).count(), 0);
  });

  check("shows lists, maps, moments and kinds, and sets an enum and a moment", async (desk) => {
    desk.write("unit.yaml", UNIT);
    desk.write("warden.yaml", WARDEN);
    const page = await desk.inspect("warden.yaml", "--paused", "--agents", "2");
    await chooseFirst(page, "warden");
    await shows(page.locator(".traits"), "is also unit");
    await shows(panel(page, "Chart"), "on hit (continue)");
    const variables = section(page, "Variables");
    assert.equal(await valueIn(variables, "seen_at"), "0.00 s (now)");
    assert.equal(await valueIn(variables, "lost_at"), "never");
    assert.match(await valueIn(variables, "counts"), /^70 of 100[^]*5: 1005\s+Show more$/);
    await button(variables, "Show more").click();
    assert.match(await valueIn(variables, "counts"), /63: 1063\s+and 6 more/);
    await button(variables, "warden#1").click();
    await shows(page.locator(".identity"), "warden#1");

    await page.getByRole("tab", { name: "Controls" }).click();
    await page.getByRole("combobox", { name: "temper" }).selectOption("wary");
    await page.getByRole("textbox", { name: "lost_at" }).fill("2.5");
    await page.keyboard.press("Enter");
    assert.equal(await page.getByRole("textbox", { name: "counts" }).count(), 0);
    await page.getByRole("tab", { name: "Why" }).click();
    await eventually(async () => {
      assert.equal(await valueIn(variables, "temper"), "wary");
      assert.equal(await valueIn(variables, "lost_at"), "2.50 s (in 2.50 s)");
    });
  });

  check("shows who holds a resource and who waits, bookmarks and deferred events", async (desk) => {
    desk.write("diner.yaml", DINER);
    const page = await desk.inspect("diner.yaml", "--paused", "--agents", "4");
    await chooseFirst(page, "diner#2");
    await leap(page, 1);
    await shows(box(page, "lunch").locator(".traits"), "uninterruptible, defers bill");
    await shows(panel(page, "Chart").locator(".node.waiting"), "claim host.seats finally");
    await shows(section(page, "Claims"), /seats of diner#0\s*waiting for 0\.\d+ s/);
    await shows(section(page, "Pending mail"), "deferred");
    await shows(section(page, "Bookmarks"), /chat: wait 9s\s*step 2 of 2/);

    await button(section(page, "Claims"), "diner#0").click();
    const resources = section(page, "Resources");
    await shows(resources, "1 of 1 held, 2 waiting");
    assert.deepEqual(await resources.locator(".waiting button").allInnerTexts(), ["diner#2", "diner#3"]);
    await resources.locator(".holding button").click();
    await shows(page.locator(".identity"), "diner#1");
    await shows(section(page, "Claims"), "holding");
  });

  check("shows a state named with markup as text, served and exported", async (desk) => {
    const name = "</script><img src=x onerror=alert(1)>";
    const behavior = {
      vars: { position: "vec2" },
      states: { calm: { transitions: [{ when: "true", to: name }] }, [name]: {} },
    };
    desk.write("odd.json", JSON.stringify(behavior));
    desk.run("run", "odd.json", "--ticks", "30", "--record", "odd.rec");
    desk.run("inspect", "odd.rec", "--export", "odd.html");

    for (const open of [
      () => desk.inspect("odd.rec"),
      () => desk.open(pathToFileURL(join(desk.folder, "odd.html")).href),
    ]) {
      const page = await open();
      assert.equal(await active(page, name).locator(".name").textContent(), name);
      for (const place of ["World", "Timeline", "Details"]) await shows(panel(page, place), name);
      await page.keyboard.press("2");
      await shows(page.locator(".source"), name);
      assert.equal(await page.locator("img").count(), 0);
      await page.close();
    }
  });

  check("chooses an agent in the world, switches the theme, and explains a lost connection", async (desk) => {
    const page = await desk.inspect("ant/spider.yaml", "--paused");
    await button(page, "Let go of the agent").click();
    await shows(panel(page, "Details"), "Click an agent");
    await page.getByRole("img", { name: "Agents" }).click();
    await active(page, "prowl").waitFor();

    await page.keyboard.press("t");
    await page.locator("html[data-theme=dark]").waitFor();
    await page.keyboard.press("?");
    await shows(page.getByRole("dialog"), "Play or pause");
    await page.keyboard.press("Escape");

    await desk.stopServer();
    await shows(page.getByRole("alert"), "The connection is lost");
    assert(await active(page, "prowl").isVisible());
  });
});

// Drives the page in headless Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const warpcc = process.env.WARPCC ?? fileURLToPath(new URL("../../../../target/debug/warpcc", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "warpcc-page-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

const REDUCE = `// run: reduce<<<1, 64>>>(f32[64]=iota, f32[2])
// </script><script>window.escaped = true</script><img src="missing.png"> <!--
__global__ void reduce(const float* in, float* out) {
    __shared__ float tile[64];
    unsigned t = threadIdx.x;
    float mine = in[t];
    tile[t] = mine;
    __syncthreads();
    float first = tile[0];
    __syncthreads();
    if (t < 32) tile[t] += tile[t + 32];
    __syncthreads();
    for (int i = 0; i < first; i++) mine += in[i];
    if (t == 0) out[0] = tile[0] + first + mine;
}
`;

/** Opens the page for `source`, runs `check`, and insists on no error and no request. */
async function withPage(source, options, check) {
  const [input, output] = [join(folder, "kernel.cu"), join(folder, "kernel.html")];
  writeFileSync(input, source);
  execFileSync(warpcc, ["explain", "--no-peers", input, "-o", output]);
  const page = await browser.newPage({ viewport: { width: 1600, height: 900 }, ...options });
  const problems = [];
  page.on("console", (message) => problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => request.url() !== pathToFileURL(output).href && problems.push(request.url()));
  await page.goto(pathToFileURL(output).href);
  await page.waitForSelector("body[data-step='0']");
  await check(page);
  assert.deepEqual(problems, []);
  await page.close();
}

async function goToPass(page, name) {
  const index = (await page.locator("#passes button span:first-child").allTextContents()).indexOf(name);
  assert.ok(index >= 0, `${name} changed nothing`);
  await page.locator("#passes button").nth(index).click();
  await page.waitForSelector(`body[data-step='${index}']`);
}

async function goToEnd(page) {
  await page.locator("#passes button[aria-current=true]").focus();
  await page.keyboard.press("End");
  await page.waitForSelector(`body[data-step='${(await page.locator("#passes button").count()) - 1}']`);
}

/** The text of every line of a pane that matches `selector`. */
async function linesOf(page, selector) {
  return (await page.locator(selector).allTextContents()).join("\n");
}

test("the keyboard steps through the passes, each with its diff", () =>
  withPage(REDUCE, {}, async (page) => {
    assert.match(await page.textContent("#ir"), /alloca/);
    await page.keyboard.press("]");
    await page.waitForSelector("body[data-step='1']");
    await goToPass(page, "sroa");
    assert.match(await page.textContent("#summary"), /sroa.*instructions \(−\d+\).*µs/);
    assert.match(await linesOf(page, "#ir .removed"), /alloca/);
    await page.keyboard.press("d");
    await page.waitForSelector("#ir .removed", { state: "detached" });
    await goToEnd(page);
    assert.doesNotMatch(await page.textContent("#ir"), /alloca/);
    assert.equal(await page.locator("#chart .column").count(), await page.locator("#passes button").count());
  }));

test("a line is followed from each pane to the others", () =>
  withPage(REDUCE, {}, async (page) => {
    await goToEnd(page);
    await page.locator("#source .row", { hasText: "float mine = in[t]" }).click({ position: { x: 60, y: 5 } });
    assert.match(await linesOf(page, "#ir .linked"), /load float, ptr addrspace\(1\)/);
    assert.match(await linesOf(page, "#ptx .linked"), /ld\.global/);
    await page.locator("#ptx .row", { hasText: "st.shared" }).first().click({ position: { x: 60, y: 5 } });
    assert.match(await linesOf(page, "#source .linked"), /tile\[t\] = mine/);
    await page.focus("#source");
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("ArrowDown");
    assert.match(await linesOf(page, "#ptx .linked"), /bar/);
  }));

test("each overlay shows what its analysis knows", () =>
  withPage(REDUCE, { colorScheme: "dark", viewport: { width: 1600, height: 1400 } }, async (page) => {
    const expected = { congruence: /./, divergence: /divergent, from/, ranges: /102[34]/, "memory-ssa": /write\(m/, aliases: /shared/, pressure: /\d/ };
    await goToPass(page, "sroa");
    await page.keyboard.press("d");
    for (const [overlay, pattern] of Object.entries(expected)) {
      await page.selectOption("#overlay", overlay);
      await page.locator("#ir .comment", { hasText: pattern }).first().waitFor({ state: "attached" });
    }
  }));

test("the graphs, the peak, the obstacles and the profile are there", () =>
  withPage(REDUCE, {}, async (page) => {
    await goToEnd(page);
    for (const mark of ["barrier", "divergent", "in-loop"]) assert.ok((await page.locator(`#flow .node.${mark}`).count()) > 0, mark);
    assert.equal(await page.locator("#dominators .edge").count(), (await page.locator("#dominators .node").count()) - 1);
    assert.match(await page.textContent("#live"), /mine/);
    assert.match(await page.textContent("#blocked"), /tile\[0\].*barrier at line.*GPU rule 1/);
    assert.match(await linesOf(page, "#source .row"), /mine = in\[t\];\n.*8 sectors \(ideal 8\)/);
  }));

test("source text stays text", () =>
  withPage(REDUCE, {}, async (page) => {
    assert.match(await page.textContent("#source"), /<\/script><script>window\.escaped = true/);
    assert.equal(await page.evaluate(() => "escaped" in window || document.images.length > 0), false);
  }));

test("a narrow window does not scroll sideways, and a key switches the theme", () =>
  withPage(REDUCE, { viewport: { width: 400, height: 800 } }, async (page) => {
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 400);
    await page.keyboard.press("t");
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(15, 18, 24)");
  }));

test("a large kernel draws only the lines in view", () => {
  const large = "__global__ void k(int* x) {\n#pragma unroll\nfor (int i = 0; i < 600; i++) x[i] = x[i + 7] * i;\n}";
  return withPage(large, {}, async (page) => {
    await goToEnd(page);
    await page.evaluate(() => (document.getElementById("ptx").scrollTop = 1e9));
    await page.locator("#ptx .row", { hasText: "ret;" }).waitFor();
    assert.ok((await page.locator(".row").count()) < 500);
  });
});

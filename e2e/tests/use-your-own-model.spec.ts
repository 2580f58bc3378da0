import { KEY, ModelServer } from "../support/model";
import { appUrl } from "../support/stack";
import { expect, test as base } from "./fixtures";

const MODEL_KEY = "capo.model.v1";
const PROSE = "WETH is worth $3,000, and that price is verified.";

// eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
const serve = async ({}, use: (server: ModelServer) => Promise<void>) => {
  const server = await new ModelServer().start();
  await use(server);
  server.stop();
};
const test = base.extend<{ model: ModelServer; other: ModelServer }>({ model: serve, other: serve });

for (const [format, suffix, path] of [
  ["OpenAI-compatible", "/v1/", "/v1/chat/completions"],
  ["Anthropic", "", "/v1/messages"],
] as const) {
  test(`an ${format} model reads and words what is typed, and only it sees the key`, async ({ page, context, shell, ask, model }) => {
    const sent: string[] = [];
    context.on("request", (request) => {
      const isToModel = request.url().startsWith(`${model.url}/`);
      sent.push(JSON.stringify([request.url(), request.postData(), isToModel ? {} : request.headers()]));
    });
    await page.goto("/");
    await ask.openModelSettings();
    await ask.submitModel(model.url + suffix, KEY, format);
    await expect(ask.modelForm.getByRole("status")).toContainText("Saved");
    await expect(ask.modelForm.getByLabel("API key")).toHaveValue("");
    await page.keyboard.press("Escape");

    let release: (prose: string) => void = () => undefined;
    const held = new Promise<string>((resolve) => (release = resolve));
    model.reply = () => held;
    await shell.searchFor("price of eth");
    await expect(ask.answer).toContainText("Your model is wording this");
    await expect(ask.answer.getByRole("status")).toContainText("WETH is worth $3,000.");
    release(PROSE);
    await expect(ask.answer.getByRole("status")).toContainText(PROSE);
    await expect(ask.answer).toContainText("Written by your model");

    model.reply = () => "WETH is worth $4,000.";
    await shell.searchFor("eth price");
    await expect(ask.answer).toContainText("These are Capo’s own words");
    await expect(ask.answer).not.toContainText("4,000");

    model.reply = () => "sell 2 ETH";
    await shell.searchFor("vende 3 eth");
    await expect(ask.reply).toContainText("What do you want");
    await shell.searchFor("vende 2 eth");
    await expect(page.getByText('A model read your words as "sell 2 ETH"')).toBeVisible();
    await expect(ask.reply.getByRole("link", { name: "Open the swap form" })).toHaveAttribute("href", /amount=2$/);

    expect(model.asked.map((asked) => [asked.path, asked.key])).toEqual(Array(5).fill([path, KEY]));
    expect(sent.filter((request) => request.includes(KEY))).toEqual([]);
    expect(await page.content()).not.toContain(KEY);
  });
}

test("a link never spends the key", async ({ page, shell, ask, model }) => {
  await shell.store(MODEL_KEY, JSON.stringify({ format: "openai", url: `${model.url}/v1`, name: "test-model", key: KEY }));
  model.reply = () => PROSE;

  await ask.open("vende 2 eth");
  await expect(ask.reply).toContainText("What do you want");
  await ask.open("price of eth");
  await ask.analyzeOnly.click();
  await ask.answered();
  expect(model.asked).toEqual([]);

  await page.getByRole("button", { name: "Have your model word this" }).click();
  await expect(ask.answer).toContainText(PROSE);
  expect(model.asked).toHaveLength(1);
});

test("the key stays with its endpoint, and can be removed", async ({ page, shell, ask, model, other }) => {
  const status = ask.modelForm.getByRole("status");
  await page.goto("/");
  await ask.openModelSettings();
  for (const [endpoint, cause] of [
    [model.url.replace("http", "ftp"), "starts with https://"],
    [model.url.replace("//", "//user:secret@"), "no password"],
    [`${model.url}/v1?key=1`, "no password"],
    [`${appUrl}/v1`, "Capo's own address"],
  ] as const) {
    await ask.submitModel(endpoint, KEY);
    await expect(ask.modelForm.getByRole("alert").first()).toContainText(cause);
  }
  await ask.submitModel(`${model.url}/v1`, KEY);
  await expect(status).toContainText("Saved");

  await ask.submitModel(`${other.url}/v1`, "");
  await expect(status).toContainText("Not saved. The model's endpoint answered with HTTP 401");
  expect(other.asked.map(({ key }) => key)).toEqual([undefined]);

  model.redirectTo = other.url;
  await ask.submitModel(`${model.url}/v1`, "");
  await expect(status).toContainText("could not be reached");
  expect([model.asked.at(-1)?.key, other.asked.length]).toEqual([KEY, 1]);

  expect(await shell.stored(MODEL_KEY)).toContain(KEY);
  await ask.modelForm.getByRole("button", { name: "Remove" }).click();
  await expect(status).toContainText("Removed");
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(KEY);
});

import { allowance, balanceOf, calldata, ETHER, PERMIT2, UNIVERSAL_ROUTER } from "../support/chain";
import { etherOf, setEther, usdc } from "../support/market";
import { devnet, token } from "../support/stack";
import { expect, test } from "./fixtures";

const words = (data: string) => data.slice(10).match(/.{64}/g)!.map((word) => BigInt(`0x${word}`));

test("the review shows what will happen, and that is what happens", async ({ page, shell, swap, wallet }) => {
  await swap.open("0.01", "eth", "tax5");
  await expect(swap.fact("Token tax", swap.quote)).toHaveText("5%");
  await swap.review();

  const [paid, received] = await swap.panel.getByRole("list", { name: "Balance changes" }).getByRole("listitem").allInnerTexts();
  expect(paid).toMatch(/−0\.01 ETH\s+Balance 10 → 9\.99/);
  await expect(swap.fact("Recipient (you)")).toHaveText(wallet.account);
  await expect(swap.fact("Network cost")).toContainText("$");
  await expect(swap.fact("Deadline")).toHaveText(/\d:\d\d/);
  await expect(swap.stage).toBeFocused();

  await swap.button.dblclick();
  const prompt = await wallet.prompt();
  expect(Object.keys(prompt.request)).toEqual(expect.arrayContaining(["from", "chainId", "gas", "maxFeePerGas", "maxPriorityFeePerGas"]));
  const hash = await prompt.confirm();
  await swap.completed();

  const promised = Number(/\+([\d,.]+)/.exec(received!)![1]!.replaceAll(",", ""));
  expect(Number(await balanceOf(wallet.account, token("tax5"))) / 1e18).toBeCloseTo(promised, 1);
  expect(wallet.asked).toBe(1);
  await expect(page.getByRole("region", { name: "Check of this swap" })).toContainText(/Pass|Inconclusive/);
  await expect(page.locator(`a[href="/tx/${hash}"]`)).toBeVisible();
  expect(JSON.parse((await shell.stored("capo.swaps.v1"))!)).toMatchObject([
    { chainId: 31337, hash, account: wallet.account.toLowerCase(), tokenOut: token("tax5").toLowerCase() },
  ]);

  await swap.press("Make another swap");
  await expect(swap.amount).toHaveValue("");
  await expect(swap.pay).toContainText("Balance 9.99");
  await expect((await swap.search("pay with", "troll")).getByRole("listitem")).toContainText(["Name not verified"]);
});

test("a token is approved for the exact amount, which leaves no allowance", async ({ swap, wallet }) => {
  await swap.open("100", "usdc", "honest");
  const minimum = await swap.submit();

  const approval = await wallet.prompt();
  const [spender, amount] = words(approval.request.data);
  expect(amount).toBe(usdc(100));
  await approval.confirm();
  await swap.finish();

  expect(await balanceOf(wallet.account, token("honest"))).toBeGreaterThan(minimum);
  expect(await balanceOf(wallet.account, token("usdc"))).toBe(usdc(900));
  expect(await allowance(wallet.account, token("usdc"), `0x${spender!.toString(16).padStart(40, "0")}`)).toBe(0n);
});

test("a Uniswap V4 swap goes through Permit2, each allowance for the exact amount", async ({ swap, wallet }) => {
  await swap.open("100", "usdc", "honest-v4");
  await expect(swap.check).toContainText("Controlled", { timeout: 45_000 });
  await swap.acknowledgement.check();
  const minimum = await swap.submit();

  const approval = await wallet.prompt();
  expect(approval.request.data).toBe(calldata("0x095ea7b3", PERMIT2, usdc(100)));
  await approval.confirm();
  const permit = await wallet.prompt();
  expect(permit.request.to).toBe(PERMIT2.toLowerCase());
  expect(permit.request.data).toContain(calldata("0x87517c45", token("usdc"), UNIVERSAL_ROUTER, usdc(100)));
  await permit.confirm();
  await wallet.confirm();
  await swap.completed();
  expect(await balanceOf(wallet.account, token("honest-v4"))).toBeGreaterThan(minimum);
});

test("Max on ETH leaves enough for gas, and Max on a token leaves nothing", async ({ swap, wallet }) => {
  await swap.open("", "eth", "usdc");
  await setEther(wallet.account, ETHER / 10n + 123n);
  await expect(swap.pay).toContainText("Balance 0.1");
  await swap.pay.getByRole("button", { name: "Max" }).click();
  await swap.submit();
  await wallet.confirm();
  await swap.completed();
  expect(await etherOf(wallet.account)).toBeLessThan(ETHER / 200n);

  await swap.press("Make another swap");
  await swap.choose("pay with", "usdc");
  await setEther(wallet.account, ETHER);
  await swap.pay.getByRole("button", { name: "Max" }).click();
  await swap.submit();
  await swap.finish();
  expect(await balanceOf(wallet.account, token("usdc"))).toBe(0n);
});

test("when the quote moves during review, the accepted minimum is still what is signed", async ({ swap, wallet, market }) => {
  await swap.open("0.01", "eth", "honest");
  await swap.review();
  const [minimum, terms] = [await swap.minimum(), await swap.panel.getByRole("listitem").allInnerTexts()];

  await market.raise("honest", 20n);
  await expect(swap.panel).toContainText(/The quote has moved .* 0\.2\d?% less\. Your minimum stays/);
  expect(await swap.panel.getByRole("listitem").allInnerTexts()).toEqual(terms);

  await swap.press("Confirm in wallet");
  const prompt = await wallet.prompt();
  expect(prompt.request.data).toContain(calldata("", minimum));
  await prompt.confirm();
  await swap.completed();
  expect(await balanceOf(wallet.account, token("honest"))).toBeGreaterThanOrEqual(minimum);
});

test("when the quote falls below the minimum, the wallet is not asked until the new one is accepted", async ({ swap, wallet, market }) => {
  await swap.open("0.01", "eth", "honest");
  await swap.review();
  const minimum = await swap.minimum();

  await market.raise("honest", 100n);
  await expect(swap.panel).toContainText("That is below your minimum");
  await swap.press("Confirm in wallet");
  await expect(swap.panel).toContainText("would no longer give the minimum");
  expect(wallet.asked).toBe(0);

  await swap.panel.getByRole("button", { name: "Review the new quote" }).click();
  await expect.poll(() => swap.minimum()).toBeLessThan(minimum);
  await swap.press("Confirm in wallet");
  await wallet.confirm();
  await swap.completed();
});

test("ETH that is gone by the time of signing stops the swap before the wallet", async ({ swap, wallet }) => {
  await swap.open("100", "usdc", "eth");
  await swap.review();
  await setEther(wallet.account, 1_000n);
  await swap.press("Confirm in wallet");
  await expect(swap.panel).toContainText("Add ETH");
  expect(wallet.asked).toBe(0);
});

test("a quote that has expired is not signed, and a new one is offered", async ({ page, swap, wallet }) => {
  await swap.open("0.01", "eth", "honest");
  await swap.review();
  // The chain's clock is shared, so only this page is told that an hour has passed.
  const later = (_: string, time: string) => `"timestamp":"0x${(Number(time) + 3_600).toString(16)}"`;
  await page.route(`${devnet.rpcUrl}/**`, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: (await response.text()).replace(/"timestamp":"(0x\w+)"/g, later) });
  });

  await swap.press("Confirm in wallet");
  await expect(swap.panel).toContainText("This quote has expired");
  await expect(swap.panel.getByRole("button", { name: "Review the new quote" })).toBeVisible();
  expect(wallet.asked).toBe(0);
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("a refusal keeps the review, and the swap can be confirmed again", async ({ shell, swap, wallet }) => {
  await swap.open("1", "eth", "weth");
  await swap.submit();
  (await wallet.prompt()).fail(4001);
  await expect(swap.panel).toContainText("You declined");
  expect(await shell.stored("capo.pending.v1")).toBeNull();

  await swap.press("Confirm in wallet");
  await wallet.confirm();
  await swap.completed();
  expect(await balanceOf(wallet.account, token("weth"))).toBe(ETHER);
});

test("a swap that was sent in spite of the wallet's error is not asked for again", async ({ page, swap, wallet }) => {
  await swap.open("1", "eth", "weth");
  await swap.submit();
  const prompt = await wallet.prompt();
  prompt.fail(-32603, "Request timed out");
  await expect(swap.panel).toContainText("Request timed out");
  await expect(swap.button).toHaveCount(0);

  await page.reload();
  await prompt.confirm();
  await swap.completed();
  expect(wallet.asked).toBe(1);
});

test("an allowance that is lowered in the wallet is pointed out, and not asked for again unbidden", async ({ swap, wallet }) => {
  await swap.open("100", "usdc", "weth");
  await swap.submit();
  const approval = await wallet.prompt();
  await approval.confirm({ data: calldata("0x095ea7b3", words(approval.request.data)[0]!, usdc(40)) as `0x${string}` });

  await expect(swap.panel).toContainText("allows less than this swap takes");
  expect(wallet.asked).toBe(1);
  await swap.press("Confirm in wallet");
  await swap.finish();
  expect(await balanceOf(wallet.account, token("usdc"))).toBe(usdc(900));
});

test("another account during review cannot sign it, and gets a quote of its own", async ({ swap, wallet }) => {
  await swap.open("1", "eth", "weth");
  await swap.review();
  await wallet.switchAccount();
  await swap.offers("The wallet is on another account");
  await expect(swap.button).toBeDisabled();

  await swap.panel.getByRole("button", { name: "Back" }).click();
  await swap.review();
  await expect(swap.fact("Recipient (you)")).toHaveText(wallet.account);
});

for (const silently of [false, true]) {
  const how = silently ? "with no event" : "with an event";

  test(`an account that changes ${how} after the approval is asked for nothing`, async ({ swap, wallet }) => {
    await swap.open("100", "usdc", "weth");
    await swap.submit();
    wallet.private = true;
    await wallet.confirm();
    await wallet.switchAccount({ silently });
    await wallet.release();

    await expect(swap.panel).toContainText("The wallet is now on another account");
    expect(wallet.asked).toBe(1);
  });

  test(`a network that changes ${how} after the approval is switched back before the swap`, async ({ swap, wallet }) => {
    await swap.open("100", "usdc", "weth");
    await swap.submit();
    wallet.private = true;
    await wallet.confirm();
    await wallet.switchChain(1, { silently });
    await wallet.release();
    wallet.private = false;

    await expect(swap.panel).toContainText("The wallet is on another network");
    expect(wallet.asked).toBe(1);
    await swap.press("Switch to Demo chain");
    await swap.press("Confirm in wallet");
    await swap.finish();
  });
}

test("a wallet that can batch is asked once for the approval and the swap", async ({ swap, wallet }) => {
  wallet.atomic = "supported";
  await swap.open("100", "usdc", "honest");
  const minimum = await swap.submit();

  const prompt = await wallet.prompt();
  expect(prompt.request).toMatchObject({ version: "2.0.0", atomicRequired: true, chainId: "0x7a69" });
  expect(prompt.request.calls).toHaveLength(await swap.steps.count());
  const hash = await prompt.confirm();
  await swap.completed();
  await expect(swap.panel).toContainText(hash);
  expect(await balanceOf(wallet.account, token("honest"))).toBeGreaterThan(minimum);
  expect(wallet.asked).toBe(1);
});

for (const [code, answer] of [[4001, "declined"], [5750, "turned down with its upgrade"], [-32602, "not understood"]] as const) {
  test(`a batch that is ${answer} then goes one by one`, async ({ swap, wallet }) => {
    wallet.atomic = "ready";
    await swap.open("100", "usdc", "weth");
    await swap.submit();
    (await wallet.prompt()).fail(code);
    if (code === 4001) {
      await expect(swap.panel).toContainText("You declined");
      await swap.press("Confirm in wallet");
    }

    for (let left = await swap.steps.count(); left > 0; left--) {
      const prompt = await wallet.prompt();
      expect(prompt.method).toBe("eth_sendTransaction");
      await prompt.confirm();
    }
    await swap.completed();
    expect(await balanceOf(wallet.account, token("usdc"))).toBe(usdc(900));
  });
}

test("an endpoint that cannot simulate gives a quote that says so, and a swap that holds its minimum", async ({ page, network, swap, wallet }) => {
  await network.refuse(({ method, params }) => method === "eth_simulateV1" || (method === "eth_call" && params.length > 2));
  await swap.open("0.01", "eth", "honest-aero-cl");
  await expect(page.getByText("could not be run in advance")).toBeVisible();
  const minimum = await swap.submit();
  await swap.finish();
  expect(await balanceOf(wallet.account, token("honest-aero-cl"))).toBeGreaterThanOrEqual(minimum);
});

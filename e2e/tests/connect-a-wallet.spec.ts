import { devices, type Page } from "@playwright/test";

import { balanceOf } from "../support/chain";
import { usdc } from "../support/market";
import { appUrl, devnet, token } from "../support/stack";
import { expect, test } from "./fixtures";

/** Makes the devnet's endpoint give Base's chain id. */
async function poseAsBase(page: Page) {
  await page.route(
    (url) => [devnet.rpcUrl, devnet.logsUrl].some((endpoint) => url.origin === new URL(endpoint).origin),
    async (route) => {
      const response = await route.fetch({ url: devnet.rpcUrl });
      await route.fulfill({ response, body: (await response.text()).replace('"0x7a69"', '"0x2105"') });
    },
  );
}

test.afterEach(({ page }) => page.unrouteAll({ behavior: "ignoreErrors" }));

test("a wallet reconnects without a prompt, until it is disconnected", async ({ page, swap, wallet }) => {
  await swap.open("1", "eth", "weth");
  await page.reload();
  await swap.offers("Review swap");
  expect(wallet.requests.filter(({ method }) => method === "eth_requestAccounts")).toHaveLength(1);

  await swap.walletButton.click();
  await expect(swap.walletDialog).toContainText(wallet.account);
  await swap.walletDialog.getByRole("button", { name: "Disconnect" }).click();
  await expect.poll(() => wallet.authorised).toBe(false);
  wallet.authorised = true;
  await page.reload();
  await expect(swap.output).toHaveText("1");
  await swap.offers("Connect a wallet");
});

test("a refused connection says so, and locking the wallet disconnects it", async ({ swap, wallet }) => {
  wallet.refuses = ["eth_requestAccounts"];
  await wallet.install();
  await swap.visit("1", "eth", "weth");
  await swap.press("Connect a wallet");
  await swap.walletDialog.getByRole("button", { name: "Test wallet" }).click();
  await expect(swap.walletDialog).toContainText("You declined");

  wallet.refuses = [];
  await swap.walletDialog.getByRole("button", { name: "Test wallet" }).click();
  await swap.offers("Review swap");
  await wallet.lock();
  await swap.offers("Connect a wallet");
});

test("a wallet that starts late is listed once, with its name as text and no remote icon", async ({ page, swap, wallet }) => {
  await wallet.install({ via: "late", name: "<b>Bold</b>", icon: "https://wallet.example/icon.png" });
  await page.goto("/swap");
  await swap.walletButton.click();
  await expect(swap.walletDialog).toContainText("no wallet extension");
  await expect(swap.walletDialog.getByRole("listitem")).toHaveText(["Demo wallet"]);

  await page.evaluate(() => dispatchEvent(new Event("test-wallet-start")));
  await expect(swap.walletDialog.getByRole("listitem")).toHaveText(["Demo wallet", "<b>Bold</b>"]);
  await expect(swap.walletDialog.getByRole("listitem").last().locator("img")).toHaveCount(0);
});

test("a wallet's own browser connects through window.ethereum", async ({ swap, wallet }) => {
  await wallet.install({ via: "injected" });
  await swap.visit("1", "eth", "weth");
  await swap.connect("Browser wallet");
  await swap.offers("Review swap");
});

test("a wallet that does not know the chain is asked to add it, then to switch", async ({ swap, wallet }) => {
  [wallet.chainId, wallet.knownChains, wallet.refuses] = [1, [1], ["wallet_addEthereumChain"]];
  await swap.open("1", "eth", "weth");
  await swap.press("Switch to Demo chain");
  await expect(swap.button.locator("..")).toContainText("You declined");

  wallet.refuses = [];
  await swap.press("Switch to Demo chain");
  await swap.offers("Review swap");
  const added = wallet.requests.findLast(({ method }) => method === "wallet_addEthereumChain");
  expect(added?.params).toMatchObject([{ chainId: "0x7a69", rpcUrls: [devnet.rpcUrl, devnet.logsUrl] }]);
});

test("Base is added with its public endpoints, never the one from the settings", async ({ page, shell, swap, wallet }) => {
  await poseAsBase(page);
  await shell.store("capo.rpc-url.v1", `${devnet.rpcUrl}/?key=secret`);
  await swap.open("1", "eth", "weth");
  await swap.press("Switch to Base");
  await swap.offers("Review swap");

  const asked = JSON.stringify(wallet.requests);
  expect(asked).toContain("https://mainnet.base.org");
  expect(asked).not.toContain("secret");
});

test("the demo's wallet is funded, asks before it sends, and swaps", async ({ page, shell, swap }) => {
  await swap.visit("100", "usdc", "honest");
  await swap.connect("Demo wallet");
  await expect(swap.pay).toContainText("Balance 25,000");
  const minimum = await swap.submit();

  const prompt = page.getByRole("dialog", { name: "Demo wallet" });
  await prompt.getByRole("button", { name: "Reject" }).click();
  await expect(swap.panel).toContainText("You declined");
  await swap.press("Confirm in wallet");
  for (const step of await swap.steps.all()) {
    await expect(step).toContainText("Now");
    await prompt.getByRole("button", { name: "Confirm" }).click();
  }
  await swap.completed();

  const account = (await shell.stored("capo.demo-account.v1"))!;
  expect(await balanceOf(account, token("usdc"))).toBe(usdc(24_900));
  expect(await balanceOf(account, token("honest"))).toBeGreaterThan(minimum);
});

test("the demo's wallet is neither loaded nor offered on Base", async ({ page, shell, swap, network }) => {
  await poseAsBase(page);
  await shell.store("capo.wallet.v1", "local.capo.demo");
  await swap.visit("1", "eth", "weth");
  await expect(swap.output).toHaveText("1");
  await expect(shell.settingsButton).toContainText("Base");

  await swap.press("Connect a wallet");
  await expect(swap.walletDialog).toContainText("no wallet extension");
  await expect(swap.walletDialog.getByRole("listitem")).toHaveCount(0);
  expect(network.requested.filter((url) => url.includes("demo-wallet"))).toEqual([]);
});

test.describe("on a phone with no wallet", () => {
  const { userAgent, viewport } = devices["Pixel 7"];
  test.use({ userAgent, viewport, isMobile: true, hasTouch: true });

  test("links open the same swap in a wallet's app", async ({ page, swap }) => {
    await page.goto("/swap");
    await swap.amount.fill("0.25");
    await swap.press("Connect a wallet");

    const here = `${appUrl}/swap?from=ETH&to=${new URL(page.url()).searchParams.get("to")}&amount=0.25`;
    const link = (name: string) => swap.walletDialog.getByRole("link", { name: `Open in ${name}` });
    await expect(link("MetaMask")).toHaveAttribute("href", here.replace("http://", "https://link.metamask.io/dapp/"));
    await expect(link("Coinbase Wallet")).toHaveAttribute("href", `https://go.cb-w.com/dapp?cb_url=${encodeURIComponent(here)}`);
  });
});

import { expect, type Page } from "@playwright/test";

/** `/explorer`, and an agent's page under it. */
export class Explorer {
  readonly canvas;
  readonly drawing;
  readonly nodes;
  readonly providers;
  readonly rows;
  readonly search;
  readonly orders;

  constructor(private readonly page: Page) {
    this.canvas = page.getByRole("group", { name: "Graph of agents" });
    this.drawing = this.canvas.locator("svg");
    this.nodes = this.drawing.locator("a");
    this.providers = page.getByRole("region", { name: "Providers" });
    this.rows = this.providers.locator("tbody tr");
    this.search = page.getByLabel("Find an agent");
    this.orders = page.getByRole("region", { name: "Orders" }).locator(".orders > li");
  }

  /** Waits until the node has indexed the archive, and named its last agent. */
  async open() {
    const isNamed = async () => (await (await this.page.request.get("/api/market")).text()).includes(" 1999");
    await expect.poll(isNamed, { timeout: 50_000 }).toBe(true);
    await this.page.goto("/explorer");
    await expect(this.nodes).toHaveCount(120);
  }

  /** Its left, top, width and height. */
  async view() {
    return ((await this.drawing.getAttribute("viewBox")) ?? "").split(" ").map(Number) as [number, number, number, number];
  }

  async column(place: number) {
    return (await this.rows.locator(`td:nth-of-type(${place})`).allTextContents()).map((text) => Number(text.replace(/[^\d.]/g, "")));
  }
}

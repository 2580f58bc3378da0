import { Hono } from "hono";
import { db } from "ponder:api";
import { orders } from "ponder:schema";

export default new Hono().get("/orders", async (context) => context.json(await db.select().from(orders).orderBy(orders.id)));
